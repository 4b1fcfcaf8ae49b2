//! One kind of move, ready for obligations: its loops over the list are tallies, and what it leaves is an edit.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{Binder, Formula, Set, Symbolic, Term, Var};

use super::digits::{is_chosen, with_choices};
use super::edit::Edit;
use super::game::Move;
use super::tally::{Tally, places_read};
use super::tallying::{tallied, tallied_where};
use crate::Unproved;
use crate::heaps::is_item;
use crate::unproved::Result;

#[derive(Clone, Debug)]
pub struct Step {
    pub rule: Move,
    /// `None` is `END`.
    pub edit: Option<Edit>,
}

/// Something about what a move leaves.
#[derive(Clone, Debug)]
pub struct Goal {
    /// Its variables beyond the words of a position keep their values in a move.
    pub test: Formula,
    /// What stands for the test after `END`.
    pub at_end: Formula,
}

impl Goal {
    pub fn new(test: Formula, at_end: bool) -> Self {
        Self { test, at_end: Formula::Constant(at_end) }
    }

    pub fn opposite(&self) -> Self {
        Self { test: !&self.test, at_end: !&self.at_end }
    }
}

impl Step {
    /// `shape` is what holds of every position before the move.
    pub fn read(rule: &Move, shape: &Formula, budget: &Budget) -> Result<Self> {
        let rule = &with_choices(rule, budget);
        let ranges = rule.binders.iter().map(Binder::constraint).filter(|range| !range.has(is_item));
        let within = Formula::all(ranges.collect_vec()) & shape.clone();
        let mut rule = Move { guard: tallied_where(&rule.guard, &within, budget), ..rule.clone() };
        for binder in &mut rule.binders {
            binder.set = tallied(&binder.set, budget);
        }
        let Some(target) = &mut rule.target else { return Ok(Self { rule, edit: None }) };
        for term in target.words.iter_mut().chain(target.runs.iter_mut().map(|run| &mut run.value)) {
            *term = tallied_where(term, &within, budget);
        }
        let edit = Edit::read(&rule, shape, budget);
        budget.check()?;
        let reason = "the prover cannot follow a move that reverses, thins out or repeats a stretch of the list";
        Ok(Self { edit: Some(edit.ok_or_else(|| Unproved::at(rule.span, reason))?), rule })
    }

    /// Whether it chooses something for every item.
    pub fn has_choices(&self) -> bool {
        self.rule.has(is_chosen)
    }

    /// That its variables and its choices, which are left free, are those of a move.
    pub fn is_legal(&self) -> Formula {
        Formula::all(self.rule.binders.iter().map(Binder::membership)) & self.rule.guard.clone()
    }

    /// That there is such a move. Its choices, if it has any, are left free.
    pub fn is_possible(&self) -> Formula {
        Formula::exists(&self.rule.binders, self.rule.guard.clone())
    }

    /// A formula about the position before a legal move, which holds if the move meets the goal.
    pub fn may_meet(&self, goal: &Goal) -> Result<Formula> {
        let Some(edit) = &self.edit else { return Ok(goal.at_end.clone()) };
        edit.after(&goal.test).ok_or_else(|| self.loses_track())
    }

    fn loses_track(&self) -> Unproved {
        Unproved::at(self.rule.span, "the prover cannot follow what this move does to the quantities in the law")
    }

    /// The variables that say where in the list the move is made.
    pub fn indices(&self) -> Vec<Var> {
        if self.has_choices() {
            return Vec::new();
        }
        let mut places = places_read(&self.is_legal());
        places.extend(Tally::all_in(&self.is_legal()).iter().filter_map(Tally::stop).cloned());
        if let Some(edit) = &self.edit {
            places.extend(edit.removed.iter().map(|old| old.index.clone()));
            places.extend(edit.added.iter().flat_map(|new| places_read(&new.value)));
        }
        for run in self.edit.iter().filter(|edit| !edit.is_local).flat_map(|edit| &edit.target.runs) {
            places.extend(run.range().into_iter().flat_map(|(start, stop)| [start.clone(), stop.clone()]));
        }
        let is_index = |binder: &&Binder| {
            matches!(binder.set, Set::Range { .. }) && places.iter().any(|place: &Term| place.mentions(binder.var))
        };
        self.rule.binders.iter().filter(is_index).map(|binder| binder.var).collect()
    }

    /// Whether its [indices](Self::indices) are the ends of a stretch, and not the places of a few items.
    pub fn cuts_a_stretch(&self) -> bool {
        self.edit.as_ref().is_some_and(|edit| !edit.is_local) && !self.indices().is_empty()
    }

    /// A formula about its [indices](Self::indices) and choices, which holds if no move there meets the goal.
    pub fn misses(&self, goal: &Goal) -> Result<Formula> {
        let indices = self.indices();
        let (fixed, open): (Vec<_>, Vec<_>) =
            self.rule.binders.iter().cloned().partition(|it| indices.contains(&it.var));
        let legal = Formula::all(fixed.iter().map(Binder::constraint).collect_vec()) & self.rule.guard.clone();
        let Some(edit) = &self.edit else { return Ok(!Formula::exists(&open, legal & goal.at_end.clone())) };
        let (unknowns, facts, meets) = edit.after_with_unknowns(&goal.test).ok_or_else(|| self.loses_track())?;
        // The best of the items that are kept is the same whatever amount is moved, and so is named once for all.
        let is_shared = !open.iter().any(|binder| facts.mentions(binder.var));
        if is_shared && self.has_choices() {
            // Each rank has a value, whether or not the choices are legal.
            return Ok(Formula::exists(&unknowns, facts & !Formula::exists(&open, legal & meets)));
        }
        let (outer, inner) = unknowns.split_at(if is_shared { unknowns.len() } else { 0 });
        Ok(Formula::exists(outer, !Formula::exists(&open, legal & !Formula::exists(inner, facts & !meets))))
    }
}
