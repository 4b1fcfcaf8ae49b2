//! Who wins a few small positions of a game that is known to end. The work is counted, so it is the same on every run.

use std::collections::HashMap;

use lastmove_game::{Error, Limit, Outcome, Position};
use lastmove_rules::{Listing, Machine};
use lastmove_terms::Assignment;

use crate::middle::Table;

/// The most moves that are looked at in all, and the longest line of play.
const MOST_MOVES: usize = 400_000;
const DEEPEST: usize = 300;

pub struct Play<'a> {
    machine: &'a mut Machine,
    misere: bool,
    only_outcomes: bool,
    values: HashMap<Position, u32>,
    moves_left: usize,
}

impl<'a> Play<'a> {
    pub fn new(machine: &'a mut Machine, misere: bool) -> Self {
        Self { machine, misere, only_outcomes: false, values: HashMap::new(), moves_left: MOST_MOVES }
    }

    /// Stops at the first winning move, and gives 1 for it. The game must not split.
    pub fn of_outcomes(self) -> Self {
        Self { only_outcomes: true, ..self }
    }

    /// A row for each position, until the work runs out.
    pub fn table(mut self, positions: impl Iterator<Item = (Position, Assignment)>) -> Result<Table, Limit> {
        let mut rows = Vec::new();
        for (position, at) in positions {
            match self.value(&position, 0) {
                Ok(value) => rows.push((at, value != 0)),
                Err(Error::Limit(limit)) if limit != Limit::Work => return Err(limit),
                Err(_) => break,
            }
        }
        Ok(rows)
    }

    /// The Grundy value where there is one. It is zero exactly for a loss.
    pub fn value(&mut self, position: &Position, depth: usize) -> Result<u32, Error> {
        if let Some(&value) = self.values.get(position) {
            return Ok(value);
        }
        let (listing, moves) = self.machine.moves(position, self.moves_left)?;
        self.moves_left =
            self.moves_left.checked_sub(1 + moves.len()).filter(|_| depth < DEEPEST).ok_or(Limit::Work)?;
        let value = match listing {
            Listing::Over(outcome) => (outcome == Outcome::Win).into(),
            _ if moves.is_empty() => self.misere.into(),
            _ => {
                let mut reached = Vec::new();
                for sum in &moves {
                    let ended = u32::from(self.misere && sum.is_empty());
                    reached
                        .push(sum.iter().try_fold(ended, |xor, part| self.value(part, depth + 1).map(|it| xor ^ it))?);
                    if self.only_outcomes && reached.last() == Some(&0) {
                        reached = vec![0];
                        break;
                    }
                }
                (0..).find(|value| !reached.contains(value)).unwrap_or(0)
            }
        };
        self.values.insert(position.clone(), value);
        Ok(value)
    }
}
