//! One answer a line, in each format. Millions of rows go through here, so a row allocates nothing.

use std::io::{self, Write};

use lastmove_game::{Field, Position, Sum, Value, quote};
use lastmove_session::{Basis, Topic, Verdict};

use super::streams::{DOUBTFUL, Output};
use super::{Result, json, words};

pub trait Rows {
    /// There is no verdict where the answer is unknown.
    fn row(&mut self, question: &Position, verdict: Option<&Verdict>) -> Result<()>;

    /// Prints the rows so far.
    fn flush(&mut self) -> Result<()>;

    /// Follows `flush` when no row is missing.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A format in which a question can also be a sum.
pub trait SumRows: Rows {
    fn sum_row(&mut self, parts: &[Position], verdict: Option<&Verdict>) -> Result<()>;
}

fn outcome(verdict: Option<&Verdict>) -> &'static str {
    verdict.and_then(Verdict::outcome).map_or("unknown", |outcome| outcome.name())
}

#[inline]
pub fn push_number(line: &mut Vec<u8>, number: impl Into<i128>) {
    let (number, mut digits) = (number.into(), itoa::Buffer::new());
    // Nearly every number fits a word, which is much quicker to print.
    let text = match i64::try_from(number) {
        Ok(word) => digits.format(word),
        Err(_) => digits.format(number),
    };
    line.extend_from_slice(text.as_bytes());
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

#[inline]
fn push_sum(line: &mut Vec<u8>, parts: &[Position]) -> io::Result<()> {
    match parts {
        [only] => push_position(line, only),
        _ => write!(line, "{}", Sum(parts.to_vec())),
    }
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

/// Columns for a person. Fields of known width come first, and otherwise the position comes after an outcome.
pub struct Text {
    out: Output,
    widths: Option<Vec<usize>>,
    topic: Topic,
    line: Vec<u8>,
}

impl Text {
    pub fn new(out: Output, widths: Option<Vec<usize>>, topic: Topic) -> Self {
        Self { out, widths, topic, line: Vec::new() }
    }

    pub fn with_header(mut self, fields: &[Field]) -> io::Result<Self> {
        let results = match (self.topic, self.topic.name()) {
            (Topic::Printed, _) => "answer".into(),
            (_, Some(name)) => format!("{name}  outcome"),
            (_, None) => "outcome".into(),
        };
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        match &mut self.widths {
            Some(widths) => {
                for (name, width) in names.iter().zip(widths) {
                    *width = name.chars().count().max(*width);
                    write!(self.out, "{name:>width$}  ")?;
                }
                writeln!(self.out, "{results}")?;
            }
            None if self.topic == Topic::Printed => writeln!(self.out, "{}  {results}", names.join(", "))?,
            None => writeln!(self.out, "{results}  {}", names.join(", "))?,
        }
        Ok(self)
    }
}

impl SumRows for Text {
    fn sum_row(&mut self, parts: &[Position], verdict: Option<&Verdict>) -> Result<()> {
        let line = &mut self.line;
        line.clear();
        for (value, &width) in parts.iter().flat_map(|part| part.iter()).zip(self.widths.iter().flatten()) {
            let start = line.len();
            push_value(line, value)?;
            align(line, start, width, 2);
        }
        if self.topic == Topic::Printed {
            if self.widths.is_none() {
                push_sum(line, parts)?;
                line.extend_from_slice(b"  ");
            }
            match verdict.and_then(|verdict| verdict.printed.as_ref()) {
                Some(lines) => line.extend_from_slice(words::in_one_line(lines).as_bytes()),
                None => self.out.push_painted(line, DOUBTFUL, "unknown"),
            }
        } else {
            if let Some(name) = self.topic.name() {
                let start = line.len();
                match verdict.and_then(|verdict| verdict.number(self.topic)) {
                    Some(number) => push_number(line, number),
                    None => line.push(b'-'),
                }
                align(line, start, name.len(), 2);
            }
            let word = outcome(verdict);
            self.out.push_painted(line, verdict.and_then(Verdict::outcome).map_or(DOUBTFUL, words::style), word);
            if self.widths.is_none() {
                line.resize(line.len() + "outcome  ".len() - word.len(), b' ');
                push_sum(line, parts)?;
            }
        }
        if verdict.is_some_and(|verdict| verdict.basis == Basis::Trusted) {
            line.extend_from_slice(b"  (trusted)");
        }
        line.push(b'\n');
        Ok(self.out.write_all(line)?)
    }
}

impl Rows for Text {
    fn row(&mut self, question: &Position, verdict: Option<&Verdict>) -> Result<()> {
        self.sum_row(std::slice::from_ref(question), verdict)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}

pub struct Json {
    out: Output,
    topic: Topic,
    line: Vec<u8>,
}

impl Json {
    pub fn new(out: Output, topic: Topic) -> Self {
        Self { out, topic, line: Vec::new() }
    }
}

impl SumRows for Json {
    fn sum_row(&mut self, parts: &[Position], verdict: Option<&Verdict>) -> Result<()> {
        let line = &mut self.line;
        line.clear();
        line.extend_from_slice(br#"{"position":""#);
        let start = line.len();
        push_sum(line, parts)?;
        if parts.iter().flat_map(|part| part.iter()).any(|value| value.word().is_none())
            && line[start..].contains(&b'\'')
        {
            // Only a string can need escapes, and its Python form always holds this quote.
            line.truncate(start - 1);
            serde_json::to_writer(&mut *line, &Sum(parts.to_vec()).to_string()).map_err(io::Error::from)?;
            line.pop();
        }
        if verdict.is_none_or(|verdict| verdict.answer.is_some()) {
            line.extend_from_slice(br#"","outcome":""#);
            line.extend_from_slice(outcome(verdict).as_bytes());
        }
        match verdict {
            Some(verdict) => {
                line.extend_from_slice(br#"","basis":""#);
                line.extend_from_slice(verdict.basis.name().as_bytes());
                line.push(b'"');
            }
            None => line.extend_from_slice(br#"","basis":null"#),
        }
        if self.topic == Topic::Printed {
            line.extend_from_slice(br#","answer":"#);
            let printed = verdict.and_then(|verdict| verdict.printed.as_ref());
            serde_json::to_writer(&mut *line, &printed).map_err(io::Error::from)?;
        } else if let Some(name) = self.topic.name() {
            line.push(b',');
            json::push_entry(line, name, verdict.and_then(|verdict| verdict.number(self.topic)));
        }
        line.extend_from_slice(b"}\n");
        Ok(self.out.write_all(line)?)
    }
}

impl Rows for Json {
    fn row(&mut self, question: &Position, verdict: Option<&Verdict>) -> Result<()> {
        self.sum_row(std::slice::from_ref(question), verdict)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}

/// A column for each field. A string keeps its Python quotes, so no spreadsheet takes `=1+1` for a formula.
pub struct Csv {
    writer: csv::Writer<Output>,
    topic: Topic,
    cell: Vec<u8>,
}

impl Csv {
    pub fn new(out: Output, fields: &[Field], topic: Topic) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        let names = fields.iter().map(|field| field.name.as_str());
        let results = (topic != Topic::Printed).then_some("outcome").into_iter().chain(topic.name());
        writer.write_record(names.chain(results)).map_err(unwrapped)?;
        Ok(Self { writer, topic, cell: Vec::new() })
    }
}

impl Rows for Csv {
    fn row(&mut self, question: &Position, verdict: Option<&Verdict>) -> Result<()> {
        for value in question.iter() {
            self.cell.clear();
            push_value(&mut self.cell, value)?;
            self.writer.write_field(&self.cell).map_err(unwrapped)?;
        }
        self.cell.clear();
        if let Some(number) = verdict.and_then(|verdict| verdict.number(self.topic)) {
            push_number(&mut self.cell, number);
        } else if let Some(lines) = verdict.and_then(|verdict| verdict.printed.as_ref()) {
            self.cell.extend_from_slice(quote(&lines.join("\n")).as_bytes());
        }
        let outcome = (self.topic != Topic::Printed).then(|| outcome(verdict).as_bytes());
        let value = self.topic.name().map(|_| &self.cell[..]);
        Ok(self.writer.write_record(outcome.into_iter().chain(value)).map_err(unwrapped)?)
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
