//! Guesses a law for the middle of the game, from a claim about its openings.
//!
//! Where `start` adds a turn or a running total, the claim says nothing of the positions that play reaches, and an
//! induction needs them all. Their law is usually the claim again with other constants: where the claim tests
//! `b - c > 2`, one move later the test is `b - c > 1`. So the tests of the claim and the rules are shifted a little,
//! those that a table of small positions can do without are dropped, and a decision tree is grown from the rest.
//!
//! The result is only a guess, which the prover takes like any other claim.

use std::collections::HashMap;

use itertools::Itertools;
use lastmove_terms::{Assignment, Factor, Formula, Function, Subexpression, Symbolic, Term};

use crate::lists::tally::{INDEX, Tally, has_loop_variable};
use crate::strategy::residues;

/// How far a constant is shifted, and the largest modulus whose remainders are told apart.
const SHIFT: i128 = 4;
/// The same for a test of the claim itself, which a move may change by a whole digit.
const WIDE_SHIFT: i128 = 12;
const LARGEST_MODULUS: i128 = 40;
/// The most kinds of position that a law may tell apart, and how many rows it needs for each, on average.
const MOST_KINDS: usize = 500;
const ROWS_PER_KIND: usize = 3;

/// Small positions, and whether the player to move wins each.
pub type Table = Vec<(Assignment, bool)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Comparison {
    AtLeast(i128),
    Leaves { modulus: i128, remainder: i128 },
}

/// Something that the law may test. One of a low rank is more likely.
struct Test {
    quantity: Term,
    comparison: Comparison,
    rank: i128,
}

impl Comparison {
    fn holds(self, value: i128) -> bool {
        match self {
            Self::AtLeast(least) => value >= least,
            Self::Leaves { modulus, remainder } => value.rem_euclid(modulus) == remainder,
        }
    }
}

impl Test {
    fn formula(&self) -> Formula {
        match self.comparison {
            Comparison::AtLeast(least) => Formula::ge(&self.quantity, least),
            Comparison::Leaves { modulus, remainder } => Formula::equal(self.quantity.modulo(modulus), remainder),
        }
    }
}

#[derive(Default)]
struct Tests(Vec<Test>);

impl Tests {
    /// Tests around `term >= 0`, and of the term's parity.
    fn add_bounds(&mut self, term: &Term, rank: i128) {
        let Some((_, first)) = term.parts().first() else { return };
        let term = if *first < 0 { -term - 1 } else { term.clone() };
        let quantity = &term - term.offset();
        let farthest = if rank == 0 && term.has(Factor::is_compound) { WIDE_SHIFT } else { SHIFT };
        for shift in -farthest..=farthest {
            let comparison = Comparison::AtLeast(shift.saturating_sub(term.offset()));
            self.0.push(Test { quantity: quantity.clone(), comparison, rank: rank + 2 * shift.abs() });
        }
        self.add_remainders(&quantity, 2, rank + 3);
    }

    fn add_remainders(&mut self, term: &Term, modulus: i128, rank: i128) {
        for remainder in i128::from(modulus == 2)..modulus {
            self.0.push(Test {
                quantity: term - term.offset(),
                comparison: Comparison::Leaves { modulus, remainder },
                rank,
            });
        }
    }

    fn add_those_of(&mut self, formula: &Formula, rank: i128) {
        formula.find(&mut |node| {
            match node {
                Subexpression::Formula(Formula::Zero(term) | Formula::NonNegative(term)) => self.add_bounds(term, rank),
                Subexpression::Factor(Factor::Apply(Function::Abs, inner)) => self.add_bounds(&inner[0], rank + 1),
                Subexpression::Factor(Factor::Apply(Function::Min | Function::Max, pair)) => {
                    self.add_bounds(&(&pair[0] - &pair[1]), rank + 1);
                }
                Subexpression::Factor(factor) if Tally::of(factor).is_some() => {
                    self.add_bounds(&(Term::from(factor.clone()) - 1), rank + 2);
                }
                _ => {}
            }
            false
        });
        for (term, modulus) in residues(formula) {
            if let Some(modulus @ 2..=LARGEST_MODULUS) = modulus.as_constant() {
                self.add_remainders(&term, modulus, rank);
            }
        }
    }
}

/// A formula that is right on the whole table. It tests what the claim and the rules do, and the `fields`.
pub fn fit(table: &Table, claim: &Formula, rules: &[Formula], fields: &[Term]) -> Option<Formula> {
    let mut tests = Tests::default();
    fields.iter().for_each(|field| tests.add_bounds(&(field - 1), 0));
    tests.add_those_of(claim, 0);
    // A field that the claim does not know may hold part of what it counts.
    let claimed = tests.0.iter().filter(|test| !fields.contains(&test.quantity) && test.rank <= 2);
    let claimed = claimed.map(|test| test.quantity.clone()).unique().collect_vec();
    let is_new = |field: &&Term| field.as_var().is_some_and(|var| !claim.mentions(var));
    for (quantity, field) in claimed.iter().cartesian_product(fields.iter().filter(is_new)) {
        [quantity + field, quantity - field].iter().for_each(|term| tests.add_bounds(term, SHIFT));
    }
    rules.iter().for_each(|formula| tests.add_those_of(formula, 1));
    let is_of_position = |term: &Term| !has_loop_variable(term) && term.substitute(INDEX, 0) == *term;
    let tests = tests.0.into_iter().filter(|test| is_of_position(&test.quantity)).sorted_by_key(|test| test.rank);

    // Each test with its truth in each row. Of tests that agree everywhere, the likeliest is kept.
    let mut values: HashMap<Term, Option<Vec<i128>>> = HashMap::new();
    let column = |test: Test| {
        let values = values
            .entry(test.quantity.clone())
            .or_insert_with(|| table.iter().map(|(at, _)| at.clone().term(&test.quantity)).collect());
        let truths = values.as_ref()?.iter().map(|&value| test.comparison.holds(value)).collect_vec();
        (!truths.iter().all_equal()).then_some((test, truths))
    };
    let columns = tests.filter_map(column).unique_by(|(_, truths)| truths.clone()).collect_vec();
    let wins = table.iter().map(|row| row.1).collect_vec();
    let (columns, kinds) = needed(columns, &wins)?;
    (kinds.len() <= MOST_KINDS && kinds.len() * ROWS_PER_KIND <= wins.len()).then(|| tree(&columns, &wins, &kinds))
}

type Column = (Test, Vec<bool>);

/// Drops the least likely tests for as long as the others decide who wins. It also gives a row for each kind of position.
fn needed(mut columns: Vec<Column>, wins: &[bool]) -> Option<(Vec<Column>, Vec<usize>)> {
    let rng = &mut fastrand::Rng::with_seed(0);
    let keys = columns.iter().map(|_| rng.u64(..)).collect_vec();
    let toggled = |hashes: &[u64], key: u64, truths: &[bool]| {
        hashes.iter().zip(truths).map(|(hash, &truth)| if truth { hash ^ key } else { *hash }).collect_vec()
    };
    let decides = |hashes: &[u64]| {
        let mut seen = HashMap::new();
        hashes.iter().zip(wins).all(|(hash, wins)| *seen.entry(hash).or_insert(wins) == wins)
    };
    let mut hashes = columns.iter().zip(&keys).fold(vec![0; wins.len()], |all, (it, &key)| toggled(&all, key, &it.1));
    if wins.is_empty() || !decides(&hashes) {
        return None;
    }
    for (at, &key) in keys.iter().enumerate().rev() {
        let without = toggled(&hashes, key, &columns[at].1);
        if decides(&without) {
            columns.remove(at);
            hashes = without;
        }
    }
    Some((columns, (0..wins.len()).unique_by(|&row| hashes[row]).collect()))
}

/// A decision tree for these rows, which splits first on the test that leaves the purest halves (Gini).
fn tree(columns: &[Column], wins: &[bool], rows: &[usize]) -> Formula {
    let impurity = |rows: &[usize]| {
        let won = rows.iter().filter(|&&row| wins[row]).count();
        (won * (rows.len() - won) * 1024).checked_div(rows.len())
    };
    let halves = |(test, truths): &Column| {
        let (yes, no): (Vec<usize>, Vec<usize>) = rows.iter().partition(|&&row| truths[row]);
        Some((impurity(&yes)? + impurity(&no)?, test.formula(), yes, no))
    };
    let is_mixed = !rows.iter().map(|&row| wins[row]).all_equal();
    match columns.iter().filter(|_| is_mixed).filter_map(halves).min_by_key(|split| split.0) {
        Some((_, test, yes, no)) => Formula::choose(test, tree(columns, wins, &yes), tree(columns, wins, &no)),
        None => Formula::Constant(wins[rows[0]]),
    }
}
