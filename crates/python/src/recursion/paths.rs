//! Follows every path through a function, to check that it returns what the game that is read from it says.
//!
//! A state holds the flags and little else, so there are few, and a loop is followed until it brings no new one. A plain
//! test goes both ways, and a call returns both true and false.

use std::collections::{BTreeMap, BTreeSet};

use ruff_text_size::TextRange;

use super::refuse;
use super::steps::{Action, FOR_EVER, Function, Step, Test};
use crate::Result;

/// The most tests that are evaluated.
const WORK: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Truth(bool),
    Mex,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Lookup {
    #[default]
    NotYet,
    Missed,
    Hit(Value),
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State<'a> {
    flags: BTreeMap<&'a str, Value>,
    /// A call has returned false or, for a mex, there is an option.
    has_move: bool,
    lookup: Lookup,
}

type States<'a> = BTreeSet<State<'a>>;

/// The states in which a loop's body is left early.
#[derive(Default)]
struct Jumps<'a> {
    broken: States<'a>,
    continued: States<'a>,
}

struct Paths<'a> {
    function: &'a Function,
    work: usize,
}

pub fn check(function: &Function) -> Result<()> {
    Paths { function, work: 0 }.block(&function.steps, [State::default()].into(), &mut Jumps::default()).map(drop)
}

impl<'a> Paths<'a> {
    /// The states in which the end of the steps is reached.
    fn block(&mut self, steps: &'a [Step], states: States<'a>, jumps: &mut Jumps<'a>) -> Result<States<'a>> {
        steps.iter().try_fold(states, |states, step| self.step(step, states, jumps))
    }

    fn step(&mut self, step: &'a Step, mut states: States<'a>, jumps: &mut Jumps<'a>) -> Result<States<'a>> {
        let range = step.range;
        match &step.action {
            _ if states.is_empty() => {}
            Action::Plain(_) => {}
            Action::Set(flag, test) => {
                let set = |(mut state, value): (State<'a>, Value)| {
                    state.flags.insert(flag, value);
                    state
                };
                states = self.values(test, states, range)?.into_iter().map(set).collect();
            }
            Action::Return(test) => {
                for (state, value) in self.values(test, std::mem::take(&mut states), range)? {
                    self.check_return(&state, value, range)?;
                }
            }
            Action::If(test, then, otherwise) => {
                let (passed, failed) = self.split(test, states, range)?;
                states = self.block(then, passed, jumps)?;
                states.extend(self.block(otherwise, failed, jumps)?);
            }
            Action::Loop { head, body, otherwise } => {
                let (mut new, mut own) = (states.clone(), Jumps::default());
                while !new.is_empty() {
                    new = self.block(body, new, &mut own)?;
                    new.append(&mut own.continued);
                    new.retain(|state| states.insert(state.clone()));
                }
                states = if head == FOR_EVER { States::new() } else { self.block(otherwise, states, jumps)? };
                states.extend(own.broken);
            }
            Action::Break => jumps.broken.append(&mut states),
            Action::Continue => jumps.continued.append(&mut states),
            Action::ClearOptions if states.iter().any(|state| state.has_move) => {
                return refuse(range, "this forgets the options so far");
            }
            Action::ClearOptions => {}
            Action::AddOption(_) if !self.function.is_mex => return refuse(range, "it takes no mex of these results"),
            Action::AddOption(_) if states.iter().any(|state| state.flags.values().any(|&it| it == Value::Mex)) => {
                return refuse(range, "this option comes after the mex");
            }
            Action::AddOption(_) => states = states.into_iter().map(|it| State { has_move: true, ..it }).collect(),
        }
        Ok(states)
    }

    fn check_return(&self, state: &State<'a>, value: Value, range: TextRange) -> Result<()> {
        let stored = state.flags.get(self.function.entry.as_str());
        let cause = match state.lookup {
            _ if stored.is_some_and(|&stored| stored != value) => "what it returns here may not be what its memo holds",
            Lookup::Hit(known) if known != value => "what it returns here may not be what its memo held",
            _ if !state.has_move || value == Value::Mex => return Ok(()),
            _ if self.function.is_mex => "what it returns here may not be the mex of its options",
            _ if value == Value::Truth(true) => return Ok(()),
            _ => "it can return false here after one of its calls has, so it does not say whether the mover wins",
        };
        refuse(range, cause)
    }

    /// The states in which a test has passed, and those in which it has failed.
    fn split(&mut self, test: &'a Test, states: States<'a>, range: TextRange) -> Result<(States<'a>, States<'a>)> {
        let (mut passed, mut failed) = (States::new(), States::new());
        for (state, value) in self.values(test, states, range)? {
            match value {
                Value::Truth(true) => passed.insert(state),
                Value::Truth(false) => failed.insert(state),
                Value::Mex => return refuse(range, "this depends on a mex"),
            };
        }
        Ok((passed, failed))
    }

    fn values(&mut self, test: &'a Test, mut states: States<'a>, range: TextRange) -> Result<Vec<(State<'a>, Value)>> {
        self.work += states.len();
        if self.work > WORK {
            return refuse(self.function.range, "it has too many paths");
        }
        let with = |states: States<'a>, value| states.into_iter().map(move |state| (state, value));
        let either =
            |passed, failed| with(passed, Value::Truth(true)).chain(with(failed, Value::Truth(false))).collect();
        Ok(match test {
            _ if states.is_empty() => Vec::new(),
            Test::Known(value) => with(states, Value::Truth(*value)).collect(),
            Test::Nothing if self.function.is_numeric => {
                return refuse(range, "it reads its results as numbers, and can return `None`");
            }
            Test::Nothing => with(states, Value::Truth(false)).collect(),
            Test::Mex => with(states, Value::Mex).collect(),
            Test::Plain(_) => either(states.clone(), states),
            Test::Call(_) if self.function.is_mex => return refuse(range, "this result is no part of the mex"),
            Test::Call(_) => {
                either(states.clone(), states.into_iter().map(|it| State { has_move: true, ..it }).collect())
            }
            Test::Flag(flag) => {
                let read = |state: State<'a>| state.flags.get(flag.as_str()).copied().map(|value| (state, value));
                let values = states.into_iter().map(read).collect::<Option<_>>();
                return values.map_or_else(|| refuse(range, "this may be read before it is set"), Ok);
            }
            Test::IsStored => {
                let looked = states.into_iter().map(|state| self.look_up(state, range));
                looked.collect::<Result<Vec<_>>>()?.concat()
            }
            Test::Not(inner) => {
                let (passed, failed) = self.split(inner, states, range)?;
                either(failed, passed)
            }
            Test::Choice(parts) => {
                let (passed, failed) = self.split(&parts[0], states, range)?;
                [self.values(&parts[1], passed, range)?, self.values(&parts[2], failed, range)?].concat()
            }
            Test::Any(_, inner) => {
                let (mut new, mut found) = (states.clone(), States::new());
                while !new.is_empty() {
                    let (passed, failed) = self.split(inner, new, range)?;
                    found.extend(passed);
                    new = failed.into_iter().filter(|state| states.insert(state.clone())).collect();
                }
                either(found, states)
            }
        })
    }

    /// Each answer that the memo can give, with the state after it.
    fn look_up(&self, state: State<'a>, range: TextRange) -> Result<Vec<(State<'a>, Value)>> {
        let entry = self.function.entry.as_str();
        if state.has_move || state.flags.contains_key(entry) {
            return refuse(range, "the memo must be asked once, before the work begins");
        }
        let values = if self.function.is_mex { &[Value::Mex][..] } else { &[Value::Truth(true), Value::Truth(false)] };
        let hit = |&value| {
            let mut state = State { lookup: Lookup::Hit(value), ..state.clone() };
            state.flags.insert(entry, value);
            (state, Value::Truth(true))
        };
        let missed = (State { lookup: Lookup::Missed, ..state.clone() }, Value::Truth(false));
        Ok(values.iter().map(hit).chain([missed]).collect())
    }
}
