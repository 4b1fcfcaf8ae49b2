//! Checks the rules against a problem's official sample.
//!
//! A sample often mixes small cases with some that are far beyond search, and those must not hide what the others
//! say. So the cases are tried in rounds, the shortest first, with more patience in each.

mod alignment;
mod hints;

use std::io::Read;
use std::time::{Duration, Instant};

use itertools::Itertools;
use lastmove_game::{Budget, Error, Goal, Limit, Outcome, Position, Reservation, Result};
use lastmove_laws::Engine;
use lastmove_rules::decode;
use lastmove_solve::Oracle;

use crate::input::in_case;
use crate::judge::prints_a_name;
use crate::{Difference, Layout};

/// How long a case is given in the first round, and by what that is multiplied in each later one.
const FIRST_PATIENCE: Duration = Duration::from_millis(500);
const GROWTH: u32 = 4;

/// One case of a sample, and what the rules make of it.
#[derive(Clone, Debug)]
pub struct SampleCase {
    pub line: u64,
    /// The case as it is written.
    pub text: String,
    pub question: Position,
    /// What `judge` prints for it, once that is known.
    pub printed: Option<String>,
    /// Who wins, where that is all that is printed.
    pub outcome: Option<Outcome>,
    pub standing: Standing,
}

/// Where the rules and the sample do not differ, what is known of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Matched,
    /// Search has stopped at this limit.
    NotReached(Limit),
    /// It is answered, but stands between cases that are not, which hide its place in the sample's answer.
    NotCompared,
}

/// How the rules fare on a sample.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub cases: Vec<SampleCase>,
    /// Where the sample's answer departs from the rules. `None` if they agree as far as they were compared.
    pub difference: Option<Difference>,
    /// Changes to the game file, each of which would make the sample match.
    pub hints: Vec<String>,
}

/// Answers `input` and compares with `answer`. Both are held in memory.
///
/// It goes on until every case is answered, one differs, or the engine's budget ends. `so_far` is told the state of
/// things after each round but the first that leaves cases to search.
pub fn compare(
    engine: &mut Engine,
    layout: &Layout,
    input: impl Read + Send,
    answer: impl Read,
    mut so_far: impl FnMut(&Comparison),
) -> Result<Comparison> {
    let whole = engine.budget().clone();
    let mut memory = whole.reservation();
    let cases = read_cases(layout, input, &whole, &mut memory)?;
    let official = read_answer(answer, &mut memory)?;

    let mut comparison = Comparison { cases, difference: None, hints: Vec::new() };
    let mut waiting = (0..comparison.cases.len()).sorted_by_key(|&at| comparison.cases[at].text.len()).collect_vec();
    let mut rounds = Rounds { engine, layout, whole, memory, has_sought_a_law: false };
    let mut patience = Some(FIRST_PATIENCE);
    loop {
        let tried = rounds.try_cases(&mut comparison.cases, &waiting, patience);
        rounds.engine.set_budget(&rounds.whole);
        tried?;
        comparison.judge(&official);
        waiting.retain(|&at| comparison.cases[at].standing == Standing::NotReached(Limit::Time));
        if waiting.is_empty() || comparison.difference.is_some() || rounds.whole.check().is_err() {
            break;
        }
        // A case that the first round misses often needs only the law that has been found since.
        let is_first = patience == Some(FIRST_PATIENCE);
        if !is_first {
            so_far(&comparison);
        }
        // The last case has nothing to make way for.
        patience = patience.filter(|_| is_first || waiting.len() > 1).map(|patience| patience * GROWTH);
    }
    if comparison.difference.is_some() && prints_a_name(engine.game()) {
        comparison.hints = hints::hints(engine, layout, &comparison.cases, &official)?;
    }
    Ok(comparison)
}

fn read_cases(
    layout: &Layout,
    input: impl Read + Send,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<Vec<SampleCase>> {
    let mut cases = Vec::new();
    layout.read_each(input, budget, |question, place| {
        let (line, text, standing) = (place.line(), place.text(), Standing::NotReached(Limit::Time));
        memory.resize(memory.bytes() + 2 * size_of::<SampleCase>() + 16 * text.len() + place.shared_bytes)?;
        cases.push(SampleCase { line, text, question, printed: None, outcome: None, standing });
        Ok(())
    })?;
    Ok(cases)
}

fn read_answer(answer: impl Read, memory: &mut Reservation) -> Result<String> {
    const PIECE: u64 = 1 << 20;
    let (mut answer, mut bytes) = (decode(answer), Vec::new());
    loop {
        let read = answer.by_ref().take(PIECE).read_to_end(&mut bytes);
        match read.map_err(|error| Error::Input(format!("cannot read the expected answer: {error}")))? {
            0 => return String::from_utf8(bytes).or(Err(Error::Input("the expected answer is not UTF-8".into()))),
            // Each token of it may also be held as a slice.
            count => memory.resize(memory.bytes() + 10 * count)?,
        }
    }
}

struct Rounds<'a> {
    engine: &'a mut Engine,
    layout: &'a Layout,
    whole: Budget,
    memory: Reservation,
    has_sought_a_law: bool,
}

impl Rounds<'_> {
    fn try_cases(&mut self, cases: &mut [SampleCase], waiting: &[usize], patience: Option<Duration>) -> Result<()> {
        let mut timer_began: Option<Instant> = None;
        for &at in waiting {
            // Starting a timer costs more than most cases, so one serves until half of it has run.
            if timer_began.is_none_or(|began| patience.is_some_and(|patience| began.elapsed() > patience / 2)) {
                self.engine.set_budget(&self.whole.slice(patience));
                timer_began = Some(Instant::now());
            }
            let (case, number) = (&mut cases[at], at as u64 + 1);
            match self.whole.check().map_err(Error::from).and_then(|()| self.answer(case, number)) {
                Ok(()) => {}
                Err(Error::Limit(limit)) => {
                    case.standing = Standing::NotReached(limit);
                    timer_began = None;
                    self.recover(limit)?;
                }
                Err(error) => return Err(in_case(number, case.line, error)),
            }
        }
        Ok(())
    }

    fn answer(&mut self, case: &mut SampleCase, number: u64) -> Result<()> {
        let outcome = prints_a_name(self.engine.game()).then(|| self.engine.outcome(&case.question)).transpose()?;
        let printed = match outcome {
            Some(outcome) => self.layout.output(number, self.engine.game().player(outcome)),
            None => self.layout.output(number, &self.engine.printed(&case.question)?.join("\n")),
        };
        self.memory.resize(self.memory.bytes() + 2 * printed.len())?;
        (case.printed, case.outcome) = (Some(printed), outcome);
        Ok(())
    }

    /// Readies the engine for the next case after one has run into a limit.
    fn recover(&mut self, limit: Limit) -> Result<()> {
        if self.whole.check().is_err() {
            return Ok(());
        }
        if limit == Limit::Memory {
            self.engine.solver().forget();
        }
        // A thorough look for a law takes longer than a case is given, and may answer all the far ones.
        if !std::mem::replace(&mut self.has_sought_a_law, true) {
            self.engine.set_budget(&self.whole);
            if let Err(error @ (Error::Input(_) | Error::Rules(_))) = self.engine.seek_law(Goal::Wins) {
                return Err(error);
            }
        }
        Ok(())
    }
}

impl Comparison {
    /// Holds the answers that are known against the sample's.
    fn judge(&mut self, official: &str) {
        let answers = self.cases.iter().map(|case| case.printed.clone()).collect_vec();
        let aligned = alignment::align(&answers, official);
        let unplaced = aligned.clone().unwrap_or_default();
        for (at, case) in self.cases.iter_mut().enumerate().filter(|(_, case)| case.printed.is_some()) {
            case.standing = if unplaced.contains(&at) { Standing::NotCompared } else { Standing::Matched };
        }
        self.difference = aligned.err();
    }
}
