mod attacks;
mod boards;
mod built_ins;
mod claims;
mod engine;
mod games;
mod numbers;
mod periods;
mod soundness;
mod spellings;

use lastmove_game::{Budget, Position, notation};
use lastmove_laws::{Finding, Judgement, Law, Subject};
use lastmove_rules::Game;

const TAKE_THREE: &str = "def moves(n):\n    return [n - k for k in (1, 2, 3) if k <= n]\n";

fn budget() -> Budget {
    Budget::new(None, 1 << 30)
}

fn compile(text: &str) -> Game {
    Game::from_text(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn question(game: &Game, text: &str) -> Position {
    notation::position(text, game.question()).unwrap()
}

fn find(game: &Game, subject: impl Into<Subject>) -> Option<Law> {
    match lastmove_laws::find(game, subject, &budget()).unwrap() {
        Finding::Law(law) => Some(law),
        Finding::Nothing(_) => None,
    }
}

fn is_proved(judgement: &Judgement) -> bool {
    matches!(judgement, Judgement::Holds(evidence) if evidence.proved)
}

/// Whether the claim was refuted, or the prover gave its reason. A limit that cuts the work short does neither.
fn is_turned_down(judgement: &Judgement) -> bool {
    let Judgement::Holds(evidence) = judgement else { return true };
    let has = |title| evidence.sections.iter().any(|section| section.title == title);
    !evidence.proved && has("Why it is not proved") && !has("Stopped")
}
