//! The numbers at which a game is likely to change its ways.

use itertools::Itertools;
use lastmove_rules::{Entry, Game};
use lastmove_solve::mentioned_numbers;

/// Only so many of the greatest constants are combined with one another.
const MOST_COMBINED: usize = 6;

/// The constants of the rules of play, ascending.
pub fn of_play(game: &Game) -> Vec<i64> {
    mentioned_numbers(game.program(), &[Entry::Moves, Entry::Result, Entry::Start, Entry::Answer])
}

/// The constants of the rules, their sums, multiples and squares, and the numbers next to all those, ascending.
/// A problem's limits are among them, since `valid` states those.
pub fn all(game: &Game) -> Vec<i64> {
    let constants = of_play(game);
    let greatest = constants.iter().rev().take(MOST_COMBINED).copied().collect_vec();
    let sums = greatest.iter().cartesian_product(&greatest).map(|(a, b)| a.checked_add(*b));
    let multiples = greatest.iter().flat_map(|&c| [c.checked_mul(3), c.checked_mul(c)]);
    let stated = greatest.iter().chain(constants.iter().take(64)).copied();
    let limits = mentioned_numbers(game.program(), &[Entry::Valid]).into_iter().rev().take(MOST_COMBINED);
    let centres = stated.chain(limits).chain(sums.chain(multiples).flatten());
    centres.flat_map(|centre| centre - 1..=centre.saturating_add(2)).filter(|&n| n > 1).sorted().dedup().collect()
}

/// Numbers of every length up to `most`, ascending: powers of two and ten with their neighbours, and some between.
pub fn ladder(most: i64, rng: &mut fastrand::Rng) -> Vec<i64> {
    let powers = |base: i64| std::iter::successors(Some(base), move |power| power.checked_mul(base));
    let round = powers(2).chain(powers(10)).flat_map(|power| power - 1..=power + 1);
    let between = std::iter::successors(Some(2), |&n: &i64| n.checked_add(rng.i64(1..=n / 2)));
    round.chain(between).filter(|&n| n <= most).sorted().dedup().collect()
}
