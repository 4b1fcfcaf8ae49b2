//! The prover against plain search.

mod approximation;
mod boards;
mod claims;
mod editorial;
mod families;
mod folds;
mod random;
mod regular;
mod scores;
mod search;
mod soundness;
mod subsets;
mod theorems;

use lastmove_game::Budget;
use lastmove_prover::{Claim, Proof, Prover, Unproved};
use lastmove_rules::{Entry, Game};

const IMPORTS: &str = "import functools, itertools, math, operator\nfrom lastmove import *\n";

fn game(text: &str) -> Game {
    Game::from_text(&format!("{IMPORTS}{text}")).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn prover(game: &Game) -> Result<Prover, Unproved> {
    Prover::new(game, &Budget::unlimited())
}

fn prove(game: &Game, entry: Entry) -> Result<Proof, Unproved> {
    prover(game)?.prove(&Claim::read(game, entry)?)
}

/// The game with `expression` as its `wins` or `grundy`.
fn claiming(game: &Game, entry: Entry, expression: &str) -> Game {
    let names: Vec<&str> = game.question().iter().map(|field| field.name.as_str()).collect();
    let python = format!("\ndef {}({}):\n    return {expression}\n", entry.name(), names.join(", "));
    game.with_appended(&python, &Budget::unlimited()).unwrap()
}
