//! The games to pick from, and the first thing asked of any rules: whether they compile, and to what fields.

use axum::Json;
use lastmove_game::{Budget, Outcome, Result};
use lastmove_rules::catalog::BUILT_INS;
use lastmove_rules::{Entry, Game};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BuiltIn {
    name: &'static str,
    text: &'static str,
}

pub async fn built_ins() -> Json<Vec<BuiltIn>> {
    Json(BUILT_INS.iter().map(|game| BuiltIn { name: game.name, text: game.text }).collect())
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "OutlineDetails"))]
pub struct Details {}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outline {
    /// The first paragraph of the docstring.
    title: String,
    fields: Vec<Field>,
    /// Whether the game is played for points.
    scores: bool,
    /// The file's names for the first player and the second, if it has any.
    players: Option<[String; 2]>,
    /// The laws that the file states, of `wins`, `grundy` and `score`.
    laws: Vec<&'static str>,
    /// Such as that a function was passed over.
    notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Field {
    name: String,
    kind: String,
}

pub fn answer(game: &Game, _: Details, _: &Budget) -> Result<Outline> {
    let lines: Vec<_> = game.doc().trim().lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    let fields = game.question().iter().map(|field| Field { name: field.name.clone(), kind: field.kind.to_string() });
    let laws = [Entry::Wins, Entry::Grundy, Entry::Score].into_iter().filter(|&law| game.has(law));
    let players = [Outcome::Win, Outcome::Loss].map(|outcome| game.player(outcome));
    Ok(Outline {
        title: lines.join(" "),
        fields: fields.collect(),
        scores: game.scores(),
        players: (players != ["First", "Second"]).then(|| players.map(String::from)),
        laws: laws.map(Entry::name).collect(),
        notes: game.notes().to_vec(),
    })
}
