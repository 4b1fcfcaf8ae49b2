//! Joins a few terms, out of very many, into one that matches a column: by sums, by xor, or by taking the least.
//!
//! Sums are found by meeting in the middle. A column's hash is a sum of its values with random weights, so the hash of
//! `x - 2 * y` follows from those of x and y. The weights add up to zero, which hides any constant. Every term is filed
//! under its hash, and what the target lacks once a few other terms are taken from it is looked up.

use hashbrown::HashMap;
use itertools::Itertools;
use lastmove_game::{Budget, Limit, Reservation};

use super::terms::{TabulatedTerm, Terms, fingerprint};
use super::{Fit, cost_of};
use crate::expr::{Expr, Op};

/// A hash reads so many rows, and a match is then held against them all.
const HASHED_ROWS: usize = 32;
/// Only so many of the first rows are kept for hashing.
const KEPT_ROWS: usize = 192;
/// A sum is of any two terms, or of any one and two of so many plain ones.
const PARTNERS: usize = 22;
/// The parities of so many plain terms are partners too, since the first player may get one move more.
const PARITIES: usize = 6;
const FACTORS: [i64; 4] = [1, -1, 2, -2];

/// A term by its index, and its factor.
type Summand = (usize, i64);

pub struct Sums<'a> {
    terms: &'a [TabulatedTerm],
    /// Their indices follow those of the terms.
    partners: Vec<(Fit, Vec<i64>)>,
    /// For each row, the values of the terms and then of the partners.
    by_row: Vec<Vec<i64>>,
    target: &'a [i64],
    _memory: Reservation,
}

impl<'a> Sums<'a> {
    /// `terms` are in order of cost.
    pub fn new(terms: &'a [TabulatedTerm], plain: &Terms, target: &'a [i64], budget: &Budget) -> Result<Self, Limit> {
        let parity = |term: &TabulatedTerm| {
            (term.fit.then(2, |it| it.with(Op::Mod, 2)), term.values.iter().map(|value| value & 1).collect_vec())
        };
        let partners = plain.first(PARTNERS).iter().map(|term| (term.fit.clone(), term.values.clone()));
        let lengths = plain.first(PARTNERS).iter().filter(|term| term.fit.expr.as_op(Op::Len).is_some());
        let partners = partners.chain(lengths.chain(plain.first(PARITIES)).take(PARITIES).map(parity)).collect_vec();
        let rows = target.len().min(KEPT_ROWS);
        let memory = budget.reserve(rows * terms.len() * size_of::<i64>())?;
        let columns = || terms.iter().map(|term| &term.values).chain(partners.iter().map(|partner| &partner.1));
        let by_row = (0..rows).map(|row| columns().map(|values| values[row]).collect()).collect();
        Ok(Self { terms, partners, by_row, target, _memory: memory })
    }

    fn term(&self, at: usize) -> (&Fit, &[i64]) {
        match at.checked_sub(self.terms.len()) {
            Some(partner) => (&self.partners[partner].0, &self.partners[partner].1),
            None => (&self.terms[at].fit, &self.terms[at].values),
        }
    }

    /// The cheapest sum, or xor of two terms, that equals the target on these rows, which are ascending.
    pub fn solve(&self, rows: &[usize]) -> Option<Fit> {
        let kept = &rows[..rows.partition_point(|&row| row < self.by_row.len())];
        let hashed = kept.iter().copied().step_by(kept.len().div_ceil(HASHED_ROWS).max(1)).collect_vec();
        let sum = self.sum(rows, &hashed)?;
        let xor = self.xor(rows, &hashed, sum.as_ref().map_or(u32::MAX, |sum| sum.cost));
        xor.or(sum)
    }

    /// It is `None` if there are no rows to hash.
    fn sum(&self, rows: &[usize], hashed: &[usize]) -> Option<Option<Fit>> {
        let rng = &mut fastrand::Rng::with_seed(0);
        let mut weights = hashed.iter().skip(1).map(|_| rng.i64(..)).collect_vec();
        weights.push(weights.iter().fold(0, |total: i64, weight| total.wrapping_sub(*weight)));
        let (mut hashes, mut wanted) = (vec![0i64; self.by_row[*hashed.first()?].len()], 0i64);
        for (&row, weight) in hashed.iter().zip(weights) {
            wanted = wanted.wrapping_add(weight.wrapping_mul(self.target[row]));
            for (hash, value) in hashes.iter_mut().zip(&self.by_row[row]) {
                *hash = hash.wrapping_add(weight.wrapping_mul(*value));
            }
        }
        // A term and its negation are filed together, the cheapest last so that it stays.
        let filed: HashMap<u64, usize> =
            (0..self.terms.len()).rev().map(|at| (hashes[at].unsigned_abs(), at)).collect();

        let mut best: Option<Fit> = None;
        let mut complete = |others: &[Summand]| {
            let lack = others.iter().fold(wanted, |lack, &(at, by)| lack.wrapping_sub(hashes[at].wrapping_mul(by)));
            if let Some(&at) = filed.get(&lack.unsigned_abs()) {
                let summands = [&[(at, if hashes[at] == lack { 1 } else { -1 })], others].concat();
                best = self.verified(&summands, rows, best.as_ref().map_or(u32::MAX, |best| best.cost)).or(best.take());
            }
        };
        complete(&[]);
        (0..hashes.len()).cartesian_product(FACTORS).for_each(|other| complete(&[other]));
        let partners = (self.terms.len()..hashes.len()).cartesian_product(FACTORS).collect_vec();
        partners.iter().array_combinations().filter(|[a, b]| a.0 != b.0).for_each(|[a, b]| complete(&[*a, *b]));
        Some(best)
    }

    /// This sum with the constant that it lacks, if that costs less than `limit` and is right on all these rows.
    fn verified(&self, summands: &[Summand], rows: &[usize], limit: u32) -> Option<Fit> {
        let cost: u32 = summands.iter().map(|&(at, by)| self.term(at).0.cost + by.unsigned_abs() as u32).sum();
        let lack =
            |&row: &usize| self.target[row] - summands.iter().map(|&(at, by)| by * self.term(at).1[row]).sum::<i64>();
        let constant = (cost <= limit).then(|| rows.iter().map(lack).all_equal_value().ok())??;

        let mut expr = None::<Expr>;
        for &(at, by) in summands.iter().sorted_by_key(|&&(_, by)| by < 0) {
            let term = &self.term(at).0.expr;
            let term = if by.abs() == 1 { term.clone() } else { Expr::Int(by.abs()).with(Op::Mul, term) };
            expr = Some(match expr {
                Some(before) => before.with(if by > 0 { Op::Add } else { Op::Sub }, term),
                None if by > 0 => term,
                None => term.apply(Op::Neg),
            });
        }
        Some(Fit::new(cost - 1 + 2 * cost_of(constant), expr?.plus(constant))).filter(|fit| fit.cost < limit)
    }

    /// Rotation and xor make a hash that is to xor what the other is to sums.
    fn xor(&self, rows: &[usize], hashed: &[usize], limit: u32) -> Option<Fit> {
        let mix = |hash: i64, value: i64| (hash ^ hash << 13 ^ (hash as u64 >> 7) as i64).rotate_left(17) ^ value;
        let mut hashes = vec![0; self.terms.len()];
        for &row in hashed {
            hashes.iter_mut().zip(&self.by_row[row]).for_each(|(hash, &value)| *hash = mix(*hash, value));
        }
        let wanted = hashed.iter().fold(0, |hash, &row| mix(hash, self.target[row]));
        let filed: HashMap<i64, &TabulatedTerm> = hashes.iter().copied().zip(self.terms).rev().collect();
        let pairs = hashes.iter().zip(self.terms).filter_map(|(hash, a)| Some((a, *filed.get(&(hash ^ wanted))?)));
        let right = pairs.filter(|(a, b)| rows.iter().all(|&row| a.values[row] ^ b.values[row] == self.target[row]));
        let (a, b) = right.min_by_key(|(a, b)| a.fit.cost + b.fit.cost)?;
        Some(a.fit.then(b.fit.cost + 2, |a| a.with(Op::Xor, &b.fit.expr))).filter(|fit| fit.cost < limit)
    }
}

/// The least or the greatest of two terms, each plus a constant, if that is the target.
pub fn envelope(terms: &[TabulatedTerm], target: &[i64]) -> Option<Fit> {
    /// So many of the bounds that are met most often are tried as the first of the two.
    const LEADERS: usize = 40;
    let of_side = |(op, sign): (Op, i64)| {
        // Each term is moved until it just bounds the target, and then meets it on some rows.
        let bound = |term: &TabulatedTerm| {
            let slack = |row: usize| sign * (term.values[row] - target[row]);
            let least = (0..target.len()).map(slack).min().unwrap_or(0);
            let misses = super::atoms::pack(target.len(), |row| slack(row) != least);
            (term.fit.cost + 2 * cost_of(least), -sign * least, misses)
        };
        let bounds = terms.iter().map(|term| (term, bound(term))).sorted_by_key(|(_, bound)| bound.0);
        let bounds = bounds.unique_by(|(_, bound)| fingerprint(&bound.2)).collect_vec();
        let missed = |misses: &[u64]| misses.iter().map(|word| word.count_ones()).sum::<u32>();
        let leaders = bounds.iter().k_smallest_by_key(LEADERS, |(_, bound)| missed(&bound.2) + bound.0);
        let pairs = leaders.filter_map(|(a, (cost, offset, misses))| {
            let (b, other) = bounds.iter().find(|(_, other)| misses.iter().zip(&other.2).all(|(x, y)| x & y == 0))?;
            Some(Fit::new(cost + other.0 + 2, a.fit.expr.plus(*offset).with(op, b.fit.expr.plus(other.1))))
        });
        pairs.min_by_key(|fit| fit.cost)
    };
    [(Op::Min, 1), (Op::Max, -1)].into_iter().filter_map(of_side).min_by_key(|fit| fit.cost)
}
