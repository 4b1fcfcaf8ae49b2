//! Fits formulas to the survey, adding the rows on which each one fails.

use hashbrown::HashSet;
use itertools::Itertools;
use lastmove_game::{Field, Kind, Result, are_words};
use lastmove_ir::Bounds;
use lastmove_solve::mentioned_strings;

use super::{Aim, Discovery, Forms, Inquiry, Trial, Warrant};
use crate::fit::{Constants, Effort, Features, Fit, FitTable, Periodic, information};
use crate::question::extremes;
use crate::statement::Statement;
use crate::survey::{Contradiction, landmarks};
use crate::{Expr, Goal, Op, Subject, words};

/// A formula that costs no more than this is taken as it is. A costlier one may have a shorter form, or be an accident.
const PLAIN: u32 = 18;
/// Fewer questions than this are no evidence for any formula.
const FEWEST_ROWS: usize = 20;
/// The most values that the formula of a period lists, unless a theorem gives the period.
pub const LONGEST_TABLE: usize = 20_000;
/// How often a formula is fitted again, with the rows on which the last one was wrong.
const MOST_FITS: usize = 4;
/// How many of the smallest questions are fitted. One number gets more, to show a longer period.
const FIRST_ROWS: usize = 768;
const FIRST_NUMBERS: usize = 1024;
/// How many rows from all over the survey join those in a thorough fit, and after each formula that fails.
const SCATTERED_ROWS: usize = 256;
const SCATTERED_AFTER_FAILURE: usize = 96;
/// How many rows from beyond the listing join an exhaustive fit.
const FAR_ROWS: usize = 256;
/// A special case up to this size needs no evidence from far beyond it.
const PLAIN_BOUND: i64 = 4;
/// The cost of a field's parity, and the questions that it needs. Search may settle no more of a game on a square board.
const PARITY: u32 = 4;
const FEWEST_FOR_PARITY: usize = 5;
/// Many folds agree on all lists below this length, so a formula that took much finding needs so many that are not.
const LONG: u64 = 4;
const FEWEST_LONG: usize = 60;
/// A longer formula is not spelt out in a sentence.
const LONGEST_QUOTED: usize = 200;

/// A formula as the subject of a sentence.
fn quoted(formula: &Expr) -> String {
    let text = formula.to_string();
    if text.len() <= LONGEST_QUOTED { format!("`{text}`") } else { "A long formula".to_owned() }
}

/// What one formula is to say of the survey's values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    /// Whether it is this one.
    Is(i64),
    /// Whether it is no loss, where it is not this one.
    Besides(i64),
}

impl Part {
    fn target(self, value: i64) -> Option<i64> {
        match self {
            Self::Whole => Some(value),
            Self::Is(wanted) => Some((value == wanted).into()),
            Self::Besides(other) => (value != other).then_some((value >= 0).into()),
        }
    }
}

impl Inquiry {
    /// Fits formulas below `limit` until one is proved, one stands, or none fits.
    pub(super) fn refine(&mut self, aim: Aim, extra: Option<&Fit>, limit: u32) -> Result<Option<Discovery>> {
        self.survey.reach(if aim.effort == Effort::Glance {
            1
        } else {
            3 - usize::from(self.survey.is_one_number())
        })?;
        let first = self
            .survey
            .listed
            .iter()
            .copied()
            .take(if self.survey.is_one_number() { FIRST_NUMBERS } else { FIRST_ROWS })
            .collect();
        self.also_fit(first, if aim.effort == Effort::Glance { 0 } else { SCATTERED_ROWS });
        if aim.effort == Effort::Exhaustive {
            // Many terms agree on all small questions.
            self.survey.reach(if self.survey.is_one_number() { 0 } else { 4 })?;
            let listed: HashSet<usize> = self.survey.listed.iter().copied().collect();
            let far = (0..self.survey.rows.len()).filter(|row| !listed.contains(row)).collect_vec();
            let count = FAR_ROWS.min(far.len() / 3);
            self.also_fit(fastrand::Rng::with_seed(0).choose_multiple(far, count), 0);
        }
        for _ in 0..MOST_FITS {
            let mut best = self.fit(aim.effort, extra, limit)?;
            let plain = if self.can_prove() { PLAIN } else { PLAIN / 2 };
            if let Some(found) =
                best.as_ref().filter(|fit| fit.cost > plain && aim.shortest && aim.effort == Effort::Glance)
            {
                best = self.fit(Effort::Thorough, extra, found.cost.min(24))?.or(best);
            }
            let Some(Fit { cost, expr: formula }) = best else { break };
            let (mut statement, source) = Statement::of_formula(&formula, self.subject, &self.fields, &self.budget)?;
            // A formula that took much finding may be an accident, so no limit leaves it standing before this attack.
            let is_suspect = aim.checked && (cost > PLAIN || aim.effort == Effort::Exhaustive);
            let wrong = if is_suspect { self.attack_cases(&mut statement, &formula)? } else { Vec::new() };
            let trial = if wrong.is_empty() {
                self.judge(&mut statement, &formula, cost, aim)
            } else {
                Ok(Trial::Wrong(wrong))
            };
            // A limit leaves the formula standing on what was checked before it.
            let stands = match &trial {
                Ok(trial) => matches!(trial, Trial::Stands),
                Err(_) => self.recheck(&mut statement).is_some_and(|wrong| wrong.is_empty()),
            };
            let found = Discovery { formula, source, statement: Some(statement), warrant: Warrant::Checked };
            if stands {
                if self.forms == Forms::Any {
                    self.beyond_tallies = found.formula.is_beyond_tallies().then_some(aim.effort);
                }
                let is_list = found.formula.is_list_with_default() && !self.survey.is_exhaustive();
                let text = "From some point on they are all alike, but a list of the others is no law without a proof.";
                let doubt = is_list.then(|| text.to_owned()).or_else(|| self.case_at_the_edge(&found.formula));
                let doubt = doubt.or_else(|| self.too_few_long(&found.formula).filter(|_| is_suspect));
                let is_convincing = self.is_convincing(&found.formula, cost);
                if doubt.is_none() && !is_convincing && cost <= PLAIN {
                    self.near_miss =
                        Some(format!("{} fits them all, but they are too few to go by.", quoted(&found.formula)));
                }
                self.standing = Some(found).filter(|_| aim.checked && doubt.is_none() && is_convincing);
                self.near_miss = doubt.or(self.near_miss.take());
                return trial.map(|_| None);
            }
            let wrong = match trial? {
                Trial::Proved(proof) => return Ok(Some(Discovery { warrant: Warrant::Proof(proof), ..found })),
                Trial::Wrong(rows) if !rows.iter().all(|row| self.fitted.contains(row)) => rows,
                _ => break,
            };
            if cost <= PLAIN / 2 && self.survey.listed.len() >= 100 {
                let (formula, at) =
                    (quoted(&found.formula), words::assignment(&self.fields, &self.survey.rows[wrong[0]].question));
                let text = format!("{formula} fits the small ones, but search shows that it is wrong at {at}.");
                self.near_miss.get_or_insert(text);
            }
            self.counterexamples.extend(&wrong);
            self.also_fit(wrong, SCATTERED_AFTER_FAILURE);
        }
        Ok(None)
    }

    /// A costly formula meets more questions before it meets the prover, whose time is worth more.
    fn judge(&mut self, statement: &mut Statement, formula: &Expr, cost: u32, aim: Aim) -> Result<Trial> {
        let mut wrong = self.check(statement, if cost > PLAIN { 2 } else { 1 })?;
        if wrong.is_empty() {
            match self.try_statement(statement, &formula.to_string())? {
                Trial::Stands if aim.checked => match self.attack(statement)? {
                    (rows, Some(Contradiction { question, text, .. })) if rows.is_empty() => {
                        self.near_miss = Some(format!("{} fits them all, but it is no law. {text}", quoted(formula)));
                        return Ok(Trial::Refuted(question));
                    }
                    (rows, _) => wrong = rows,
                },
                trial => return Ok(trial),
            }
        }
        Ok(if wrong.is_empty() { Trial::Stands } else { Trial::Wrong(wrong) })
    }

    /// Adds `rows` to those that are fitted, and about `more` from all over the survey. The latest come last.
    fn also_fit(&mut self, rows: Vec<usize>, more: usize) {
        let (count, rng) = (self.survey.rows.len(), &mut fastrand::Rng::with_seed(self.fitted.len() as u64));
        let others = (0..more.min(count / 8)).map(|_| rng.usize(..count));
        self.fitted = others.chain(self.fitted.iter().copied()).chain(rows).unique().collect();
    }

    /// The formula that has stood every check, unless it says that all questions are alike. Where one outcome is
    /// rare, search may never have met it, so only a proof makes that a law.
    pub fn take_standing(&mut self) -> Option<Discovery> {
        let found = self.standing.take()?;
        if matches!(found.formula, Expr::Bool(_) | Expr::Int(_)) && !self.survey.is_exhaustive() {
            self.near_miss =
                Some(format!("`{}` fits them all, but a constant is no law without a proof.", found.formula));
            return None;
        }
        Some(found)
    }

    /// Whether a formula of this cost says far more than it takes to write, much of it about questions that played
    /// no part in choosing it. One as slight as a threshold is no accident, even where search settles few questions.
    fn is_convincing(&self, formula: &Expr, cost: u32) -> bool {
        let rows = &self.survey.rows;
        let bits = information(rows.iter().map(|row| row.value).counts().into_values().map(|count| count as u32));
        let is_parity = cost <= PARITY && formula.uses(&[Op::Mod]);
        let is_slight = cost <= PLAIN / 2 && rows.len() >= if is_parity { FEWEST_FOR_PARITY } else { FEWEST_ROWS };
        let is_tested = self.survey.is_whole || is_slight || rows.len() >= self.fitted.len() * 3 / 2;
        self.survey.valueless.is_none() && is_tested && f64::from(cost) <= 10.0 + bits / 2.5
    }

    /// A list that `valid` lets be long, but that was short in nearly all questions.
    fn too_few_long(&self, formula: &Expr) -> Option<String> {
        let allowed = Bounds::of_question(self.game.program());
        let lacks_long = |&(at, field): &(usize, &Field)| {
            let lengths = self.survey.rows.iter().map(|row| extremes(&row.question[at..=at]).1);
            (field.kind.item().is_some() || field.kind == Kind::Str)
                && *allowed[at].length.words().end() > LONG as i64
                && formula.contains(&|part| *part == Expr::name(&field.name))
                && lengths.filter(|&length| length >= LONG).count() < FEWEST_LONG
        };
        let (_, field) = self.fields.iter().enumerate().filter(|_| !self.survey.is_exhaustive()).find(lacks_long)?;
        let (formula, name) = (quoted(formula), &field.name);
        Some(format!("{formula} fits them all, but search settled too few in which {name} has {LONG} items or more."))
    }

    /// A test of a field, or of its length, against a constant that search has not gone well beyond. What looks like
    /// a lone exception there may be the start of a pattern, and a period that was not seen twice may be none.
    fn case_at_the_edge(&self, formula: &Expr) -> Option<String> {
        let field = |(at, field): (usize, &Field)| {
            let (name, most) =
                (Expr::name(&field.name), self.survey.rows.iter().map(|row| row.question[at].measure()).max()?);
            let measure = if field.kind.is_word() { name } else { name.apply(Op::Len) };
            let is_far = |constant: &i64| *constant > PLAIN_BOUND && *constant > most / 2;
            let is_at_edge = |part: &Expr| match part {
                Expr::Op(_, sides) if part.is_truth() && sides[0] == measure => match &sides[..] {
                    [_, Expr::Int(constant)] => is_far(constant),
                    [_, Expr::Ints(constants)] => constants.iter().any(is_far),
                    _ => false,
                },
                _ => false,
            };
            let is_unrepeated = |part: &Expr| match part.as_op(Op::Mod) {
                Some([term, Expr::Int(period)]) if *period >= PLAIN_BOUND && *period > most / 2 => {
                    let rest = term.replaced(&measure, &Expr::Int(0));
                    rest != *term && !rest.contains(&|part| matches!(part, Expr::Name(_)))
                }
                _ => false,
            };
            let lack = match () {
                () if formula.contains(&is_at_edge) => "too near its special case",
                () if formula.contains(&is_unrepeated) => "too little to see it repeat",
                () => return None,
            };
            Some(format!("{} fits them all, but search reached only {measure} = {most}, {lack}.", quoted(formula)))
        };
        self.fields.iter().enumerate().filter(|_| !self.survey.is_exhaustive()).find_map(field)
    }

    fn fit(&mut self, effort: Effort, extra: Option<&Fit>, limit: u32) -> Result<Option<Fit>> {
        if self.survey.valueless.is_some() {
            return Ok(None);
        } else if self.forms == Forms::Automata {
            return self.learn_over_items();
        }
        let periodic = self.periodic().map(|periodic| self.formula_of(&periodic));
        let periodic = periodic.filter(|fit| fit.cost < limit && (effort > Effort::Glance || fit.cost < 40));
        let limit = periodic.as_ref().map_or(limit, |fit| fit.cost + 1);
        let found = match self.subject {
            Subject::Outcome => self.fit_outcomes(effort, extra, limit)?,
            _ => self.fit_part(Part::Whole, effort, extra, limit)?,
        };
        match found.or(periodic) {
            None if effort == Effort::Exhaustive => self.learn_over_items(),
            found => Ok(found),
        }
    }

    /// Three outcomes are two conditions: one picks out the draws or the wins, and the other parts the rest.
    fn fit_outcomes(&mut self, effort: Effort, extra: Option<&Fit>, limit: u32) -> Result<Option<Fit>> {
        let either = |test: &Expr, then: i64, otherwise: Expr| match test {
            Expr::Bool(true) => Expr::Int(then),
            Expr::Bool(false) => otherwise,
            _ => test.choose(then, otherwise),
        };
        for (first, second) in [(0, 1), (1, 0)] {
            if let Some(one) = self.fit_part(Part::Is(first), effort, extra, limit)?
                && let Some(other) =
                    self.fit_part(Part::Besides(first), effort, extra, limit.saturating_sub(one.cost))?
            {
                return Ok(Some(
                    one.then(other.cost, |one| either(one, first, either(&other.expr, second, Expr::Int(-1)))),
                ));
            }
        }
        Ok(None)
    }

    fn fit_part(&mut self, part: Part, effort: Effort, extra: Option<&Fit>, limit: u32) -> Result<Option<Fit>> {
        let goal = if part == Part::Whole { self.subject.values_like() } else { Goal::Wins };
        let (mut table, mut features, budget) = (self.table(part), self.features(), &self.budget);
        extra.into_iter().for_each(|learnt| features.push(learnt.clone()));
        let has_summaries = effort == Effort::Exhaustive && !are_words(&self.fields);
        let fit = |table: &mut FitTable, chosen: &[Fit]| -> Result<Option<Fit>> {
            let summarised = if has_summaries { table.fit_summaries(goal, chosen, budget)? } else { None };
            let limit = summarised.as_ref().map_or(limit, |fit| fit.cost);
            Ok(table.fit(goal, chosen, effort, limit, budget)?.or(summarised))
        };
        // An exhaustive choice takes seconds, and the last one often serves for a few more rows.
        if let Some(chosen) = self.promising.get(&part).filter(|_| effort == Effort::Exhaustive)
            && let Some(found) = fit(&mut table, chosen)?
        {
            return Ok(Some(found));
        }
        let chosen = table.choose(goal, &features, effort, budget)?;
        let found = fit(&mut table, &chosen);
        if effort == Effort::Exhaustive {
            self.promising.insert(part, chosen);
        }
        found
    }

    fn table(&self, part: Part) -> FitTable {
        let rows = self.fitted.iter().map(|&at| &self.survey.rows[at]);
        FitTable::new(&self.fields, rows.filter_map(|row| Some((&row.question[..], part.target(row.value)?))))
    }

    pub(super) fn features(&self) -> Features {
        let questions = self.fitted.iter().map(|&at| &self.survey.rows[at].question).collect_vec();
        let constants =
            Constants { numbers: landmarks::of_play(&self.game), strings: mentioned_strings(self.game.program()) };
        let features = Features::new(&self.fields, &questions, &constants);
        if self.forms == Forms::Tallies { features.of_tallies() } else { features }
    }

    /// A few summaries on which alone the fitted rows depend, if their questions hold collections and are not all alike.
    pub fn summaries(&self) -> Option<Vec<Expr>> {
        if are_words(&self.fields) || self.fitted.iter().map(|&at| self.survey.rows[at].value).all_equal() {
            return None;
        }
        self.table(Part::Whole).summaries(self.promising.get(&Part::Whole)?, &self.budget).ok()?
    }

    /// The listed values as a repeating sequence, if they are one.
    pub(super) fn periodic(&self) -> Option<Periodic> {
        let first = self.survey.listed_rows().next().filter(|_| self.survey.is_one_number())?.question[0].word()?;
        let in_order = self.survey.listed_rows().zip(first..).all(|(row, n)| row.question[0].word() == Some(n));
        let values = in_order.then(|| self.survey.listed_rows().map(|row| row.value).collect_vec())?;
        Periodic::guess(first, &values).filter(|periodic| periodic.values.len() <= LONGEST_TABLE.min(values.len() / 4))
    }

    pub(super) fn formula_of(&self, periodic: &Periodic) -> Fit {
        periodic.formula(self.subject.values_like(), &Expr::name(&self.fields[0].name))
    }
}
