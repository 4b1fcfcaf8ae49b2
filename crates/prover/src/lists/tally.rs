//! What a formula says of a whole list, as a few numbers: sums, xors, least and greatest values over its items.
//!
//! A tally's term reads one item, and perhaps the next few: `a[i] != a[i + 1]` counts the runs. A sum over a stretch is the
//! difference of two *prefixes*, each of which is the sum over the indices below some number.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{
    Assignment, Binder, Decider, Factor, Formula, Function, Knowledge, Rewrite, Set, Subexpression, Symbolic, Term, Var,
};

use crate::heaps::{LENGTH, is_item};

/// The index in a tally.
pub const INDEX: Var = Var(LENGTH.0 - 1);
/// The power of two that picks one column of the items' binary digits.
pub const COLUMN: Var = Var(LENGTH.0 - 2);
/// The largest modulus whose remainders are told apart one by one.
pub const LARGEST_MODULUS: i128 = 8;

/// The item at an index. It is zero outside the list.
pub fn item(index: impl Into<Term>) -> Term {
    index.into().unary(Function::Item)
}

pub fn indices() -> Set {
    Set::range(0, LENGTH)
}

pub fn is_inside(index: &Term) -> Formula {
    Formula::ge(index, 0) & Formula::lt(index, LENGTH)
}

/// That `test`, which speaks of [`INDEX`], holds at every index.
pub fn everywhere(test: &Formula) -> Formula {
    !Formula::exists(&[Binder { var: INDEX, set: indices() }], !test)
}

/// The indices at which an expression reads the list.
pub fn places_read(expression: &impl Symbolic) -> Vec<Term> {
    expression.factors().into_iter().filter_map(|factor| Some(factor.as_applied(Function::Item)?[0].clone())).collect()
}

/// A term said of the item at [`INDEX`], and the place that it reads, if it depends on one item and nothing else.
pub fn of_one_item(term: &Term) -> Option<(Term, Term)> {
    let ([place], value) = (places_read(term).try_into().ok()?, Var::fresh());
    let plain = term.replace(&[(item(&place).as_factor()?.clone(), value.into())]);
    let is_other = |factor: &Factor| is_item(factor) || matches!(factor, Factor::Var(var) if *var != value);
    (plain.bound().is_empty() && !plain.has(is_other)).then(|| (plain.substitute(value, item(INDEX)), place))
}

/// Each comparison in an expression that depends on one item and nothing else, said of the item at [`INDEX`].
pub fn item_tests(expression: &impl Symbolic) -> Vec<Formula> {
    let mut tests = Vec::new();
    expression.find(&mut |node| {
        if let Subexpression::Formula(test @ (Formula::Zero(_) | Formula::NonNegative(_) | Formula::Divides(..))) = node
        {
            tests.extend(of_one_item(&test.clone().into()).map(|(test, _)| Formula::ge(test, 1)));
        }
        false
    });
    tests.into_iter().unique().collect()
}

/// The small numbers by which an expression takes remainders, each with what it divides.
pub fn remainders(expression: &impl Symbolic) -> Vec<(i128, &Term)> {
    let mut found = Vec::new();
    expression.find(&mut |node| {
        let (modulus, dividend) = match node {
            Subexpression::Formula(Formula::Divides(modulus, dividend)) => (modulus, dividend),
            Subexpression::Factor(Factor::Apply(Function::Mod, pair)) => (&pair[1], &pair[0]),
            _ => return false,
        };
        found.extend(modulus.as_constant().filter(|it| (2..=LARGEST_MODULUS).contains(it)).map(|it| (it, dividend)));
        false
    });
    found
}

/// What to replace, to say something about [`INDEX`] and the items from there on of this index and these values.
pub fn at_index(index: &Term, values: &[Term]) -> Vec<(Factor, Term)> {
    let place = |ahead: i128| Factor::Apply(Function::Item, [Term::from(INDEX) + ahead].into());
    (0..).map(place).zip(values.iter().cloned()).chain([(Factor::Var(INDEX), index.clone())]).collect()
}

/// Whether the variable of some loop around the expression occurs in it.
pub fn has_loop_variable(expression: &impl Symbolic) -> bool {
    let bound = expression.bound();
    expression.has(|factor| matches!(factor, Factor::Var(var) if var.is_fresh() && !bound.contains(var)))
}

/// Whether the formula holds for every list, whatever its items are.
pub fn always(formula: &Formula, budget: &Budget) -> bool {
    let items = formula.factors().into_iter().filter(|factor| is_item(factor));
    let names = items.map(|factor| (factor.clone(), Var::fresh().into())).collect_vec();
    let (formula, length) = (formula.replace(&names), Formula::ge(LENGTH, 0));
    !formula.has(is_item) && Decider::light(budget).refutes(&(length & !formula)) == Ok(true)
}

/// A fold over some indices of the list. That of an xor goes over all, and that of a sum over a prefix.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tally {
    pub function: Function,
    pub set: Set,
    /// It reads the list only at [`INDEX`] and, unless it is an extreme, up to [`Tally::reach`] places further on.
    pub each: Term,
}

impl Tally {
    pub fn over_all(function: Function, each: Term) -> Self {
        Self { function, set: indices(), each }
    }

    pub fn of(factor: &Factor) -> Option<Self> {
        let Factor::Fold(function, fold) = factor else { return None };
        let tally = || Self { function: *function, set: fold.binder.set.clone(), each: fold.body.clone() };
        (fold.binder.var == INDEX).then(tally)
    }

    pub fn all_in(expression: &impl Symbolic) -> Vec<Self> {
        expression.factors().into_iter().filter_map(Self::of).collect()
    }

    pub fn term(&self) -> Term {
        Term::fold(self.function, self.binder(), self.each.clone())
    }

    fn binder(&self) -> Binder {
        Binder { var: INDEX, set: self.set.clone() }
    }

    /// Whether the item at this index takes part.
    pub fn takes(&self, index: &Term) -> Formula {
        self.binder().constraint().substitute(INDEX, index)
    }

    /// How many items take part.
    pub fn members(&self) -> Term {
        match &self.set {
            Set::Range { start, stop: Some(stop), step } => {
                ((stop - start) * step.signum() + (step.abs() - 1)).binary(Function::Div, step.abs())
            }
            _ => 0.into(),
        }
    }

    /// The first index that a sum leaves out.
    pub fn stop(&self) -> Option<&Term> {
        match &self.set {
            Set::Range { start, stop, step: 1 } if *start == 0.into() => stop.as_ref(),
            _ => None,
        }
    }

    /// Whether it is a sum that may leave some items out.
    pub fn is_prefix(&self) -> bool {
        self.function == Function::Add && self.set != indices()
    }

    /// How many items after its own a term reads.
    pub fn reach(&self) -> i128 {
        places_read(&self.each).iter().map(Term::offset).max().unwrap_or(0)
    }

    /// What `value` gives at this index.
    pub fn of_value(&self, index: &Term, value: &Term) -> Term {
        self.of_values(index, std::slice::from_ref(value))
    }

    /// The same where the next items are replaced too.
    pub fn of_values(&self, index: &Term, values: &[Term]) -> Term {
        self.each.replace(&at_index(index, values))
    }

    pub fn at(&self, index: &Term) -> Term {
        self.of_value(index, &item(index))
    }

    /// Whether the order of the items is of no account.
    pub fn is_symmetric(&self) -> bool {
        self.set == indices() && !self.of_value(&INDEX.into(), &Var::fresh().into()).mentions(INDEX)
    }

    pub fn is_extreme(&self) -> bool {
        matches!(self.function, Function::Min | Function::Max)
    }

    /// For an extreme: 1 if it is the greatest, and -1 if it is the least.
    pub fn direction(&self) -> i128 {
        if self.function == Function::Max { 1 } else { -1 }
    }

    /// For the count of ones in a [`COLUMN`], the modulus under which alone it occurs.
    pub fn column_modulus(&self) -> Option<i128> {
        self.each.as_applied(Function::Mod).filter(|_| self.each.mentions(COLUMN))?[1].as_constant()
    }

    /// `total` with `amount` put in or, for a `sign` of -1, taken out.
    pub fn joined(&self, total: Term, amount: Term, sign: i128) -> Term {
        if self.function == Function::Add { total + amount * sign } else { total.binary(Function::Xor, amount) }
    }

    /// The same as [`Tally::of_value`], up to the modulus of a column.
    pub fn share(&self, index: &Term, value: &Term) -> Term {
        let amount = self.of_value(index, value);
        match (self.column_modulus(), amount.as_applied(Function::Mod)) {
            (Some(_), Some([bit, _])) => bit.clone(),
            _ => amount,
        }
    }
}

pub fn is_bit(term: &Term) -> bool {
    Knowledge::default().shows(&(Formula::ge(term, 0) & Formula::le(term, 1)))
}

/// The expression with the value of each fold that depends on no loop around it, so that no round computes it again.
pub fn settled<T: Symbolic>(expression: &T, at: &mut Assignment) -> T {
    struct Settling<'a>(&'a mut Assignment);

    impl Rewrite for Settling<'_> {
        fn factor(&mut self, factor: &Factor) -> Term {
            let term = factor.descend(self);
            if let Factor::Fold(..) = factor { self.0.term(&term).map_or(term, Term::from) } else { term }
        }

        fn formula(&mut self, formula: &Formula) -> Formula {
            formula.descend(self)
        }
    }

    expression.rewrite(&mut Settling(at))
}

/// Puts a term in the place of each tally.
pub struct ByTally<F>(pub F);

impl<F: FnMut(&Tally) -> Term> Rewrite for ByTally<F> {
    fn factor(&mut self, factor: &Factor) -> Term {
        match Tally::of(factor) {
            Some(tally) => self.0(&tally),
            None => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}
