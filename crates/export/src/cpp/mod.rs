//! Writes the typed IR as C++.
//!
//! What the types show to be an integer or a truth value is a plain `Int` or `bool`, and its arithmetic is C++'s own
//! wherever the ranges allow, and checked elsewhere. Anything else is a `Val`, which behaves as Python's values do. So
//! whatever has been typed can be written, and a program holds only the parts of the [`runtime`] that it names.

mod arithmetic;
mod calls;
mod code;
mod function;
mod moves;
mod operation;
mod parameters;
mod reader;
mod runtime;
mod search;
mod tidy;
mod unit;

use std::collections::HashSet;

use itertools::Itertools;
use lastmove_contest::Layout;
use lastmove_game::Outcome;
use lastmove_ir::{Bounds, Entry, Interval, Program};
use lastmove_rules::Game;

use crate::Refusal;
use crate::domain::Domain;
use crate::plan::Plan;
use code::{Held, string};
use parameters::of_kind;
use reader::Task;
use runtime::names_in;
use unit::{Unit, Written};

/// Notes for the opening comment, and the program.
pub type Source = Result<(Vec<String>, String), Vec<Refusal>>;

/// The program that prints what `entry` of `law` says. `game` names the players.
pub fn law(game: &Game, law: &Program, entry: Entry, layout: &Layout, domains: &[Domain]) -> Source {
    let mut bounds = Bounds::widest(&law.question, Interval::WORD);
    bounds.iter_mut().zip(domains).for_each(|(bounds, domain)| narrow(bounds, domain));
    let mut unit = Unit::new(law, &[entry], Some(&bounds));
    let mut written = unit.write();
    // A loop's values have no known bound, but are seldom more than the square of the input.
    let is_large = bounds.iter().any(|bounds| !bounds.integers().is_empty() && bounds.integers().bits() > 31);
    let notes = &written.notes;
    if notes.has_long_constant
        || unit.reads_a_long_integer()
        || notes.may_outgrow_a_word
        || notes.has_unbounded && is_large
    {
        unit.is_wide = true;
        written = unit.write();
    }
    let Written { code, signatures, notes } = written;
    if !notes.refusals.is_empty() {
        return Err(notes.refusals);
    }
    // Inside a namespace, the law's names cannot clash with the C library's.
    let (code, scope) = match unit.functions.len() + unit.globals.len() {
        1 => (code, ""),
        _ => (format!("namespace game {{\n\n{code}\n\n}}  // namespace game"), "game::"),
    };
    let (name, signature) = (unit.name(entry).unwrap_or_default(), &signatures[&entry]);
    let [first, second, draw] =
        [Outcome::Win, Outcome::Loss, Outcome::Draw].map(|outcome| string(game.player(outcome)));
    let answer = |arguments: &str| {
        let value = code::Code::atom(format!("{scope}{name}({arguments})"), signature.result);
        match entry {
            Entry::Wins => format!("({} ? {first} : {second})", value.text),
            _ if game.has(Entry::Answer) || game.prints_score() => format!("digits_of({})", value.given(Held::Int)),
            _ => format!(
                "[](Int score) {{ return score > 0 ? {first} : score < 0 ? {second} : {draw}; }}({})",
                value.given(Held::Int)
            ),
        }
    };
    let main = reader::main(
        layout,
        domains,
        Task { setting_up: setting_up(&unit), params: &signature.params, answer: &answer },
    );
    let used = names_in(&code);
    Ok((arithmetic_notes(layout, domains, &unit, notes.has_unbounded), assembled(&unit, ["", &code, &main], used)))
}

/// The program that searches the game's own rules.
pub fn search(game: &Game, plan: &Plan, layout: &Layout, domains: &[Domain]) -> Source {
    let mut unit = Unit::new(game.program(), &search::ENTRIES, None);
    let mut written = unit.write();
    if plan.outgrows_a_word || written.notes.has_long_constant || unit.reads_a_long_integer() {
        unit.is_wide = true;
        written = unit.write();
    }
    if !written.notes.refusals.is_empty() {
        return Err(written.notes.refusals);
    }
    let mut used = HashSet::new();
    let [before, after] = search::program(game, plan, &unit, &written, &mut used);
    let params = game.question().iter().map(|field| of_kind(&field.kind)).collect_vec();
    let task =
        Task { setting_up: setting_up(&unit), params: &params, answer: &|arguments| format!("answer_to({arguments})") };
    let main = reader::main(layout, domains, task);
    Ok((arithmetic_notes(layout, domains, &unit, true), assembled(&unit, [&before, &after, &main], used)))
}

fn narrow(bounds: &mut Bounds, domain: &Domain) {
    if bounds.values == Interval::WORD {
        bounds.values = Interval::new(*domain.range.start(), *domain.range.end());
    }
    bounds.length = bounds.length.meet(Interval::new(0, lastmove_game::Bounds::LONGEST as i64));
    bounds.items.iter_mut().for_each(|item| narrow(item, domain));
}

fn setting_up(unit: &Unit) -> Vec<String> {
    let stack = unit.may_recurse().then(|| "deepen_stack();".to_owned());
    stack.into_iter().chain(unit.name(Entry::Module).map(|module| format!("game::{module}();"))).collect()
}

fn assembled(unit: &Unit, [before, after, main]: [&str; 3], mut used: HashSet<String>) -> String {
    used.extend(names_in(main));
    let library = runtime::library(unit.is_wide, &mut used);
    format!("{}using namespace std;\n\n{before}{library}{after}\n\n{main}", runtime::includes(&used))
}

/// What the opening comment says of the arithmetic.
fn arithmetic_notes(layout: &Layout, domains: &[Domain], unit: &Unit, is_checked: bool) -> Vec<String> {
    let ranges = domains.iter().filter_map(|domain| domain.assumed.as_deref());
    let assumed = ranges.chain(layout.has_strings().then_some("ASCII text")).join(", ");
    let inputs =
        format!("every valid input of 64-bit integers{}{assumed}", if assumed.is_empty() { "" } else { " with " });
    let exact = if is_checked || unit.is_wide {
        format!("For {inputs}, the arithmetic is exact, or the program stops rather than overflow.")
    } else {
        format!("The arithmetic is exact for {inputs}.")
    };
    let shorter = "Given the problem's limits as ranges, `export` may write a shorter program.";
    [exact].into_iter().chain((unit.is_wide && !domains.is_empty()).then(|| shorter.into())).collect()
}
