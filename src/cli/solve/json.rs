//! A solution as one JSON object.

use itertools::Itertools;
use lastmove_game::{Goal, Limit, Outcome, Position};
use lastmove_rules::Listing;
use lastmove_solve::{Explanation, LineEnd};
use serde_json::{Value, json};

use super::Solution;

pub fn object(question: &Position, solution: Result<&Solution, &Limit>, goal: Goal) -> Value {
    let explanation = solution.ok().and_then(|solution| solution.explanation.as_ref());
    let winning = explanation.into_iter().flat_map(Explanation::winning_moves).map(|play| play.to.to_string());
    let is_complete = |solution: &Solution| {
        let all_settled = |explanation: &Explanation| {
            explanation.listing != Listing::Cut && explanation.choices.iter().all(|choice| choice.outcome.is_some())
        };
        solution.answer.outcome != Outcome::Win || explanation.is_some_and(all_settled)
    };
    let mut object = json!({
        "position": question.to_string(),
        "outcome": solution.map_or("unknown", |solution| solution.answer.outcome.name()),
        "basis": solution.ok().map(|solution| solution.basis.name()),
        "winning_moves": winning.unique().collect_vec(),
        "complete": solution.is_ok_and(is_complete),
    });
    if goal == Goal::Grundy {
        object["grundy"] = json!(solution.ok().and_then(|solution| solution.answer.grundy));
    }
    match solution {
        Ok(Solution { line: Some(line), .. }) => {
            object["line"] = line.moves.iter().map(|play| play.to.to_string()).collect();
            object["line_end"] = json!(match line.end {
                LineEnd::Over(_) => "over",
                LineEnd::Repeats(_) => "repeats",
                LineEnd::Cut => "cut",
            });
        }
        Ok(_) => {}
        Err(limit) => object["reason"] = json!(limit.to_string()),
    }
    object
}
