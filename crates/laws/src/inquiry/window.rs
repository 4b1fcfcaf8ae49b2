//! Proves the period of a game on one heap and some flags, whose moves stay within a [`Window`].

use itertools::Itertools;
use lastmove_game::numbers::gcd;
use lastmove_game::period::Tail;
use lastmove_game::{Outcome, Position, Result};
use lastmove_prover::Window;

use super::{Discovery, Inquiry, Warrant};
use crate::fit::Periodic;
use crate::statement::Statement;
use crate::survey::Survey;
use crate::words::count;
use crate::{Evidence, Section, Subject};

const MOST_HEAPS: usize = 1 << 18;
const MILLISECONDS: u64 = 2000;

impl Inquiry {
    /// The formula of a period that the window theorem certifies.
    pub(super) fn by_window(&mut self) -> Result<Option<Discovery>> {
        let Some((periodic, evidence)) = self.windowed()? else { return Ok(None) };
        let formula = self.formula_of(&periodic).expr;
        let (mut statement, source) = Statement::of_formula(&formula, self.subject, &self.fields, &self.budget)?;
        if !self.check(&mut statement, 1)?.is_empty() {
            return Ok(None);
        }
        self.standing.take_if(|standing| standing.formula == formula);
        let warrant = Warrant::Computed(evidence, periodic.repetition());
        Ok(Some(Discovery { formula, source, statement: Some(statement), warrant }))
    }

    /// The values of all questions from the least on, and why they repeat.
    pub(super) fn windowed(&mut self) -> Result<Option<(Periodic, Evidence)>> {
        let least = self.survey.listed_rows().next().filter(|_| self.survey.is_complete);
        let first = least.and_then(|row| row.question.first()?.word()).filter(|&first| first >= 0);
        let (Some(first), Some(prover)) = (first, &mut self.prover) else { return Ok(None) };
        let Some(window) = prover.window()? else { return Ok(None) };
        let subject = self.subject;
        let found = self.survey.within(MILLISECONDS, |survey| tabulate(survey, subject, &window, first))?;
        let Some((periodic, heaps)) = found.flatten() else { return Ok(None) };

        let (name, what) = (&self.fields[0].name, if subject == Subject::GRUNDY { "Grundy value" } else { "outcome" });
        let (period, from) = (count(periodic.period), count(periodic.repetition().preperiod));
        let (reach, last) = (count(window.reach), count(first + heaps as i64 - 1));
        let seen =
            format!("From {name} = {from} up to {last}, the {what} repeats with period {period}, by computation.");
        let shift =
            if window.step == 1 { String::new() } else { format!(" that differ by a multiple of {}", window.step) };
        let why = format!(
            "From {reach} stones on, no move adds a stone or takes more than {reach}, and heaps{shift} have the same \
             moves. So a position's {what} depends only on those of the {reach} heaps below it, in every state of play. \
             A window of that many has repeated, so all that follows it repeats too."
        );
        let sections = vec![Section::new("The period", seen), Section::new("Why it lasts", why)];
        Ok(Some((periodic, Evidence { proved: true, extent: Some(format!("for every {name} >= {first}")), sections })))
    }
}

/// Computes heaps from `first` on, with every setting of the flags, until a window repeats. It gives the values of the
/// openings, and how many heaps that took.
fn tabulate(survey: &mut Survey, subject: Subject, window: &Window, first: i64) -> Result<Option<(Periodic, usize)>> {
    let (fields, solver) = (survey.solver.game().fields().to_vec(), &mut survey.solver);
    let settings = |heap: i64| {
        let words = (0..fields.len()).map(move |at| if at == window.heap { heap..=heap } else { 0..=1 });
        words.multi_cartesian_product().map(|words| Position::from_words(&fields, &words))
    };
    let opening = solver.start(&Position::ints(&[first]))?;
    let Some(opened) = settings(first).position(|position| opening[..] == [position]) else { return Ok(None) };
    let mut levels: Vec<Vec<i64>> = Vec::new();
    while levels.len() < MOST_HEAPS {
        for heap in first + levels.len() as i64..first + (2 * levels.len()).max(4 * window.reach) as i64 {
            let mut value = |position: Position| match subject {
                Subject::GRUNDY => solver.sum_grundy(&position.into()).map(|it| it.map(|value| value as i64)),
                _ => solver
                    .sum_outcome(&position.into())
                    .map(|it| (it != Outcome::Draw).then_some((it == Outcome::Win).into())),
            };
            let Some(level) = settings(heap).map(&mut value).collect::<Result<Option<_>>>()? else { return Ok(None) };
            levels.push(level);
        }
        // The window is shifted by a multiple of both the period and the step, and lies where the theorem holds.
        let shift = |period: usize| period / gcd(period as u64, window.step as u64) as usize * window.step;
        let lasts = |tail: &Tail| tail.start.max(window.reach) + window.reach + shift(tail.period) <= levels.len();
        if let Some(Tail { start, period }) = Tail::all(&levels, solver.budget())?.find(lasts) {
            let values = levels[..start + period].iter().map(|level| level[opened]).collect();
            return Ok(Some((Periodic { first, values, period, saltus: 0 }.reduced(), levels.len())));
        }
    }
    Ok(None)
}
