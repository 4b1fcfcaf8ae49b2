//! `lastmove solve`

mod batch;
mod json;
mod text;

use std::io::Write;
use std::path::PathBuf;

use lastmove_game::{Budget, Error, Limit};
use lastmove_rules::Game;
use lastmove_session::{Explanation, Request, Restate, Session, Solution, Topic};
use serde_json::json;

use super::options::{EngineArgs, Format, GoalArgs};
use super::sweep::{self, Row};
use super::{Console, Exit, Result, advice, question};

/// Say who wins a position, with which moves, and why the others fail
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove solve divisor 6
  lastmove solve nim 3 4 5 --line
  lastmove solve kayles 5 7 9
  lastmove solve bachet 100 --set K=1..9
  lastmove solve wythoff a=1e18 b=10**18+1
  lastmove solve leaves 1-2 1-3 root=1
  lastmove solve mine.py --positions list.txt --format json")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The position, in Python or as plain words: 3 4 5, a=3 b=5, 1e18, 1-2 1-3 root=1. Or a sum: split(5, 7, 9)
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
    #[command(flatten)]
    goal: GoalArgs,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    fn plain_request(&self) -> Request {
        Request { goal: self.goal.goal(), all_moves: self.all, whole_line: self.line, ..Request::default() }
    }

    /// Asks for no more than will be shown.
    fn request(&self, game: &Game) -> Request {
        let request = self.plain_request();
        match self.format {
            Format::Json => Request { restate: Restate::Sorted, ..request },
            Format::Text => Request {
                replies: if self.all { usize::MAX } else { text::SHOWN },
                replies_if_cut: if self.all { usize::MAX } else { text::SHOWN_IF_CUT },
                line_start: if game.scores() { text::SHOWN_OF_LINE } else { 0 },
                restate: Restate::InPlace,
                draw: true,
                ..request
            },
        }
    }
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    if let Some(path) = &args.positions {
        return batch::run(&args, path, console);
    }
    if args.engine.game.is_family() {
        return family(&args, console);
    }
    let mut session = console.session(&args.engine)?;
    let game = session.game().clone();
    let question = question::read_sum(&args.position, &game, session.budget())?;
    let request = args.request(&game);
    let solution = match session.solve_sum(&question, &request) {
        Ok(solution) => Ok(solution),
        Err(Error::Limit(limit)) => Err(limit),
        Err(error) => return Err(error.into()),
    };
    if let Some(note) = session.picture_note() {
        console.note(format!("note: {note}"));
    }
    let mut out = console.output();
    match (args.format, &solution) {
        (Format::Json, Ok(solution)) => writeln!(out, "{}", json::solved(&question, solution))?,
        (Format::Json, Err(limit)) => {
            writeln!(out, "{}", json::unknown(&question, Topic::of(&game, request.goal)?, *limit))?;
        }
        (Format::Text, Ok(solution)) => text::write(&mut out, &game, &question, &request, solution)?,
        (Format::Text, Err(limit)) => text::write_unknown(&mut out, &question, *limit)?,
    }
    out.flush()?;
    if let Ok(Solution { explanation: Some(Explanation { failure: Some(error), .. }), .. }) = &solution {
        console.note("The answer stands, but the rules failed on another move:");
        console.report(&error.clone().into());
    }
    let Err(limit) = solution else { return Ok(Exit::Done) };
    console.note(advice::after(limit, &session));
    Ok(Exit::Unsettled)
}

fn family(args: &Args, console: &Console) -> Result<Exit> {
    let work = |game: &Game, budget: &Budget, threads| {
        let mut session = Session::new(game, args.engine.options_for(threads), budget)?;
        let question = question::read_sum(&args.position, game, budget)?;
        let request = Request { restate: Restate::Sorted, ..args.plain_request() };
        Ok(match session.solve_sum(&question, &request) {
            Err(Error::Limit(limit)) => {
                let object = json::unknown(&question, Topic::of(game, request.goal)?, limit);
                Row { object, text: format!("unknown: {limit}"), exit: Exit::Unsettled }
            }
            solution => {
                let solution = solution?;
                Row { object: json::solved(&question, &solution), text: text::row(&solution), exit: Exit::Done }
            }
        })
    };
    let unknown = |limit: Limit| json!({"outcome": "unknown", "basis": null, "reason": limit.to_string()});
    sweep::run(&args.engine.game, args.format, console, work, unknown)
}
