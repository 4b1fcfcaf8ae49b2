//! A program that searches: the rules, what joins them to the solvers, and the function that answers one case.

use std::collections::HashSet;

use itertools::Itertools;
use lastmove_game::{Kind, Outcome};
use lastmove_ir::Entry;
use lastmove_rules::Game;

use super::code::{Code, Held, braced, string};
use super::parameters::of_kind;
use super::runtime::{self, names_in};
use super::unit::{Unit, Written};
use crate::plan::{Plan, Reset};

pub const ENTRIES: [Entry; 4] = [Entry::Moves, Entry::Result, Entry::Start, Entry::Answer];

/// The table of the values of a field that is no word.
pub fn column(field: usize) -> String {
    format!("::column{field}")
}

fn packer(kind: &Kind) -> String {
    match kind {
        Kind::Int => "AsInt".into(),
        Kind::Bool => "AsBool".into(),
        Kind::Str => "AsStr".into(),
        Kind::Heaps => "AsHeaps".into(),
        Kind::Tree => "AsTree".into(),
        Kind::Sequence(item) => format!("AsTuple<{}>", packer(item)),
        Kind::Set(item) => format!("AsSet<{}>", packer(item)),
        Kind::Record(kinds) => format!("AsRecord<{}>", kinds.iter().map(packer).join(", ")),
    }
}

/// The code before the library, and all after it but `main`. The names that they use are added to `used`.
pub fn program(game: &Game, plan: &Plan, unit: &Unit, written: &Written, used: &mut HashSet<String>) -> [String; 2] {
    let fields = game.fields();
    let columns = (0..fields.len()).filter(|&at| !fields[at].kind.is_word()).collect_vec();
    let declared = columns.iter().map(|&at| format!("Column<{}> column{at};\n", packer(&fields[at].kind))).join("");
    let rules = format!("{declared}\nnamespace game {{\n\n{}\n\n}}  // namespace game", written.code);
    let (links, outcome) = (links(game, unit), outcome_of(game, plan));
    let answer = answering(game, unit, written);
    used.extend([&rules, &links, &answer].into_iter().flat_map(|code| names_in(code)));
    let outcome = if used.contains("outcome_of") { outcome + "\n\n" } else { String::new() };
    used.extend(names_in(&outcome));
    if used.contains("searched") || used.contains("remoteness_of") {
        used.insert(if plan.has_sums { "whole_sums" } else { "single_positions" }.into());
    }
    let solvers = runtime::solvers(used);

    let value = Code::atom("v", Held::Val);
    let items = (0..fields.len()).map(|at| Code::atom(format!("at(v, {at})"), Held::Val));
    let position = unit.position_of(&if fields.len() == 1 { vec![value] } else { items.collect() });
    let is_converted = ["position_of", "parts_of", "any_move"].iter().any(|&name| used.contains(name));
    let conversion = if is_converted {
        format!("Position position_of(const Val& v) {{ return {position}; }}\n")
    } else {
        String::new()
    };

    let tables =
        ["scores", "grundies", "outcomes", "remotenesses", "sums"].into_iter().filter(|&name| used.contains(name));
    let tables = tables.map(str::to_owned).chain(columns.iter().map(|at| format!("column{at}")));
    let mut case = match plan.reset {
        Reset::Nothing | Reset::Module => Vec::new(),
        Reset::Board => tables.map(|name| format!("{name} = {{}};")).collect(),
    };
    case.extend(restoring(plan, unit));
    case.extend(answer.lines().map(str::to_owned));
    let params =
        game.question().iter().enumerate().map(|(at, field)| format!("{} field{at}", of_kind(&field.kind).name()));
    let head = format!("string answer_to({})", params.format(", "));

    let before = format!("using Position = array<long long, {}>;\n\n", fields.len());
    let after = format!(
        "{}\n\n{conversion}{links}\n\n{solvers}{outcome}{}",
        rules.trim_start(),
        braced(&head, &case).join("\n")
    );
    used.extend(names_in(&before).into_iter().chain(names_in(&after)));
    [before, after]
}

/// The statements that give a case the module as it ran.
fn restoring(plan: &Plan, unit: &Unit) -> Vec<String> {
    let Some(module) = unit.name(Entry::Module).filter(|_| plan.reset != Reset::Nothing) else { return Vec::new() };
    if plan.changes_objects {
        return vec![format!("game::{module}();")];
    }
    let assigned = unit.globals.iter().filter(|(id, _)| unit.program.globals[id.index()].reassigned);
    let restored = |(id, name): (&lastmove_ir::GlobalId, _)| {
        [format!("static const auto first{} = game::{name};", id.0), format!("game::{name} = first{};", id.0)]
    };
    assigned.flat_map(restored).collect()
}

/// What the solvers call.
fn links(game: &Game, unit: &Unit) -> String {
    let argument = |(at, field): (usize, &lastmove_game::Field)| match of_kind(&field.kind) {
        Held::Val => format!("column{at}.value(p[{at}])"),
        _ => format!("p[{at}]"),
    };
    let arguments = game.fields().iter().enumerate().map(argument).join(", ");
    let result = unit.name(Entry::Result).map(|name| format!("game::{name}({arguments})"));
    let ending = match result {
        Some(result) if game.scores() => format!(
            "bool is_over_at(const Position& p, long long& score) {{\n    Val result = {result};\n    \
             return result.kind == Kind::Gain && (score = (long long)result.n, true);\n}}"
        ),
        None if game.scores() => "bool is_over_at(const Position&, long long&) { return false; }".into(),
        _ => format!(
            "// The outcome for a player who cannot move.\nconst int STUCK = {};\n\
             const char* result_at(const Position& p) {{ return {}; }}",
            if game.misere() { "WIN" } else { "LOSS" },
            result.as_deref().unwrap_or("nullptr")
        ),
    };
    let moves = unit.name(Entry::Moves).unwrap_or_default();
    format!(
        "{ending}\ntemplate <class Play> void moves_at(const Position& p, Play play) {{ game::{moves}({arguments}, play); }}"
    )
}

fn outcome_of(game: &Game, plan: &Plan) -> String {
    let body: &[&str] = if game.scores() {
        &["Int score = score_of(sum);", "return score > 0 ? WIN : score < 0 ? LOSS : DRAW;"]
    } else if plan.has_sums && !game.misere() {
        &["int value = grundy_of(sum);", "return value < 0 ? searched(sum) : value > 0 ? WIN : LOSS;"]
    } else {
        &["return searched(sum);"]
    };
    braced("int outcome_of(const Move& sum)", &body.iter().map(|&line| line.into()).collect_vec()).join("\n")
}

/// The statements that open a case and return what is printed.
fn answering(game: &Game, unit: &Unit, written: &Written) -> String {
    let field = |(at, field): (usize, &lastmove_game::Field)| Code::atom(format!("field{at}"), of_kind(&field.kind));
    let question = game.question().iter().enumerate().map(field).collect_vec();
    let arguments = question.iter().map(|code| &code.text).join(", ");
    let opening = match unit.name(Entry::Start) {
        Some(start) => format!(
            "game::{start}({arguments}, [](const Move& move) {{ return opening.assign(move.begin(), move.end()), false; }});"
        ),
        None => format!("opening = {{{}}};", unit.position_of(&question)),
    };
    let printed = match unit.name(Entry::Answer) {
        Some(answer) if written.signatures[&Entry::Answer].result == Held::Int => {
            format!("digits_of(game::{answer}({arguments}))")
        }
        Some(answer) => format!("lines_of(game::{answer}({arguments}))"),
        None if game.prints_score() => "digits_of(score_of(opening))".into(),
        None => {
            let names = [Outcome::Loss, Outcome::Draw, Outcome::Win].map(|outcome| string(game.player(outcome)));
            format!("array<const char*, 3>{{{}}}[outcome_of(opening)]", names.join(", "))
        }
    };
    format!("{opening}\nreturn {printed};")
}
