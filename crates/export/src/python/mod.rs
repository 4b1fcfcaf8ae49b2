//! The export in Python: the law or the rules as they are written, between the helpers that they need and a reader.

mod dialect;
mod reader;
mod search;
mod sets;

use itertools::Itertools;
use lastmove_contest::Layout;
use lastmove_game::{Kind, Outcome, quote};
use lastmove_ir::{Entry, Expr, Op, Stmt, Tag, Types};
use lastmove_laws::Subject;
use lastmove_rules::Game;

use super::domain::Domain;
use super::excerpt::{self, Excerpt, Module};
use super::names::Names;
use super::{Claim, Translation, fresh, snippets, words};
pub use search::search;

/// What a program has beside the user's code.
struct Frame<'a> {
    /// The user's functions that it calls.
    roots: &'a [&'a str],
    domains: &'a [Domain],
    /// Definitions that follow the user's.
    links: String,
    /// The expression to print, given the arguments.
    answer: &'a dyn Fn(&str) -> String,
    /// Whether the user's code is kept as text, to be run again for each case.
    is_rerun: bool,
}

pub fn law(game: &Game, claim: &Claim, layout: &Layout, domains: &[Domain]) -> Translation<String> {
    let name = claim.subject.name();
    let text = claim.source.clone().map_or_else(|| excerpt::source(game, &[name]), Ok)?;
    let law = Module::parse(&text, claim.source.is_none().then_some(game))?.excerpt(&[name]);
    if claim.source.is_none() {
        check_pops_no_set(game, &[if claim.subject == Subject::WINS { Entry::Wins } else { Entry::Score }])?;
    }
    let [first, second, draw] = [Outcome::Win, Outcome::Loss, Outcome::Draw].map(|outcome| quote(game.player(outcome)));
    let answer = |arguments: &str| match claim.subject {
        Subject::WINS => format!("{first} if wins({arguments}) else {second}"),
        _ if game.has(Entry::Answer) || game.prints_score() => format!("int({name}({arguments}))"),
        _ => format!("({second}, {draw}, {first})[max(-1, min(1, {name}({arguments}))) + 1]"),
    };
    program(
        game,
        layout,
        &law,
        &Frame { roots: &[name], domains, links: String::new(), answer: &answer, is_rerun: false },
    )
}

/// lastmove pops the least integer of a set, and CPython one of its own choice.
fn check_pops_no_set(game: &Game, entries: &[Entry]) -> Translation<()> {
    let types = Types::of(game.program());
    let statements = entries.iter().chain(&[Entry::Module]).flat_map(|&entry| game.program().statements(entry));
    let lines = statements.filter_map(|stmt| match stmt {
        Stmt::Let(temp, Expr::Op(Op::Pop, atoms), span)
            if atoms.len() == 1 && types.operand(*temp, 0).may_be(Tag::Set) =>
        {
            Some(game.source().line(*span))
        }
        _ => None,
    });
    match lines.sorted().dedup().join(", ") {
        lines if lines.is_empty() => Ok(()),
        lines => {
            Err(format!("line {lines} may `pop` from a set, in an order that Python leaves open; remove its `min`"))
        }
    }
}

fn program(game: &Game, layout: &Layout, law: &Excerpt, frame: &Frame) -> Translation<String> {
    let module = Module::parse(&law.code, None)?;
    let names = Names::of(&module.body);
    if names.imports_lastmove {
        return Err("it imports from `lastmove` inside a block".into());
    }
    let (links, library) = links(law, &names);
    if library.contains(&"__name__") {
        return Err("it uses `__name__`".into());
    }
    let is_guarded = frame.domains.iter().any(|domain| domain.is_guarded);
    let is_given_set = layout.fields.iter().chain(game.fields()).any(|field| field.kind.to_string().contains("set"));
    let sorted = sets::sorting_sets(&law.code, &module.body, is_given_set);
    let called = words(&frame.links);
    let helpers = helpers(layout, law, |name| match name {
        "read_natural" => is_guarded,
        sets::SORTER => sorted.is_some(),
        _ => library.contains(&name) || called.contains(name),
    });

    let main = fresh("main", &mut words(&law.code));
    let run = if names.may_recurse {
        // Only a new thread can have a large stack. `result` raises here what failed there, so the exit code shows it.
        // PyPy reserves memory in proportion to the limit.
        format!(
            "sys.setrecursionlimit(200_000 if sys.implementation.name == \"pypy\" else 1 << 30)\n\
             threading.stack_size(200 << 20)\nconcurrent.futures.ThreadPoolExecutor().submit({main}).result()"
        )
    } else {
        format!("{main}()")
    };
    let body = reader::main_body(layout, frame.domains, frame.answer);
    let ending = format!("{}def {main}() -> None:\n{body}\n\n{run}\n", frame.links);
    let around = format!("{helpers}\n{links}{ending}");
    check_unhidden(&around, law, frame.roots)?;

    let needed = ["collections", "concurrent.futures", "heapq", "itertools", "math", "sys", "threading", "types"]
        .into_iter()
        .filter(|name| around.contains(&format!("{name}.")));
    let imports = law.imports.iter().cloned().chain(needed.map(|name| format!("import {name}")));
    // The sort is stable, as a later import may hide an earlier one.
    let imports = imports.unique().sorted_by_key(|line| line.starts_with("from")).join("\n");
    let mut code = dialect::without_bit_count(sorted.as_ref().unwrap_or(&law.code))?;
    let additions = dialect::additions(&format!("{imports}\n{code}"));
    if frame.is_rerun {
        let text = if code.contains("'''") { quote(&code) } else { format!("r'''\n{code}'''") };
        code = format!("_RULES = compile({text}, \"rules\", \"exec\")\n");
    }
    Ok(format!("from __future__ import annotations\n\n{additions}{imports}{helpers}\n\n\n{links}{code}\n\n{ending}"))
}

/// Assignments that stand in for the imports of `lastmove`, and the names that the law may have from there.
fn links<'a>(law: &'a Excerpt, names: &Names<'a>) -> (String, Vec<&'a str>) {
    let (mut links, mut library) = (String::new(), names.read.difference(&names.stored).copied().collect_vec());
    for (name, original) in law.library.iter().filter(|(name, original)| name != original) {
        links += &format!("{name} = {original}\n");
        library.push(original);
    }
    for module in &law.library_names {
        let members = || names.members.iter().filter(|(owner, _)| owner == module).map(|(_, member)| *member).sorted();
        let pairs = members().map(|member| format!("{member}={member}")).join(", ");
        links += &format!("{module} = types.SimpleNamespace({pairs})\n");
        library.extend(members());
    }
    (links, library)
}

/// The parts of `helpers.py` that are `used`, and as much of `Tree` as the code needs.
fn helpers(layout: &Layout, law: &Excerpt, used: impl Fn(&str) -> bool) -> String {
    let trees = layout.fields.iter().filter(|field| field.kind == Kind::Tree).count();
    let has_tree = trees > 0 || used("Tree");
    let wanted = |name: &str| match name {
        "Tree" => has_tree,
        "Heaps" | "Node" => used(name) || law.code.contains(&format!(": {name}")),
        ".__eq__" => trees > 1 || used("Tree") || has_tree && used("_Solver"),
        _ if name.starts_with('.') => has_tree && law.code.contains(name),
        _ => used(name),
    };
    let parts = snippets::pick(include_str!("helpers.py"), "# part: ", wanted);
    parts.iter().flat_map(|part| [if part.starts_with(' ') { "\n\n" } else { "\n\n\n" }, part]).collect()
}

/// Fails if the law gives a meaning of its own to a name that `frame`, the code around it, reads.
fn check_unhidden(frame: &str, law: &Excerpt, roots: &[&str]) -> Translation<()> {
    let imports = law.imports.iter().filter(|line| line.starts_with("from") || line.contains(" as "));
    let own = imports.chain([&law.code]).join("\n");
    let (own, frame) = (Module::parse(&own, None)?, Module::parse(frame, None)?);
    let (own, frame) = (Names::of(&own.body), Names::of(&frame.body));
    // Of the builtins, `pow` is the one that `from math import *` replaces.
    let defined = own.stored.union(&own.globals).map(|&name| if name == "*" { "pow" } else { name });
    match defined.filter(|&name| !roots.contains(&name) && frame.read.contains(name)).min() {
        Some(name) => Err(format!("it defines `{name}`, which the rest of the program needs")),
        None => Ok(()),
    }
}
