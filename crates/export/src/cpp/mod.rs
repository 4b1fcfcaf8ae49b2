//! Translates a law from Python to C++.
//!
//! The translation runs again and again, each pass widening what is known of the variables, until nothing changes. By
//! then every [`Integer`] has an interval, and the one type `Int` is made wide enough for all of them. Where a loop or
//! a recursion has no bound, the arithmetic is checked as it runs. Python that has no plain equivalent is refused.

mod arithmetic;
mod assignment;
mod call;
mod code;
mod expression;
mod folds;
mod integer;
mod loops;
mod reader;
mod scope;
mod statement;

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use lastmove_contest::Layout;
use lastmove_game::{Budget, Field, Place};
use lastmove_rules::Game;
use ruff_python_ast::Stmt;

use super::domain::Domain;
use super::excerpt::{Excerpt, Module};
use super::{Translation, snippets, words};
use code::{Code, Type};
use integer::Integer;
use scope::Scopes;

const MOST_PASSES: usize = 200;

/// What `Int` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    LongLong,
    Int128,
    /// A struct of 256 bits, which checks for overflow itself.
    Wide,
}

struct Translator<'a> {
    text: &'a str,
    width: Width,
    scopes: Scopes<'a>,
    /// The library's name for each imported one, such as `isqrt` for `root`.
    imported: HashMap<&'a str, &'a str>,
    /// What this pass has produced and found.
    pass: Pass,
}

#[derive(Default)]
struct Pass {
    /// The statements of the block being written, unindented.
    lines: Vec<String>,
    prototypes: Vec<String>,
    helpers: BTreeSet<&'static str>,
    /// Every name in the law, and those made up in the current function.
    taken: HashSet<String>,
    /// The lists that the enclosing `for` statements run over.
    walked: Vec<String>,
    /// The most bits of any integer that has a bound.
    bits: u64,
    has_unbounded: bool,
    /// Whether some code was left out, as the type of a value in it is not known yet.
    has_gap: bool,
}

/// Notes for the header, and the program.
pub fn program(
    game: &Game,
    layout: &Layout,
    law: &Excerpt,
    domains: &[Domain],
    budget: &Budget,
) -> Translation<(Vec<String>, String)> {
    let bounds = lastmove_solve::Region::default().with_alphabets(game, budget).unwrap_or_default().bounds;
    let mut alphabets = Place::all(game.question()).into_iter().filter_map(|place| bounds.at(&place).alphabet.clone());
    if !alphabets.all(|alphabet| alphabet.iter().all(char::is_ascii)) {
        return Err("the game's strings are not plain ASCII".into());
    }
    let renamed = law.library.iter().filter(|(name, original)| name != original);
    let renamed = renamed.map(|(name, original)| format!("from lastmove import {original} as {name}"));
    let text = renamed.chain(law.imports.clone()).chain([law.code.clone()]).join("\n");
    let module = Module::parse(&text, None)?;
    let parameter = |(Field { name, kind }, domain): (&Field, &Domain)| {
        let integers = Integer::new(*domain.range.start(), *domain.range.end());
        Type::of(kind, &integers).map_err(|cause| format!("in `{name}`, {cause}"))
    };
    let parameters: Vec<_> = layout.fields.iter().zip(domains).map(parameter).try_collect()?;
    let scopes = Scopes::default();
    let mut translator =
        Translator { text: &text, width: Width::LongLong, scopes, imported: HashMap::new(), pass: Pass::default() };
    translator.settle(&module.body, &parameters)?;

    let Translator { width, mut pass, .. } = translator;
    let has_others =
        module.body.iter().filter(|stmt| !matches!(stmt, Stmt::Import(_) | Stmt::ImportFrom(_))).count() > 1;
    let law = pass.prototypes.iter().chain(&pass.lines).join("\n");
    // Inside a namespace, the law's names cannot clash with the C library's.
    let (law, wins) = if has_others {
        (format!("namespace law {{\n{}\n}}", law.trim()), "law::wins")
    } else {
        (law.trim().to_owned(), "wins")
    };
    let main = reader::main(game, layout, &parameters, domains, wins, &mut pass.helpers);
    if layout.has_tree() && !pass.helpers.contains("Tree") {
        pass.helpers.insert("Degrees");
    }
    let int = match width {
        Width::LongLong => Some("using Int = long long;"),
        Width::Int128 => Some("using Int = __int128;"),
        Width::Wide => None,
    };
    let wanted = |name: &str| pass.helpers.contains(name) || name == "Wide" && int.is_none();
    let code = int
        .into_iter()
        .chain(snippets::pick(include_str!("helpers.cpp"), "// part: ", wanted))
        .chain([&*law, &*main])
        .join("\n\n");

    let notes = notes(layout, domains, width, pass.has_unbounded);
    Ok((notes, format!("{}using namespace std;\n\n{code}", includes(&code))))
}

/// What the opening comment says of the arithmetic.
fn notes(layout: &Layout, domains: &[Domain], width: Width, is_checked: bool) -> Vec<String> {
    let ranges = domains.iter().filter_map(|domain| domain.assumed.as_deref());
    let assumed = ranges.chain(layout.has_strings().then_some("ASCII text")).join(", ");
    let inputs =
        format!("every valid input of 64-bit integers{}{assumed}", if assumed.is_empty() { "" } else { " with " });
    let exact = if is_checked {
        format!("For {inputs}, the arithmetic is exact, or the program stops rather than overflow.")
    } else {
        format!("The arithmetic is exact for {inputs}.")
    };
    let shorter = "Given the problem's limits as ranges, `export` may write a shorter program.";
    [exact].into_iter().chain((width == Width::Wide).then(|| shorter.into())).collect()
}

fn includes(code: &str) -> String {
    let words = words(code);
    let headers = [
        ("algorithm", &["sort", "reverse", "count", "find", "min", "max", "min_element", "max_element"][..]),
        ("cassert", &["assert"]),
        ("cstdlib", &["abort", "llabs"]),
        ("functional", &["function"]),
        ("iostream", &["cout"]),
        ("map", &["map"]),
        ("numeric", &["accumulate"]),
        ("set", &["set"]),
        ("sstream", &["stringstream"]),
        ("string", &["string"]),
        ("vector", &["vector"]),
    ];
    let used = headers.into_iter().filter(|(_, names)| names.iter().any(|&name| words.contains(name)));
    used.flat_map(|(header, _)| ["#include <", header, ">\n"]).collect()
}

impl<'a> Translator<'a> {
    /// Translates the module until a pass learns nothing new.
    fn settle(&mut self, body: &'a [Stmt], parameters: &[Type]) -> Translation<()> {
        for _ in 0..MOST_PASSES {
            self.pass = Pass { taken: words(self.text), ..Pass::default() };
            self.module(body, parameters)?;
            let width = match self.pass.bits {
                ..=63 if !self.pass.has_unbounded => Width::LongLong,
                ..=127 => Width::Int128,
                _ => Width::Wide,
            };
            if !self.scopes.take_change() && width == self.width {
                let gap = "it computes with a value of unknown type, such as an item of a list that is always empty";
                return if self.pass.has_gap { Err(gap.into()) } else { Ok(()) };
            }
            self.width = width;
        }
        Err("its types do not settle".into())
    }

    /// The type of an integer in `interval`, which `Int` must be able to hold.
    fn int(&mut self, interval: Integer) -> Type {
        if interval.is_bounded() {
            self.pass.bits = self.pass.bits.max(interval.bits().into());
        } else {
            self.pass.has_unbounded = true;
        }
        Type::Int(interval)
    }

    /// Stands for code that a later pass, which knows more types, must write.
    fn gap(&mut self) -> Code {
        self.pass.has_gap = true;
        Code::unknown()
    }

    fn line(&mut self, line: impl Into<String>) {
        self.pass.lines.push(line.into());
    }

    /// Runs `write`, and returns the lines that it wrote instead of keeping them.
    fn aside<T>(&mut self, write: impl FnOnce(&mut Self) -> Translation<T>) -> Translation<(Vec<String>, T)> {
        let outer = std::mem::take(&mut self.pass.lines);
        let result = write(self)?;
        Ok((std::mem::replace(&mut self.pass.lines, outer), result))
    }

    fn block<T>(&mut self, head: &str, write: impl FnOnce(&mut Self) -> Translation<T>) -> Translation<T> {
        let (body, result) = self.aside(write)?;
        self.pass.lines.extend(braced(head, &body));
        Ok(result)
    }

    fn fresh(&mut self, wanted: &str) -> String {
        super::fresh(wanted, &mut self.pass.taken)
    }
}

/// The lines of a statement with a body. A short loop or `if` around one plain statement takes one line.
fn braced(head: &str, body: &[String]) -> Vec<String> {
    let is_control = |line: &str| ["for (", "while (", "if ("].iter().any(|start| line.starts_with(start));
    match body {
        [only] if is_control(head) && !is_control(only) && head.len() + only.len() < 100 && !only.contains('\n') => {
            vec![format!("{head} {only}")]
        }
        _ => [format!("{head} {{")].into_iter().chain(indented(body)).chain(["}".into()]).collect(),
    }
}

fn indented(lines: &[String]) -> impl Iterator<Item = String> {
    lines.iter().flat_map(|line| line.lines()).map(|line| format!("    {line}"))
}
