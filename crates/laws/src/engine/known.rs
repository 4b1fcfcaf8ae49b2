//! The laws that an engine answers by, and how it comes by them.

use std::sync::Arc;

use lastmove_game::{Budget, Error, Position, Result};
use lastmove_kernels::Period;
use lastmove_prover::Proof;
use lastmove_rules::{Entry, Game};

use super::Basis;
use crate::inquiry::{Aim, Discovery, Inquiry, Trial, Warrant};
use crate::statement::Statement;
use crate::{Expr, Goal, Subject, words};

/// A longer formula is only named.
const LONGEST_TEXT: usize = 200;

/// What gives a law's value. Clones are cheap.
#[derive(Clone)]
pub enum Form {
    /// A file whose `wins`, `grundy` or `score` is the law.
    File(Game),
    /// A file that states a law of [`Subject::Outcome`].
    Outcomes(Game),
    Period(Arc<Period>),
}

#[derive(Clone)]
pub struct Known {
    pub form: Form,
    pub text: String,
    pub basis: Basis,
    /// A built-in's law has none until a position that is no question needs it.
    pub proof: Option<Proof>,
    /// Whether a question that is no win may be a draw, so that the law does not settle it.
    pub draws: bool,
}

impl Known {
    /// The file's own law.
    pub fn stated(game: &Game, goal: Goal, basis: Basis) -> Self {
        let formula = game.program().entry(Entry::law(goal)).and_then(|law| law.formula);
        let written = formula.and_then(|span| game.source().text().get(span.start as usize..span.end as usize));
        let text = written.filter(|text| !text.contains('\n')).unwrap_or("the function in the game file").to_owned();
        Self { form: Form::File(game.clone()), text, basis, proof: None, draws: false }
    }

    /// Whether the law speaks of a valid question that holds a negative number.
    pub fn covers_signed(&self, question: &Position) -> bool {
        self.proof.as_ref().map_or(self.basis == Basis::Trusted, |proof| proof.covers(question))
    }

    /// The file's own law if that is proved or trusted, or else one that is found.
    pub fn seek(game: &Game, goal: Goal, aim: Aim, budget: &Budget) -> Result<Option<Self>> {
        // The finder has solvers of its own, whose events would pass for the engine's.
        let _seeking = tracing::info_span!(target: "lastmove", "seeking a law").entered();
        let mut inquiry = Inquiry::new(game, goal.into(), budget)?;
        // Where `result` may say `DRAW`, only a law of three outcomes can be proved.
        if goal == Goal::Wins && !inquiry.can_prove() && game.program().may_declare_draw() {
            let mut of_draws = Inquiry::new(game, Subject::Outcome, budget)?;
            if let Some(found) = of_draws.discover(Aim { checked: false, ..aim })? {
                return Ok(Some(Self::found(found, &of_draws)));
            }
        }
        if !game.has(Entry::law(goal)) || !(aim.checked || inquiry.can_prove()) {
            return Ok(inquiry.discover(aim)?.map(|found| Self::found(found, &inquiry)));
        }
        let mut statement = Statement::of(game.clone(), goal.into(), budget)?;
        let call = statement.call();
        let refuted = match inquiry.try_statement(&mut statement, &call)? {
            Trial::Proved(proof) => {
                return Ok(Some(Self { proof: Some(proof), ..Self::stated(game, goal, Basis::Proof) }));
            }
            Trial::Refuted(question) => Some(question),
            Trial::Wrong(_) | Trial::Stands => None,
        };
        match inquiry.discover(Aim { checked: false, ..aim })? {
            Some(found) => Ok(Some(Self::found(found, &inquiry))),
            None if aim.checked => Self::trusted(&inquiry, goal, &mut statement, refuted).map(Some),
            None => Ok(None),
        }
    }

    /// The file's own law, unless the inquiry has met a question on which it is wrong.
    fn trusted(inquiry: &Inquiry, goal: Goal, statement: &mut Statement, refuted: Option<Position>) -> Result<Self> {
        let Inquiry { game, survey, .. } = inquiry;
        let mistaken = survey.mistakes(statement, 0, 1)?.first().map(|&row| &survey.rows[row].question);
        match mistaken.or(survey.valueless.as_ref()).or(refuted.as_ref()) {
            Some(question) => {
                let (name, at) = (goal.name(), words::assignment(game.question(), question));
                Err(Error::Input(format!("cannot trust the file's `{name}`: it is wrong at {at}")))
            }
            None => Ok(Self { draws: inquiry.may_draw(), ..Self::stated(game, goal, Basis::Trusted) }),
        }
    }

    fn found(found: Discovery, inquiry: &Inquiry) -> Self {
        let form = if inquiry.subject == Subject::Outcome { Form::Outcomes } else { Form::File };
        let file = || form(found.statement.as_ref().map_or(&inquiry.game, |statement| &statement.game).clone());
        let (form, basis, proof) = match &found.warrant {
            Warrant::Proof(proof) => (file(), Basis::Proof, Some(proof.clone())),
            Warrant::Period(period) => (Form::Period(period.clone()), Basis::Proof, None),
            Warrant::Computed(..) => (file(), Basis::Proof, None),
            Warrant::Checked => (file(), Basis::Trusted, None),
        };
        let text = match (found.formula.to_string(), &form) {
            (text, Form::Period(period)) if text.len() > LONGEST_TEXT => {
                format!(
                    "a table with period {} from heap {}",
                    words::count(period.period),
                    words::count(period.preperiod)
                )
            }
            (text, Form::Outcomes(_)) => format!("{text}, where 1 is a win, 0 a draw and -1 a loss"),
            _ if matches!(found.formula, Expr::Call(..)) => "an automaton over the digits".to_owned(),
            (text, _) => text,
        };
        Self { form, text, basis, proof, draws: basis == Basis::Trusted && inquiry.may_draw() }
    }
}
