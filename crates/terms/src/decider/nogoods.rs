//! What a search through cases has learnt: the sets of assumptions that cannot all hold.

use std::collections::HashMap;
use std::ops::{BitOr, BitOrAssign};

use crate::Formula;

const WORDS: usize = 6;
/// How much more each refutation counts than the one before, in choosing what to split on.
const GROWTH: f64 = 1.03;

/// Some of the assumptions that make a case, each by the depth at which it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reasons([u64; WORDS]);

impl Reasons {
    /// The most assumptions in one case.
    pub const DEEPEST: usize = 64 * WORDS;
    pub const NONE: Self = Self([0; WORDS]);

    pub fn of(depth: usize) -> Self {
        let mut words = [0; WORDS];
        words[depth / 64] = 1 << (depth % 64);
        Self(words)
    }

    pub fn has(&self, depth: usize) -> bool {
        self.0[depth / 64] >> (depth % 64) & 1 == 1
    }

    pub fn without(mut self, depth: usize) -> Self {
        self.0[depth / 64] &= !(1 << (depth % 64));
        self
    }
}

impl BitOr for Reasons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitOrAssign for Reasons {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// The number of a formula that may be assumed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Assumption(usize);

#[derive(Default)]
struct Record {
    /// The depth at which it is assumed now.
    depth: Option<usize>,
    /// The sets of others with which it cannot hold.
    nogoods: Vec<Vec<Assumption>>,
    /// How often and how lately it has been part of a refutation.
    activity: f64,
}

#[derive(Default)]
pub struct Nogoods {
    numbers: HashMap<Formula, Assumption>,
    records: Vec<Record>,
    /// The assumptions of the present case.
    path: Vec<Assumption>,
    learnt: i32,
}

impl Nogoods {
    pub fn number(&mut self, formula: &Formula) -> Assumption {
        *self.numbers.entry(formula.clone()).or_insert_with(|| {
            self.records.push(Record::default());
            Assumption(self.records.len() - 1)
        })
    }

    /// The depth of the next assumption.
    pub fn depth(&self) -> usize {
        self.path.len()
    }

    pub fn assume(&mut self, assumption: Assumption) {
        self.records[assumption.0].depth.get_or_insert(self.path.len());
        self.path.push(assumption);
    }

    pub fn retract(&mut self) {
        if let Some(assumption) = self.path.pop() {
            self.records[assumption.0].depth.take_if(|depth| *depth == self.path.len());
        }
    }

    pub fn is_assumed(&self, assumption: Assumption) -> bool {
        self.records[assumption.0].depth.is_some()
    }

    pub fn activity(&self, assumption: Assumption) -> f64 {
        self.records[assumption.0].activity
    }

    /// Notes that these assumptions of the present case contradict each other.
    pub fn learn(&mut self, reasons: Reasons) {
        let all: Vec<Assumption> = (0..self.path.len()).filter(|&it| reasons.has(it)).map(|it| self.path[it]).collect();
        self.learnt += 1;
        for &assumption in &all {
            let record = &mut self.records[assumption.0];
            record.nogoods.push(all.iter().copied().filter(|&other| other != assumption).collect());
            record.activity += GROWTH.powi(self.learnt.min(20_000));
        }
    }

    /// The assumptions of the present case that are known to rule this one out.
    pub fn against(&self, assumption: Assumption) -> Option<Reasons> {
        let add = |reasons, other: &Assumption| Some(reasons | Reasons::of(self.records[other.0].depth?));
        self.records[assumption.0].nogoods.iter().find_map(|others| others.iter().try_fold(Reasons::NONE, add))
    }
}
