//! What a user is told of a question that `valid` refuses.

use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Error, Position, Result, abridged};
use lastmove_rules::Entry;
use lastmove_solve::{Oracle, Questions, Region};

use crate::{Session, example};

/// How far, and for how long, an example is looked for.
const EXAMPLE_SIZE: u64 = 12;
const EXAMPLE_TIME: Duration = Duration::from_millis(300);
/// The most characters of the condition, and of the example.
const WIDTH: usize = 160;

impl Session {
    /// Fails with `Error::Input` if `valid` refuses the question, and then gives its condition and an example.
    pub(crate) fn check_valid(&mut self, question: &Position) -> Result<()> {
        match self.engine.solver().check_valid(question) {
            Err(Error::Input(refusal)) => {
                let condition = self.condition().map(|condition| format!("It asks that `{condition}`"));
                let example = self.valid_example().map(|example| format!("One position is {example}"));
                Err(Error::Input([refusal].into_iter().chain(condition).chain(example).join(". ")))
            }
            checked => checked,
        }
    }

    /// What `valid` returns, if that is all that it does.
    fn condition(&self) -> Option<String> {
        let span = self.game().program().entry(Entry::Valid)?.formula?;
        let text = self.game().source().text().get(span.start as usize..span.end as usize)?;
        Some(abridged(&text.lines().map(str::trim).join(" "), WIDTH))
    }

    fn valid_example(&self) -> Option<String> {
        let smallest = || {
            let (region, budget) = (Region::up_to(EXAMPLE_SIZE), self.budget().slice(Some(EXAMPLE_TIME)));
            let question = Questions::smallest_first(self.game(), &region, &budget).ok()?.next()?.ok()?;
            Some(abridged(&question.to_string(), WIDTH))
        };
        // A constant that is set from outside may rule a built-in's example out.
        example(self.game()).filter(|_| self.game().settings().constants.is_empty()).map(String::from).or_else(smallest)
    }
}
