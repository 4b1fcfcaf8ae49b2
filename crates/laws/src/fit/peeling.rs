//! Looks through the [library](super::library) for formulas that each settle one case of a law.
//!
//! A term that matters only for lists of odd length says little of the table as a whole, so no screen keeps it. Here
//! the sample is cut by each plain test in turn, and the whole library is asked for a formula that is exactly right on
//! one side. The side that explains most is peeled off, and the same is done with the rest. What is found is only a
//! suggestion: it joins the features of a fit to the whole table, which puts the cases together.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use itertools::Itertools;
use lastmove_game::numbers::gcd;
use lastmove_game::{Budget, Limit};

use super::atoms::{Atoms, pack, pack_word};
use super::linear::{Sums, envelope};
use super::terms::{TabulatedTerm, Terms, fingerprint};
use super::{Fit, SAMPLED, cost_of, information};
use crate::Goal;
use crate::expr::{Expr, Op};

/// How many cases are peeled off, and how many of the best are suggested each time.
const MOST_CASES: usize = 3;
const SUGGESTED: usize = 6;
/// So many of the plainest tests cut the sample, and the library is asked about the sides of the first few.
const CUTS: usize = 600;
const SEARCHED_CUTS: usize = 64;
/// On fewer rows some formula is right by chance.
const FEWEST_ROWS: usize = 14;
/// A suggestion costs no more than this, so that the fit can afford several.
const MOST_COST: u32 = 12;
/// So many of the cheapest terms are compared with so many plain ones.
const COMPARED: usize = 14_000;
const YARDSTICKS: usize = 4;

/// A set of the sample's rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RowSet([u64; (3 * SAMPLED).div_ceil(64)]);

impl RowSet {
    fn of(rows: usize, holds: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|at| pack_word(64 * at, rows, &holds)))
    }

    /// The rows of this set that are in `other` or, if not `inside`, that are not.
    #[inline]
    fn side(self, other: Self, inside: bool) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & if inside { other.0[at] } else { !other.0[at] }))
    }

    #[inline]
    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn rows(self) -> Vec<usize> {
        (0..64 * self.0.len()).filter(|row| self.0[row / 64] >> (row % 64) & 1 == 1).collect()
    }
}

/// A test of a term and a yardstick: its cost, its value and its formula.
type TestKind = (u32, fn(i64, i64) -> bool, fn(&Expr, &Expr) -> Expr);

const ALONE: [TestKind; 8] = [
    (1, |x, _| x == 0, |x, _| x.compared(Op::Eq, 0)),
    (1, |x, _| x <= 0, |x, _| x.compared(Op::Le, 0)),
    (2, |x, _| x & 1 == 0, |x, _| x.leaves(2, &[0])),
    (2, |x, _| x <= 1, |x, _| x.compared(Op::Le, 1)),
    (3, |x, _| x < 0, |x, _| x.compared(Op::Le, -1)),
    (3, |x, _| x % 3 == 0, |x, _| x.leaves(3, &[0])),
    (5, |x, _| x & 3 == 1, |x, _| x.leaves(4, &[1])),
    (5, |x, _| x & 3 == 3, |x, _| x.leaves(4, &[3])),
];

const BESIDE: [TestKind; 6] = [
    (1, |x, y| x < y, |x, y| x.with(Op::Lt, y)),
    (1, |x, y| x <= y, |x, y| x.with(Op::Le, y)),
    (1, |x, y| x == y, |x, y| x.with(Op::Eq, y)),
    (3, |x, y| (x + y) & 1 == 0, |x, y| x.with(Op::Add, y).leaves(2, &[0])),
    (4, |x, y| 2 * x < y, |x, y| Expr::Int(2).with(Op::Mul, x).with(Op::Lt, y)),
    (4, |x, y| 2 * x <= y, |x, y| Expr::Int(2).with(Op::Mul, x).with(Op::Le, y)),
];

/// A test of the library. Its formula is written only if it is suggested.
struct LibraryTest<'a> {
    cost: u32,
    holds: RowSet,
    write: fn(&Expr, &Expr) -> Expr,
    terms: [&'a TabulatedTerm; 2],
}

impl LibraryTest<'_> {
    fn fit(&self) -> Fit {
        Fit::new(self.cost, (self.write)(&self.terms[0].fit.expr, &self.terms[1].fit.expr))
    }
}

/// What answers for a set of rows.
enum Shelf<'a> {
    /// In order of cost, with the rows that are wins.
    Tests(Vec<LibraryTest<'a>>, RowSet),
    Sums(Sums<'a>),
}

/// Rows that are settled, with the formulas that pick them out and settle them.
struct PeeledCase {
    rows: RowSet,
    formulas: Vec<Fit>,
    /// The bits that it explains, less its cost.
    worth: f64,
}

struct Peeling<'a> {
    shelf: Shelf<'a>,
    cuts: Vec<(Fit, RowSet)>,
    target: &'a [i64],
    budget: &'a Budget,
}

/// Features for a fit of `target`. `plain` are the terms that the fit has anyway.
pub fn suggestions(
    library: &Terms,
    plain: &Terms,
    target: &[i64],
    goal: Goal,
    budget: &Budget,
) -> Result<Vec<Fit>, Limit> {
    let (count, truths) = (target.len(), target.iter().map(|&value| value != 0).collect_vec());
    let (shelf, mut found) = if goal == Goal::Wins {
        let tests = tests(library, plain, count, budget)?;
        (Shelf::Tests(tests, RowSet::of(count, |row| truths[row])), equations(library, &truths))
    } else {
        (Shelf::Sums(Sums::new(&library.all, plain, target, budget)?), Vec::from_iter(envelope(&library.all, target)))
    };
    let atoms = Atoms::new(plain, &truths, budget)?;
    let cut = |atom: usize| RowSet::of(count, |row| atoms.bits(atom)[row / 64] >> (row % 64) & 1 == 1);
    let cuts = atoms.fits.iter().take(CUTS).enumerate().map(|(atom, fit)| (fit.clone(), cut(atom))).collect();
    let (peeling, mut open) = (Peeling { shelf, cuts, target, budget }, RowSet::of(count, |_| true));

    for _ in 0..MOST_CASES {
        let cases = peeling.cases(open)?;
        let Some(best) = cases.first() else { break };
        open = open.side(best.rows, false);
        found.extend(cases.into_iter().flat_map(|case| case.formulas));
    }
    found.extend(peeling.settle(open));
    Ok(found.into_iter().map(|fit| Fit::new(fit.cost.min(MOST_COST), fit.expr)).collect())
}

impl Peeling<'_> {
    fn bits(&self, rows: RowSet) -> f64 {
        match self.shelf {
            Shelf::Tests(_, wins) => information([true, false].map(|side| rows.side(wins, side).len())),
            Shelf::Sums(_) => {
                information(rows.rows().iter().map(|&row| self.target[row]).counts().values().map(|&n| n as u32))
            }
        }
    }

    /// The cheapest formula of the library that is right on these rows, if they are many and not all alike.
    fn settle(&self, rows: RowSet) -> Option<Fit> {
        if (rows.len() as usize) < FEWEST_ROWS || self.bits(rows) == 0.0 {
            return None;
        }
        match &self.shelf {
            Shelf::Tests(tests, wins) => {
                let sides = [true, false].map(|side| rows.side(*wins, side));
                tests.iter().find(|test| sides.contains(&rows.side(test.holds, true))).map(LibraryTest::fit)
            }
            Shelf::Sums(sums) => sums.solve(&rows.rows()),
        }
    }

    /// The best cases among the `open` rows, the very best first.
    fn cases(&self, open: RowSet) -> Result<Vec<PeeledCase>, Limit> {
        let (before, mut cases) = (self.bits(open), Vec::new());
        let worth = |rows: RowSet, cost: u32| before - self.bits(open.side(rows, false)) - 2.0 * f64::from(cost);
        let mut offer = |rows: RowSet, formulas: Vec<Fit>| {
            cases.push(PeeledCase { rows, worth: worth(rows, formulas.iter().map(|fit| fit.cost).sum()), formulas });
        };
        self.settle(open).into_iter().for_each(|whole| offer(open, vec![whole]));

        let sides =
            self.cuts.iter().cartesian_product([true, false]).map(|((fit, cut), side)| (fit, open.side(*cut, side)));
        for (rank, (cut, rows)) in sides.filter(|it| it.1 != open && it.1.len() > 0).unique_by(|it| it.1).enumerate() {
            self.budget.check()?;
            if self.bits(rows) == 0.0 {
                offer(rows, vec![cut.clone()]);
            } else if let Some(value) = (rank < 2 * SEARCHED_CUTS).then(|| self.settle(rows)).flatten() {
                offer(rows, vec![cut.clone(), value]);
            }
        }
        if let Shelf::Tests(tests, wins) = &self.shelf {
            // A test of the library may itself pick out rows that are all alike.
            let sides = tests.iter().flat_map(|test| [true, false].map(|side| (test, open.side(test.holds, side))));
            let pure = sides.filter(|(_, rows)| rows.side(*wins, true) == *rows || rows.side(*wins, false) == *rows);
            let ranked =
                pure.filter(|(_, rows)| rows.len() > 2).map(|(test, rows)| (worth(rows, test.cost), test, rows));
            for (_, test, rows) in ranked.k_largest_by(SUGGESTED, |a, b| a.0.total_cmp(&b.0)) {
                offer(rows, vec![test.fit()]);
            }
        }
        Ok(cases
            .into_iter()
            .filter(|case| case.worth > 0.0)
            .k_largest_by(SUGGESTED, |a, b| a.worth.total_cmp(&b.worth))
            .collect())
    }
}

/// The distinct tests of the library's terms, cheapest first.
fn tests<'a>(
    library: &'a Terms,
    plain: &'a Terms,
    rows: usize,
    budget: &Budget,
) -> Result<Vec<LibraryTest<'a>>, Limit> {
    let (everything, mut memory) = (RowSet::of(rows, |_| true), budget.reservation());
    let mut cheapest: HashMap<RowSet, LibraryTest> = HashMap::new();
    for (rank, term) in library.all.iter().enumerate() {
        budget.check()?;
        memory.resize(3 * cheapest.len() * size_of::<LibraryTest>())?;
        let yardsticks = plain.first(if rank < COMPARED { YARDSTICKS } else { 0 });
        let beside = yardsticks.iter().cartesian_product(BESIDE).map(|(other, kind)| (other, other.fit.cost, kind));
        for (other, more, (cost, holds, write)) in ALONE.map(|kind| (term, 0, kind)).into_iter().chain(beside) {
            let holds = RowSet::of(rows, |row| holds(term.values[row], other.values[row]));
            let test = LibraryTest { cost: term.fit.cost + more + cost, holds, write, terms: [term, other] };
            // A test and its opposite count as one.
            match cheapest.entry(everything.side(holds, holds.0[0] & 1 == 0)) {
                Entry::Occupied(old) if old.get().cost <= test.cost => {}
                entry => _ = entry.insert(test),
            }
        }
    }
    Ok(cheapest.into_values().sorted_unstable_by_key(|test| (test.cost, test.holds.0)).collect())
}

/// Equations `p * x == q * y + r` that hold on exactly the rows of one truth. On those rows x and y have the same
/// shape, once each is moved to start at zero and divided by its gcd.
fn equations(library: &Terms, truths: &[bool]) -> Vec<Fit> {
    let mut found = Vec::new();
    for truth in [false, true] {
        let (rows, wanted) =
            (truths.iter().positions(|&it| it == truth).collect_vec(), pack(truths.len(), |row| truths[row] == truth));
        let mut cheapest: HashMap<u64, (&TabulatedTerm, i64)> = HashMap::new();
        for y in
            library.all.iter().filter(|term| rows.len() >= FEWEST_ROWS && term.least.abs().max(term.greatest) < 1 << 30)
        {
            let shape = || rows.iter().map(|&row| y.values[row] - y.values[rows[0]]);
            let Some(first) = shape().find(|&step| step != 0) else { continue };
            let unit = first.signum() * shape().fold(0, |unit, step| gcd(unit, step.unsigned_abs())) as i64;
            let (x, own) =
                *cheapest.entry(fingerprint(&shape().map(|step| step / unit).collect_vec())).or_insert((y, unit));
            let common = gcd(own.unsigned_abs(), unit.unsigned_abs()) as i64 * unit.signum();
            let (p, q) = (unit / common, own / common);
            let rest = |row: usize| p * x.values[row] - q * y.values[row];
            if !std::ptr::eq(x, y) && pack(truths.len(), |row| rest(row) == rest(rows[0])) == wanted {
                let times =
                    |by: i64, it: &Fit| if by == 1 { it.expr.clone() } else { Expr::Int(by).with(Op::Mul, &it.expr) };
                let cost = x.fit.cost + y.fit.cost + [p, q, rest(rows[0])].map(cost_of).iter().sum::<u32>();
                found.push(Fit::new(cost, times(p, &x.fit).with(Op::Eq, times(q, &y.fit).plus(rest(rows[0])))));
            }
        }
    }
    found.into_iter().k_smallest_by_key(SUGGESTED, |fit| fit.cost).collect()
}
