//! A table in columns, each of which Python gets as one block of bytes.
//!
//! Most tables hold every question of a box of integers, in order. Their questions take no memory: they are only
//! written out once a row is not the one that was expected.

use std::ops::RangeInclusive;

use lastmove::session::{Region, Topic, Verdict};
use lastmove::{Basis, Error, Goal, Outcome, Position, Reservation, Result, Session};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::values;

/// For a Grundy value or a remoteness where there is none.
const NO_VALUE: i64 = -1;
/// A guess at the bytes that one character of a position's or an answer's text takes as a value.
const BYTES_A_CHARACTER: usize = 16;

pub struct Rows {
    topic: Topic,
    basis: Option<Basis>,
    len: usize,
    /// The values of each field, if all are words.
    extents: Option<Vec<RangeInclusive<i64>>>,
    /// The next question of the box, for as long as none has been left out.
    expected: Option<Vec<i64>>,
    words: Vec<i64>,
    positions: Vec<Position>,
    /// 1 for a win, -1 for a loss and 0 for a draw.
    outcomes: Vec<i8>,
    numbers: Vec<i64>,
    answers: Vec<String>,
    memory: Reservation,
}

fn corner(extents: &[RangeInclusive<i64>]) -> Vec<i64> {
    extents.iter().map(|values| *values.start()).collect()
}

fn advance(question: &mut [i64], extents: &[RangeInclusive<i64>]) {
    for (word, values) in question.iter_mut().zip(extents).rev() {
        if *word < *values.end() {
            return *word += 1;
        }
        *word = *values.start();
    }
}

impl Rows {
    pub fn of(session: &mut Session, region: &Region, topic: Topic) -> Result<Self> {
        let extents = region.words(session.game().question());
        let mut rows = Self {
            topic,
            basis: None,
            len: 0,
            expected: extents.as_deref().map(corner),
            extents,
            words: Vec::new(),
            positions: Vec::new(),
            outcomes: Vec::new(),
            numbers: Vec::new(),
            answers: Vec::new(),
            memory: session.budget().reservation(),
        };
        rows.basis = session.table(region, topic, |question, verdict| rows.add(question, verdict))?;
        if rows.len == 0 || rows.expected != rows.extents.as_deref().map(corner) {
            rows.write_out()?;
        }
        Ok(rows)
    }

    #[inline]
    fn add(&mut self, question: &Position, verdict: Verdict) -> Result<()> {
        let words = || question.iter().map(|value| value.word().unwrap_or_default());
        match (&mut self.expected, &self.extents) {
            (Some(expected), Some(extents)) if words().eq(expected.iter().copied()) => advance(expected, extents),
            (_, Some(_)) => {
                self.write_out()?;
                self.memory.make_room(&mut self.words, question.len())?;
                self.words.extend(words());
            }
            (_, None) => {
                self.count(question.to_string().len())?;
                self.positions.push(question.clone());
            }
        }
        self.len += 1;
        let Some(outcome) = verdict.outcome() else {
            let answer = verdict.printed.unwrap_or_default().join("\n");
            return self.count(answer.len()).map(|()| self.answers.push(answer));
        };
        self.memory.make_room(&mut self.outcomes, 1)?;
        self.outcomes.push(i8::from(outcome == Outcome::Win) - i8::from(outcome == Outcome::Loss));
        if self.topic != Topic::Opening(Goal::Wins) {
            let too_large = |_| Error::Input(format!("the value of {question} is too large for a table"));
            self.memory.make_room(&mut self.numbers, 1)?;
            self.numbers.push(verdict.number(self.topic).map_or(Ok(NO_VALUE), i64::try_from).map_err(too_large)?);
        }
        Ok(())
    }

    fn count(&mut self, characters: usize) -> Result<()> {
        Ok(self.memory.resize(self.memory.bytes() + BYTES_A_CHARACTER * (characters + 4))?)
    }

    /// Stores the questions so far, which were the first of the box.
    fn write_out(&mut self) -> Result<()> {
        let (Some(_), Some(extents)) = (self.expected.take(), &self.extents) else { return Ok(()) };
        let mut question = corner(extents);
        self.memory.make_room(&mut self.words, self.len * extents.len())?;
        for _ in 0..self.len {
            self.words.extend(&question);
            advance(&mut question, extents);
        }
        Ok(())
    }

    /// The fields of Python's `Columns`.
    pub fn into_fields(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let fields = PyDict::new(py);
        let extents = self.expected.and(self.extents).into_iter().flatten().map(RangeInclusive::into_inner);
        let positions = self.positions.iter().map(|position| values::position(py, position));
        fields.set_item("topic", self.topic.name().unwrap_or("wins"))?;
        fields.set_item("basis", self.basis.unwrap_or(Basis::Search).name())?;
        fields.set_item("box", Vec::from_iter(extents))?;
        fields.set_item("words", PyBytes::new(py, bytemuck::cast_slice(&self.words)))?;
        fields.set_item("positions", positions.collect::<PyResult<Vec<_>>>()?)?;
        fields.set_item("outcomes", PyBytes::new(py, bytemuck::cast_slice(&self.outcomes)))?;
        fields.set_item("numbers", PyBytes::new(py, bytemuck::cast_slice(&self.numbers)))?;
        fields.set_item("answers", self.answers)?;
        Ok(fields)
    }
}
