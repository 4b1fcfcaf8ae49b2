//! A solution in words.

use std::cmp::Reverse;
use std::io::{Result, Write};

use itertools::Itertools;
use lastmove_game::{Answer, Goal, Limit, Outcome, Sum};
use lastmove_rules::{Entry, Game, Listing};
use lastmove_session::{Basis, Choice, Explanation, Line, LineEnd, Request, Solution, Topic};

use crate::cli::drawing;
use crate::cli::streams::{DOUBTFUL, Output, STRONG};
use crate::cli::words::{aligned, brief, in_one_line, points, style, told};

/// How many moves of each kind are shown, unless all are asked for.
pub const SHOWN: usize = 10;
/// The same, where there are too many moves to list.
pub const SHOWN_IF_CUT: usize = 3;
/// How many moves of the best line are shown unasked, in a game for points.
pub const SHOWN_OF_LINE: usize = 20;

pub fn write_unknown(out: &mut Output, question: &Sum, limit: Limit) -> Result<()> {
    writeln!(out, "{} is {}: {limit}.", brief(question), out.paint(DOUBTFUL, "unknown"))
}

pub fn write(out: &mut Output, game: &Game, question: &Sum, request: &Request, solution: &Solution) -> Result<()> {
    let Solution { verdict, goal, opening, explanation, line, .. } = solution;
    if let Some(lines) = &verdict.printed {
        writeln!(out, "The answer for {} is:", brief(question))?;
        lines.iter().try_for_each(|line| writeln!(out, "  {}", out.paint(STRONG, line)))?;
    } else if let Some(answer) = verdict.answer {
        let winner = match game.player(answer.outcome) {
            "First" | "Second" | "Draw" => String::new(),
            name => format!(" Verdict: {name}."),
        };
        writeln!(out, "{} is {}.{winner}", brief(question), standing(out, answer))?;
    }
    write_basis(out, solution)?;
    let (Some(opening), Some(answer)) = (opening, verdict.answer) else { return Ok(()) };
    if verdict.printed.is_some() {
        writeln!(out, "\nPlay starts from {}, which is {}.", brief(opening), standing(out, answer))?;
    } else if opening.len() == 1 && opening != question {
        writeln!(out, "Play starts from {}.", brief(opening))?;
    }
    write_number(out, game, *goal, answer, explanation.as_ref())?;
    for drawn in solution.drawings.iter().flatten().filter(|drawn| drawn.width() > 0).take(SHOWN) {
        writeln!(out, "\n{}", drawing::grid(drawn))?;
    }
    match explanation {
        Some(explanation) => {
            write_parts(out, opening, explanation)?;
            let shown = match explanation.listing {
                _ if request.all_moves => usize::MAX,
                Listing::Cut => SHOWN_IF_CUT,
                _ => SHOWN,
            };
            match (explanation.listing, explanation.score) {
                (Listing::Over(_), _) => writeln!(out, "\nThe game is already over: the rules' `result` says so.")?,
                (Listing::Complete, _) if explanation.choices.is_empty() => writeln!(out, "\nThere is no move.")?,
                (_, Some(score)) => write_scored_moves(out, explanation, score, shown)?,
                (_, None) => write_moves(out, explanation, shown)?,
            }
        }
        None => writeln!(out, "\nIts moves could not be judged within the limits.")?,
    }
    match line {
        Some(line) if line.moves.is_empty() && !request.whole_line => Ok(()),
        Some(line) => write_line(out, game, line, request.whole_line),
        None if request.whole_line => writeln!(out, "\nThe game could not be played out within the limits."),
        None => Ok(()),
    }
}

/// A solution in one line, for a row of a family.
pub fn row(solution: &Solution) -> String {
    let Solution { verdict, goal, .. } = solution;
    let facts = [
        verdict.printed.as_deref().map(|lines| format!("answer {}", in_one_line(lines))),
        verdict.outcome().map(|outcome| format!("{outcome:4}")),
        verdict.number(Topic::Opening(*goal)).map(|number| format!("{} {number}", goal.name())),
        solution.winning_moves().next().map(told),
        (verdict.basis == Basis::Trusted).then(|| "(trusted)".into()),
    ];
    facts.into_iter().flatten().join("  ").trim_end().to_owned()
}

/// Such as `a win for the player to move`.
fn standing(out: &Output, answer: Answer) -> String {
    let outcome = out.paint(style(answer.outcome), answer.outcome);
    match answer.score {
        Some(score) => format!("a {outcome} for the player to move, with a score of {}", out.paint(STRONG, score)),
        None => format!("a {outcome} for the player to move"),
    }
}

fn write_basis(out: &mut Output, solution: &Solution) -> Result<()> {
    let law = solution.law.as_ref().map(|(goal, text)| format!(" ({}: {text})", goal.name())).unwrap_or_default();
    match solution.verdict.basis {
        Basis::Search => writeln!(out, "Basis: search."),
        Basis::Proof => writeln!(out, "Basis: a proved law{law}."),
        Basis::Trusted => writeln!(out, "Basis: a law that is {}{law}.", out.paint(DOUBTFUL, "trusted, not proved")),
    }
}

/// The Grundy value or the remoteness, where one was asked for.
fn write_number(out: &mut Output, game: &Game, goal: Goal, answer: Answer, why: Option<&Explanation>) -> Result<()> {
    match (goal, answer.grundy, answer.remoteness) {
        (Goal::Wins | Goal::Score, ..) => Ok(()),
        (Goal::Grundy, Some(value), _) => writeln!(out, "Grundy value: {value}{}.", mex(value, why)),
        (Goal::Grundy, None, _) if game.misere() => writeln!(out, "It has no Grundy value, as play is misère."),
        (Goal::Grundy, None, _) => {
            writeln!(out, "It has no Grundy value, as play can loop, or end in a WIN or DRAW result.")
        }
        (Goal::Remoteness, _, Some(moves)) => {
            writeln!(out, "Remoteness: {moves}, the number of moves if the winner hurries and the loser delays.")
        }
        (Goal::Remoteness, _, None) => writeln!(out, "It has no remoteness, as nobody wins."),
    }
}

/// Why the Grundy value is what it is, where the values of all moves are known.
fn mex(value: u64, explanation: Option<&Explanation>) -> String {
    let choices = explanation.filter(|all| all.listing == Listing::Complete).map_or(&[][..], |all| &all.choices);
    match choices.iter().map(|choice| choice.grundy).collect::<Option<Vec<_>>>() {
        Some(values) if !values.is_empty() && !values.contains(&value) => {
            let values = values.into_iter().sorted().dedup().join(", ");
            format!(", the least that no move leads to (they lead to {})", brief(values))
        }
        _ => String::new(),
    }
}

fn write_parts(out: &mut Output, opening: &Sum, explanation: &Explanation) -> Result<()> {
    if opening.len() < 2 {
        return Ok(());
    }
    writeln!(out, "\nIt is a sum of {} parts, and a move is made in one of them:", opening.len())?;
    let names = opening.iter().take(SHOWN).map(brief).collect_vec();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    for (name, part) in names.iter().zip(&explanation.parts) {
        match part.map(|part| (part.outcome, part.grundy)) {
            Some((_, Some(value))) => writeln!(out, "  {name:width$}  has Grundy value {value}")?,
            Some((outcome, None)) => writeln!(out, "  {name:width$}  is a {outcome} by itself")?,
            None => writeln!(out, "  {name:width$}  is not settled by itself")?,
        }
    }
    if opening.len() > SHOWN {
        writeln!(out, "  and {} more", opening.len() - SHOWN)?;
    }
    match explanation.parts.iter().try_fold(0, |xor, part| Some(xor ^ (*part)?.grundy?)) {
        Some(xor) => writeln!(out, "The xor of the values is {xor}, and a sum is a loss exactly when that is 0."),
        None => Ok(()),
    }
}

fn write_moves(out: &mut Output, explanation: &Explanation, shown: usize) -> Result<()> {
    let Explanation { outcome, listing, choices, .. } = explanation;
    let groups = [
        (Some(Outcome::Win), "Winning moves, which leave the opponent a loss:"),
        (Some(Outcome::Draw), "Drawing moves:"),
        (Some(Outcome::Loss), "Losing moves, and the replies that beat them:"),
        (None, "Moves that were not settled:"),
    ];
    let with = |outcome| choices.iter().filter(|choice| choice.outcome == outcome).collect_vec();
    for (outcome, title) in groups {
        write_group(out, title, &with(outcome), *listing, shown)?;
    }
    let (can_win, can_lose) = (!with(Some(Outcome::Win)).is_empty(), !with(Some(Outcome::Loss)).is_empty());
    let moral = match (outcome, listing) {
        (Outcome::Win, _) if !can_win => "A winning move exists, but none was found within the limits.",
        (Outcome::Win, Listing::Cut) => "There are too many moves to list, and others may win too.",
        (Outcome::Loss, Listing::Cut) => "There are too many moves to list, and all of them lose.",
        (Outcome::Draw, Listing::Cut) => "There are too many moves to list, and none of them wins.",
        (Outcome::Win, _) if can_lose => "The player to move chooses, so one winning move is enough.",
        (Outcome::Win, _) => return Ok(()),
        (Outcome::Loss, _) => "Every move loses, so long as the opponent makes no mistake.",
        (Outcome::Draw, _) => "Neither player can force a win.",
    };
    writeln!(out, "\n{moral}")
}

fn write_scored_moves(out: &mut Output, explanation: &Explanation, score: i64, shown: usize) -> Result<()> {
    let Explanation { listing, choices, .. } = explanation;
    let (settled, open): (Vec<_>, Vec<_>) = choices.iter().partition(|choice| choice.score.is_some());
    let (best, mut others): (Vec<_>, Vec<_>) = settled.into_iter().partition(|choice| choice.score == Some(score));
    others.sort_by_key(|choice| Reverse(choice.score));
    write_group(out, "Best moves:", &best, *listing, shown)?;
    write_group(out, "Other moves, and the best replies:", &others, *listing, shown)?;
    write_group(out, "Moves that were not settled:", &open, *listing, shown)?;
    writeln!(out, "\nA score is the points of the player to move less the opponent's, by the end of the game.")?;
    if *listing == Listing::Cut {
        writeln!(out, "There are too many moves to list, and none of the rest scores more than {score}.")?;
    }
    Ok(())
}

fn write_group(out: &mut Output, title: &str, choices: &[&Choice], listing: Listing, shown: usize) -> Result<()> {
    if choices.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{title}")?;
    write_choices(out, choices, shown)?;
    match (choices.len().saturating_sub(shown), listing) {
        (0, _) => Ok(()),
        (_, Listing::Cut) => writeln!(out, "  and more"),
        (more, _) => writeln!(out, "  and {more} more (--all lists them)"),
    }
}

fn write_choices(out: &mut Output, choices: &[&Choice], shown: usize) -> Result<()> {
    let moves = aligned(choices.iter().take(shown).map(|choice| &choice.play));
    let width = moves.iter().map(|play| play.chars().count()).max().unwrap_or(0);
    for (play, choice) in moves.iter().zip(choices) {
        let remarks = [
            choice.grundy.map(|value| format!("value {value}")),
            choice.remoteness.map(|moves| format!("remoteness {moves}")),
            choice.score.map(|score| format!("score {score}")),
            choice.reply.as_ref().map(|reply| format!("reply: {}", told(reply))),
        ];
        let remarks = remarks.into_iter().flatten().join("; ");
        if width + remarks.chars().count() > 110 && !remarks.is_empty() {
            writeln!(out, "  {play}\n      {remarks}")?;
        } else {
            writeln!(out, "{}", format!("  {play:width$}   {remarks}").trim_end())?;
        }
    }
    Ok(())
}

fn write_line(out: &mut Output, game: &Game, line: &Line, is_whole: bool) -> Result<()> {
    // PLAYERS may be verdicts such as YES and NO rather than names.
    let players = ["first player", "second player"];
    let digits = line.moves.len().to_string().len();
    writeln!(out, "\nWith perfect play:")?;
    for (index, play) in aligned(&line.moves).iter().enumerate() {
        writeln!(out, "  {:digits$}. {:14} {play}", index + 1, format!("{}:", players[index % 2]))?;
    }
    let (next, last) = (players[line.moves.len() % 2], players[1 - line.moves.len() % 2]);
    match line.end {
        LineEnd::Over(_) if game.scores() => {
            if line.final_points != 0 {
                writeln!(out, "The rules' `result` gives the {next} {}.", points(line.final_points))?;
            }
            let [first, second] = line.totals();
            writeln!(out, "The game is over. The first player has {}, and the second {second}.", points(first))
        }
        LineEnd::Cut if !is_whole => writeln!(out, "Play goes on (--line plays it out)."),
        LineEnd::Over(Outcome::Draw) => writeln!(out, "The game ends in a draw."),
        LineEnd::Over(Outcome::Win) => writeln!(out, "The game is over, and the {next} wins."),
        LineEnd::Over(Outcome::Loss) if game.has(Entry::Result) => {
            writeln!(out, "The game is over, and the {last} wins.")
        }
        LineEnd::Over(Outcome::Loss) => writeln!(out, "The {next} cannot move, so the {last} wins."),
        LineEnd::Repeats(0) => writeln!(out, "That is the opening again, so play goes on for ever: a draw."),
        LineEnd::Repeats(after) => writeln!(out, "That is as after move {after}, so play goes on for ever: a draw."),
        LineEnd::Cut => writeln!(out, "Play goes on."),
    }
}
