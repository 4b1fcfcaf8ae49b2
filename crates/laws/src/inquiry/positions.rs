//! Laws of the positions in play, where `start` makes those differ from the questions.
//!
//! Such a law is found as that of another game, which has the same rules and takes every position for a question.

use itertools::Itertools;
use lastmove_game::{Error, Field, Kind, Result, are_words};
use lastmove_prover::Unproved;
use lastmove_rules::{Entry, Game};

use super::{Aim, Discovery, Inquiry};
use crate::fit::Effort;
use crate::statement::{self, Statement};
use crate::{Expr, Op, Subject};

/// The most fields by whose two values a law of the score is split into cases.
const MOST_FLAGS: usize = 2;

/// Fields of a position, by index, each with a value.
type Case = [(usize, i64)];

impl Inquiry {
    /// Where `start` splits, the Grundy values that matter are those of the parts.
    pub(super) fn establish_values_of_parts(&mut self) -> Result<bool> {
        let aim = Aim { effort: Effort::Glance, ..Aim::PROOF };
        let law = self.law_of_positions(Subject::GRUNDY, &[], |inquiry| inquiry.discover(aim))?;
        law.map_or(Ok(false), |law| self.establish(Subject::GRUNDY, &law))
    }

    /// Where `start` adds a turn, the score has a formula for each side. They are fitted one by one, and proved together.
    pub(super) fn establish_scores(&mut self, effort: Effort) -> Result<bool> {
        let Some(flags) = self.prover.as_ref().map(|it| it.flags()).filter(|flags| flags.len() <= MOST_FLAGS) else {
            return Ok(false);
        };
        let (fields, aim) = (statement::parameters(self.game.fields()), Aim { effort, checked: true, ..Aim::PROOF });
        let fit = |inquiry: &mut Self| Ok(inquiry.refine(aim, None, u32::MAX)?.or(inquiry.standing.take()));

        let mut law: Option<Expr> = None;
        for case in flags.iter().map(|&flag| [(flag, 0), (flag, 1)]).multi_cartesian_product() {
            let Some(formula) = self.law_of_positions(self.subject, &case, fit)? else { return Ok(false) };
            let tests = case.iter().map(|&(flag, value)| Expr::name(&fields[flag].name).with(Op::Eq, value));
            let applies = tests.fold(Expr::Bool(true), |all, test| all.and(&test));
            law = Some(law.map_or_else(|| formula.clone(), |others| applies.choose(&formula, others)));
        }
        law.map_or(Ok(false), |law| self.establish(self.subject, &law))
    }

    /// The formula that `seek` finds for the positions of this case, in their other fields.
    fn law_of_positions(
        &self,
        subject: Subject,
        case: &Case,
        seek: impl FnOnce(&mut Self) -> Result<Option<Discovery>>,
    ) -> Result<Option<Expr>> {
        if !self.game.has(Entry::Start) || !are_words(self.game.fields()) {
            return Ok(None);
        }
        let inquire = |game: Game| seek(&mut Self::new(&game, subject, &self.budget)?.without_theorems());
        match self.game.with_appended(&asking_positions(&self.game, case), &self.budget).and_then(inquire) {
            Err(Error::Limit(limit)) => Err(limit.into()),
            // The file's other functions may not suit the new questions.
            found => Ok(found.ok().flatten().filter(|found| found.statement.is_some()).map(|found| found.formula)),
        }
    }

    /// Has the prover show that a formula in the fields is true of every position in play.
    fn establish(&mut self, subject: Subject, law: &Expr) -> Result<bool> {
        let fields = statement::parameters(self.game.fields());
        let claim = Statement::of_formula(law, subject, &fields, &self.budget)?.0.claim().map_err(Unproved::from);
        let Some(prover) = &mut self.prover else { return Ok(false) };
        let theorem = claim.and_then(|claim| prover.establish(&claim.spelled(&law.to_string())));
        Ok(self.noted(theorem)?.is_some())
    }
}

/// The Python that makes a question of each position of this case that has no negative field.
fn asking_positions(game: &Game, case: &Case) -> String {
    let fields = statement::parameters(game.fields());
    let fixed = |at: usize| case.iter().find(|(flag, _)| *flag == at).map(|&(_, value)| value);
    let spelt = |(at, field): (usize, &Field)| match fixed(at) {
        Some(value) if field.kind == Kind::Bool => Expr::Bool(value == 1).to_string(),
        Some(value) => value.to_string(),
        None => field.name.clone(),
    };
    let opening = fields.iter().enumerate().map(spelt).join(", ");
    let asked = fields.iter().enumerate().filter(|(at, _)| fixed(*at).is_none()).map(|(_, field)| field).collect_vec();
    let (names, typed) = (asked.iter().map(|field| &field.name).join(", "), asked.iter().join(", "));

    let mut python =
        format!("\ndef start({typed}):\n    return {opening}\ndef valid({typed}):\n    return min({names}, 0) == 0\n");
    for entry in [Entry::Wins, Entry::Grundy].into_iter().filter(|&entry| game.has(entry)) {
        python += &format!("def {}({typed}):\n    return False\n", entry.name());
    }
    python
}
