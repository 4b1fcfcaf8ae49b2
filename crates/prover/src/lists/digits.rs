//! Moves that choose something for every item at once, such as whether it is in a subset.
//!
//! The rules spell such a choice as a number with a digit for each item: a mask in `range(1 << len(a))`, or the code that
//! the reader's `product` and `combinations` count through. Where they use only its digits, the number is dropped, and
//! the digits become a second list beside the items, which is [`chosen`].

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{Binder, Decider, Factor, Formula, Function, Knowledge, Rewrite, Set, Symbolic, Term, Var};

use super::game::Move;
use super::tally::{INDEX, Tally, always, everywhere};
use super::weakening::Region;
use crate::heaps::{LENGTH, is_item};

/// What one of a move's choices is for the item at an index. It is zero outside the list.
pub fn chosen(choice: usize, index: impl Into<Term>) -> Term {
    Term::from(choice as i128).binary(Function::Chosen, index)
}

pub fn is_chosen(factor: &Factor) -> bool {
    factor.as_applied(Function::Chosen).is_some()
}

/// Whether an expression reads an item, or a choice for one.
pub fn reads_list(expression: &impl Symbolic) -> bool {
    expression.has(|factor| is_item(factor) || is_chosen(factor))
}

/// How many choices an expression speaks of.
pub fn choices_in(expression: &impl Symbolic) -> usize {
    let number = |factor: &&Factor| usize::try_from(factor.as_applied(Function::Chosen)?[0].as_constant()?).ok();
    expression.factors().iter().filter_map(number).max().map_or(0, |last| last + 1)
}

/// Puts the choices in the place of a number's digits.
struct Digits {
    code: Var,
    radix: Term,
    choice: usize,
}

impl Digits {
    /// The place whose weight this is.
    fn place(&self, weight: &Term) -> Option<Term> {
        weight.as_applied(Function::Pow).filter(|pair| pair[0] == self.radix).map(|pair| pair[1].clone())
    }

    /// The place of the last digit of `code // radix**place`.
    fn shifted(&self, term: &Term) -> Option<Term> {
        term.as_applied(Function::Div).filter(|pair| pair[0] == self.code.into()).and_then(|pair| self.place(&pair[1]))
    }

    /// The place of the bit in `code & 1 << place`.
    fn masked(&self, term: &Term) -> Option<Term> {
        let [a, b] = term.as_applied(Function::And).filter(|_| self.radix == 2.into())? else { return None };
        [(a, b), (b, a)].into_iter().find(|it| *it.0 == self.code.into()).and_then(|it| self.place(it.1))
    }
}

impl Rewrite for Digits {
    fn factor(&mut self, factor: &Factor) -> Term {
        match factor {
            Factor::Apply(Function::Mod, pair)
                if let Some(place) = self.shifted(&pair[0]).filter(|_| pair[1] == self.radix) =>
            {
                chosen(self.choice, place)
            }
            Factor::Apply(Function::BitCount, only) if only[0] == self.code.into() && self.radix == 2.into() => {
                Tally::over_all(Function::Add, chosen(self.choice, INDEX)).term()
            }
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let place = match formula {
            Formula::Divides(radix, term) if *radix == self.radix => self.shifted(term),
            Formula::Zero(term) if *term == self.code.into() => {
                return everywhere(&Formula::equal(chosen(self.choice, INDEX), 0));
            }
            Formula::Zero(term) => self.masked(term),
            _ => None,
        };
        match place {
            Some(place) => Formula::equal(chosen(self.choice, place), 0),
            None => formula.descend(self),
        }
    }
}

/// The base in which a variable goes through all numbers with a digit for each item, and whether it leaves out the
/// first and the last of them.
fn radix_of(binder: &Binder, budget: &Budget) -> Option<(Term, [bool; 2])> {
    let Set::Range { start, stop: Some(stop), step: 1 } = &binder.set else { return None };
    let [radix, length] = (stop - stop.offset()).as_applied(Function::Pow)?.to_vec().try_into().ok()?;
    let skips = [start.as_constant()?, -stop.offset()];
    let is_whole = skips.iter().all(|skip| (0..=1).contains(skip)) && always(&Formula::equal(length, LENGTH), budget);
    is_whole.then(|| (radix, skips.map(|skip| skip == 1)))
}

/// The move with a choice for a variable, if that is only read digit by digit.
fn without_code(rule: &Move, at: usize, budget: &Budget) -> Option<Move> {
    let (radix, [skips_first, skips_last]) = radix_of(&rule.binders[at], budget)?;
    let (mut rest, choice) = (rule.clone(), choices_in(rule));
    let code = rest.binders.remove(at).var;
    let mut rest =
        Some(rest.rewrite(&mut Digits { code, radix: radix.clone(), choice })).filter(|it| !it.mentions(code))?;

    // The reader's `product` keeps its base in a loop of one round.
    let only_value = |binder: &Binder| match &binder.set {
        Set::Range { start, stop: Some(stop), step: 1 } if binder.term() == radix && *stop == start + 1 => {
            Some(start.clone())
        }
        _ => None,
    };
    let radix = match rest.binders.iter().enumerate().find_map(|(at, binder)| Some((at, only_value(binder)?))) {
        Some((at, value)) => {
            let var = rest.binders.remove(at).var;
            rest = rest.substitute(var, &value);
            value
        }
        None => radix,
    };
    if !Knowledge::default().at_least(&radix, 1) {
        return None;
    }
    let digit = chosen(choice, INDEX);
    let is_skipped = |skips, value: Term| Formula::Constant(skips) & everywhere(&Formula::equal(&digit, value));
    rest.guard = rest.guard
        & everywhere(&Formula::ge(&digit, 0))
        & !is_skipped(skips_first, 0.into())
        & !is_skipped(skips_last, &radix - 1);

    // A base that is the greatest of many bounds says nothing more than those, and would cost every later step.
    let (is_digit, any) = (everywhere(&Formula::lt(digit, &radix)), Region::any());
    let is_needed = || any.excludes(&(rest.guard.clone() & !&is_digit), &mut Decider::light(budget)) != Ok(true);
    if radix.as_constant().is_some() || is_needed() {
        rest.guard = rest.guard & is_digit;
    }
    Some(rest)
}

/// The same moves: for all values of the binders and of the choices that satisfy the guard.
pub fn with_choices(rule: &Move, budget: &Budget) -> Move {
    let simpler = (0..rule.binders.len()).find_map(|at| without_code(rule, at, budget));
    simpler.map_or_else(|| rule.clone(), |simpler| with_choices(&simpler, budget))
}

/// A formula that can be true if this one can, with choices for the numbers that it says exist.
pub fn opened(formula: &Formula, budget: &Budget) -> Formula {
    let mut rule = Move { binders: Vec::new(), guard: formula.clone(), target: None, span: Default::default() };
    let holds_code =
        |formula: &Formula| formula.find(&mut |it| it.binder().is_some_and(|it| radix_of(it, budget).is_some()));
    while let Some((at, Formula::Exists(search))) =
        rule.guard.conjuncts().iter().find_position(|part| matches!(part, Formula::Exists(_)) && holds_code(part))
    {
        let (binder, mut parts) = (Binder::fresh(search.binder.set.clone()), rule.guard.conjuncts().to_vec());
        parts[at] = search.body.substitute(search.binder.var, binder.var);
        rule.guard = Formula::all(parts);
        rule.binders.push(binder);
    }
    let Move { binders, guard, .. } = with_choices(&rule, budget);
    Formula::all(binders.iter().map(Binder::constraint)) & guard
}
