//! A solution as one JSON object.

use itertools::Itertools;
use lastmove_game::{Goal, Limit, Sum};
use lastmove_session::{Choice, LineEnd, Solution, Topic};
use serde_json::{Value, json};

use crate::cli::json::set_number;

pub fn solved(question: &Sum, solution: &Solution) -> Value {
    let Solution { verdict, goal, explanation, line, .. } = solution;
    let mut object = json!({"position": question.to_string()});
    if let Some(outcome) = verdict.outcome() {
        object["outcome"] = outcome.name().into();
    }
    object["basis"] = verdict.basis.name().into();
    if let Some(lines) = &verdict.printed {
        object["answer"] = json!(lines);
    }
    if verdict.answer.is_none() {
        return object;
    }
    object["winning_moves"] = solution.winning_moves().map(|play| play.to.to_string()).unique().collect();
    object["complete"] =
        if *goal == Goal::Score { solution.has_all_moves() } else { solution.has_all_winning_moves() }.into();
    if *goal != Goal::Wins {
        set_number(&mut object, goal.name(), verdict.number(Topic::Opening(*goal)));
    }
    if *goal == Goal::Score {
        object["moves"] = explanation.iter().flat_map(|explanation| &explanation.choices).map(scored).collect();
    }
    if let Some(line) = line {
        object["line"] = line.moves.iter().map(|play| play.to.to_string()).collect();
        object["line_end"] = json!(match line.end {
            LineEnd::Over(_) => "over",
            LineEnd::Repeats(_) => "repeats",
            LineEnd::Cut => "cut",
        });
    }
    object
}

fn scored(choice: &Choice) -> Value {
    let mut object = json!({"to": choice.play.to.to_string()});
    set_number(&mut object, "points", Some(choice.play.points.into()));
    set_number(&mut object, "score", choice.score.map(i128::from));
    object
}

pub fn unknown(question: &Sum, topic: Topic, limit: Limit) -> Value {
    let mut object = json!({
        "position": question.to_string(),
        "outcome": "unknown",
        "basis": null,
        "winning_moves": [],
        "complete": false,
    });
    if let Some(name) = topic.name() {
        object[name] = Value::Null;
    }
    object["reason"] = limit.to_string().into();
    object
}
