//! Learns an automaton for the winning positions, and prints one as a lookup function.

use std::sync::Arc;

use itertools::Itertools;
use lastmove_automata::{Automaton, Numeration, learn};
use lastmove_game::{Error, Field, Kind, Outcome, Position, Result, are_words};
use lastmove_rules::Entry;

use crate::Expr;
use crate::survey::Survey;

const NUMERATIONS: [Numeration; 5] =
    [Numeration::BINARY, Numeration::Zeckendorf, Numeration::Base(3), Numeration::Base(10), Numeration::Base(5)];

const SAMPLES: usize = 1000;

/// Whose parameters the automaton reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Over {
    Positions,
    Questions,
}

/// The automata that fit a table of about `cells` entries, smallest first. Invalid questions count as losses.
pub fn guesses(survey: &mut Survey, over: Over, cells: usize, time: u64) -> Result<Vec<Arc<Automaton>>> {
    let game = survey.solver.game().clone();
    let are_questions = over == Over::Questions || !game.has(Entry::Start);
    let fields = if are_questions { game.question() } else { game.fields() };
    let side =
        (1usize..).take_while(|side| side.saturating_pow(fields.len() as u32) <= cells).take(cells).last().unwrap_or(0);
    if side < 8 || !are_words(fields) {
        return Ok(Vec::new());
    }
    let found = survey.within(time, |survey| {
        let mut wins = |words: &[i64]| {
            let position = Position::from_words(fields, words);
            let outcome = match position.words() {
                Some(same) if same != words => return Ok(false),
                _ if !are_questions => survey.solver.sum_outcome(&position.into()),
                _ => survey.solver.outcome(&position),
            };
            if let Err(limit @ Error::Limit(_)) = outcome { Err(limit) } else { Ok(outcome == Ok(Outcome::Win)) }
        };
        let cells = fields.iter().map(|_| 0..side as i64).multi_cartesian_product();
        let table: Vec<bool> = cells.map(|words| wins(&words)).try_collect()?;
        let member = |words: &[i64]| table[words.iter().fold(0, |at, &word| at * side + word as usize)];
        let guess = |numeration: Numeration| {
            let digits = numeration.weights().take_while(|&weight| weight <= side as i128).count() - 1;
            learn(numeration, fields.len(), digits, member)
        };
        let mut guesses = NUMERATIONS.into_iter().filter_map(guess).collect_vec();
        // A false guess costs the prover far more than a look at some positions beyond the table.
        let rng = &mut fastrand::Rng::with_seed(0);
        for _ in 0..SAMPLES {
            if guesses.is_empty() {
                break;
            }
            let words = fields.iter().map(|_| rng.i64(0..2 * side as i64)).collect_vec();
            let (truth, wide) = (wins(&words)?, words.iter().map(|&word| word.into()).collect_vec());
            guesses.retain(|guess| guess.contains(&wide) == truth);
        }
        guesses.sort_by_key(|guess| guess.states() * guess.successors(0).len());
        Ok(guesses)
    })?;
    Ok(found.unwrap_or_default())
}

/// The call of `accepts` on the fields, and the Python that defines it as this automaton.
pub fn printed(automaton: &Automaton, fields: &[Field]) -> (Expr, String) {
    let (numeration, start) = (automaton.numeration(), automaton.start());
    let states = 0..automaton.states() as u32;
    let rows =
        states.clone().map(|state| format!("    ({}),\n", automaton.successors(state).iter().join(", "))).join("");
    let accepting = states.filter(|&state| automaton.accepts(state)).join(", ");
    let (radix, weights, next_weight) = match numeration {
        Numeration::Base(base) => (base, "[1]", format!("{base} * weights[-1]")),
        Numeration::Zeckendorf => (2, "[1, 2]", "weights[-1] + weights[-2]".to_owned()),
    };
    let definition = format!(
        "NEXT = [\n{rows}]\nACCEPTING = [{accepting}]\n\n\n\
def accepts(numbers):
    \"\"\"Runs an automaton over the numbers side by side, in {numeration}, most significant first.\"\"\"
    if min(numbers) < 0:
        return False
    weights = {weights}
    while weights[-1] <= max(numbers):
        weights.append({next_weight})
    state = {start}
    for weight in reversed(weights):
        letter = 0
        for i in range(len(numbers) - 1, -1, -1):
            letter = {radix} * letter + numbers[i] // weight
            numbers[i] %= weight
        state = NEXT[state][letter]
    return state in ACCEPTING"
    );
    let word = |field: &Field| match field.kind {
        Kind::Bool => Expr::name(&field.name).choose(1, 0),
        _ => Expr::name(&field.name),
    };
    (Expr::Call("accepts", fields.iter().map(word).collect()), definition)
}
