//! Attacks each case of a formula.
//!
//! A clause that decides only the few questions which pass all other tests has met little of the survey, and mostly
//! its shortest questions. So the rows are sorted into classes, by what each test of the formula says of them and by
//! their length, and every class gets as many descendants as any other. That is done several times over, so that a
//! class which one wave reaches is a parent in the next.

use hashbrown::HashMap;
use lastmove_game::{Field, Result};

use super::Survey;
use crate::expr::{Evaluated, Expr, NamesInSight, Op};
use crate::question::extremes;
use crate::statement::Statement;

const WAVES: usize = 6;
const ROWS_A_WAVE: usize = 400;
const MILLISECONDS_A_WAVE: u64 = 128;
/// So many of the rows that the survey already has are classed.
const MOST_CLASSED: usize = 3000;
/// The latest so many rows of each class are parents.
const PARENTS_A_CLASS: usize = 2;
/// Longer questions count as one length, since probes reach many lengths with questions that are all alike.
const LONGEST: u64 = 12;

/// What each test says of a question; and its length, or the bits of its greatest number if it has none.
type Class = (Vec<Option<Evaluated>>, u64);

impl Survey {
    /// At most `most` new rows on which `statement` is wrong. It is compiled from `formula`, which is in `fields`.
    pub fn attack_cases(
        &mut self,
        statement: &mut Statement,
        formula: &Expr,
        fields: &[Field],
        most: usize,
    ) -> Result<Vec<usize>> {
        let (tests, mut classes) = (tests_of(formula), HashMap::<Class, Vec<usize>>::new());
        let mut unclassed = (0..self.rows.len()).step_by(self.rows.len() / MOST_CLASSED + 1);
        for _ in 0..WAVES {
            for row in unclassed {
                self.budget.check()?;
                classes.entry(self.class_of(row, &tests, fields)).or_default().push(row);
            }
            let parents = classes.values().flat_map(|rows| rows.iter().rev().take(PARENTS_A_CLASS));
            let known = self.rows.len();
            self.grow_from(itertools::sorted(parents.copied()).collect(), ROWS_A_WAVE, MILLISECONDS_A_WAVE)?;
            let wrong = self.mistakes(statement, known, most)?;
            if !wrong.is_empty() {
                return Ok(wrong);
            }
            unclassed = (known..self.rows.len()).step_by(1);
        }
        Ok(Vec::new())
    }

    fn class_of(&self, row: usize, tests: &[&Expr], fields: &[Field]) -> Class {
        let question = &self.rows[row].question;
        let names = fields.iter().map(|field| field.name.as_str().into());
        let mut scope: NamesInSight = names.zip(question.iter().map(Evaluated::from)).collect();
        let size = match extremes(question) {
            (number, 0) => (u64::BITS - number.leading_zeros()).into(),
            (_, length) => length.min(LONGEST),
        };
        (tests.iter().map(|test| test.value(&mut scope)).collect(), size)
    }
}

/// The tests that `and`, `or` and `if` join.
fn tests_of(formula: &Expr) -> Vec<&Expr> {
    match formula {
        Expr::Op(Op::And | Op::Or | Op::If, parts) => parts.iter().flat_map(tests_of).collect(),
        Expr::Op(Op::Not, _) => vec![formula],
        _ => Vec::from_iter(formula.is_truth().then_some(formula)),
    }
}
