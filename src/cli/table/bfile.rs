//! The OEIS b-file: on each line an index, one more than the last, a space and the term.

use std::io::Write;

use lastmove_game::{Goal, Outcome, Position};

use super::Args;
use crate::cli::Result;
use crate::cli::exit::Failure;
use crate::cli::rows::{Rows, Verdict, push_number};
use crate::cli::streams::Output;

/// The terms are the losing positions, or the Grundy values, or else 1 for a win and 0 for a loss.
pub struct Bfile {
    out: Output,
    field: usize,
    losses: bool,
    goal: Goal,
    last_index: Option<i64>,
    line: Vec<u8>,
}

impl Bfile {
    pub fn new(out: Output, field: usize, args: &Args) -> Self {
        Self { out, field, losses: args.losses, goal: args.goal(), last_index: None, line: Vec::new() }
    }
}

impl Rows for Bfile {
    fn row(&mut self, question: &Position, verdict: Verdict) -> Result<()> {
        let (Some(n), Some((answer, _))) = (question[self.field].word(), verdict) else { return Ok(()) };
        let refuse = |why: &str| Err(Failure::input(format!("a b-file cannot hold {question}: {why}")));
        let index = if self.losses { self.last_index.unwrap_or(0) + 1 } else { n };
        if self.last_index.replace(index).is_some_and(|last| last != index - 1) {
            return refuse("the position before it is not valid, and indices may leave no gap");
        }
        self.line.clear();
        push_number(&mut self.line, index);
        self.line.push(b' ');
        match (answer.grundy, answer.outcome) {
            _ if self.losses => push_number(&mut self.line, n),
            (Some(value), _) if self.goal == Goal::Grundy => push_number(&mut self.line, value),
            _ if self.goal == Goal::Grundy => return refuse("it has no Grundy value"),
            (_, Outcome::Draw) => return refuse("it is a draw, and the terms are 1 for a win and 0 for a loss"),
            (_, outcome) => push_number(&mut self.line, u8::from(outcome == Outcome::Win)),
        }
        self.line.push(b'\n');
        Ok(self.out.write_all(&self.line)?)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
