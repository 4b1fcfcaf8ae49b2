//! `lastmove play`

mod choice;
mod drawing;

use std::io::{BufRead, BufReader, IsTerminal, Read, Write};
use std::path::Path;
use std::time::Duration;

use lastmove_game::{Budget, Error, Limit, Outcome, Sum};
use lastmove_laws::Engine;
use lastmove_rules::Listing;
use lastmove_solve::{Move, Oracle, best_move};

use super::exit::Failure;
use super::options::{EngineArgs, Limits};
use super::streams::{Input, Output, STRONG};
use super::words::{aligned, brief, style, told};
use super::{Console, Exit, Result, question};

/// How many moves can be chosen from, and how many of them are shown unasked.
const OFFERED: usize = 20_000;
const SHOWN: usize = 20;
const HELP: &str = "Type a move's number, `to POSITION`, `hint`, `undo`, `moves` or `quit`.";

/// Play a game against perfect play
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove play nim 3 4 5
  lastmove play leaves 1-2 1-3 3-4 root=1 --second

--time is the limit for each move of the computer.")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The position to start from; a built-in game has a default
    #[arg(allow_negative_numbers = true)]
    position: Vec<String>,
    /// Let the computer move first
    #[arg(long)]
    second: bool,
}

struct Match {
    engine: Engine,
    budget: Budget,
    time_a_move: Option<Duration>,
    input: BufReader<Input>,
    out: Output,
    opening: Sum,
    played: Vec<Move>,
    /// 0 if the user makes the first move, else 1.
    seat: usize,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let time_a_move = args.engine.game.limits.time;
    let budget = console.budget(&Limits { time: None, ..args.engine.game.limits })?;
    let first_slice = budget.slice(time_a_move);
    let game = console.open(&args.engine.game, &first_slice)?;
    let example = question::example(&game).filter(|_| args.position.is_empty()).map(|text| vec![text.to_owned()]);
    let question = question::read(example.as_ref().unwrap_or(&args.position), &game, &budget)?;
    let mut engine = Engine::new(&game, args.engine.options(), &first_slice)?;
    let opening = engine.opening(&question)?;

    let (input, mut out) = (BufReader::new(console.input(Path::new("-"))?), console.output());
    if let Some(rules) = game.doc().trim().lines().next() {
        writeln!(out, "{rules}")?;
    }
    if game.settings().misere {
        writeln!(out, "This is misère play: a player who cannot move wins.")?;
    }
    writeln!(out, "{HELP}")?;
    let seat = args.second.into();
    let mut contest = Match { engine, budget, time_a_move, input, out, opening, played: Vec::new(), seat };
    match contest.play() {
        Err(Failure::Game(Error::Limit(limit))) if limit != Limit::Interrupt => {
            contest.out.flush()?;
            let advice = question::advice(limit, &contest.engine);
            console.note(format!("The best move is unknown: {limit}.\n{advice}"));
            Ok(Exit::Unsettled)
        }
        ending => ending.map(|()| Exit::Done),
    }
}

impl Match {
    fn play(&mut self) -> Result<()> {
        loop {
            let now = self.position(self.played.len());
            let (listing, moves) = lastmove_solve::moves(self.think().solver(), &now, OFFERED)?;
            let is_users_turn = self.played.len() % 2 == self.seat;
            if is_users_turn || self.played.is_empty() {
                self.draw(&now)?;
            }
            if moves.is_empty() {
                let outcome = self.think().outcome_of(&now)?;
                self.finish(if is_users_turn { outcome } else { outcome.opposite() })?;
                break;
            } else if !is_users_turn {
                let play = best_move(self.think(), &now)?.ok_or(Limit::Work)?;
                let told = self.told(&play);
                writeln!(self.out, "The computer plays: {told}.")?;
                self.played.push(play);
            } else if !self.users_turn(&now, listing, &moves)? {
                break;
            }
        }
        Ok(self.out.flush()?)
    }

    /// The engine, with its clock started afresh.
    fn think(&mut self) -> &mut Engine {
        self.engine.set_budget(&self.budget.slice(self.time_a_move));
        &mut self.engine
    }

    fn position(&self, after: usize) -> Sum {
        self.played[..after].last().map_or(&self.opening, |play| &play.to).clone()
    }

    fn told(&mut self, play: &Move) -> String {
        let mut play = play.clone();
        question::restate(&mut play, self.think(), false);
        told(&play)
    }

    fn draw(&mut self, now: &Sum) -> Result<()> {
        writeln!(self.out)?;
        for (index, part) in now.iter().enumerate() {
            if now.len() > 1 {
                write!(self.out, "part {}: ", index + 1)?;
            }
            writeln!(self.out, "{}", self.out.paint(STRONG, drawing::position(part, self.engine.game().fields())))?;
        }
        Ok(())
    }

    /// Asks until the user moves or takes a move back. It is false if they leave.
    fn users_turn(&mut self, now: &Sum, listing: Listing, moves: &[Move]) -> Result<bool> {
        self.list(&moves[..moves.len().min(SHOWN)])?;
        if listing == Listing::Cut {
            writeln!(self.out, "  and many more, of which the first {} can be played (`moves`)", moves.len())?;
        } else if moves.len() > SHOWN {
            writeln!(self.out, "  and {} more (`moves` lists them)", moves.len() - SHOWN)?;
        }
        let mut moves = moves.to_vec();
        while let Some(typed) = self.prompt()? {
            match typed.as_str() {
                "quit" | "q" | "exit" => break,
                "" | "help" | "?" => writeln!(self.out, "{HELP}")?,
                "moves" | "m" => self.list(&moves)?,
                "hint" | "h" => self.hint(now, &mut moves)?,
                "undo" | "u" if self.played.len() < 2 => writeln!(self.out, "You have not moved yet.")?,
                "undo" | "u" => {
                    self.played.truncate(self.played.len() - 2);
                    return Ok(true);
                }
                _ => match choice::find(&typed, &moves, self.engine.game().fields()) {
                    Ok(play) => {
                        let told = self.told(play);
                        writeln!(self.out, "You play: {told}.")?;
                        self.played.push(play.clone());
                        return Ok(true);
                    }
                    Err(problem) => writeln!(self.out, "{problem}")?,
                },
            }
        }
        Ok(false)
    }

    fn list(&mut self, moves: &[Move]) -> Result<()> {
        let digits = moves.len().to_string().len();
        let (mut moves, engine) = (moves.to_vec(), self.think());
        moves.iter_mut().for_each(|play| question::restate(play, engine, false));
        for (index, play) in aligned(&moves).iter().enumerate() {
            writeln!(self.out, "  {:digits$}) {play}", index + 1)?;
        }
        Ok(())
    }

    /// The next line, or `None` at the end of the input.
    fn prompt(&mut self) -> Result<Option<String>> {
        write!(self.out, "Your move> ")?;
        self.out.flush()?;
        let mut line = Vec::new();
        let read = self.input.by_ref().take(1 << 20).read_until(b'\n', &mut line);
        let length = read.map_err(|error| Failure::input(format!("cannot read your move: {error}")))?;
        let typed = String::from_utf8_lossy(&line).trim().to_owned();
        if length == 0 || !std::io::stdin().is_terminal() {
            writeln!(self.out, "{typed}")?;
        }
        Ok((length > 0).then_some(typed))
    }

    /// Names the best move, which joins `moves` if it lies beyond them.
    fn hint(&mut self, now: &Sum, moves: &mut Vec<Move>) -> Result<()> {
        let engine = self.think();
        let (outcome, play) = (engine.outcome_of(now)?, best_move(engine, now)?.ok_or(Limit::Work)?);
        let verdict = match outcome {
            Outcome::Win => "You can win with",
            Outcome::Draw => "You cannot win, but you keep the draw with",
            Outcome::Loss => "Every move loses. You can hold out with",
        };
        let index = moves.iter().position(|other| *other == play).unwrap_or(moves.len());
        let told = self.told(&play);
        writeln!(self.out, "{verdict} {}) {told}.", index + 1)?;
        moves.extend((index == moves.len()).then_some(play));
        Ok(())
    }

    /// Says how the game ended for the user, and which of their moves threw something away.
    fn finish(&mut self, ending: Outcome) -> Result<()> {
        let verdict = match ending {
            Outcome::Win => "You win.",
            Outcome::Loss => "The computer wins.",
            Outcome::Draw => "It is a draw.",
        };
        writeln!(self.out, "The game is over. {}", self.out.paint(style(ending), verdict))?;
        let mut slipped = false;
        for index in (self.seat..self.played.len()).step_by(2).filter(|_| ending != Outcome::Win) {
            let (from, play) = (self.position(index), self.played[index].clone());
            let engine = self.think();
            let (before, after) = (engine.outcome_of(&from)?, engine.outcome_of(&play.to)?.opposite());
            if before != after {
                let better = best_move(engine, &from)?.ok_or(Limit::Work)?;
                let lost = if after == Outcome::Loss { "game" } else { "win" };
                writeln!(self.out, "The {lost} was lost at move {}, from {}.", index + 1, brief(&from))?;
                let (play, better) = (self.told(&play), self.told(&better));
                writeln!(self.out, "  You played: {play}.\n  This would have kept the {before}: {better}.")?;
                slipped = true;
            }
        }
        if ending != Outcome::Win && !slipped {
            writeln!(self.out, "You made no mistake: it was a {ending} for you from the start.")?;
        }
        Ok(())
    }
}
