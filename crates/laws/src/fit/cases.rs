//! Searches for the cheapest combination of atoms that matches a column of truths.
//!
//! A formula is a list of rules. Each settles some rows, by a constant or by one atom, and leaves the rest to those
//! after it; the last is an atom or the xor of two. That covers `and`, `or` and `if`. The search is branch and bound
//! over the most promising rules, with a fixed allowance of work so that the result does not depend on the machine.

use hashbrown::HashMap;
use itertools::Itertools;
use lastmove_game::{Budget, Limit};

use super::atoms::{Atoms, pack};
use super::terms::fingerprint;
use super::{Effort, Fit, information};
use crate::expr::{Expr, Op};

/// The costs of `and` or `or`, of `if`, and of xor.
const JOIN: u32 = 1;
const CHOOSE: u32 = 3;
const DIFFER: u32 = 3;

/// The cost of the cheapest atom, such as `n > 0`. Room for one is kept whenever more is still to be settled.
const CHEAPEST_ATOM: u32 = 3;
/// A rule that costs no more is tried even if it explains less than it costs: it may be a true special case.
const SPECIAL_CASE: u32 = 9;
/// The most atoms that one step considers alone, and in pairs that differ.
const MOST_ALONE: usize = 3000;
const MOST_PAIRED: usize = 4000;

#[derive(Clone, Copy)]
struct Literal {
    atom: usize,
    negated: bool,
}

/// The rows still to be settled, by their truth.
#[derive(Clone)]
struct OpenRows([Vec<u64>; 2]);

impl OpenRows {
    fn counts(&self) -> [u32; 2] {
        [0, 1].map(|truth| self.0[truth].iter().map(|word| word.count_ones()).sum())
    }

    fn within(&self, mask: impl Fn(usize) -> u64) -> Self {
        Self([0, 1].map(|truth| self.0[truth].iter().enumerate().map(|(at, word)| word & mask(at)).collect()))
    }

    fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().flatten().zip(other.0.iter().flatten()).all(|(own, other)| own & !other == 0)
    }

    /// Whether each side of `mask`, outside and then inside, holds rows of one truth at most.
    #[inline]
    fn purity(&self, mask: impl Fn(usize) -> u64) -> [bool; 2] {
        let mut met = [0; 4];
        for (at, (no, yes)) in self.0[0].iter().zip(&self.0[1]).enumerate() {
            let mask = mask(at);
            met = [met[0] | no & !mask, met[1] | yes & !mask, met[2] | no & mask, met[3] | yes & mask];
            if met[0] != 0 && met[1] != 0 && met[2] != 0 && met[3] != 0 {
                break;
            }
        }
        [met[0] == 0 || met[1] == 0, met[2] == 0 || met[3] == 0]
    }
}

/// Where all of `when` hold, the answer is `then`.
struct DecisionRule {
    cost: u32,
    when: Vec<Literal>,
    then: Expr,
    rest: OpenRows,
    gain: f64,
}

pub struct ConditionSearch<'a> {
    atoms: &'a Atoms,
    truths: &'a [bool],
    effort: Effort,
    /// How many more times an atom may be held against a set of rows.
    allowance: usize,
    /// The limit and depth at which each set of rows was last searched in vain.
    failed: HashMap<u64, (u32, u32)>,
    budget: &'a Budget,
}

impl<'a> ConditionSearch<'a> {
    pub fn new(atoms: &'a Atoms, truths: &'a [bool], effort: Effort, budget: &'a Budget) -> Self {
        let allowance = if effort == Effort::Glance { 400_000 } else { 60_000_000 };
        Self { atoms, truths, effort, allowance, failed: HashMap::new(), budget }
    }

    /// One more than the most rules that are worth trying.
    pub fn deepest(&self) -> u32 {
        if self.effort == Effort::Glance { 3 } else { 5 }
    }

    /// The cheapest formula found below `limit`, of at most `depth` rules and a last one, for the rows cared about.
    pub fn fit(&mut self, cares: impl Fn(usize) -> bool, limit: u32, depth: u32) -> Result<Option<Fit>, Limit> {
        let rows = [false, true].map(|truth| pack(self.truths.len(), |row| cares(row) && self.truths[row] == truth));
        self.settle(&OpenRows(rows), limit, depth)
    }

    fn spend(&mut self, visits: usize) {
        self.allowance = self.allowance.saturating_sub(visits + 50);
    }

    fn word(&self, literal: Literal, at: usize) -> u64 {
        self.atoms.bits(literal.atom)[at] ^ if literal.negated { !0 } else { 0 }
    }

    fn formula(&self, literal: Literal) -> Fit {
        self.atoms.fits[literal.atom].then(0, |expr| if literal.negated { expr.negated() } else { expr.clone() })
    }

    fn settle(&mut self, rows: &OpenRows, limit: u32, depth: u32) -> Result<Option<Fit>, Limit> {
        self.budget.check()?;
        let ([no, yes], key) = (rows.counts(), fingerprint(&rows.0));
        if no == 0 || yes == 0 {
            return Ok(Some(Fit::new(0, Expr::Bool(yes > 0))).filter(|_| limit > 0));
        }
        if self.allowance == 0 || self.failed.get(&key).is_some_and(|tried| tried.0 >= limit && tried.1 >= depth) {
            return Ok(None);
        }
        let mut best = self.one_atom(rows, self.atoms.below(limit));
        let bound = |best: &Option<Fit>| best.as_ref().map_or(limit, |best| best.cost);
        if depth > 0 {
            best = self.two_that_differ(rows, bound(&best)).or(best);
            for rule in self.rules(rows, bound(&best), depth) {
                if let Some(rest) = self.settle(&rule.rest, bound(&best).saturating_sub(rule.cost), depth - 1)? {
                    best = Some(self.combine(&rule, &rest));
                }
            }
        }
        if best.is_none() {
            self.failed.insert(key, (limit, depth));
        }
        Ok(best)
    }

    fn combine(&self, rule: &DecisionRule, rest: &Fit) -> Fit {
        let when = rule.when.iter().fold(Expr::Bool(true), |all, &literal| all.and(&self.formula(literal).expr));
        rest.then(rule.cost, |rest| match rule.then {
            Expr::Bool(true) => in_reading_order(&when.or(rest)),
            Expr::Bool(false) => in_reading_order(&when.negated().and(rest)),
            _ if when.as_op(Op::Ne).is_some() => when.negated().choose(rest, &rule.then),
            _ => when.choose(&rule.then, rest),
        })
    }

    /// The first of `count` atoms that settles these rows, which are of both truths.
    fn one_atom(&mut self, rows: &OpenRows, count: usize) -> Option<Fit> {
        let (at, yes) = rows.0[1].iter().find_position(|&&word| word != 0)?;
        let negated = |bits: &[u64]| bits[at] & yes == 0;
        let matches = |&atom: &usize| {
            let bits = self.atoms.bits(atom);
            let flip = if negated(bits) { !0 } else { 0 };
            itertools::izip!(bits, &rows.0[0], &rows.0[1]).all(|(word, no, yes)| (word ^ flip) & (no | yes) == *yes)
        };
        let found = (0..count).find(matches);
        self.spend(found.unwrap_or(count));
        found.map(|atom| self.formula(Literal { atom, negated: negated(self.atoms.bits(atom)) }))
    }

    /// The cheapest xor of two atoms that settles these rows, by looking up each atom's partner.
    fn two_that_differ(&mut self, rows: &OpenRows, limit: u32) -> Option<Fit> {
        let count = self.atoms.below(limit.saturating_sub(DIFFER + CHEAPEST_ATOM)).min(MOST_PAIRED);
        self.spend(8 * count);
        let cares: Vec<u64> = rows.0[0].iter().zip(&rows.0[1]).map(|(no, yes)| no | yes).collect();
        let (at, first) =
            cares.iter().find_position(|&&word| word != 0).map(|(at, word)| (at, 1 << word.trailing_zeros()))?;
        let mut buffer = cares.clone();
        // A key is the same for a set and its complement; the flag tells them apart.
        let mut key = |word: &dyn Fn(usize) -> u64| {
            let flip = if word(at) & first == 0 { 0 } else { !0 };
            buffer.iter_mut().enumerate().for_each(|(at, slot)| *slot = (word(at) ^ flip) & cares[at]);
            (fingerprint(&buffer), flip != 0)
        };
        let (mut seen, mut best) = (HashMap::with_capacity(count), None::<(u32, usize, usize, bool)>);
        for atom in 0..count {
            let bits = self.atoms.bits(atom);
            let (own, wanted) = (key(&|at| bits[at]), key(&|at| bits[at] ^ rows.0[1][at]));
            if let Some(&(partner, flipped)) = seen.get(&wanted.0) {
                let cost = self.atoms.fits[atom].cost + self.atoms.fits[partner as usize].cost + DIFFER;
                if cost < best.map_or(limit, |best| best.0) {
                    best = Some((cost, partner as usize, atom, flipped != wanted.1));
                }
            }
            seen.entry(own.0).or_insert((atom as u32, own.1));
        }
        best.map(|(cost, a, b, same)| Fit::new(cost, differ(&self.atoms.fits[a].expr, &self.atoms.fits[b].expr, same)))
    }

    /// The rules worth trying first on these rows. The condition is one atom or two, and the answer a constant or an atom.
    fn rules(&mut self, rows: &OpenRows, limit: u32, depth: u32) -> Vec<DecisionRule> {
        let (mut rules, before) = (Vec::new(), information(rows.counts()));
        let mut offer = |search: &Self, cost: u32, when: Vec<Literal>, then: Option<Expr>| {
            let mask = |at| when.iter().fold(!0, |word, &literal| word & search.word(literal, at));
            let rest = rows.within(|at| !mask(at));
            let (gain, left) = (before - information(rest.counts()), rest.counts());
            let then = then.unwrap_or_else(|| Expr::Bool(left[1] < rows.counts()[1]));
            // A rule that costs more than it explains is an accident.
            if gain > 0.0 && (gain > f64::from(cost) || cost <= SPECIAL_CASE) && cost + CHEAPEST_ATOM < limit {
                rules.push(DecisionRule { cost, when, then, rest, gain });
            }
        };
        let (count, mut mixed) = (self.atoms.below(limit.saturating_sub(JOIN + CHEAPEST_ATOM)), Vec::new());
        let (guards, mut pure) = (if self.effort == Effort::Glance { 24 } else { 160 }, 0);
        for atom in 0..count {
            let bits = self.atoms.bits(atom);
            for (negated, is_pure) in [true, false].into_iter().zip(rows.purity(|at| bits[at])) {
                if is_pure && pure < MOST_ALONE {
                    pure += 1;
                    offer(self, self.atoms.fits[atom].cost + JOIN, vec![Literal { atom, negated }], None);
                } else if !is_pure && mixed.len() < guards {
                    mixed.push(Literal { atom, negated });
                }
            }
        }
        self.spend(2 * count + 40 * pure + mixed.len().pow(2));
        let cost = |search: &Self, literal: Literal| search.atoms.fits[literal.atom].cost;
        for [a, b] in mixed.iter().copied().array_combinations().filter(|[a, b]| a.atom != b.atom) {
            if rows.purity(|at| self.word(a, at) & self.word(b, at))[1] {
                offer(self, cost(self, a) + cost(self, b) + 2 * JOIN, vec![a, b], None);
            }
        }
        for &guard in mixed.iter().take(guards / 2) {
            let (inside, spent) = (rows.within(|at| self.word(guard, at)), cost(self, guard) + CHOOSE);
            let worth = (information(inside.counts()) as u32 / 2).min(limit.saturating_sub(spent + CHEAPEST_ATOM));
            if let Some(then) = self.one_atom(&inside, self.atoms.below(worth).min(MOST_ALONE)) {
                offer(self, spent + then.cost, vec![guard], Some(then.expr));
            }
        }
        most_promising(rules, if depth == 1 { 10 } else { 5 })
    }
}

/// The `count` rules that explain the most for their cost, and the three cheapest. A rule is passed over if one that
/// costs no more leaves no more to settle.
fn most_promising(mut rules: Vec<DecisionRule>, count: usize) -> Vec<DecisionRule> {
    let mut chosen: Vec<DecisionRule> = Vec::new();
    let mut choose = |rules: &mut Vec<DecisionRule>, count: usize| {
        let goal = chosen.len() + count;
        while let Some(rule) = rules.pop().filter(|_| chosen.len() < goal) {
            if !chosen.iter().any(|other| other.cost <= rule.cost && other.rest.is_subset(&rule.rest)) {
                chosen.push(rule);
            }
        }
    };
    let worth = |rule: &DecisionRule| rule.gain / f64::from(rule.cost + 8);
    rules.sort_by(|a, b| worth(a).total_cmp(&worth(b)));
    choose(&mut rules, count);
    rules.sort_by_key(|rule| !rule.cost);
    choose(&mut rules, 3);
    chosen
}

/// Sorts an `and` or an `or` as people write one: special cases, then residues, then compound parts.
fn in_reading_order(formula: &Expr) -> Expr {
    let Expr::Op(op @ (Op::And | Op::Or), _) = formula else { return formula.clone() };
    let rank = |part: &&Expr| (part.uses(&[Op::And, Op::Or, Op::If]), part.uses(&[Op::Mod]), part.to_string());
    let parts = formula.chain(*op).into_iter().sorted_by_cached_key(rank).cloned();
    parts.reduce(|all, part| all.with(*op, part)).unwrap_or_else(|| formula.clone())
}

/// Whether the two truths differ or, with `same`, agree. Two parities are written as that of a sum.
fn differ(a: &Expr, b: &Expr, same: bool) -> Expr {
    let evens = [a, b].map(|test| match test.as_op(Op::Eq)? {
        [rest, Expr::Int(0)] if let Some([x, Expr::Int(2)]) = rest.as_op(Op::Mod) => Some(x),
        _ => None,
    });
    match evens {
        [Some(x), Some(y)] => x.with(Op::Add, y).leaves(2, &[i64::from(!same)]),
        _ => a.with(if same { Op::Eq } else { Op::Ne }, b),
    }
}
