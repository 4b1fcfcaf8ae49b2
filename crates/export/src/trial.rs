//! Tries search at a problem's limits, to say what an exported solver will cost.
//!
//! The trial is lastmove's own plain search, on one thread and without the tuned kernels, which a program lacks. The
//! time that it quotes comes from the number of moves, so it does not depend on what else the machine is doing.

use std::fmt::{self, Display};
use std::time::Duration;

use itertools::Itertools;
use lastmove_contest::Layout;
use lastmove_game::{Answer, Bounds, Budget, Error, Field, Goal, Outcome, Position, Result, Sum, are_words};
use lastmove_laws::Engine;
use lastmove_rules::{Entry, Game};
use lastmove_solve::{Options, Solver, answer};

/// What a move costs a program in C++, where positions are words and where they are not.
const WORD_MOVE: f64 = 12e-9;
const OTHER_MOVE: f64 = 400e-9;
/// A judge allows less than these.
const MOST_SECONDS: f64 = 4.0;
const MOST_BYTES: usize = 1 << 30;
/// A cost that is not worth telling from none.
const SLIGHT_SECONDS: f64 = 0.05;
/// Once questions at the limits have cost more than that together, only this many of the greatest are still tried.
const ALWAYS_TRIED: usize = 2;
/// Rules can also be slow with few moves.
const PATIENCE: Duration = Duration::from_secs(15);

/// The work of one question.
#[derive(Clone, Debug)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: usize,
    /// The question's size, in words.
    pub at: String,
    /// Whether an integer went outside 64 bits, here or in any question that was tried before.
    pub outgrows_a_word: bool,
}

#[derive(Clone, Debug)]
pub enum Reach {
    /// The costliest of the questions that were tried at the limits.
    Fits(Cost),
    /// Search gave up at a question of this size. It answered the other.
    Short { at: String, reached: Option<Cost> },
    /// Why nothing was tried.
    Untried(String),
}

impl Cost {
    /// The one to quote, of this and that of a smaller question. Where both are slight, that is this.
    fn after(self, earlier: Option<Self>) -> Self {
        let outgrows_a_word = self.outgrows_a_word || earlier.as_ref().is_some_and(|earlier| earlier.outgrows_a_word);
        let quoted = earlier.filter(|earlier| earlier.seconds > self.seconds.max(SLIGHT_SECONDS)).unwrap_or(self);
        Self { outgrows_a_word, ..quoted }
    }
}

impl Reach {
    pub(crate) fn outgrows_a_word(&self) -> bool {
        matches!(self, Self::Fits(cost) | Self::Short { reached: Some(cost), .. } if cost.outgrows_a_word)
    }
}

impl Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "about {:.1} s and {} MB at {}", self.seconds.max(0.1), (self.bytes >> 20) + 4, self.at)
    }
}

impl Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fits(cost) => write!(f, "search takes {cost}, for one case in C++"),
            Self::Short { at, reached: None } => write!(f, "search does not reach {at}"),
            Self::Short { at, reached: Some(cost) } => write!(f, "search does not reach {at}; it takes {cost}"),
            Self::Untried(reason) => write!(f, "search was not tried at the limits, since {reason}"),
        }
    }
}

/// Tries questions of growing size, so that a failure can say how far search gets, and then several at the limits.
pub fn reach(game: &Game, layout: &Layout, bounds: &Bounds, budget: &Budget) -> Result<Reach> {
    if *bounds == Bounds::default() {
        return Ok(Reach::Untried("no ranges were given".into()));
    }
    let options = lastmove_laws::Options { search_only: true, threads: Some(1), ..Default::default() };
    let [smaller, greatest] = match layout.towards_limits(&mut Engine::new(game, options, budget)?, bounds) {
        Err(Error::Input(cause)) => return Ok(Reach::Untried(format!("no input could be made: {cause}"))),
        Err(Error::Limit(_)) => return Ok(Reach::Short { at: "the limits".into(), reached: None }),
        questions => questions?,
    };
    let short = |question, reached| Ok(Reach::Short { at: size(game.question(), question), reached });
    let mut reached = None;
    for question in &smaller {
        let Some(cost) = cost(game, question, budget)? else { return short(question, reached) };
        reached = Some(cost.after(reached));
    }
    let (optional, mut spent) = (greatest.len().saturating_sub(ALWAYS_TRIED), 0.0);
    for (at, question) in greatest.iter().enumerate() {
        if at < optional && spent > SLIGHT_SECONDS {
            continue;
        }
        let Some(cost) = cost(game, question, budget)? else { return short(question, reached) };
        spent += cost.seconds;
        reached = Some(cost.after(reached));
    }
    Ok(match reached.filter(|_| !greatest.is_empty()) {
        Some(cost) => Reach::Fits(cost),
        None => Reach::Untried("no valid input of that size could be made".into()),
    })
}

/// `None` if the question is too much for a judge.
fn cost(game: &Game, question: &Position, budget: &Budget) -> Result<Option<Cost>> {
    let (fixed, fields) = (game.program().fixed_fields(), game.fields());
    let changing = (0..fields.len()).filter(|at| !fixed.contains(at)).map(|at| fields[at].clone()).collect_vec();
    let each = if are_words(&changing) { WORD_MOVE } else { OTHER_MOVE };
    let (own, before) = (budget.slice_with_room(Some(PATIENCE), MOST_BYTES), budget.memory_used());
    let mut solver = Solver::with_options(game, Options { threads: 1, kernels: false }, &own)?;
    let mut outgrows_a_word = false;
    let counted = solver.counting((MOST_SECONDS / each) as u64, |solver| {
        if !game.has(Entry::Answer) {
            let opening = solver.start(question)?;
            return solve(solver, &opening, Goal::Wins).map(drop);
        }
        let opening = solver.open(question)?;
        let mut machine = game.machine(&own)?;
        let held = machine.hold(question)?;
        let lines = machine.answer(&held, &mut |request| match request.position.or(opening.as_ref()) {
            Some(sum) => solver
                .answer_like_latest(sum, request.goal, request.unchanged)
                .unwrap_or_else(|| solve(solver, sum, request.goal)),
            None => Err(solver.machine().no_opening()),
        });
        outgrows_a_word = machine.has_outgrown_a_word(Entry::Answer);
        lines.map(drop)
    });
    budget.check()?;
    outgrows_a_word |= solver.has_outgrown_a_word();
    let (at, bytes) = (size(game.question(), question), budget.memory_used().saturating_sub(before));
    match counted {
        Err(Error::Limit(_)) => Ok(None),
        counted => Ok(counted?.map(|((), moves)| Cost { seconds: moves as f64 * each, bytes, at, outgrows_a_word })),
    }
}

/// Takes a sum apart as a program does, with the Grundy value of each part in turn.
fn solve(solver: &mut Solver, sum: &Sum, goal: Goal) -> Result<Answer> {
    if sum.0.len() < 2 || goal == Goal::Remoteness {
        return answer(solver, sum, goal);
    }
    let mut total = 0;
    for part in &sum.0 {
        let Some(value) = solver.sum_grundy(&Sum(vec![part.clone()]))? else { return answer(solver, sum, goal) };
        total ^= value;
    }
    Ok(Answer { grundy: Some(total), ..Outcome::of(total != 0).into() })
}

fn size(fields: &[Field], question: &Position) -> String {
    let sizes = fields.iter().zip(question.iter()).map(|(Field { name, .. }, value)| match value.length() {
        Some(length) => format!("len({name}) = {length}"),
        None => format!("{name} = {}", value.measure()),
    });
    sizes.format(", ").to_string()
}
