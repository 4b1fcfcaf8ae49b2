//! Tests of terms, as bit sets over the table. A test and its opposite count as one.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use itertools::Itertools;
use lastmove_game::numbers::gcd;
use lastmove_game::{Budget, Limit, Reservation};

use super::terms::{TabulatedTerm, Terms, fingerprint};
use super::{Fit, cost_of};
use crate::expr::{Expr, Op};

/// How many of the cheapest terms get a kind of test: a fixed few, and then one in so many of all. The more tests of
/// that kind a term has, the fewer terms get them, so that each kind adds about as many atoms as the others.
struct Quota {
    few: usize,
    one_in: usize,
}

impl Quota {
    fn of(&self, terms: usize) -> usize {
        self.few + terms / self.one_in
    }
}

/// Small moduli and bounds, primes, squares and the like: a few dozen tests.
const SPECIAL_TESTS: Quota = Quota { few: 20, one_in: 12 };
/// Sets of residues: a few hundred.
const RESIDUE_SETS: Quota = Quota { few: 8, one_in: 100 };
/// Comparisons with every cheaper term.
const ALL_COMPARISONS: Quota = Quota { few: 16, one_in: 60 };
/// Comparisons with the [`FEW_PARTNERS`] cheapest terms.
const FEW_COMPARISONS: Quota = Quota { few: 0, one_in: 4 };
const FEW_PARTNERS: usize = 8;
/// A term that stays below this is a prime or a square by accident, and its values are better listed.
const LEAST_SHOWN: i64 = 9;

pub struct Atoms {
    /// In order of cost.
    pub fits: Vec<Fit>,
    /// The words of each atom, one atom after another.
    bits: Vec<u64>,
    pub words: usize,
    _memory: Reservation,
}

/// One bit for each row.
pub fn pack(rows: usize, holds: impl Fn(usize) -> bool) -> Vec<u64> {
    (0..rows).step_by(64).map(|first| pack_word(first, rows, &holds)).collect()
}

/// The bits of the 64 rows from `first` on, or of as many as there are.
#[inline]
pub fn pack_word(first: usize, rows: usize, holds: impl Fn(usize) -> bool) -> u64 {
    (first..rows.min(first + 64)).rev().fold(0, |word, row| word << 1 | u64::from(holds(row)))
}

impl Atoms {
    /// The cheaper a term, the more tests it gets. Some take their constants from `truths`, the column to be fitted.
    pub fn new(terms: &Terms, truths: &[bool], budget: &Budget) -> Result<Self, Limit> {
        let everything = pack(truths.len(), |_| true);
        let mut pool = Pool { truths, everything, found: Vec::new(), seen: HashMap::new() };
        let (count, mut memory) = (terms.all.len(), budget.reservation());
        for (rank, term) in terms.all.iter().enumerate() {
            budget.check()?;
            memory.resize(pool.found.len() * (2 * truths.len() / 8 + 200))?;
            pool.plain(term);
            if rank < SPECIAL_TESTS.of(count) || term.is_feature {
                pool.special(term);
            }
            if rank < RESIDUE_SETS.of(count) {
                pool.residues(term);
            }
            let partners = if rank < ALL_COMPARISONS.of(count) {
                rank
            } else if rank < FEW_COMPARISONS.of(count) || term.is_feature {
                FEW_PARTNERS
            } else {
                0
            };
            terms.first(partners).iter().for_each(|other| pool.comparisons(term, other));
        }
        pool.equations(terms);
        pool.golden(terms);
        pool.found.sort_by_key(|atom| atom.0.cost);
        let bits = pool.found.iter().flat_map(|atom| &atom.1).copied().collect();
        let fits = pool.found.into_iter().map(|atom| atom.0).collect();
        Ok(Self { fits, bits, words: pool.everything.len(), _memory: memory })
    }

    pub fn bits(&self, atom: usize) -> &[u64] {
        &self.bits[atom * self.words..][..self.words]
    }

    /// How many atoms cost less than `limit`.
    pub fn below(&self, limit: u32) -> usize {
        self.fits.partition_point(|fit| fit.cost < limit)
    }
}

struct Pool<'a> {
    truths: &'a [bool],
    everything: Vec<u64>,
    found: Vec<(Fit, Vec<u64>)>,
    seen: HashMap<u64, usize>,
}

impl Pool<'_> {
    fn add(&mut self, cost: u32, holds: impl Fn(usize) -> bool, expr: impl FnOnce() -> Expr) {
        let mut bits = pack(self.truths.len(), holds);
        let flipped = bits[0] & 1 == 1;
        let flip = |bits: &mut [u64]| bits.iter_mut().zip(&self.everything).for_each(|(word, all)| *word ^= all);
        if flipped {
            flip(&mut bits);
        }
        let (key, is_constant) = (fingerprint(&bits), bits.iter().all(|&word| word == 0));
        if flipped {
            flip(&mut bits);
        }
        match self.seen.entry(key) {
            _ if is_constant => {}
            Entry::Occupied(old) if self.found[*old.get()].0.cost <= cost => {}
            Entry::Occupied(old) => self.found[*old.get()] = (Fit::new(cost, expr()), bits),
            Entry::Vacant(slot) => {
                slot.insert(self.found.len());
                self.found.push((Fit::new(cost, expr()), bits));
            }
        }
    }

    fn test(&mut self, term: &TabulatedTerm, cost: u32, holds: impl Fn(i64) -> bool, expr: impl FnOnce(&Expr) -> Expr) {
        self.add(term.fit.cost + cost, |row| holds(term.values[row]), || expr(&term.fit.expr));
    }

    fn bound(&mut self, term: &TabulatedTerm, bound: i64) {
        let cost = 1 + cost_of(bound);
        if (term.least..=term.greatest).contains(&bound) {
            // At the least value the two tests agree, and the first stays: `xor != 0` reads well, and so does `n > 1`.
            let is_plain = bound != 0 || matches!(term.fit.expr, Expr::Name(_));
            for op in if is_plain { [Op::Le, Op::Eq] } else { [Op::Eq, Op::Le] } {
                self.test(term, cost, |x| x == bound || op == Op::Le && x < bound, |x| x.compared(op, bound));
            }
        }
    }

    fn plain(&mut self, term: &TabulatedTerm) {
        if term.fit.expr.is_truth() {
            return self.test(term, 0, |x| x != 0, Expr::clone);
        }
        self.test(term, 2, |x| x & 1 == 0, |x| x.leaves(2, &[0]));
        (-1..=1).for_each(|bound| self.bound(term, bound));
        self.test(term, 3, |x| x % 3 == 0, |x| x.leaves(3, &[0]));
    }

    fn special(&mut self, term: &TabulatedTerm) {
        (2..=4).for_each(|bound| self.bound(term, bound));
        for pair in (term.least.max(0)..=term.greatest.min(5)).array_combinations::<2>().filter(|_| term.fit.cost <= 3)
        {
            self.test(term, 5, |x| pair.contains(&x), |x| x.among(&pair));
        }
        for modulus in 3..=5 {
            let residues: Vec<i64> = term.values.iter().map(|x| x.rem_euclid(modulus)).collect();
            for residue in 0..modulus {
                let cost = term.fit.cost + 1 + cost_of(modulus) + u32::from(residue > 0);
                self.add(cost, |row| residues[row] == residue, || term.fit.expr.leaves(modulus, &[residue]));
            }
        }
        for (cost, op) in [(3, Op::IsPowerOfTwo), (4, Op::IsPrime), (5, Op::IsSquare), (5, Op::IsFibonacci)] {
            if term.least >= 0 && (LEAST_SHOWN..1 << 30).contains(&term.greatest) {
                self.test(term, cost, |x| op.of(x) == Some(1), |x| x.apply(op));
            }
        }
        // The rows of one kind may share a bound or a residue, however large.
        for truth in [false, true] {
            let values = || term.values.iter().zip(self.truths).filter(|row| *row.1 == truth).map(|row| *row.0);
            let Some((least, greatest)) = values().minmax().into_option() else { continue };
            let modulus = values().fold(0, |modulus, x| gcd(x.abs_diff(least), modulus)) as i64;
            self.bound(term, least - 1);
            self.bound(term, greatest);
            if modulus > 5 && greatest - least > 2 * modulus {
                let residue = least.rem_euclid(modulus);
                let test = |x: &Expr| x.with(Op::Mod, modulus).with(Op::Eq, residue);
                self.test(term, 2 + cost_of(modulus), |x| x.rem_euclid(modulus) == residue, test);
            }
        }
    }

    /// Every set of residues for small moduli, and for larger ones those in which all rows agree.
    fn residues(&mut self, term: &TabulatedTerm) {
        for modulus in (4..=64).take_while(|modulus| 2 * modulus <= term.greatest - term.least + 1) {
            let residues: Vec<u8> = term.values.iter().map(|x| x.rem_euclid(modulus) as u8).collect();
            let mut met = [0u64; 2];
            residues.iter().zip(self.truths).for_each(|(residue, &truth)| met[usize::from(truth)] |= 1 << residue);
            let every = match modulus {
                ..=6 => (1..1 << (modulus - 1)).collect(),
                7..=10 => (0..modulus).flat_map(|residue| [1 << residue, (1 << residue) - 1]).collect(),
                _ => Vec::new(),
            };
            for set in [met[0] & !met[1], met[1] & !met[0]].into_iter().chain(every).filter(|&set| set != 0) {
                let listed = set.count_ones().min(modulus as u32 - set.count_ones());
                let members = || (0..modulus).filter(|residue| set >> residue & 1 == 1).collect_vec();
                let cost = term.fit.cost + 1 + cost_of(modulus) + listed;
                self.add(cost, |row| set >> residues[row] & 1 == 1, || term.fit.expr.leaves(modulus, &members()));
            }
        }
    }

    fn comparisons(&mut self, a: &TabulatedTerm, b: &TabulatedTerm) {
        if a.least > b.greatest || b.least > a.greatest || a.fit.expr.is_truth() || b.fit.expr.is_truth() {
            return;
        }
        let (cost, x, y) = (a.fit.cost + b.fit.cost + 1, &b.values[..], &a.values[..]);
        let compare = |op| move || b.fit.expr.with(op, &a.fit.expr);
        self.add(cost, |row| x[row] == y[row], compare(Op::Eq));
        self.add(cost, |row| x[row] < y[row], compare(Op::Lt));
        self.add(cost, |row| x[row] <= y[row], compare(Op::Le));
    }

    /// Equations that hold on all rows of one kind. Hashing finds them among all pairs of terms in one pass.
    fn equations(&mut self, terms: &Terms) {
        for truth in [false, true] {
            let rows = self.truths.iter().positions(|&other| other == truth).collect_vec();
            let mut cheapest: HashMap<u64, &TabulatedTerm> = HashMap::new();
            for term in terms.all.iter().filter(|term| rows.len() >= 8 && !term.fit.expr.is_truth()) {
                let shape = rows.iter().map(|&row| term.values[row] - term.values[rows[0]]).collect_vec();
                let other = *cheapest.entry(fingerprint(&shape)).or_insert(term);
                let offset = other.values[rows[0]] - term.values[rows[0]];
                if !std::ptr::eq(term, other) {
                    let cost = term.fit.cost + other.fit.cost + 1 + cost_of(offset);
                    let expr = || other.fit.expr.with(Op::Eq, term.fit.expr.plus(offset));
                    self.add(cost, |row| other.values[row] == term.values[row] + offset, expr);
                }
            }
        }
    }

    /// Pairs in the golden ratio, and the two sides of that ray.
    fn golden(&mut self, terms: &Terms) {
        let is_small =
            |term: &&TabulatedTerm| term.is_feature && term.least >= 0 && (8..1 << 30).contains(&term.greatest);
        let small = terms.all.iter().filter(is_small).take(8).collect_vec();
        for [low, high] in small.iter().array_combinations().flat_map(|[a, b]| [[a, b], [b, a]]) {
            let (cost, x, y) = (low.fit.cost + high.fit.cost + 6, &low.values, &high.values);
            let (a, b, golden) = (&low.fit.expr, &high.fit.expr, |x| Op::Golden.of(x).unwrap_or(0));
            self.add(cost, |row| y[row] > golden(x[row]), || b.with(Op::Gt, a.apply(Op::Golden)));
            self.add(cost, |row| y[row] == golden(x[row]), || b.with(Op::Eq, a.apply(Op::Golden)));
            let on_ray = || a.with(Op::Eq, b.with(Op::Sub, a).apply(Op::Golden));
            self.add(cost + 2, |row| x[row] == golden(y[row] - x[row]), on_ray);
        }
    }
}
