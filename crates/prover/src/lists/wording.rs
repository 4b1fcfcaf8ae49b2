//! Words for the parts of a proof about a list: its tallies, its moves, and the items that a winning move needs.

use std::collections::HashMap;

use itertools::Itertools;
use lastmove_game::{Budget, Kind};
use lastmove_terms::{Factor, Formula, Function, Knowledge, Notation, Symbolic, Term, Var};

use super::edit::Edit;
use super::game::{Run, Shape};
use super::induction::Pick;
use super::step::Step;
use super::subsets::{self, Plan};
use super::tally::{ByTally, INDEX, Tally, always, is_bit, is_inside, item};
use super::tallying::tallied;
use super::weakening::Region;
use super::witness::Witness;
use crate::editorial::{SHORT, and_list, numbered};
use crate::heaps::LENGTH;

/// What the things in a list are called, and how terms about it are written.
pub struct Wording {
    names: HashMap<Var, String>,
    /// The tallies of the law, each of which has a capital letter.
    tallies: Vec<(Tally, Var)>,
    /// Such as "item" and "items".
    pub one: &'static str,
    pub many: &'static str,
}

/// The items that take part in a tally, and what each adds.
fn filter_and_term(tally: &Tally) -> (Formula, Term) {
    let (inner, modulus) = match tally.each.as_applied(Function::Mod) {
        Some([inner, modulus]) => (inner, Some(modulus)),
        _ => (&tally.each, None),
    };
    let taken = Knowledge::of([&is_inside(&INDEX.into())]).simplify(&tally.takes(&INDEX.into()));
    match inner.as_factor() {
        Some(Factor::If(choice)) if !tally.is_extreme() && choice.otherwise == 0.into() => {
            (choice.test.clone() & taken, modulus.map_or(choice.then.clone(), |modulus| choice.then.modulo(modulus)))
        }
        _ => (taken, tally.each.clone()),
    }
}

pub(super) fn lowered(sentence: &str) -> String {
    sentence[..1].to_lowercase() + &sentence[1..]
}

impl Wording {
    pub fn new(mut names: HashMap<Var, String>, law: &impl Symbolic, [one, many]: [&'static str; 2]) -> Self {
        let mut name = |tally: Tally| {
            let letter = match tally.function {
                Function::Add if is_bit(&tally.each) => "C",
                Function::Add => "S",
                Function::Xor => "X",
                _ => "M",
            };
            let var = Var::fresh();
            names.extend(numbered(letter).find(|name| !names.values().contains(name)).map(|name| (var, name)));
            (tally, var)
        };
        let tallies =
            Tally::all_in(law).into_iter().filter(|it| it.column_modulus().is_none()).map(&mut name).collect();
        Self { names, tallies, one, many }
    }

    pub fn of(shape: &Shape, law: &Formula) -> Self {
        let nouns = match shape.kind() {
            Kind::Str => ["letter", "letters"],
            Kind::Heaps => ["heap", "heaps"],
            _ => ["item", "items"],
        };
        Self::new(shape.names.clone(), law, nouns)
    }

    pub fn notation(&self) -> Notation<'_> {
        Notation(&self.names)
    }

    /// The expression with the letters of its tallies.
    pub fn lettered<T: Symbolic>(&self, expression: &T) -> T {
        let letter =
            |tally: &Tally| self.tallies.iter().find(|it| it.0 == *tally).map_or(tally.term(), |it| it.1.into());
        expression.rewrite(&mut ByTally(letter))
    }

    /// Such as "odd heaps" or "heap with `a[i] > 1`": those that a count counts.
    fn counted(&self, tally: &Tally, noun: &str) -> Option<String> {
        let (test, each) = filter_and_term(tally);
        let odd = if each == item(INDEX).modulo(2) { "odd " } else { "" };
        (tally.function == Function::Add && (each == 1.into() || !odd.is_empty()))
            .then(|| format!("{odd}{noun}{}", self.with(&test)))
    }

    fn with(&self, test: &Formula) -> String {
        if *test == Formula::TRUE { String::new() } else { format!(" with `{}`", self.notation().formula(test)) }
    }

    /// Such as "the number of odd heaps".
    fn meaning(&self, tally: &Tally) -> String {
        let total = match tally.function {
            Function::Add => "sum",
            Function::Xor => "xor",
            Function::Min => "least",
            _ => "greatest",
        };
        let ((test, each), many) = (filter_and_term(tally), self.many);
        match (tally.column_modulus(), self.counted(tally, many)) {
            (Some(modulus), _) => {
                format!("the number of ones in each column of the {many}' binary digits, modulo {modulus}")
            }
            (_, Some(counted)) => format!("the number of {counted}"),
            _ if each == item(INDEX) && test == Formula::TRUE => format!("the {total} of the {many}"),
            _ => format!("the {total} of all `{}`{}", self.notation().term(&each), self.with(&test)),
        }
    }

    /// Such as "`X` is the xor of the heaps", for each tally that has a letter.
    pub fn definitions(&self) -> Vec<String> {
        self.tallies.iter().map(|(tally, var)| format!("`{}` is {}", self.names[var], self.meaning(tally))).collect()
    }

    pub(super) fn quantity(&self, term: &Term) -> String {
        let lettered = self.lettered(term);
        match lettered.as_factor().and_then(Tally::of) {
            Some(tally) => self.meaning(&tally),
            None => format!("`{}`", self.notation().term(&lettered)),
        }
    }

    /// The item that a witness finds, and why there is one.
    fn witness(&self, witness: &Witness, is_first: bool) -> String {
        let (notation, one) = (self.notation(), self.one);
        let (any, rest) = if is_first { ("any", "") } else { ("any other", " without the first") };
        let name = |tally: &Tally| self.quantity(&tally.term());
        let among = |tally: &Tally, test: Formula| {
            self.with(&(test & Knowledge::of([&is_inside(&INDEX.into())]).simplify(&tally.takes(&INDEX.into()))))
        };
        match witness {
            Witness::Any => format!("{any} {one}"),
            Witness::At(index) => format!("`{}`", notation.term(&item(index))),
            Witness::Above(tally, 0) if let Some(counted) = self.counted(tally, one) => format!("{any} {counted}"),
            Witness::Below(tally, 1) if tally.each == item(INDEX).modulo(2) => format!("{any} even {one}"),
            Witness::Above(tally, level) => format!("{any} {one}{}", among(tally, Formula::gt(&tally.each, *level))),
            Witness::Below(tally, level) => format!("{any} {one}{}", among(tally, Formula::lt(&tally.each, *level))),
            Witness::Bit(tally, less) => format!(
                "{any} {one} whose term in {}{rest} has {} (there is one, since each bit of an xor is a bit of one of its terms)",
                name(tally),
                if less.as_constant().is_some() {
                    "that xor's highest bit"
                } else {
                    "the highest bit that has to change"
                },
            ),
            Witness::Unlike(tally) => format!(
                "{any} {one} whose term differs from {} (there is one, since an even number of equal terms cancel)",
                name(tally)
            ),
            Witness::Column(tally, remainder) => format!(
                "{any} {one} with a one in the highest column whose number of ones{rest} is {} modulo {}",
                remainder.map_or("not 0".into(), |remainder| remainder.to_string()),
                tally.column_modulus().unwrap_or(1),
            ),
            Witness::Border(tally) => format!(
                "any two neighbours of which just one counts towards {} (there are such, unless all count or none does)",
                name(tally)
            ),
            Witness::Extreme(tally) => format!("{any} {one} that gives {}", name(tally)),
            Witness::Change { stride, from_end } => format!(
                "any `i` with `{}` (there is one if `{}` and those two are a multiple of {stride} apart, since the {} \
                 cannot all be equal on the way)",
                notation.formula(&Formula::unequal(item(Term::from(INDEX) + 1 - *stride), item(Term::from(INDEX) + 1))),
                notation.formula(&Formula::unequal(item(0), item(Term::from(LENGTH) - *from_end))),
                self.many,
            ),
        }
    }

    /// Such as "at any heap".
    pub fn pick(&self, pick: &Pick, steps: &[Step]) -> String {
        match pick {
            Pick::Items { witnesses, offset } => {
                let place = match offset {
                    0 => "at",
                    1 => "one place after",
                    _ => "one place before",
                };
                let (passed_over, found) =
                    witnesses.split_at(usize::from(witnesses.len() > 1 && witnesses[0].is_at_a_field()));
                let each = found.iter().enumerate().map(|(at, it)| format!("{place} {}", self.witness(it, at == 0)));
                let but = passed_over
                    .iter()
                    .map(|it| format!(", leaving `{}` aside", self.witness(it, true).trim_matches('`')));
                each.format(", and perhaps also ").to_string() + &but.collect::<String>()
            }
            Pick::Any => "anywhere: there is always a move, and every one will do".into(),
            Pick::Subset(plan) => self.plan(plan, &steps[plan.step]),
            Pick::Stretch { step, witness, cuts } => {
                let (mut names, found) = (self.names.clone(), Var::fresh());
                names.insert(found, "place".into());
                let cuts = steps[*step].indices().into_iter().zip(cuts).map(|(var, cut)| {
                    format!("`{} = {}`", self.notation().var(var), Notation(&names).term(&cut.substitute(INDEX, found)))
                });
                let place = witness.iter().map(|it| format!(", where `place` is that of {}", self.witness(it, true)));
                format!(
                    "by {} with {}{}",
                    lowered(&self.step(&steps[*step])),
                    and_list(cuts),
                    place.collect::<String>()
                )
            }
        }
    }

    /// Such as "by removing each heap with `a[i] > 1`, and keeping the others".
    fn plan(&self, plan: &Plan, step: &Step) -> String {
        let budget = &Budget::unlimited();
        let fate = |choices: &[Term], items: &str| match subsets::fate(&step.rule, choices) {
            Some((Formula::Constant(false), _)) => format!("removing {items}"),
            Some((Formula::Constant(true), value)) if value == item(INDEX) => format!("keeping {items}"),
            Some((Formula::Constant(true), value)) => {
                // A choice among a few numbers is read as a table of them.
                let mut plain = choices.iter().flat_map(|choice| [choice.clone(), item(INDEX) - choice]);
                let value = plain.find(|it| always(&Formula::equal(it, &value), budget)).unwrap_or(value);
                format!("replacing {items} by `{}`", self.notation().item(&self.lettered(&tallied(&value, budget))))
            }
            _ => format!("choosing `{}` for {items}", self.notation().words(choices)),
        };
        let with = self.with(&self.lettered(&plan.test));
        let picked = match &plan.count {
            None => format!("each {}{with}", self.one),
            Some(count) if *count == 1.into() => format!("one {}{with}", self.one),
            Some(count) => format!("`{}` of the {}{with}", self.notation().term(&self.lettered(count)), self.many),
        };
        let is_all = plan.count.is_none() && plan.test == Formula::TRUE;
        let others = if is_all { String::new() } else { format!(", and {}", fate(&plan.others, "the others")) };
        format!("by {}{others}", fate(&plan.picked, &picked))
    }

    /// The list that an edit leaves, as Python.
    fn leftover(&self, edit: &Edit) -> String {
        let (notation, list) = (self.notation(), self.notation().var(Notation::SEQUENCE));
        let run = |run: &Run| match run.range() {
            None => format!("[{}]", notation.item(&run.value)),
            Some((start, stop)) => {
                let own = run.binders[0].var;
                let [from, to] = [(start, 0.into()), (stop, LENGTH.into())]
                    .map(|(end, usual): (_, Term)| if *end == usual { String::new() } else { notation.term(end) });
                if run.value == item(own) && run.guard == Formula::TRUE {
                    return format!("{list}[{from}:{to}]");
                }
                let named = [(Factor::Apply(Function::Item, [own.into()].into()), Var::fresh().into())];
                let test = (run.guard != Formula::TRUE)
                    .then(|| format!(" if {}", notation.formula(&run.guard.replace(&named))));
                let value = notation.item(&run.value.replace(&named));
                format!("[{value} for x in {list}[{from}:{to}]{}]", test.unwrap_or_default())
            }
        };
        if edit.target.runs.is_empty() { "[]".into() } else { edit.target.runs.iter().map(run).join(" + ") }
    }

    /// Such as "Removing `a[i]`".
    pub fn step(&self, step: &Step) -> String {
        let Some(edit) = &step.edit else { return "The move that ends the game".into() };
        let list = |terms: Vec<Term>| and_list(terms.iter().map(|term| format!("`{}`", self.notation().item(term))));
        let (mut old, mut new) = (edit.removed.iter().map(|old| &old.index).collect_vec(), edit.added.clone());
        // Neighbours are named from the left.
        if old.iter().map(|index| index.parts()).all_equal() && new.iter().map(|new| new.index.parts()).all_equal() {
            old.sort();
            new.sort_by_key(|new| new.index.offset());
        }
        let (old, new) =
            (list(old.into_iter().map(item).collect()), list(new.into_iter().map(|new| new.value).collect()));
        match (edit.removed.len(), edit.added.len()) {
            _ if edit.has_choices => format!("A move on a choice of {}", self.many),
            _ if !edit.is_local => format!("Leaving `{}`", self.leftover(edit)),
            (0, 0) => format!("A move that changes no {}", self.one),
            (_, 0) => format!("Removing {old}"),
            (0, _) if new.len() <= SHORT => format!("Adding {new}"),
            (0, _) => format!("Adding to the {}", self.many),
            _ if new.len() <= SHORT => format!("Replacing {old} by {new}"),
            _ => format!("Changing {old}"),
        }
    }

    /// Such as "`len(a) >= 1`, and `a[i] >= 0` for each i".
    pub(super) fn region(&self, region: &Region, shape: &Shape, quote: &str) -> Option<String> {
        let typed = Knowledge::of([&shape.shape()]);
        let facts = Formula::all(region.facts.conjuncts().iter().filter(|&fact| !typed.shows(fact)).cloned());
        let is_said = |test: &&Formula| *shape.kind() != Kind::Str || **test != super::is_natural();
        let each = Formula::all(region.everywhere.iter().filter(is_said).cloned());
        let parts = [(facts, ""), (each, " for each i")].into_iter().filter(|part| part.0 != Formula::TRUE);
        let text = parts
            .map(|(test, scope)| format!("{quote}{}{quote}{scope}", self.notation().formula(&test)))
            .join(", and ");
        Some(text).filter(|text| !text.is_empty())
    }
}
