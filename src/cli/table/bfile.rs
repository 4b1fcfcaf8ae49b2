//! The OEIS b-file: on each line an index, one more than the last, a space and the term.

use std::io::Write;

use lastmove_game::{Goal, Outcome, Position};
use lastmove_session::{Topic, Verdict};

use crate::cli::Result;
use crate::cli::exit::Failure;
use crate::cli::rows::{Rows, push_number};
use crate::cli::streams::Output;

/// The terms are the losing positions, or the numbers that were asked for, or else 1 for a win and 0 for a loss.
pub struct Bfile {
    out: Output,
    field: usize,
    losses: bool,
    topic: Topic,
    last_index: Option<i64>,
    line: Vec<u8>,
}

impl Bfile {
    pub fn new(out: Output, field: usize, topic: Topic, losses: bool) -> Self {
        Self { out, field, losses, topic, last_index: None, line: Vec::new() }
    }
}

impl Rows for Bfile {
    fn row(&mut self, question: &Position, verdict: Option<&Verdict>) -> Result<()> {
        let (Some(n), Some(verdict)) = (question[self.field].word(), verdict) else { return Ok(()) };
        let refuse = |why: &str| Err(Failure::input(format!("a b-file cannot hold {question}: {why}")));
        let index = if self.losses { self.last_index.unwrap_or(0) + 1 } else { n };
        if self.last_index.replace(index).is_some_and(|last| last != index - 1) {
            return refuse("the position before it is not valid, and indices may leave no gap");
        }
        self.line.clear();
        push_number(&mut self.line, index);
        self.line.push(b' ');
        let term = match (verdict.number(self.topic), self.topic) {
            _ if self.losses => n.into(),
            (Some(number), _) => number,
            (None, Topic::Printed) => return refuse("its answer is not one integer"),
            (None, Topic::Opening(Goal::Grundy)) => return refuse("it has no Grundy value"),
            (None, Topic::Opening(Goal::Remoteness)) => return refuse("it is a draw, which has no remoteness"),
            _ if verdict.outcome() == Some(Outcome::Draw) => {
                return refuse("it is a draw, and the terms are 1 for a win and 0 for a loss");
            }
            _ => (verdict.outcome() == Some(Outcome::Win)).into(),
        };
        push_number(&mut self.line, term);
        self.line.push(b'\n');
        Ok(self.out.write_all(&self.line)?)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
