//! `lastmove play`

use std::io::{BufRead, BufReader, IsTerminal, Read, Write};
use std::path::Path;

use lastmove_game::{Error, Field, Limit, Outcome};
use lastmove_rules::Listing;
use lastmove_session::{Hint, Match, Mistake, Move, Prospect, Session, Side, Totals, example, typed_move};

use super::exit::Failure;
use super::options::EngineArgs;
use super::streams::{Input, Output, STRONG};
use super::words::{aligned, brief, points, style, told};
use super::{Console, Exit, Result, advice, drawing, question};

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

/// A match, and the terminal at which it is played.
struct Dialogue {
    state: Match,
    input: BufReader<Input>,
    out: Output,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let time_a_move = args.engine.game.limits.time;
    let budget = console.budget(&args.engine.game.limits.untimed())?;
    let first_slice = budget.slice(time_a_move);
    let game = console.open(&args.engine.game, &first_slice)?;
    let example = example(&game).filter(|_| args.position.is_empty()).map(|text| vec![text.to_owned()]);
    let question = question::read(example.as_ref().unwrap_or(&args.position), &game, &budget)?;
    let session = Session::new(&game, args.engine.options(), &first_slice)?;
    let first = if args.second { Side::Computer } else { Side::User };
    let state = Match::new(session, &question, first, &budget, time_a_move)?;

    let (input, mut out) = (BufReader::new(console.input(Path::new("-"))?), console.output());
    if let Some(rules) = game.doc().trim().lines().next() {
        writeln!(out, "{rules}")?;
    }
    if game.settings().misere {
        writeln!(out, "This is misère play: a player who cannot move wins.")?;
    }
    writeln!(out, "{HELP}")?;
    let mut dialogue = Dialogue { state, input, out };
    dialogue.state.drawings();
    if let Some(note) = dialogue.state.session().picture_note() {
        console.note(format!("note: {note}"));
    }
    match dialogue.play() {
        Err(Failure::Game(Error::Limit(limit))) if limit != Limit::Interrupt => {
            dialogue.out.flush()?;
            let advice = advice::after(limit, dialogue.state.session());
            console.note(format!("The best move is unknown: {limit}.\n{advice}"));
            Ok(Exit::Unsettled)
        }
        ending => ending.map(|()| Exit::Done),
    }
}

impl Dialogue {
    fn play(&mut self) -> Result<()> {
        loop {
            let (listing, moves) = self.state.moves(OFFERED)?;
            let is_users_turn = self.state.to_move() == Side::User;
            let is_drawn = is_users_turn || self.state.played().is_empty();
            if is_drawn {
                self.draw()?;
            }
            if moves.is_empty() {
                if !is_drawn {
                    self.write_totals()?;
                }
                self.finish()?;
                break;
            } else if !is_users_turn {
                let play = self.state.best_move()?;
                let told = self.told(&play)?;
                writeln!(self.out, "The computer plays: {told}.")?;
                self.state.play(play);
            } else if !self.users_turn(listing, &moves)? {
                break;
            }
        }
        Ok(self.out.flush()?)
    }

    fn told(&mut self, play: &Move) -> Result<String> {
        Ok(told(&self.state.restated(play)?))
    }

    fn draw(&mut self) -> Result<()> {
        writeln!(self.out)?;
        if let Some(question) = self.state.board() {
            writeln!(self.out, "Board: {}", drawing::position(question, self.state.game().question()))?;
        }
        let drawings = self.state.drawings();
        let now = self.state.position();
        // A split often leaves a part with nothing in it.
        let is_blank = |index: usize| now.len() > 1 && drawings[index].as_ref().is_some_and(|drawn| drawn.width() == 0);
        for (index, part) in now.iter().enumerate().filter(|&(index, _)| !is_blank(index)) {
            if now.len() > 1 {
                write!(self.out, "part {}: ", index + 1)?;
            }
            writeln!(self.out, "{}", self.out.paint(STRONG, drawing::position(part, self.state.game().fields())))?;
            if let Some(drawn) = drawings[index].as_ref().filter(|drawn| drawn.width() > 0) {
                writeln!(self.out, "{}", drawing::grid(drawn))?;
            }
        }
        self.write_totals()
    }

    fn write_totals(&mut self) -> Result<()> {
        if self.state.game().scores() {
            let Totals { user, computer } = self.state.totals()?;
            writeln!(self.out, "You have {}, and the computer has {computer}.", points(user))?;
        }
        Ok(())
    }

    /// Asks until the user moves or takes a move back. It is false if they leave.
    fn users_turn(&mut self, listing: Listing, moves: &[Move]) -> Result<bool> {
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
                "hint" | "h" => self.hint(&mut moves)?,
                "undo" | "u" => {
                    if self.state.undo() {
                        return Ok(true);
                    }
                    writeln!(self.out, "You have not moved yet.")?;
                }
                _ => match chosen(&typed, &moves, self.state.game().fields()) {
                    Ok(play) => {
                        let told = self.told(play)?;
                        writeln!(self.out, "You play: {told}.")?;
                        self.state.play(play.clone());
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
        let moves = moves.iter().map(|play| self.state.restated(play)).collect::<Result<Vec<_>, _>>()?;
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
    fn hint(&mut self, moves: &mut Vec<Move>) -> Result<()> {
        let Hint { play, prospect } = self.state.hint()?;
        let verdict = match (prospect.lead, prospect.outcome) {
            (Some(lead), _) => &format!("At best you finish {}, with", margin(lead)),
            (None, Outcome::Win) => "You can win with",
            (None, Outcome::Draw) => "You cannot win, but you keep the draw with",
            (None, Outcome::Loss) => "Every move loses. You can hold out with",
        };
        let index = moves.iter().position(|other| *other == play).unwrap_or(moves.len());
        let told = self.told(&play)?;
        writeln!(self.out, "{verdict} {}) {told}.", index + 1)?;
        moves.extend((index == moves.len()).then_some(play));
        Ok(())
    }

    /// Says how the game ended for the user, and which of their moves threw something away.
    fn finish(&mut self) -> Result<()> {
        let Prospect { outcome: ending, lead } = self.state.ending()?;
        let verdict = match ending {
            Outcome::Win => "You win.",
            Outcome::Loss => "The computer wins.",
            Outcome::Draw => "It is a draw.",
        };
        writeln!(self.out, "The game is over. {}", self.out.paint(style(ending), verdict))?;
        if ending == Outcome::Win && lead.is_none() {
            return Ok(());
        }
        let mistakes = self.state.mistakes()?;
        for Mistake { index, from, played, better, before, after } in &mistakes {
            let (played, better, number) = (self.told(played)?, self.told(better)?, index + 1);
            let kept = if let Some((before, after)) = before.lead.zip(after.lead) {
                writeln!(self.out, "Move {number}, from {}, cost you {}.", brief(from), points(before - after))?;
                format!("let you finish {}", margin(before))
            } else {
                let lost = if after.outcome == Outcome::Loss { "game" } else { "win" };
                writeln!(self.out, "The {lost} was lost at move {number}, from {}.", brief(from))?;
                format!("kept the {}", before.outcome)
            };
            writeln!(self.out, "  You played: {played}.\n  This would have {kept}: {better}.")?;
        }
        match lead {
            _ if !mistakes.is_empty() => {}
            Some(lead) => writeln!(self.out, "You made no mistake: the best was to finish {}.", margin(lead))?,
            None => writeln!(self.out, "You made no mistake: it was a {ending} for you from the start.")?,
        }
        Ok(())
    }
}

/// The move with this number, or else the one that the words mean.
fn chosen<'a>(typed: &str, moves: &'a [Move], fields: &[Field]) -> Result<&'a Move, String> {
    let Ok(number) = typed.parse::<usize>() else { return typed_move(typed, moves, fields) };
    let advice = || format!("The moves are numbered from 1 to {}. For a position, type `to {typed}`.", moves.len());
    number.checked_sub(1).and_then(|index| moves.get(index)).ok_or_else(advice)
}

/// Such as `3 points ahead`.
fn margin(lead: i128) -> String {
    match lead {
        0 => "level".into(),
        1.. => format!("{} ahead", points(lead)),
        _ => format!("{} behind", points(-lead)),
    }
}
