//! The search for a game's law: tabulate, fit, check, prove, and fit again on what went wrong.

mod automaton;
mod fitting;
mod positions;
mod tabulation;
mod theorems;
mod trial;
mod window;

use std::mem::take;
use std::sync::Arc;

use hashbrown::HashMap;
use lastmove_automata::Automaton;
use lastmove_game::{Budget, Field, Result};
use lastmove_kernels::Period;
use lastmove_prover::{Proof, Prover, Theorem, Unproved};
use lastmove_reader::Obstacle;
use lastmove_rules::{Entry, Game};

use crate::fit::{Effort, Fit, Periodic};
use crate::items::LoneHeaps;
use crate::statement::{self, Statement};
use crate::survey::Survey;
use crate::{Evidence, Expr, Repetition, Subject, period};
pub use trial::Trial;

/// How many heaps are computed for a period before anything else is tried.
const EARLY_HEAPS: usize = 1 << 14;
/// A longer period is not handed to the prover, whose automata would have a state for each heap.
const LONGEST_THEOREM: usize = 1 << 12;

/// What an inquiry is after.
#[derive(Clone, Copy)]
pub struct Aim {
    pub effort: Effort,
    /// Whether a person will read the law. Otherwise the first that is proved will do.
    pub shortest: bool,
    /// Whether a law that is only checked is of use.
    pub checked: bool,
    /// The most heaps to compute in search of a period.
    pub heaps: usize,
}

impl Aim {
    pub const BEST: Self = Self { effort: Effort::Thorough, shortest: true, checked: true, heaps: 1 << 25 };
    pub const PROOF: Self = Self { effort: Effort::Thorough, shortest: false, checked: false, heaps: EARLY_HEAPS };
}

pub enum Warrant {
    Proof(Proof),
    Period(Arc<Period>),
    /// A period that was computed up to the last valid question, or until the prover's window theorem makes it last.
    Computed(Evidence, Repetition),
    Checked,
}

pub struct Discovery {
    pub formula: Expr,
    pub source: String,
    /// The compiled source. A period needs none.
    pub statement: Option<Statement>,
    pub warrant: Warrant,
}

/// Which formulas are fitted.
#[derive(Clone, Copy, PartialEq)]
enum Forms {
    Any,
    /// None that is [beyond tallies](Expr::is_beyond_tallies).
    Tallies,
    Automata,
}

pub struct Inquiry {
    pub game: Game,
    pub subject: Subject,
    pub fields: Vec<Field>,
    pub survey: Survey,
    pub period: Option<Arc<Period>>,
    /// The formula that has stood every check so far, but is not proved.
    pub standing: Option<Discovery>,
    /// Why a formula that seemed to fit is no law, in sentences.
    pub near_miss: Option<String>,
    /// The values of lone heaps, if the game is a sum of such.
    pub lone_heaps: Option<LoneHeaps>,
    /// What stopped the last proof.
    obstacle: Option<Obstacle>,
    prover: Option<Prover>,
    /// The proved automaton for the winning positions.
    learnt: Option<(Theorem, Arc<Automaton>)>,
    /// The automata that fitted their tables but were not proved. A larger table often gives the same one.
    unproved: Vec<Arc<Automaton>>,
    /// How many tries at a theorem about positions are done.
    tries: usize,
    /// The rows of the survey that formulas are fitted to.
    fitted: Vec<usize>,
    /// The rows on which earlier formulas were wrong.
    counterexamples: Vec<usize>,
    /// The features that the last exhaustive fit chose.
    promising: HashMap<fitting::Part, Vec<Fit>>,
    /// The effort that found a formula which fits, but is [beyond tallies](Expr::is_beyond_tallies).
    beyond_tallies: Option<Effort>,
    forms: Forms,
    budget: Budget,
}

impl Inquiry {
    pub fn new(game: &Game, subject: Subject, budget: &Budget) -> Result<Self> {
        let budget = &budget.counted();
        let mut inquiry = Self {
            game: game.clone(),
            subject,
            fields: statement::parameters(game.question()),
            survey: Survey::new(game, subject, budget)?,
            period: None,
            standing: None,
            near_miss: None,
            lone_heaps: None,
            obstacle: None,
            prover: None,
            learnt: None,
            unproved: Vec::new(),
            tries: 0,
            fitted: Vec::new(),
            counterexamples: Vec::new(),
            promising: HashMap::new(),
            beyond_tallies: None,
            forms: Forms::Any,
            budget: budget.clone(),
        };
        let prover = match subject {
            Subject::Answer => Err(Obstacle::because("the prover does not read what `answer` prints").into()),
            _ if subject == Subject::minimax(game) => Prover::of_scores(game, budget),
            _ => Prover::new(game, budget),
        };
        inquiry.prover = inquiry.noted(prover)?;
        Ok(inquiry)
    }

    /// The value, or `None` with the obstacle kept.
    fn noted<T>(&mut self, result: Result<T, Unproved>) -> Result<Option<T>> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(Unproved::Limit(limit)) => {
                self.obstacle = Some(Obstacle::because(limit.to_string()));
                return Err(limit.into());
            }
            Err(Unproved::Stuck { obstacle, .. }) => self.obstacle = Some(obstacle),
            Err(Unproved::Refuted(_)) => {}
        }
        Ok(None)
    }

    pub fn can_prove(&self) -> bool {
        self.prover.is_some()
    }

    /// Whether a question that a checked law calls no win may be a draw.
    pub fn may_draw(&self) -> bool {
        self.survey.may_draw()
    }

    /// The best law: a certified period, a proved formula, a proved automaton, or a checked formula.
    pub fn discover(&mut self, aim: Aim) -> Result<Option<Discovery>> {
        // Periods and the xor of heaps say nothing of a score or an answer.
        let is_about_last_move = matches!(self.subject, Subject::Goal(_)) && !self.game.scores();
        if is_about_last_move && self.certify(EARLY_HEAPS, 1)? && aim.heaps > EARLY_HEAPS {
            // If a limit comes first, these questions are the clues.
            self.survey.reach(1)?;
            self.certify(aim.heaps, if aim.shortest && self.subject == Subject::WINS { 2 } else { 300 })?;
        }
        let periodic = self.period.clone().filter(|_| !self.game.has(Entry::Start));
        if let Some((sequence, period)) =
            periodic.and_then(|it| Some((period::sequence(&it, self.subject.values_like())?, it)))
        {
            return self.by_period(&sequence, period, aim).map(Some);
        }
        if !aim.checked && !self.can_prove() {
            return Ok(None);
        }
        self.survey.reach(1)?;
        if is_about_last_move {
            self.lone_heaps = LoneHeaps::find(&mut self.survey, &self.fields)?;
        }
        for effort in [Effort::Glance, Effort::Thorough].into_iter().filter(|&effort| effort <= aim.effort) {
            if let Some(proved) = self.seek_formula(Aim { effort, ..aim })? {
                return Ok(Some(proved));
            }
            if self.seek_theorem(effort)?
                && let Some(proved) = self.prove_standing()?
            {
                return Ok(Some(proved));
            }
            // A reader prefers a period to an automaton, but only the automaton speaks of the positions in play.
            if aim.shortest
                && effort == Effort::Glance
                && let Some(proved) = self.by_window()?
            {
                return Ok(Some(proved));
            }
            if (!aim.shortest || effort == aim.effort)
                && let Some(proved) = self.by_lookup()?
            {
                return Ok(Some(proved));
            }
        }
        let last_try = match aim.shortest {
            true => self.persist(aim)?,
            false if aim.effort > Effort::Glance => self.by_window()?,
            false => None,
        };
        let proved = if last_try.is_some() { last_try } else { self.seek_provable(aim)? };
        Ok(proved.or_else(|| self.take_standing().filter(|_| aim.checked)))
    }

    /// Where the shortest formula is not proved, looks for a longer one that the prover can follow.
    fn seek_provable(&mut self, aim: Aim) -> Result<Option<Discovery>> {
        if let Some(effort) = self.beyond_tallies.take().filter(|_| self.can_prove()) {
            let effort = effort.max(Effort::Thorough).min(if aim.shortest { Effort::Exhaustive } else { aim.effort });
            if let Some(proved) = self.refine_among(Forms::Tallies, Aim { effort, ..aim })? {
                return Ok(Some(proved));
            }
        }
        let is_regular = aim.effort > Effort::Glance && self.prover.as_mut().is_some_and(Prover::is_regular);
        if is_regular { self.refine_among(Forms::Automata, aim) } else { Ok(None) }
    }

    /// Fits formulas of some forms until one is proved. What stood before stays.
    fn refine_among(&mut self, forms: Forms, aim: Aim) -> Result<Option<Discovery>> {
        let kept = (self.standing.take(), self.obstacle.take(), self.near_miss.take(), take(&mut self.promising));
        self.forms = forms;
        let proved = self.refine(Aim { checked: false, ..aim }, None, u32::MAX);
        self.forms = Forms::Any;
        (self.standing, self.obstacle, self.near_miss, self.promising) = kept;
        proved
    }

    /// Fits formulas, unless one stands already, and gives one that is proved.
    fn seek_formula(&mut self, aim: Aim) -> Result<Option<Discovery>> {
        if self.standing.is_some() {
            return Ok(None);
        }
        let of_heaps = self.lone_heaps.as_ref().map(|heaps| heaps.feature(&self.fields, aim.effort, &self.budget));
        self.refine(aim, of_heaps.transpose()?.flatten().as_ref(), u32::MAX)
    }

    /// Where nothing stands, looks again with longer terms and more questions. That goes on for as long as the user has
    /// allowed, and search finds more.
    fn persist(&mut self, aim: Aim) -> Result<Option<Discovery>> {
        let exhaustive = Aim { effort: Effort::Exhaustive, ..aim };
        while self.standing.is_some() || !self.survey.is_one_number() {
            let proved = self.seek_formula(exhaustive)?;
            // Where there are draws, the time that is left goes to a law of three outcomes.
            let may_go_on = self.budget.has_time_limit() && !self.survey.has_draws();
            if proved.is_some() || self.standing.is_some() || !may_go_on || !self.survey.widen()? {
                return Ok(proved);
            }
        }
        if let Some(proved) = self.by_tabulation()? {
            return Ok(Some(proved));
        }
        self.survey.reach(usize::MAX)?;
        let mut has_more = self.periodic().is_none() && self.survey.persist()?;
        if self.periodic().is_none() {
            let proved = self.seek_formula(exhaustive)?;
            if proved.is_some() || self.standing.is_some() {
                return Ok(proved);
            }
        }
        while has_more && self.budget.has_time_limit() && self.periodic().is_none() {
            has_more = self.survey.persist()?;
        }
        if self.periodic().is_some() { self.seek_formula(aim) } else { Ok(None) }
    }

    /// The period of a law of one number, which is as sure as the law itself.
    pub fn repetition(&mut self, found: &Discovery) -> Option<Repetition> {
        if let Some(period) = &self.period {
            return Some(period::sequence(period, self.subject.values_like())?.repetition());
        }
        let is_sure = |seen: &Periodic| match found.warrant {
            Warrant::Checked => true,
            _ => self.formula_of(seen).expr == found.formula,
        };
        let sure = match (self.periodic().filter(is_sure), &found.warrant) {
            (_, Warrant::Computed(_, repetition)) => return Some(*repetition),
            (None, Warrant::Proof(_)) if self.subject == Subject::GRUNDY => self.windowed().ok()??.0,
            (seen, _) => seen?,
        };
        Some(sure.repetition())
    }

    /// Offers the standing formula to the prover again, now that it knows a theorem.
    fn prove_standing(&mut self) -> Result<Option<Discovery>> {
        let Some(Discovery { formula, .. }) = &self.standing else { return Ok(None) };
        let (mut statement, _) = Statement::of_formula(formula, self.subject, &self.fields, &self.budget)?;
        let trial = self.prove(&mut statement, &formula.to_string())?;
        let settled = self.standing.take_if(|_| !matches!(trial, Trial::Stands));
        let Trial::Proved(proof) = trial else { return Ok(None) };
        Ok(settled.map(|found| Discovery { warrant: Warrant::Proof(proof), ..found }))
    }

    /// The period's own formula, unless a reader is better served by a shorter one or by a proof that names the moves.
    fn by_period(&mut self, sequence: &Periodic, period: Arc<Period>, aim: Aim) -> Result<Discovery> {
        let Fit { cost, expr: formula } = self.formula_of(sequence);
        let source = statement::source(self.subject, &self.fields, &formula, None);
        if aim.shortest && period.values.len() <= LONGEST_THEOREM && !self.game.splits() {
            // A prover that knows nothing of the period argues from the moves.
            let mut direct = Self::new(&self.game, self.subject, &self.budget)?;
            let glance = Aim { effort: Effort::Glance, ..Aim::PROOF };
            if direct.can_prove()
                && let Some(proved) = direct.refine(glance, None, cost + 1)?
            {
                return Ok(proved);
            }
        }
        Ok(Discovery { formula, source, statement: None, warrant: Warrant::Period(period) })
    }
}
