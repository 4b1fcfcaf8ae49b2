//! The export in Python: the law as it is written, between the helpers that it needs and a reader.

mod reader;
mod sets;

use itertools::Itertools;
use lastmove_contest::Layout;
use lastmove_game::Kind;
use lastmove_rules::Game;

use super::domain::Domain;
use super::excerpt::{Excerpt, Module};
use super::names::Names;
use super::{Translation, fresh, snippets, words};

/// The names that mean something only to lastmove.
const UNEXPORTED: [&str; 6] = ["split", "END", "WIN", "LOSE", "DRAW", "__name__"];

pub fn program(game: &Game, layout: &Layout, law: &Excerpt, domains: &[Domain]) -> Translation<String> {
    let module = Module::parse(&law.code, None)?;
    let names = Names::of(&module.body);
    if names.imports_lastmove {
        return Err("it imports from `lastmove` inside a block".into());
    }
    let (links, library) = links(law, &names);
    if let Some(name) = UNEXPORTED.iter().find(|name| library.contains(name)) {
        return Err(format!("it uses `{name}`"));
    }
    let is_guarded = domains.iter().any(|domain| domain.is_guarded);
    let is_given_set = layout.fields.iter().any(|field| field.kind.to_string().contains("set"));
    let sorted = sets::sorting_sets(&law.code, &module.body, is_given_set);
    let helpers = helpers(layout, law, |name| match name {
        "read_natural" => is_guarded,
        sets::SORTER => sorted.is_some(),
        _ => library.contains(&name),
    });

    let main = fresh("main", &mut words(&law.code));
    let run = if names.may_recurse {
        // Only a new thread can have a large stack. `result` raises here what failed there, so the exit code shows it.
        format!(
            "sys.setrecursionlimit(1 << 30)\nthreading.stack_size(200 << 20)\n\
             concurrent.futures.ThreadPoolExecutor().submit({main}).result()"
        )
    } else {
        format!("{main}()")
    };
    let ending = format!("def {main}() -> None:\n{}\n\n{run}\n", reader::main_body(game, layout, domains));
    let frame = format!("{helpers}\n{links}{ending}");
    check_unhidden(&frame, law)?;

    let needed = ["collections", "concurrent.futures", "itertools", "math", "sys", "threading", "types"]
        .into_iter()
        .filter(|name| frame.contains(&format!("{name}.")));
    let imports = law.imports.iter().cloned().chain(needed.map(|name| format!("import {name}")));
    // The sort is stable, as a later import may hide an earlier one.
    let imports = imports.unique().sorted_by_key(|line| line.starts_with("from")).join("\n");
    let code = sorted.as_ref().unwrap_or(&law.code);
    Ok(format!("from __future__ import annotations\n\n{imports}{helpers}\n\n\n{links}{code}\n\n{ending}"))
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

/// The parts of `helpers.py` that are `used`, and as much of `Tree` as the law needs.
fn helpers(layout: &Layout, law: &Excerpt, used: impl Fn(&str) -> bool) -> String {
    let trees = layout.fields.iter().filter(|field| field.kind == Kind::Tree).count();
    let has_tree = trees > 0 || used("Tree");
    let wanted = |name: &str| match name {
        "Tree" => has_tree,
        "Heaps" | "Node" => used(name) || law.code.contains(&format!(": {name}")),
        ".__eq__" => trees > 1 || used("Tree"),
        _ if name.starts_with('.') => has_tree && law.code.contains(name),
        _ => used(name),
    };
    let parts = snippets::pick(include_str!("helpers.py"), "# part: ", wanted);
    parts.iter().flat_map(|part| [if part.starts_with(' ') { "\n\n" } else { "\n\n\n" }, part]).collect()
}

/// Fails if the law gives a meaning of its own to a name that `frame`, the code around it, reads.
fn check_unhidden(frame: &str, law: &Excerpt) -> Translation<()> {
    let imports = law.imports.iter().filter(|line| line.starts_with("from") || line.contains(" as "));
    let own = imports.chain([&law.code]).join("\n");
    let (own, frame) = (Module::parse(&own, None)?, Module::parse(frame, None)?);
    let (own, frame) = (Names::of(&own.body), Names::of(&frame.body));
    // Of the builtins, `pow` is the one that `from math import *` replaces.
    let defined = own.stored.union(&own.globals).map(|&name| if name == "*" { "pow" } else { name });
    match defined.filter(|&name| name != "wins" && frame.read.contains(name)).min() {
        Some(name) => Err(format!("it defines `{name}`, which the rest of the program needs")),
        None => Ok(()),
    }
}
