//! The user's own rules, joined to the solver of `helpers.py`.

use itertools::Itertools;
use lastmove_contest::Layout;
use lastmove_game::{Field, Kind, Outcome, quote};
use lastmove_ir::{Entry, Op};
use lastmove_rules::Game;

use super::{Frame, check_pops_no_set, program};
use crate::Translation;
use crate::domain::Domain;
use crate::excerpt::{self, Module};
use crate::plan::{Plan, Reset};

pub fn search(game: &Game, plan: &Plan, layout: &Layout, domains: &[Domain]) -> Translation<String> {
    let entries =
        [Entry::Moves, Entry::Result, Entry::Start, Entry::Answer].into_iter().filter(|&entry| game.has(entry));
    let entries = entries.collect_vec();
    check_pops_no_set(game, &entries)?;
    let roots = entries.iter().map(|entry| entry.name()).collect_vec();
    let text = excerpt::source(game, &roots)?;
    let rules = Module::parse(&text, Some(game))?.excerpt(&roots);
    let is_rerun =
        plan.reset != Reset::Nothing && layout.holds_many() && (plan.changes_objects || plan.changes_variables);
    let answer = |arguments: &str| format!("_answer_to({arguments})");
    program(
        game,
        layout,
        &rules,
        &Frame { roots: &roots, domains, links: links(game, plan, is_rerun), answer: &answer, is_rerun },
    )
}

/// The value that a field of this kind holds for `value`.
fn frozen(kind: &Kind, value: &str) -> String {
    match kind {
        Kind::Int => format!("+{value}"),
        Kind::Bool => format!("bool({value})"),
        Kind::Str | Kind::Tree => value.into(),
        Kind::Heaps => format!("tuple(sorted({value}))"),
        Kind::Sequence(item) | Kind::Set(item) => {
            let collect = if matches!(kind, Kind::Set(_)) { "frozenset" } else { "tuple" };
            match **item {
                Kind::Int | Kind::Str => format!("{collect}({value})"),
                _ => format!("{collect}({} for item in {value})", frozen(item, "item")),
            }
        }
        Kind::Record(kinds) => {
            format!(
                "({})",
                kinds.iter().enumerate().map(|(at, kind)| frozen(kind, &format!("{value}[{at}]")) + ",").join(" ")
            )
        }
    }
}

/// The copy that a parameter gets, where its annotation says `list` or `set`.
fn thawed(conversions: &[Op], value: &str) -> String {
    match conversions {
        [] => value.into(),
        [only] => format!("{}({value})", only.signature().name()),
        [_, inner @ ..] => format!("[{} for item in {value}]", thawed(inner, "item")),
    }
}

fn position(fields: &[Field], value: &str) -> String {
    match fields {
        [only] => frozen(&only.kind, value),
        _ => frozen(&Kind::Record(fields.iter().map(|field| field.kind.clone()).collect()), value),
    }
}

fn links(game: &Game, plan: &Plan, is_rerun: bool) -> String {
    let program = game.program();
    let arguments = |conversions: &[Vec<Op>], name: &str, is_bare: bool| {
        let field = |at| if is_bare { name.to_owned() } else { format!("{name}[{at}]") };
        conversions.iter().enumerate().map(|(at, conversions)| thawed(conversions, &field(at))).join(", ")
    };
    let is_bare = game.fields().len() == 1;
    let (fields, question) =
        (arguments(&program.field_conversions, "p", is_bare), arguments(&program.question_conversions, "q", false));
    let result = match (game.has(Entry::Result), game.overrides().swaps_results) {
        (false, _) => "None".into(),
        (true, false) => format!("result({fields})"),
        (true, true) => format!("_misere(result({fields}))"),
    };
    let flag = |holds: bool| if holds { "True" } else { "False" };
    let mut lines = vec![
        "_solver = _Solver(".to_owned(),
        format!("    lambda p: {},", position(game.fields(), "p")),
        format!("    lambda p: moves({fields}),"),
        format!("    lambda p: {result},"),
        format!("    misere={}, scores={}, sums={},", flag(game.misere()), flag(game.scores()), flag(plan.has_sums)),
        ")\n\n".into(),
        "def _answer_to(*q: object) -> str:".into(),
    ];
    lines.extend((plan.reset == Reset::Board).then(|| "    _solver.forget()".to_owned()));
    lines.extend(is_rerun.then(|| "    exec(_RULES, globals())".to_owned()));
    let opening = match game.has(Entry::Start) {
        true => format!("start({question})"),
        false => if is_bare { "q[0]" } else { "q" }.into(),
    };
    lines.push(format!("    _solver.open({opening})"));
    let names = [Outcome::Loss, Outcome::Draw, Outcome::Win].map(|outcome| quote(game.player(outcome))).join(", ");
    lines.push(if game.has(Entry::Answer) {
        format!("    return _lines(answer({question}))")
    } else if game.prints_score() {
        "    return str(_solver.score(_solver.opening))".into()
    } else {
        format!("    return ({names})[_solver.outcome(_solver.opening)]")
    });
    lines.join("\n") + "\n\n\n"
}
