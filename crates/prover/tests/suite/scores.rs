//! Laws of the score, and of three outcomes, against plain minimax.

use std::collections::HashMap;

use itertools::Itertools;
use lastmove_game::{Budget, Outcome, Position, Sum};
use lastmove_prover::{Claim, Proof, Prover, Unproved};
use lastmove_rules::{Entry, Game, Listing, Machine};

use crate::random::rounds;
use crate::search::small;
use crate::soundness::mutants;
use crate::{claiming, game, prover};

/// Any game can return any integer from this entry.
const LAW: Entry = Entry::Grundy;

struct Minimax {
    game: Game,
    machine: Machine,
    scores: HashMap<Position, i64>,
}

impl Minimax {
    fn new(game: &Game) -> Self {
        Self { game: game.clone(), machine: game.machine(&Budget::unlimited()).unwrap(), scores: HashMap::new() }
    }

    fn score(&mut self, sum: &Sum) -> i64 {
        let without_moves = if self.game.scores() { 0 } else { 2 * i64::from(self.game.misere()) - 1 };
        let Some(position) = sum.first() else { return without_moves };
        if let Some(&score) = self.scores.get(position) {
            return score;
        }
        let score = match self.machine.moves(position, usize::MAX).unwrap() {
            (Listing::Over(_), _) if self.game.scores() => self.machine.final_points(),
            (Listing::Over(outcome), _) => i64::from(outcome == Outcome::Win) - i64::from(outcome == Outcome::Loss),
            _ => self.moves(position).into_iter().map(|(_, worth)| worth).max().unwrap_or(without_moves),
        };
        self.scores.insert(position.clone(), score);
        score
    }

    /// What each move leaves, and what it is worth.
    fn moves(&mut self, position: &Position) -> Vec<(Sum, i64)> {
        let moves = self.machine.moves(position, usize::MAX).unwrap().1;
        let points = self.machine.points().to_vec().into_iter().chain(std::iter::repeat(0));
        moves.into_iter().zip(points).map(|(after, points)| (after.clone(), points - self.score(&after))).collect()
    }

    fn best_moves(&mut self, position: &Position) -> Vec<Sum> {
        self.moves(position).into_iter().max_set_by_key(|(_, worth)| *worth).into_iter().map(|it| it.0).collect()
    }
}

/// Proves the claim in [`LAW`], and holds what is proved against minimax.
fn prove_and_confirm(game: &Game) -> Result<Proof, Unproved> {
    let proof = Prover::of_scores(game, &Budget::unlimited())?.prove(&Claim::read_score(game, LAW)?)?;
    for question in small(game.question().iter().map(|field| &field.kind)).map(Position) {
        // Another question may have another board.
        let mut minimax = Minimax::new(game);
        if minimax.machine.valid(&question) != Ok(true) || !proof.covers(&question) {
            continue;
        }
        let opening = minimax.machine.start(&question).unwrap();
        let (score, context) = (minimax.score(&opening), format!("at {question}:\n{}", game.source().text()));
        assert_eq!(minimax.machine.integer(LAW, &question), Ok(score), "{context}");
        if !game.has(Entry::Start) {
            assert_eq!((proof.score(&opening), proof.wins(&opening)), (Some(score), Some(score > 0)), "{context}");
            if let Some(after) = proof.winning_move(&opening, &Budget::unlimited()).unwrap() {
                assert!(minimax.best_moves(&opening[0]).contains(&after), "{after} {context}");
            }
        }
    }
    Ok(proof)
}

fn true_laws() -> impl Iterator<Item = String> {
    let blocks = include_str!("scores.txt").split("\n# ").skip(1);
    blocks.map(|block| format!("# {}", block.replace("def law", "def grundy")))
}

#[test]
fn true_laws_are_proved() {
    for text in true_laws() {
        prove_and_confirm(&game(&text)).unwrap_or_else(|why| panic!("{why}\n{text}"));
    }
}

#[test]
fn no_slip_in_a_law_or_a_rule_proves_a_false_claim() {
    let (texts, more) = (true_laws().collect_vec(), [("DRAW", "WIN"), ("DRAW", "LOSE"), ("gain(", "gain(-")]);
    let games = mutants(texts.iter().map(String::as_str), &more, 150);
    let (proved, refused): (Vec<_>, Vec<_>) = games.map(|game| prove_and_confirm(&game)).partition_result();
    assert!(refused.iter().all(|why| !why.to_string().contains("wrongly")), "{refused:?}");
    assert!(proved.len() > 5 && refused.len() > 50, "{} proved, {} not", proved.len(), refused.len());
}

/// One heap, a few moves that depend on its remainder, and an ending.
fn random_game(rng: &mut fastrand::Rng) -> Game {
    let is_for_points = rng.bool();
    let ending = if is_for_points { format!("gain({})", rng.i8(-3..4)) } else { "DRAW".to_owned() };
    let mut text = format!("def result(n):\n    if n == {}: return {ending}\ndef moves(n):\n", rng.u8(..5));
    for _ in 0..rng.u8(1..4) {
        let (taken, modulus) = (rng.u8(1..4), rng.u8(1..4));
        let left = if rng.u8(..8) == 0 { "END".to_owned() } else { format!("n - {taken}") };
        let made = if is_for_points { format!("gain({}, {left})", rng.i8(-2..4)) } else { left };
        text += &format!("    if n >= {taken} and n % {modulus} != 1: yield {made}\n");
    }
    game(&text)
}

#[test]
fn what_is_proved_of_random_games_agrees_with_minimax() {
    let (mut proved, mut refused) = (0, 0);
    for seed in 0..rounds(40) {
        let game = random_game(&mut fastrand::Rng::with_seed(seed));
        let mut minimax = Minimax::new(&game);
        let first = (0..18).map(|n| minimax.score(&Position::ints(&[n]).into())).join(", ");
        // These fit the first few positions, and so are often false.
        for period in [2, 3, 12] {
            let guess = format!("({first})[n if n < 6 else 6 + (n - 6) % {period}]");
            match prove_and_confirm(&claiming(&game, LAW, &guess)) {
                Ok(_) => proved += 1,
                Err(_) => refused += 1,
            }
        }
    }
    assert!(proved > 15 && refused > 15, "{proved} proved, {refused} not");
}

#[test]
fn points_that_change_far_out_stop_the_proof() {
    let (moves, law) = ("def moves(n):\n    if n > 0: yield gain(1, n - 1)\n", "def grundy(n): return n % 2\n");
    prove_and_confirm(&game(&format!("{moves}{law}"))).unwrap();
    for far in [
        "    if n == 10**12: yield gain(2, n - 1)\n",
        "    if n == 10**12: yield gain(1)\n",
        "    if n == 10**12: yield gain(0, gain(0, n - 1))\n",
        "def result(n):\n    if n == 10**12: return gain(1)\n",
        "def result(n):\n    if n == 10**12: return gain(0, n)\n",
        "def result(n):\n    if n == 10**12: return DRAW\n",
        "def start(n):\n    return gain(0) if n == 10**12 else n\n",
    ] {
        assert!(prove_and_confirm(&game(&format!("{moves}{far}{law}"))).is_err(), "{far}");
    }
}

#[test]
fn neither_prover_takes_the_claims_of_the_other() {
    // Heap 0 is drawn, and so is every other.
    let drawn =
        game("def result(n):\n    if n == 0: return DRAW\ndef moves(n):\n    yield n - 1\ndef wins(n): return n % 2");
    let mut of_scores = Prover::of_scores(&drawn, &Budget::unlimited()).unwrap();
    assert!(of_scores.prove(&Claim::read(&drawn, Entry::Wins).unwrap()).is_err());

    // This law would be true if a move left only its first part.
    let splitting = game("def moves(n):\n    if n: yield split(n - 1, n - 1)\ndef grundy(n): return n % 2 * 2 - 1");
    assert!(prove_and_confirm(&splitting).is_err());
    assert!(prover(&splitting).unwrap().prove(&Claim::read_score(&splitting, LAW).unwrap()).is_err());
}
