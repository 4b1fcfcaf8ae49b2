//! Answers for the positions that moves lead to, which need not be questions.

use std::sync::Arc;

use lastmove_game::{Error, Outcome, Position, Result, Sum};
use lastmove_kernels::{Period, Theorem};
use lastmove_prover::Proof;
use lastmove_rules::Entry;
use lastmove_solve::{Answer, Oracle, Solver};

use super::known::Form;
use super::{Basis, Engine, LOOKS};
use crate::Goal;
use crate::question::size;

/// A position with a larger number may have too many moves to list, so its winning move comes from the proof.
const FAR: u64 = 500;
/// The largest heap whose moves are listed to stand for those of a far one.
const LARGEST_MODEL: i64 = 1 << 20;

impl Engine {
    fn proof(&self) -> Option<&Proof> {
        self.own.iter().find_map(|standing| standing.known.as_ref()?.proof.as_ref())
    }

    /// Proves a built-in's law after all, since only its proof speaks of positions that are no questions.
    fn recover_proof(&mut self) -> Result<bool> {
        let is_due =
            self.has_law(Goal::Wins) && self.proof().is_none() && self.own[Goal::Wins as usize].looks < LOOKS.len();
        if is_due { self.look(Goal::Wins, 0).map(|()| true) } else { Ok(false) }
    }

    /// What a law says of a position, if that is also a question.
    fn part_by_law(&mut self, part: &Position, goal: Goal) -> Result<Option<(Answer, Basis)>> {
        if !self.has_law(goal) || self.game().has(Entry::Start) {
            return Ok(None);
        }
        let is_heap = self.own[goal as usize].known.as_ref().is_some_and(|known| matches!(known.form, Form::Period(_)));
        match self.solver.machine().valid(part) {
            Err(Error::Limit(limit)) => Err(limit.into()),
            valid if is_heap || valid == Ok(true) => self.by_law(part, goal),
            _ => Ok(None),
        }
    }

    /// The certified period of the Grundy values.
    fn period(&self) -> Option<Arc<Period>> {
        self.own.iter().find_map(|standing| match &standing.known.as_ref()?.form {
            Form::Period(period) if period.grundy => Some(period.clone()),
            _ => None,
        })
    }

    /// A winning move from a far heap of a periodic octal game: one from a near heap at the same place in the period,
    /// with the difference added to its largest part. That part is past the pre-period, so its value stays.
    fn periodic_move(&mut self, heap: i64, period: &Period) -> Result<Option<Sum>> {
        let Theorem::GuySmith { most_taken, .. } = period.theorem else { return Ok(None) };
        let least = (2 * (period.preperiod + period.period) + most_taken + 2) as i64;
        if heap < least || least > LARGEST_MODEL {
            return Ok(None);
        }
        let near = least + (heap - least) % period.period as i64;
        let heaps = |sum: Sum| sum.iter().filter_map(|part| part[0].word()).collect::<Vec<_>>();
        let mut moves = self.solver.machine().moves(&Position::ints(&[near]), usize::MAX)?.1.into_iter().map(heaps);
        let winning = moves.find(|heaps| heaps.iter().fold(0, |xor, &heap| xor ^ period.at(heap as u64)) == 0);
        Ok(winning.and_then(|mut heaps| {
            *heaps.iter_mut().max()? += heap - near;
            Some(Sum(heaps.into_iter().map(|heap| Position::ints(&[heap])).collect()))
        }))
    }

    /// The xor of the parts' Grundy values, if a proof, a law or a period gives them all.
    fn value_by_law(&mut self, sum: &Sum) -> Result<Option<(u64, Basis)>> {
        if let Some(value) = self.own.iter().find_map(|standing| standing.known.as_ref()?.proof.as_ref()?.grundy(sum)) {
            return Ok(Some((value, Basis::Proof)));
        }
        let period = self.period();
        let (mut xor, mut basis) = (0, Basis::Search);
        for part in sum.iter() {
            let (value, own) = match (&period, part[0].word()) {
                (Some(period), Some(heap @ 0..)) => (period.at(heap as u64).into(), Basis::Proof),
                _ => match self.part_by_law(part, Goal::Grundy)? {
                    Some((Answer { grundy: Some(value), .. }, own)) => (value, own),
                    _ => return Ok(None),
                },
            };
            (xor, basis) = (xor ^ value, basis.max(own));
        }
        Ok(Some((xor, basis)).filter(|_| !sum.is_empty()))
    }

    fn outcome_by_law(&mut self, sum: &Sum) -> Result<Option<(Outcome, Basis)>> {
        if let [part] = &sum[..]
            && let Some((answer, basis)) = self.part_by_law(part, Goal::Wins)?
        {
            return Ok(Some((answer.outcome, basis)));
        }
        if let Some(score) = self.proof().and_then(|proof| proof.score(sum)) {
            return Ok(Some((Outcome::of_score(score), Basis::Proof)));
        }
        if let Some(wins) = self.proof().and_then(|proof| proof.wins(sum)) {
            return Ok(Some((Outcome::of(wins), Basis::Proof)));
        }
        Ok(self.value_by_law(sum)?.map(|(value, basis)| (Outcome::of(value != 0), basis)))
    }

    fn consult<T>(
        &mut self,
        sum: &Sum,
        goal: Goal,
        by_law: impl Fn(&mut Self) -> Result<Option<(T, Basis)>>,
        search: impl Fn(&mut Solver) -> Result<T>,
    ) -> Result<T> {
        loop {
            if let Some((answer, basis)) = by_law(self)? {
                self.basis = self.basis.max(basis);
                return Ok(answer);
            }
            let reach = sum.iter().map(|part| size(part)).max().unwrap_or(0);
            if reach > FAR && self.recover_proof()? {
                continue;
            }
            if let Some(answer) = self.patiently(goal, || reach, &search)? {
                return Ok(answer);
            }
        }
    }
}

impl Oracle for Engine {
    fn solver(&mut self) -> &mut Solver {
        &mut self.solver
    }

    fn outcome_of(&mut self, sum: &Sum) -> Result<Outcome> {
        if self.game().scores() {
            return self.score_of(sum).map(Outcome::of_score);
        }
        // A law of who wins says nothing of a sum, unless the rules themselves make sums.
        let goal = if sum.len() > 1 && !self.game().splits() { self.attainable(Goal::Grundy) } else { Goal::Wins };
        self.consult(sum, goal, |engine| engine.outcome_by_law(sum), |solver| solver.sum_outcome(sum))
    }

    fn grundy_of(&mut self, sum: &Sum) -> Result<Option<u64>> {
        let by_law = |engine: &mut Self| Ok(engine.value_by_law(sum)?.map(|(value, basis)| (Some(value), basis)));
        self.consult(sum, self.attainable(Goal::Grundy), by_law, |solver| solver.sum_grundy(sum))
    }

    fn score_of(&mut self, sum: &Sum) -> Result<i64> {
        let by_law = |engine: &mut Self| {
            if let Some(score) = engine.proof().and_then(|proof| proof.score(sum)) {
                return Ok(Some((score, Basis::Proof)));
            }
            let [part] = &sum[..] else { return Ok(None) };
            Ok(engine.part_by_law(part, Goal::Score)?.and_then(|(answer, basis)| Some((answer.score?, basis))))
        };
        self.consult(sum, Goal::Score, by_law, |solver| solver.sum_score(sum))
    }

    fn candidates(&mut self, position: &Position) -> Result<Vec<Sum>> {
        // A short list can have too many moves to list, but that is no reason to look for a proof.
        let is_worth_asking = if position.words().is_some() { size(position) > FAR } else { self.proof().is_some() };
        if !is_worth_asking {
            return Ok(Vec::new());
        }
        if let (Some(period), Some(heap)) = (self.period(), position[0].word()) {
            return Ok(Vec::from_iter(self.periodic_move(heap, &period)?));
        }
        Ok(Vec::from_iter(self.proved_move(&position.clone().into())?))
    }

    fn proved_move(&mut self, sum: &Sum) -> Result<Option<Sum>> {
        self.recover_proof()?;
        for proof in self.own.iter().filter_map(|standing| standing.known.as_ref()?.proof.as_ref()) {
            if let Some(to) = proof.winning_move(sum, &self.budget)? {
                return Ok(Some(to));
            }
        }
        Ok(None)
    }

    fn ends(&mut self, sum: &Sum) -> bool {
        self.outcome_by_law(sum).is_ok_and(|said| said.is_some_and(|(_, basis)| basis == Basis::Proof))
    }
}
