//! Theorems about positions, from which the prover concludes claims that it cannot prove directly.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Error, Result};
use lastmove_kernels::Kernels;
use lastmove_prover::{Claim, Unproved};
use lastmove_rules::Entry;

use super::{Aim, Discovery, Inquiry, LONGEST_THEOREM, Warrant};
use crate::fit::Effort;
use crate::lookup::{self, Over};
use crate::statement::{self, Statement};
use crate::{Goal, Subject, period};

/// The tables that an automaton is learnt from: their cells, and the milliseconds that each may take.
const TABLES: [(usize, u64); 3] = [(1 << 12, 400), (1 << 15, 500), (1 << 18, 700)];

impl Inquiry {
    /// Looks for a period among this many heaps, and says whether more heaps might show one.
    pub(super) fn certify(&mut self, heaps: usize, seconds: u64) -> Result<bool> {
        let goal =
            if self.subject == Subject::WINS && !self.game.has(Entry::Start) { Goal::Wins } else { Goal::Grundy };
        let kernels = Kernels::new(&self.game).filter(|kernels| kernels.may_have_period(&self.budget));
        let Some(kernels) = kernels.filter(|_| self.period.is_none()) else { return Ok(false) };
        self.period = match kernels.period(goal, heaps, &self.budget.slice(Some(Duration::from_secs(seconds)))) {
            Err(Error::Limit(_)) => self.budget.check().map(|()| None)?,
            period => period?.map(Arc::new),
        };
        let short = self.period.as_ref().filter(|period| period.values.len() <= LONGEST_THEOREM);
        if let (Some(period), Some(prover)) = (short, &mut self.prover) {
            let values = period.values.iter().map(|&value| value.into()).collect_vec();
            let theorem = prover.periodic(&values, period.period, period.grundy, &period::argument(period).join(" "));
            self.noted(theorem)?;
        }
        Ok(self.period.is_none())
    }

    /// An inquiry that looks for no theorem about positions.
    pub(super) fn without_theorems(self) -> Self {
        Self { tries: TABLES.len(), ..self }
    }

    /// Makes the tries worth this effort that are still to make, and says whether one has just succeeded.
    pub(super) fn seek_theorem(&mut self, effort: Effort) -> Result<bool> {
        let is_minimax = self.subject == Subject::minimax(&self.game);
        let Some(prover) = self.prover.as_ref().filter(|_| is_minimax || self.subject == Subject::WINS) else {
            return Ok(false);
        };
        let needs_grundy = prover.needs_grundy();
        let most = if effort == Effort::Glance { 1 } else { TABLES.len() };
        while self.tries < most && self.period.is_none() {
            self.tries += 1;
            let is_found = match (needs_grundy, self.tries) {
                (_, 1) if is_minimax => self.establish_scores(Effort::Glance)?,
                (_, 2) if is_minimax => self.establish_scores(Effort::Thorough)?,
                _ if is_minimax => false,
                (false, tries) => self.learn(TABLES[tries - 1])?,
                (true, 1) => self.establish_values(Effort::Glance)? || self.establish_values_of_parts()?,
                (true, 2) => self.establish_values(Effort::Thorough)?,
                (true, _) => false,
            };
            if is_found {
                self.tries = TABLES.len();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Who wins a game that splits follows only from its Grundy values.
    fn establish_values(&mut self, effort: Effort) -> Result<bool> {
        let found = Self::new(&self.game, Subject::GRUNDY, &self.budget)?.discover(Aim { effort, ..Aim::PROOF })?;
        let (Some(Discovery { formula, statement: Some(statement), .. }), Some(prover)) = (found, &mut self.prover)
        else {
            return Ok(false);
        };
        let claim = statement.claim().map_err(Unproved::from);
        let proof = claim.and_then(|claim| prover.prove(&claim.spelled(&formula.to_string())));
        Ok(self.noted(proof)?.is_some())
    }

    /// Learns an automaton for the winning positions and proves it.
    fn learn(&mut self, (cells, time): (usize, u64)) -> Result<bool> {
        for guess in lookup::guesses(&mut self.survey, Over::Positions, cells, time)? {
            if self.unproved.contains(&guess) {
                continue;
            }
            match self.prover.as_mut().map(|prover| prover.establish(&Claim::winning_set(&guess))) {
                Some(Err(Unproved::Limit(limit))) => return Err(limit.into()),
                Some(Ok(theorem)) => {
                    self.learnt = Some((theorem, guess));
                    return Ok(true);
                }
                _ => self.unproved.push(guess),
            }
        }
        Ok(false)
    }

    /// The learnt automaton as the law, or with `start` one for the questions that follows from it.
    pub(super) fn by_lookup(&mut self) -> Result<Option<Discovery>> {
        let Some((theorem, automaton)) = self.learnt.clone() else { return Ok(None) };
        let (cells, time) = TABLES[0];
        let guesses = match self.game.has(Entry::Start) {
            true => lookup::guesses(&mut self.survey, Over::Questions, cells, time)?,
            false => vec![automaton],
        };
        for guess in guesses {
            let (formula, definition) = lookup::printed(&guess, &self.fields);
            let claim = Claim::winning_set(&guess).spelled(&formula.to_string());
            let concluded = self.prover.as_mut().map(|prover| prover.conclude(&theorem, &claim)).transpose();
            let Some(proof) = self.noted(concluded)?.flatten() else { continue };
            let source = statement::source(self.subject, &self.fields, &formula, Some(&definition));
            let mut statement = Statement::compile(&source, self.subject, &self.fields, &self.budget)?;
            // The proof is of the automaton, so its printed form is held against search.
            if self.check(&mut statement, 1)?.is_empty() {
                let (statement, warrant) = (Some(statement), Warrant::Proof(proof));
                return Ok(Some(Discovery { formula, source, statement, warrant }));
            }
        }
        Ok(None)
    }
}
