//! Small positions, on which the clauses are compared with the compiled rules before anything is proved.
//!
//! No proof rests on this. It is there to catch a fault in the reader.

use std::collections::BTreeSet;
use std::iter::repeat;
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Budget, Error, Limit, Outcome, Position, Value};
use lastmove_reader::RuleFailure;
use lastmove_reader::{SequenceField, WordLayout};
use lastmove_rules::{Game, Listing, Machine};
use lastmove_terms::{Assignment, Decider, Formula, Var, small_trees};

use crate::Unproved;
use crate::model::Model;

pub const MOST_MOVES: usize = 2_000;
/// How many small positions are compared, and how many that the decider supplies.
const COMPARED: usize = 40;
pub const MOST_EDGES: usize = 12;
const PATIENCE: Duration = Duration::from_millis(50);

/// The words of each part of a sum.
type SumWords = Vec<Vec<i128>>;
/// A move's points, and what it leaves.
type Move = (i128, SumWords);
/// What `result` says, and the points that it gives.
type Ending = (Outcome, i128);

/// A position, or one heap, with its words.
pub struct Sample {
    pub position: Position,
    pub words: Vec<i128>,
    pub at: Assignment,
}

/// About `count` positions that satisfy `within`: the smallest, and then a scatter of larger ones.
pub fn samples(layout: &WordLayout, within: &Formula, count: usize) -> Vec<Sample> {
    let words = layout.names.len();
    let side = (2..=count).find(|side: &usize| side.saturating_pow(words as u32) >= count / 2).unwrap_or(2);
    let small = (0..words).map(|_| 0..side as i128).multi_cartesian_product().take(count);
    // Multiples of an irrational number spread evenly, and are the same on every run.
    let spread = |index: usize, word: usize| (index * words + word + 1).pow(2).wrapping_mul(0x9e37_79b9) >> 13;
    let reach = |index: usize| [3, 10, 20, if words == 1 { 250 } else { 30 }][index % 4];
    let scatter =
        (0..8 * count).map(|index| (0..words).map(|word| (spread(index, word) % reach(index)) as i128 - 1).collect());
    let forest = layout.tree.map(|_| small_trees(6));
    let sample = |(index, mut words): (usize, Vec<i128>)| {
        let tree = forest.as_ref().map(|forest| &forest[index % forest.len()]);
        if let Some((word, tree)) = layout.tree.zip(tree) {
            (words[word], words[word + 1]) = (tree.size() as i128, tree.root_degree() as i128);
        }
        let (mut position, mut at) = (layout.position(&words)?, Assignment::new(&words));
        if let Some((value, tree)) = position.0.iter_mut().find(|value| matches!(value, Value::Tree(_))).zip(tree) {
            (*value, at) = (Value::Tree(tree.clone()), at.with_tree(tree));
        }
        (at.holds(&layout.shape)? && at.holds(within)?).then_some(Sample { position, words, at })
    };
    small
        .chain(scatter)
        .enumerate()
        .filter_map(sample)
        .unique_by(|sample| (sample.position.clone(), sample.words.clone()))
        .take(count)
        .collect()
}

pub fn machine(game: &Game, budget: &Budget) -> Result<Machine, Unproved> {
    game.machine(budget).map_err(|error| match error {
        Error::Limit(limit) => limit.into(),
        other => Unproved::because(other.to_string()),
    })
}

/// Runs the compiled rules. A failure there, where the reader saw none, is a disagreement too.
pub fn agree(position: &Position, check: impl FnOnce() -> Result<bool, Error>) -> Result<(), Unproved> {
    match check() {
        Ok(true) => Ok(()),
        // Nothing has been seen to differ.
        Err(Error::Limit(Limit::Work)) => Ok(()),
        Err(Error::Limit(limit)) => Err(limit.into()),
        Err(Error::Rules(fault)) => Err(Unproved::at(fault.span, format!("the game fails at {position}: {fault}"))),
        _ => Err(Unproved::because(format!("the prover reads the game wrongly at {position}"))),
    }
}

/// The parts of a move in no order, and without empty heaps if those may be dropped.
fn canonical(model: &Model, mut parts: SumWords) -> SumWords {
    if let (true, Some(SequenceField { word, .. })) = (model.drops_zeros, model.layout.sequence) {
        parts.retain(|words| words[word] != 0);
    }
    parts.sort_unstable();
    parts
}

/// The ending and the moves of a sum, by the clauses. `None` where they may fail, or are too long to list.
fn by_clauses(model: &Model, parts: &mut [Sample]) -> Option<(Option<Ending>, BTreeSet<Move>)> {
    let (rules, mut moves) = (&model.rules, BTreeSet::new());
    let words: Vec<Vec<i128>> = parts.iter().map(|part| part.words.clone()).collect();
    for (played, Sample { at, .. }) in parts.iter_mut().enumerate() {
        if !RuleFailure::none_applies(&rules.failures, at) {
            return None;
        }
        for (outcome, when) in [(Outcome::Win, &rules.won), (Outcome::Loss, &rules.lost), (Outcome::Draw, &rules.drawn)]
        {
            if at.holds(when)? {
                return Some((Some((outcome, at.term(&rules.final_points)?)), moves));
            }
        }
        for clause in &rules.clauses {
            let whole = |new: Vec<_>| canonical(model, [&words[..played], &new, &words[played + 1..]].concat());
            moves.extend(clause.each_move(at, |at| Some((at.term(&clause.points)?, whole(clause.parts_at(at)?))))?);
        }
    }
    Some((None, moves))
}

/// Compares the moves of one position, whose parts these are. The machine must be on its board.
fn compare_moves(
    model: &Model,
    position: &Position,
    parts: &mut [Sample],
    machine: &mut Machine,
) -> Result<(), Unproved> {
    let Some((ending, expected)) = by_clauses(model, parts) else { return Ok(()) };
    let board = &parts[0].words[model.layout.own_words()..];
    agree(position, || {
        let (listing, moves) = machine.moves(position, MOST_MOVES)?;
        let points = machine.points().iter().map(|&points| i128::from(points)).chain(repeat(0));
        let moves: Option<BTreeSet<_>> = points
            .zip(&moves)
            .map(|(points, sum)| Some((points, canonical(model, model.parts(sum, board)?))))
            .collect();
        Ok(match listing {
            Listing::Over(_) if model.is_for_points => ending == Some((Outcome::Draw, machine.final_points().into())),
            Listing::Over(outcome) => ending == Some((outcome, 0)),
            Listing::Complete => ending.is_none() && moves == Some(expected),
            Listing::Cut => ending.is_none() && moves.is_some_and(|moves| moves.is_subset(&expected)),
        })
    })
}

/// A board is made only by a question, so the rules that read one are left to [`compare_openings`].
pub fn compare_rules(model: &Model, domain: &Formula, machine: &mut Machine) -> Result<(), Unproved> {
    if !model.layout.board.is_empty() {
        return Ok(());
    }
    samples(&model.layout, domain, COMPARED).into_iter().try_for_each(|sample| compare_sample(model, sample, machine))
}

/// Does the same wherever no small position shows a clause at work, or one part of its guard, or an ending: at the
/// smallest position that does, however large that is.
pub fn compare_edges(model: &Model, domain: &Formula, machine: &mut Machine, budget: &Budget) -> Result<(), Unproved> {
    let (layout, rules) = (&model.layout, &model.rules);
    if !layout.board.is_empty() || layout.tree.is_some() {
        return Ok(());
    }
    let mut edges = vec![rules.won.clone(), rules.lost.clone(), rules.drawn.clone()];
    for clause in &rules.clauses {
        let parts = clause.guard.conjuncts();
        // The last of these flips no part.
        edges.extend((0..=parts.len()).map(|flipped| {
            let guard = parts.iter().enumerate().map(|(at, part)| if at == flipped { !part } else { part.clone() });
            Formula::exists(&clause.binders, Formula::all(guard))
        }));
    }
    let (mut small, mut decider) = (samples(layout, domain, COMPARED), Decider::light(budget));
    decider.work /= MOST_EDGES as u64;
    edges.retain(|edge| *edge != Formula::FALSE && !small.iter_mut().any(|sample| sample.at.holds(edge) == Some(true)));
    for edge in edges.into_iter().unique().take(MOST_EDGES) {
        let Ok(Some(found)) = decider.example(&(domain.clone() & edge)) else { continue };
        let words = layout.indices().map(|word| found.get(Var(word as u64))).collect_vec();
        let Some(position) = layout.position(&words) else { continue };
        let sample = Sample { position, at: Assignment::new(&words), words };
        compare_far_out(machine, budget, |machine| compare_sample(model, sample, machine))?;
    }
    Ok(budget.check()?)
}

/// Makes a comparison at a position that the decider has supplied, and fails only if the reader is wrong there.
pub fn compare_far_out(
    machine: &mut Machine,
    budget: &Budget,
    compare: impl FnOnce(&mut Machine) -> Result<(), Unproved>,
) -> Result<(), Unproved> {
    // Rules that count up to a large field may never finish.
    machine.set_budget(&budget.counted().slice(Some(PATIENCE)));
    let compared = compare(machine);
    machine.set_budget(budget);
    match compared {
        // A move from there may outgrow 64 bits, which is a fault of the game, with its place, and none of the reader.
        Err(Unproved::Stuck { ref obstacle, .. }) if obstacle.span.is_nowhere() => compared,
        _ => Ok(budget.check()?),
    }
}

fn compare_sample(model: &Model, sample: Sample, machine: &mut Machine) -> Result<(), Unproved> {
    let (mut position, mut parts) = (sample.position.clone(), vec![sample]);
    if let Some(SequenceField { field, word }) = model.layout.sequence {
        let mut words = parts[0].words.clone();
        position.0[field] = Value::ints([words[word], words[word] + 2].map(|heap| heap as i64));
        words[word] += 2;
        parts.push(Sample { position: position.clone(), at: Assignment::new(&words), words });
    }
    compare_moves(model, &position, &mut parts, machine)
}

/// Also checks that `asked` leaves out no valid question, and the first moves on a board.
pub fn compare_openings(model: &Model, machine: &mut Machine) -> Result<(), Unproved> {
    for Sample { position: question, mut at, .. } in samples(&model.question, &model.assumed, 24) {
        if machine.valid(&question) != Ok(true) || !RuleFailure::none_applies(&model.start_failures, &mut at) {
            continue;
        }
        let expected = model.openings.iter().map(|opening| opening.moves(&mut at)).collect::<Option<Vec<_>>>();
        let Some((expected, asked)) = expected.zip(at.holds(&model.asked)) else { continue };
        let expected = expected.concat();
        let first = expected.iter().flatten().next();
        let board = first.map_or(&[][..], |words| &words[model.layout.own_words()..]);
        agree(&question, || {
            let opened = model.parts(&machine.start(&question)?, board).map(|parts| canonical(model, parts));
            Ok(asked && expected.iter().map(|parts| Some(canonical(model, parts.clone()))).eq([opened]))
        })?;

        if let Some(words) = first.filter(|_| !board.is_empty())
            && let Some(position) = model.layout.position(words)
        {
            let opening = Sample { position: position.clone(), words: words.clone(), at: Assignment::new(words) };
            compare_moves(model, &position, &mut [opening], machine)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random;

    #[test]
    fn a_misread_clause_is_noticed_however_far_out_it_applies() {
        let rules = |far: &str| format!("def moves(n):\n    if n > 0: yield n - 1\n    if n == 10**12: yield {far}");
        let (budget, game) = (Budget::unlimited(), Game::from_text(&rules("0")).unwrap());
        for (far, is_right) in [("0", true), ("1", false)] {
            let model = Model::read(Game::from_text(&rules(far)).unwrap().program(), false, &budget).unwrap();
            let compared = compare_edges(&model, &Formula::TRUE, &mut game.machine(&budget).unwrap(), &budget);
            assert_eq!(compared.is_ok(), is_right);
        }
    }

    #[test]
    fn the_clauses_of_random_programs_are_their_moves() {
        let (budget, mut read) = (Budget::unlimited(), 0);
        for seed in 0..random::rounds(400) {
            let text = random::Writer::new(seed, false).game();
            let game = Game::from_text(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
            let Ok(model) = Model::read(game.program(), false, &budget) else { continue };
            let compared = compare_rules(&model, &Formula::TRUE, &mut game.machine(&budget).unwrap());
            assert_eq!(compared, Ok(()), "seed {seed}:\n{text}");
            read += 1;
        }
        assert!(read > 200, "only {read} programs were read");
    }
}
