//! Proves a law of one number by computing it for every valid question, where `valid` or the ranges allow only so many.
//!
//! The values must repeat from some point on, or they would be no shorter than the table. Grundy's game up to a million
//! is such a case: it is lost on 41 heaps, and no theorem says that there are no more.

use std::ops::ControlFlow;

use lastmove_game::{Goal, Outcome, Position, Result};
use lastmove_ir::Bounds;
use lastmove_solve::{Answer, Region};

use super::fitting::LONGEST_TABLE;
use super::{Discovery, Inquiry, Warrant};
use crate::fit::Periodic;
use crate::statement::Statement;
use crate::words::count;
use crate::{Evidence, Section, Subject};

const MOST_QUESTIONS: u64 = 1 << 22;
const MILLISECONDS: u64 = 5000;

impl Inquiry {
    /// The formula of a table of all valid questions, if they are consecutive and their values end in a period.
    pub(super) fn by_tabulation(&mut self) -> Result<Option<Discovery>> {
        let (Subject::Goal(goal), true) = (self.subject, self.survey.is_one_number()) else { return Ok(None) };
        let allowed = Bounds::of_question(self.game.program())[0].values;
        if allowed.is_empty() || !allowed.is_bounded() {
            return Ok(None);
        }
        let (low, high) = allowed.words().into_inner();
        if high.abs_diff(low) >= MOST_QUESTIONS {
            return Ok(None);
        }

        let (mut first, mut values, mut is_usable) = (None, Vec::new(), true);
        let add = |question: &Position, answer: Answer| {
            let n = question[0].word().unwrap_or_default();
            let is_next = n == *first.get_or_insert(n) + values.len() as i64;
            let value = value(goal, answer).filter(|_| is_next);
            values.extend(value);
            is_usable = value.is_some();
            if is_usable { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let region = Region::of_words([low..=high]);
        let is_done = self.survey.within(MILLISECONDS, |survey| survey.solver.table(&region, goal, add))?.is_some();
        let periodic = first.filter(|_| is_done && is_usable).and_then(|first| Periodic::guess(first, &values));
        let Some(periodic) = periodic.filter(|it| it.values.len() <= LONGEST_TABLE) else { return Ok(None) };

        let formula = self.formula_of(&periodic).expr;
        let (mut statement, source) = Statement::of_formula(&formula, self.subject, &self.fields, &self.budget)?;
        if !self.check(&mut statement, 1)?.is_empty() {
            return Ok(None);
        }
        let (name, last) = (&self.fields[0].name, periodic.first + values.len() as i64 - 1);
        let extent = format!("for every {name} from {} to {}", count(periodic.first), count(last));
        let text =
            format!("Search settled all {} valid questions. The law says nothing beyond them.", count(values.len()));
        let sections = vec![Section::new("By computation", text)];
        let warrant =
            Warrant::Computed(Evidence { proved: true, extent: Some(extent), sections }, periodic.repetition());
        Ok(Some(Discovery { formula, source, statement: Some(statement), warrant }))
    }
}

/// What a law must give. A draw has no value, since a proved law of who wins rules draws out.
fn value(goal: Goal, answer: Answer) -> Option<i64> {
    match goal {
        Goal::Grundy => answer.grundy?.try_into().ok(),
        Goal::Score => answer.score,
        _ => (answer.outcome != Outcome::Draw).then_some((answer.outcome == Outcome::Win).into()),
    }
}
