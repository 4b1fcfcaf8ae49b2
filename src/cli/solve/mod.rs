//! `lastmove solve`

mod batch;
mod json;
mod text;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use lastmove_game::{Error, Position, Sum};
use lastmove_laws::{Basis, Engine, Goal};
use lastmove_rules::Listing;
use lastmove_solve::{Answer, Detail, Explanation, Line, Oracle};

use super::options::{EngineArgs, Format};
use super::{Console, Exit, Result, question};

/// The most moves that `--line` plays.
const LONGEST_LINE: usize = 10_000;
/// The most moves that `--all` judges.
const MOST_MOVES: usize = 1_000_000;

/// Say who wins a position, with which moves, and why the others fail
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove solve divisor 6
  lastmove solve nim 3 4 5 --line
  lastmove solve wythoff a=1e18 b=10**18+1
  lastmove solve leaves 1-2 1-3 root=1
  lastmove solve mine.py --positions list.txt --format json")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The position, in Python or as plain words: 3 4 5, a=3 b=5, 1e18, 1-2 1-3 root=1
    #[arg(allow_negative_numbers = true)]
    position: Vec<String>,
    /// Answer one position for each line of FILE (- is standard input)
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "line", "all"])]
    positions: Option<PathBuf>,
    /// Play the game out
    #[arg(long)]
    line: bool,
    /// List every move, where a long list would be cut short
    #[arg(long)]
    all: bool,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    fn goal(&self) -> Goal {
        Goal::grundy_if(self.grundy)
    }
}

/// All that was found out about one question.
struct Solution {
    opening: Sum,
    answer: Answer,
    basis: Basis,
    law: Option<String>,
    /// `None` where a limit came first.
    explanation: Option<Explanation>,
    line: Option<Line>,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut engine = console.engine(&args.engine)?;
    if let Some(path) = &args.positions {
        return batch::run(&args, path, &mut engine, console);
    }
    let game = engine.game().clone();
    let question = question::read(&args.position, &game, engine.budget())?;
    let mut out = console.output();
    let solution = match solve(&args, &question, &mut engine) {
        Ok(solution) => Ok(solution),
        Err(Error::Limit(limit)) => Err(limit),
        Err(error) => return Err(error.into()),
    };
    match (args.format, &solution) {
        (Format::Json, _) => writeln!(out, "{}", json::object(&question, solution.as_ref(), args.goal()))?,
        (Format::Text, Ok(solution)) => text::write(&mut out, &args, &game, &question, solution)?,
        (Format::Text, Err(limit)) => text::write_unknown(&mut out, &question, *limit)?,
    }
    out.flush()?;
    if let Ok(Solution { explanation: Some(Explanation { failure: Some(error), .. }), .. }) = &solution {
        console.note("The answer stands, but the rules failed on another move:");
        console.report(&error.clone().into());
    }
    let Err(limit) = solution else { return Ok(Exit::Done) };
    console.note(question::advice(limit, &engine));
    Ok(Exit::Unsettled)
}

fn solve(args: &Args, question: &Position, engine: &mut Engine) -> lastmove_game::Result<Solution> {
    let started = Instant::now();
    let (answer, basis) = engine.answer(question, args.goal())?;
    let opening = engine.opening(question)?;

    // One move can settle a position whose other moves are out of reach, and they must not hold the answer back.
    let patience =
        (args.engine.game.limits.time.is_none() && !args.all).then(|| Duration::from_secs(3) + 20 * started.elapsed());
    let budget = engine.budget().clone();
    engine.set_budget(&budget.slice(patience));
    let mut explanation = unless_limited(explain(args, &opening, engine))?;
    engine.set_budget(&budget);
    let line = args.line.then(|| lastmove_solve::line(engine, &opening, LONGEST_LINE));
    let mut line = line.map(unless_limited).transpose()?.flatten();

    let choices = explanation.iter_mut().flat_map(|explanation| &mut explanation.choices);
    let judged = choices.flat_map(|choice| [&mut choice.play].into_iter().chain(&mut choice.reply));
    for play in judged.chain(line.iter_mut().flat_map(|line| &mut line.moves)) {
        question::restate(play, engine, args.format == Format::Json);
    }
    let goals = if args.grundy { [Goal::Grundy, Goal::Wins] } else { [Goal::Wins, Goal::Grundy] };
    let law = goals.into_iter().find_map(|goal| Some(format!("{}: {}", goal.name(), engine.law(goal)?)));
    Ok(Solution { opening, answer, basis: basis.max(engine.basis()), law, explanation, line })
}

/// Judges the moves, and finds only those replies that will be shown.
fn explain(args: &Args, opening: &Sum, engine: &mut Engine) -> lastmove_game::Result<Explanation> {
    let moves = if args.all { MOST_MOVES } else { Detail::default().moves };
    let replies = match args.format {
        Format::Json => 0,
        // Rules that fail as they list the moves are for the explanation to report.
        Format::Text => text::shown(
            args,
            lastmove_solve::moves(engine.solver(), opening, moves).map_or(Listing::Cut, |listed| listed.0),
        ),
    };
    lastmove_solve::explain(engine, opening, Detail { moves, replies, goal: args.goal() })
}

fn unless_limited<T>(result: lastmove_game::Result<T>) -> lastmove_game::Result<Option<T>> {
    match result {
        Err(Error::Limit(_)) => Ok(None),
        other => other.map(Some),
    }
}
