//! Tells why a claim is wrong.

use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Budget, Outcome, Position, Result};
use lastmove_rules::{Game, Listing, Settings};
use lastmove_solve::{Detail, explain};

use crate::statement::Statement;
use crate::survey::{Contradiction, Survey};
use crate::{Engine, Goal, Options, Subject, words};

/// The counterexample stands without the moves and the hint, so they get only this long.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Debug)]
pub struct Refutation {
    /// The smallest question on which the claim is wrong, or as `steps` then say, the smallest that was found, or one
    /// at most a move from where it is wrong.
    pub counterexample: Position,
    /// What the claim says there, what is true, and the move that shows it; a sentence each.
    pub steps: Vec<String>,
    /// Such as that the claim is exactly inverted.
    pub hint: Option<String>,
}

impl From<Contradiction> for Refutation {
    fn from(Contradiction { question, text, .. }: Contradiction) -> Self {
        let conclusion =
            "So it is wrong there or one move on, if play ends. That is too far out for search to say which.";
        Self { counterexample: question, steps: vec![text, conclusion.to_owned()], hint: None }
    }
}

impl Refutation {
    /// It is an error if the claim fails at the counterexample.
    pub(crate) fn new(
        statement: &mut Statement,
        counterexample: Position,
        is_smallest: bool,
        survey: &Survey,
        budget: &Budget,
    ) -> Result<Self> {
        let (game, subject, said) = (survey.solver.game(), statement.subject, statement.value(&counterexample)?);
        let at = words::assignment(game.question(), &counterexample);
        let mut steps = vec![match subject {
            Subject::WINS if said == 0 => format!("At {at} the claim is false, but the player to move wins."),
            Subject::WINS => format!("At {at} the claim is true, but the player to move does not win."),
            _ => format!("At {at} the claim gives {said}."),
        }];
        let budget = &budget.counted().slice(Some(PATIENCE));
        let truth = match subject {
            Subject::Answer => printed_answer(game, &counterexample, budget),
            Subject::Goal(Goal::Wins | Goal::Score) if game.scores() => best_play(game, &counterexample, budget),
            Subject::Outcome if game.scores() => best_play(game, &counterexample, budget),
            Subject::Outcome => demonstration(game, &counterexample, Goal::Wins, budget),
            Subject::Goal(goal) => demonstration(game, &counterexample, goal, budget),
        };
        steps.extend(truth.unwrap_or_default());
        if !is_smallest {
            steps.push(format!("The claim holds on {}; a smaller counterexample may lie between.", survey.extent()));
        }
        let hint = match subject {
            Subject::WINS => hint(survey, statement, budget).unwrap_or_default(),
            Subject::SCORE => hint_on_score(survey, statement),
            _ => None,
        };
        Ok(Self { counterexample, steps, hint })
    }
}

fn printed_answer(game: &Game, question: &Position, budget: &Budget) -> Result<Vec<String>> {
    let lines = Engine::new(game, Options::default(), budget)?.printed(question)?;
    Ok(vec![format!("The file's `answer` prints {} there.", words::list(lines, 80))])
}

/// The score at `question`, and a move that earns it.
fn best_play(game: &Game, question: &Position, budget: &Budget) -> Result<Vec<String>> {
    let mut engine = Engine::new(game, Options::default(), budget)?;
    let opening = engine.opening(question)?;
    let explanation = explain(&mut engine, &opening, Detail { moves: 200, replies: 0, goal: Goal::Score })?;
    let mut steps = Vec::from_iter(explanation.score.map(|score| format!("The score there is {score}.")));
    steps.extend(match (explanation.listing, explanation.best_moves().next()) {
        (Listing::Over(_), _) => Some("`result` ends the game there.".to_owned()),
        (_, Some(play)) => Some(format!("A best move is to {} ({}).", play.to, play.description)),
        _ => explanation.choices.is_empty().then(|| "There is no move.".to_owned()),
    });
    Ok(steps)
}

/// The moves that show what is true at `question`.
fn demonstration(game: &Game, question: &Position, goal: Goal, budget: &Budget) -> Result<Vec<String>> {
    const SHOWN: usize = 4;
    let mut engine = Engine::new(game, Options::default(), budget)?;
    let (answer, opening) = (engine.answer(question, goal)?.0, engine.opening(question)?);
    let mut steps = Vec::from_iter((goal == Goal::Grundy).then(|| match answer.grundy {
        Some(value) => format!("The Grundy value there is {value}."),
        None => "There is no Grundy value there.".to_owned(),
    }));
    let explanation = explain(&mut engine, &opening, Detail { moves: 200, replies: SHOWN, goal })?;
    let choices = &explanation.choices;
    match (explanation.listing, answer.outcome) {
        (Listing::Over(outcome), _) => steps.push(format!("`result` ends the game there as a {outcome}.")),
        _ if choices.is_empty() => steps.push("There is no move.".to_owned()),
        (Listing::Complete, _) if goal == Goal::Grundy => {
            let values = choices.iter().filter_map(|choice| choice.grundy).sorted().dedup();
            steps.push(format!("The moves lead to the values {}.", words::list(values, 80)));
        }
        _ if goal == Goal::Grundy => {}
        (_, Outcome::Win) => steps.extend(
            explanation
                .winning_moves()
                .take(1)
                .map(|play| format!("The move to {} ({}) leaves the opponent a loss.", play.to, play.description)),
        ),
        (_, Outcome::Draw) => steps.push("The game is a draw: no move wins, and one avoids losing.".to_owned()),
        (listing, Outcome::Loss) => {
            steps.push("Every move leaves the opponent a win.".to_owned());
            steps.extend(choices.iter().take(SHOWN).map(|choice| match &choice.reply {
                Some(reply) => format!("After the move to {}, the opponent moves to {}.", choice.play.to, reply.to),
                None => format!("After the move to {}, the opponent has won.", choice.play.to),
            }));
            if listing == Listing::Cut || choices.len() > SHOWN {
                steps.push("The other moves fare no better.".to_owned());
            }
        }
    }
    Ok(steps)
}

/// Says so if the claim is the law of a game that is easily confused with this one.
fn hint(survey: &Survey, statement: &mut Statement, budget: &Budget) -> Result<Option<String>> {
    let (game, rows) = (survey.solver.game(), &survey.rows);
    let mut is_inverted = rows.iter().any(|row| row.value != rows[0].value);
    for row in rows.iter().filter(|row| row.outcome != Some(Outcome::Draw)) {
        is_inverted = is_inverted && statement.value(&row.question)? != i128::from(row.value);
    }
    if is_inverted {
        return Ok(Some(
            "The claim is exactly inverted on every question tried: it is true where the player to move loses. \
             Some sources call those the winning positions."
                .to_owned(),
        ));
    }
    let mut settings = Settings { misere: !game.misere(), ..game.settings().clone() };
    if game.misere() && !game.settings().misere {
        settings.constants.push(("MISERE".to_owned(), "False".to_owned()));
    }
    let mut other = Survey::new(&Game::compile(game.source().clone(), &settings, budget)?, Subject::WINS, budget)?;
    other.advance()?;
    let fits = other.rows.len() >= 16.min(rows.len()) && other.mistakes(statement, 0, 1)?.is_empty();
    let differs = other.rows.iter().zip(rows).any(|(theirs, ours)| theirs.value != ours.value);
    Ok((fits && differs).then(|| {
        match game.misere() {
            true => "The claim fits normal play, where whoever cannot move loses, on every question tried. This game is misère.",
            false => "The claim fits misère play, where whoever cannot move wins, on every question tried. Try --misere.",
        }
        .to_owned()
    }))
}

/// Says so if the claim is the score as the opponent sees it.
fn hint_on_score(survey: &Survey, statement: &mut Statement) -> Option<String> {
    let is_negated = survey.rows.iter().all(|row| statement.value(&row.question) == Ok(-i128::from(row.value)));
    is_negated.then(|| {
        "The claim has the wrong sign on every question tried: a score is the points of the player to move less the \
         opponent's."
            .to_owned()
    })
}
