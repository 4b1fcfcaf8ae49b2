//! Chooses the questions that tests are made of, and knows their answers.

mod dice;
mod measure;
mod offspring;
mod referee;
mod trees;

use std::collections::HashSet;

use itertools::Itertools;
use lastmove_game::{Error, Outcome, Place, Position, Result, Value};
use lastmove_solve::{Questions, Region};

use crate::Case;
use crate::layout::length;
use dice::Dice;
pub use dice::round_numbers;
pub use measure::{Weight, size, weight};
pub use referee::{Patience, Referee};
pub use trees::Shape;

/// How many small questions are kept to build others from.
const SEEDS: usize = 400;

/// A case with its true outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    pub case: Case,
    pub outcome: Outcome,
}

/// Proposes questions. Every one that it returns is valid, within the bounds and writable.
pub struct Sampler<'a> {
    pub referee: Referee<'a>,
    pub dice: Dice,
    /// How many of the small questions are surely the smallest, with none left out.
    pub complete: usize,
    seeds: Vec<Position>,
    /// For each outcome, questions known to have it.
    pools: [Vec<Position>; 3],
    /// Those of each pool that were larger than all before them.
    records: [Vec<Position>; 3],
    pooled: HashSet<Position>,
    /// How often each outcome has come up by chance.
    counts: [usize; 3],
}

impl<'a> Sampler<'a> {
    /// Also returns up to `count` questions, the smallest first.
    pub fn new(referee: Referee<'a>, seed: u64, count: usize) -> Result<(Self, Vec<Trial>)> {
        let dice = Dice::new(&referee, seed)?;
        let (seeds, pools, records, pooled, counts) = Default::default();
        let mut sampler = Self { referee, dice, complete: 0, seeds, pools, records, pooled, counts };
        let mut small = sampler.smallest(count.max(SEEDS))?;
        for _ in 0..if small.is_empty() { 200 } else { 0 } {
            small.extend(sampler.random(0.0, None)?);
        }
        if small.is_empty() {
            return Err(Error::Input(
                "found no valid question that is within the ranges and that INPUT can hold".into(),
            ));
        }
        sampler.seeds = small.iter().take(SEEDS).map(|trial| trial.case.question.clone()).collect();
        small.truncate(count);
        Ok((sampler, small))
    }

    fn smallest(&mut self, count: usize) -> Result<Vec<Trial>> {
        let Referee { engine, layout, bounds, .. } = &self.referee;
        let mut region = Region::from(bounds.clone());
        for place in Place::all(&layout.fields) {
            // A list of all long strings or large trees would start too far out to be called small.
            region.bounds.at_mut(&place).len.take_if(|len| *len.start() >= 16);
        }
        let mut listing = Questions::smallest_first(engine.game(), &region, engine.budget())?.impatient();
        let mut found = Vec::new();
        for _ in 0..20 * count {
            let Some(question) = listing.next() else { break };
            let missed = self.referee.missed;
            found
                .extend(self.settle(question?, true)?.map(|trial| Trial { case: trial.case.question.into(), ..trial }));
            if listing.is_complete() {
                self.complete = found.len();
            }
            if found.len() == count || self.referee.missed > missed || self.referee.is_tired() {
                break;
            }
        }
        Ok(found)
    }

    /// Questions at the ends of the ranges, and at powers of two and ten with their neighbours. The ends come first.
    pub fn boundaries(&mut self) -> Vec<Position> {
        let fields = 0..self.referee.layout.fields.len();
        let values: Vec<_> = fields.clone().map(|field| self.dice.boundaries(field)).collect();
        let greatest = Position(values.iter().map(|values| values[0].clone()).collect());
        let mut questions = vec![greatest.clone()];
        for rank in 0..values.iter().map(Vec::len).max().unwrap_or(0) {
            for (field, base) in fields.clone().cartesian_product([&self.seeds[0], &greatest]) {
                questions.extend(values[field].get(rank).map(|value| replaced(base, field, value.clone())));
            }
        }
        questions.into_iter().unique().collect()
    }

    /// A random question. `scale`, from 0 to 1, is how far towards the limits it may go, counted in digits.
    pub fn random(&mut self, scale: f64, shape: Option<Shape>) -> Result<Option<Trial>> {
        let fields = 0..self.referee.layout.fields.len();
        for _ in 0..4 {
            let question = Position(fields.clone().map(|field| self.dice.field(field, scale, shape)).collect());
            if let Some(question) = self.admit(question)? {
                return self.settle(question, true);
            }
        }
        // `valid` is strict, so change a valid question one field at a time.
        let Some(mut question) = self.dice.rng.choice(&self.seeds).cloned() else { return Ok(None) };
        let mut order: Vec<_> = fields.clone().chain(fields).collect();
        self.dice.rng.shuffle(&mut order);
        for field in order {
            question = self.vary(question, field, scale, shape)?;
        }
        self.settle(question, true)
    }

    fn vary(&mut self, mut question: Position, field: usize, scale: f64, shape: Option<Shape>) -> Result<Position> {
        for attempt in 0..8 {
            let value = self.dice.field(field, scale * f64::from(8 - attempt / 2 * 2) / 8.0, shape);
            let is_empty = length(&value) == Some(0);
            match self.admit(replaced(&question, field, value))? {
                Some(varied) if !is_empty => return Ok(varied),
                _ => {}
            }
        }
        for _ in 0..self.dice.rng.usize(..40) {
            let Some(longer) = self.dice.lengthened(field, &question[field], scale) else { break };
            question = self.admit(replaced(&question, field, longer))?.unwrap_or(question);
        }
        Ok(question)
    }

    /// A question bred from those known to have `outcome`, which it is likelier to have than a random one.
    pub fn relative(&mut self, outcome: Outcome) -> Result<Option<Trial>> {
        let (pool, records, rng) = (&self.pools[outcome as usize], &self.records[outcome as usize], &mut self.dice.rng);
        if pool.is_empty() {
            return Ok(None);
        }
        // Preferring the largest climbs towards the limits, and the newest then spread out along them.
        let mut parent = || {
            let (kin, last) = [(records, 2), (records, 8), (pool, 12), (pool, usize::MAX)][rng.usize(..4)];
            &kin[kin.len() - 1 - rng.usize(..kin.len().min(last))]
        };
        let parents = [parent(), parent()];
        let child = offspring::of(parents, &self.referee.layout.fields, rng);
        match self.admit(child)? {
            Some(child) if self.dice.covers(&child) => self.settle(child, false),
            _ => Ok(None),
        }
    }

    /// The outcomes that some question has, the rarest first. There is at least one.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let all = [Outcome::Loss, Outcome::Draw, Outcome::Win].into_iter();
        let known = all.filter(|&outcome| self.counts[outcome as usize] + self.pools[outcome as usize].len() > 0);
        known.sorted_by_key(|&outcome| self.counts[outcome as usize]).collect()
    }

    /// The trial of `question`, unless it may not be asked or is beyond search.
    pub fn trial(&mut self, question: Position) -> Result<Option<Trial>> {
        self.admit(question)?.map_or(Ok(None), |question| self.settle(question, false))
    }

    fn settle(&mut self, question: Position, by_chance: bool) -> Result<Option<Trial>> {
        let Some(outcome) = self.referee.outcome(&question)? else { return Ok(None) };
        self.counts[outcome as usize] += usize::from(by_chance);
        let pool = &mut self.pools[outcome as usize];
        if question.iter().filter_map(length).sum::<usize>() <= 2000
            && pool.len() < 20_000
            && self.pooled.insert(question.clone())
        {
            pool.push(question.clone());
            let records = &mut self.records[outcome as usize];
            if records.last().is_none_or(|last| weight(last) < weight(&question)) {
                records.push(question.clone());
            }
        }
        let shuffle = self.referee.layout.can_shuffle().then(|| self.dice.rng.u64(..));
        Ok(Some(Trial { case: Case { question, shuffle }, outcome }))
    }

    /// `question` with the lengths that the layout ties together made equal, if it may then be asked.
    fn admit(&mut self, question: Position) -> Result<Option<Position>> {
        let question = self.referee.layout.conform(question, None);
        Ok(self.referee.admits(&question)?.then_some(question))
    }
}

pub fn replaced(question: &Position, field: usize, value: Value) -> Position {
    let (before, after) = (&question[..field], &question[field + 1..]);
    Position(before.iter().cloned().chain([value]).chain(after.iter().cloned()).collect())
}
