//! The sections of a proof about a list.

use itertools::Itertools;
use lastmove_game::{Budget, Kind};
use lastmove_terms::{Decider, Factor, Formula, Function, Knowledge, Symbolic, Term, Var};

use super::domain::{Measure, Order};
use super::edit::{Added, Edit, Removed};
use super::induction::Pick;
use super::step::{Goal, Step};
use super::tally::{ByTally, Tally, has_loop_variable, item};
use super::wording::{Wording, lowered};
use super::{ListModel, ListProof};
use crate::Section;
use crate::claim::Assertion;
use crate::editorial::{SHORT, and_list, fitted_law};
use crate::effect::effect;
use crate::heaps::{LENGTH, is_item};

pub const REDUCED: &str = "Each step speaks only of a few integers: the quantities above, and the items that it names.";

impl ListModel {
    /// The questions that a proof speaks of.
    pub fn questions(&self) -> String {
        let question = &self.game.question;
        let names = question.layout.fields.iter().map(|field| &field.name).join(", ");
        let noun = if *question.kind() == Kind::Str { "string" } else { "list" };
        let subject = if question.layout.fields.len() == 1 { format!("{noun} {names}") } else { format!("({names})") };
        match Wording::of(question, &Formula::TRUE).region(&self.asked, question, "") {
            Some(conditions) => format!("for every {subject} with {conditions}"),
            None => format!("for every {subject}"),
        }
    }

    pub(super) fn ending(&self, wording: &Wording) -> Section {
        let falls = |measure: &Measure| match measure {
            Measure::Natural(term) => format!("lowers {}, which is not negative", wording.quantity(term)),
            Measure::Order(Order { from_last, rises }) => format!(
                "keeps the length, and {} the {} {} that it changes, so the list {} in a dictionary order",
                if *rises { "raises" } else { "lowers" },
                if *from_last { "last" } else { "first" },
                wording.one,
                if *rises { "rises" } else { "falls" },
            ),
        };
        let section = |text: String| Section::new("Why play ends", text);
        match &self.measures[..] {
            [] => section("Every move ends the game.".into()),
            [only] => section(format!("Every move {}.", falls(only))),
            all => section("Every move does one of these, and undoes none that comes before it.".into())
                .listing(all.iter().map(falls)),
        }
    }
}

impl ListProof {
    /// The argument, up to the lemmas on integers.
    pub fn sections(&self, budget: &Budget) -> Vec<Section> {
        let wording = Wording::of(&self.model.game.position, &self.tallied.winning());
        let mut sections = vec![
            self.invariant(&wording),
            self.no_escape(&wording, budget),
            self.strategy(&wording),
            self.model.ending(&wording),
        ];
        if self.is_fitted {
            let text = format!("At the opening of every question, that law comes to `{}`.", self.spelling);
            sections.push(Section::new("The question", text));
        }
        sections
    }

    /// What the law looks at.
    fn quantities(&self) -> Vec<Term> {
        let law = Knowledge::of([&self.model.domain.facts]).simplify(&self.tallied.winning());
        let tallies = Tally::all_in(&law).iter().map(Tally::term).collect_vec();
        let rest = law.rewrite(&mut ByTally(|_: &Tally| Var::fresh().into()));
        let is_plain = |factor: &&Factor| is_item(factor) && !has_loop_variable(&Term::from((*factor).clone()));
        let items = rest.factors().into_iter().filter(is_plain).cloned().map(Term::from).collect_vec();
        let words = [vec![LENGTH.into()], self.model.game.position.words()].concat().into_iter();
        let words = words.filter(|word| word.as_var().is_some_and(|var| rest.mentions(var)));
        tallies.into_iter().chain(words).chain(items).collect()
    }

    /// What a mere call of `wins` or `grundy` comes to, if that is short.
    fn law_in_words(&self, wording: &Wording) -> Option<String> {
        if !["wins(", "grundy("].iter().any(|call| self.spelling.starts_with(call)) {
            return None;
        }
        let wins = self.tallied.winning();
        if let Formula::Exists(search) = &wins
            && let Formula::Divides(modulus, count) = !&search.body
            && count.as_factor().and_then(Tally::of).is_some_and(|tally| tally.column_modulus().is_some())
        {
            let (many, modulus) = (wording.many, wording.notation().term(&modulus));
            return Some(format!(
                "in some column of the {many}' binary digits the number of ones is no multiple of {modulus}"
            ));
        }
        let text = match &self.tallied {
            Assertion::Grundy(value) => wording.notation().term(&wording.lettered(value)),
            _ => wording.notation().formula(&wording.lettered(&wins)),
        };
        (text.len() <= SHORT).then(|| format!("`{text}`"))
    }

    fn invariant(&self, wording: &Wording) -> Section {
        let (model, shape) = (&self.model, &self.model.game.position);
        let law = self.law_in_words(wording).unwrap_or_else(|| format!("`{}`", self.spelling));
        let mut text = match (self.is_fitted, self.gives_values()) {
            (true, _) => fitted_law(&wording.lettered(&self.tallied.winning()), &wording.notation()),
            (_, true) => format!("Give each position the value {law}."),
            _ => format!("Call a position winning if {law}, and losing otherwise."),
        };
        let quantities = self.quantities();
        if !quantities.is_empty()
            && self.tallied.check_tallies().is_ok()
            && !self.is_fitted
            && law.contains(&self.spelling)
        {
            text += &format!(" That depends only on {}.", and_list(quantities.iter().map(|it| wording.quantity(it))));
        }
        if let definitions @ [_, ..] = &wording.definitions()[..] {
            text += &format!(" Here {}.", and_list(definitions.iter().cloned()));
        }
        if model.playing() != Formula::TRUE {
            text += " Where `result` ends the game, it has the last word.";
        }
        if let Some(conditions) = wording.region(&model.domain, shape, "`") {
            text += &format!(" Play starts with {conditions}, and moves keep it so.");
        }
        Section::new("The invariant", text)
    }

    fn no_escape(&self, wording: &Wording, budget: &Budget) -> Section {
        let (model, mut decider) = (&self.model, Decider::light(budget));
        let from = model.playing() & if self.gives_values() { Formula::TRUE } else { !self.tallied.winning() };
        let mut describe = |step: &Step| {
            let mut never = |test: Formula| {
                model.domain.excludes(&(from.clone() & step.is_legal() & test), &mut decider) == Ok(true)
            };
            if never(Formula::TRUE) {
                return Some(format!("{} is not possible there.", wording.step(step)));
            }
            let mut changes = |quantity: &Term| {
                let (old, tally) = (Term::from(Var::fresh()), quantity.as_factor().and_then(Tally::of));
                if tally.as_ref().and_then(Tally::column_modulus).is_some() {
                    let Edit { removed, added, .. } =
                        step.edit.as_ref().filter(|it| it.removed.len() == it.added.len())?;
                    let falls = |(old, new): (&Removed, &Added)| {
                        old.counts.clone() & new.present.clone() & Formula::lt(&new.value, item(&old.index))
                    };
                    let ones =
                        if removed.len() == 1 { "a one".into() } else { format!("from 1 to {} ones", removed.len()) };
                    return (!removed.is_empty() && never(!Formula::all(removed.iter().zip(added).map(falls))))
                        .then(|| format!("takes {ones} out of the highest column that it changes"));
                }
                let is_flag = Knowledge::of([&model.game.position.shape()]).shows(&Formula::le(quantity, 1));
                let is_amount =
                    !is_flag && !is_item(quantity.as_factor()?) && tally.is_none_or(|it| it.function != Function::Xor);
                effect(&wording.quantity(quantity), &old, quantity, is_amount, &mut |test| {
                    let after = step.may_meet(&Goal::new(test, true));
                    after.is_ok_and(|after| never(Formula::equal(&old, quantity) & after))
                })
            };
            let changes = self.quantities().iter().filter_map(&mut changes).collect_vec();
            (!changes.is_empty()).then(|| format!("{} {}.", wording.step(step), and_list(changes)))
        };
        let moves = model.steps.iter().filter_map(&mut describe).unique().collect_vec();
        let text = match (self.gives_values(), model.game.misere) {
            (true, _) => "No move keeps the value, so from zero every move leads to a value that is not zero",
            (_, true) => "A losing position always has a move, and each leads to a winning one",
            _ => "Every move from a losing position leads to a winning one",
        };
        Section::new("Why the loser cannot escape", format!("{text}{}", if moves.is_empty() { "." } else { ":" }))
            .listing(moves)
    }

    fn strategy(&self, wording: &Wording) -> Section {
        let (from, goal) = match (self.gives_values(), self.model.game.misere) {
            (true, _) => ("For each smaller value", "that value"),
            (_, true) => ("From a winning position that has a move", "a losing position"),
            _ => ("From a winning position", "a losing position"),
        };
        let mut places = self.picks.iter().map(|pick| wording.pick(pick, &self.model.steps)).collect_vec();
        let is_fixed = |step: &&Step| step.indices().is_empty() && !step.has_choices() && self.picks != [Pick::Any];
        let fixed = self.model.steps.iter().filter(is_fixed);
        places.extend(fixed.map(|step| wording.step(step)).map(|text| lowered(&text)).unique());
        match &places[..] {
            [] => Section::new("The winning move", "No position that has a move is winning."),
            [only] if !self.picks.is_empty() => {
                Section::new("The winning move", format!("{from}, {goal} is one move away. Make it {only}."))
            }
            _ => {
                Section::new("The winning move", format!("{from}, one of these moves leads to {goal}:")).listing(places)
            }
        }
    }
}
