//! One answer a line, in each format. Millions of rows go through here, so a row allocates nothing.

use std::io::{self, Write};

use lastmove_game::{Field, Goal, Position, Value};
use lastmove_laws::Basis;
use lastmove_solve::Answer;

use super::streams::{DOUBTFUL, Output};
use super::{Result, words};

/// An answer and what it rests on, or `None` where it is unknown.
pub type Verdict = Option<(Answer, Basis)>;

pub trait Rows {
    fn row(&mut self, question: &Position, verdict: Verdict) -> Result<()>;

    /// Prints the rows so far.
    fn flush(&mut self) -> Result<()>;

    /// Follows `flush` when no row is missing.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

fn outcome(verdict: Verdict) -> &'static str {
    verdict.map_or("unknown", |(answer, _)| answer.outcome.name())
}

fn grundy(verdict: Verdict) -> Option<u64> {
    verdict?.0.grundy
}

pub fn push_number(line: &mut Vec<u8>, number: impl itoa::Integer) {
    line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Appends what `value` displays as, without the formatting machinery where it is made of integers.
fn push_value(line: &mut Vec<u8>, value: &Value) -> io::Result<()> {
    match value {
        Value::Int(n) => push_number(line, *n),
        Value::Tuple(items) if items.len() != 1 => push_position(line, items)?,
        _ => write!(line, "{value}")?,
    }
    Ok(())
}

fn push_position(line: &mut Vec<u8>, fields: &[Value]) -> io::Result<()> {
    if let [only] = fields {
        return push_value(line, only);
    }
    line.push(b'(');
    for (index, field) in fields.iter().enumerate() {
        if index > 0 {
            line.extend_from_slice(b", ");
        }
        push_value(line, field)?;
    }
    line.push(b')');
    Ok(())
}

/// Pushes what stands after `start` to the right of a column of `width`, and ends the column.
pub fn align(line: &mut Vec<u8>, start: usize, width: usize, gap: usize) {
    let (end, padding) = (line.len(), width.saturating_sub(line.len() - start));
    line.resize(end + padding + gap, b' ');
    if padding > 0 {
        line.copy_within(start..end, start + padding);
        line[start..start + padding].fill(b' ');
    }
}

/// Columns for a person. Fields of known width come first, and otherwise the position comes last.
pub struct Text {
    out: Output,
    widths: Option<Vec<usize>>,
    goal: Goal,
    line: Vec<u8>,
}

impl Text {
    pub fn new(out: Output, widths: Option<Vec<usize>>, goal: Goal) -> Self {
        Self { out, widths, goal, line: Vec::new() }
    }

    pub fn with_header(mut self, fields: &[Field]) -> io::Result<Self> {
        let results = if self.goal == Goal::Grundy { "grundy  outcome" } else { "outcome" };
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        match &mut self.widths {
            Some(widths) => {
                for (name, width) in names.iter().zip(widths) {
                    *width = name.chars().count().max(*width);
                    write!(self.out, "{name:>width$}  ")?;
                }
                writeln!(self.out, "{results}")?;
            }
            None => writeln!(self.out, "{results}  {}", names.join(", "))?,
        }
        Ok(self)
    }
}

impl Rows for Text {
    fn row(&mut self, question: &Position, verdict: Verdict) -> Result<()> {
        let line = &mut self.line;
        line.clear();
        for (value, &width) in question.iter().zip(self.widths.iter().flatten()) {
            let start = line.len();
            push_value(line, value)?;
            align(line, start, width, 2);
        }
        if self.goal == Goal::Grundy {
            let start = line.len();
            match grundy(verdict) {
                Some(value) => push_number(line, value),
                None => line.push(b'-'),
            }
            align(line, start, "grundy".len(), 2);
        }
        let word = outcome(verdict);
        self.out.push_painted(line, verdict.map_or(DOUBTFUL, |(answer, _)| words::style(answer.outcome)), word);
        if self.widths.is_none() {
            line.resize(line.len() + "outcome  ".len() - word.len(), b' ');
            push_position(line, question)?;
        }
        if let Some((_, Basis::Trusted)) = verdict {
            line.extend_from_slice(b"  (trusted)");
        }
        line.push(b'\n');
        Ok(self.out.write_all(line)?)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}

pub struct Json {
    out: Output,
    goal: Goal,
    line: Vec<u8>,
}

impl Json {
    pub fn new(out: Output, goal: Goal) -> Self {
        Self { out, goal, line: Vec::new() }
    }
}

impl Rows for Json {
    fn row(&mut self, question: &Position, verdict: Verdict) -> Result<()> {
        let line = &mut self.line;
        line.clear();
        line.extend_from_slice(br#"{"position":""#);
        let start = line.len();
        push_position(line, question)?;
        if question.iter().any(|value| value.word().is_none()) && line[start..].contains(&b'\'') {
            // Only a string can need escapes, and its Python form always holds this quote.
            line.truncate(start - 1);
            serde_json::to_writer(&mut *line, &question.to_string()).map_err(io::Error::from)?;
            line.pop();
        }
        line.extend_from_slice(br#"","outcome":""#);
        line.extend_from_slice(outcome(verdict).as_bytes());
        match verdict {
            Some((_, basis)) => {
                line.extend_from_slice(br#"","basis":""#);
                line.extend_from_slice(basis.name().as_bytes());
                line.push(b'"');
            }
            None => line.extend_from_slice(br#"","basis":null"#),
        }
        if self.goal == Goal::Grundy {
            line.extend_from_slice(br#","grundy":"#);
            match grundy(verdict) {
                Some(value) => push_number(line, value),
                None => line.extend_from_slice(b"null"),
            }
        }
        line.extend_from_slice(b"}\n");
        Ok(self.out.write_all(line)?)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}

/// A column for each field. A string keeps its Python quotes, so no spreadsheet takes `=1+1` for a formula.
pub struct Csv {
    writer: csv::Writer<Output>,
    goal: Goal,
    cell: Vec<u8>,
}

impl Csv {
    pub fn new(out: Output, fields: &[Field], goal: Goal) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        let names = fields.iter().map(|field| field.name.as_str());
        writer
            .write_record(names.chain(["outcome"]).chain((goal == Goal::Grundy).then_some("grundy")))
            .map_err(unwrapped)?;
        Ok(Self { writer, goal, cell: Vec::new() })
    }
}

impl Rows for Csv {
    fn row(&mut self, question: &Position, verdict: Verdict) -> Result<()> {
        for value in question.iter() {
            self.cell.clear();
            push_value(&mut self.cell, value)?;
            self.writer.write_field(&self.cell).map_err(unwrapped)?;
        }
        let mut digits = itoa::Buffer::new();
        let value = (self.goal == Goal::Grundy).then(|| grundy(verdict).map_or("", |value| digits.format(value)));
        Ok(self.writer.write_record([outcome(verdict)].into_iter().chain(value)).map_err(unwrapped)?)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }
}

/// The error underneath, by which a closed pipe is recognised.
fn unwrapped(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
