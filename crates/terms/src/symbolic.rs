//! Searching and rewriting, for terms and formulas alike.

use crate::{Binder, Factor, Formula, Set, Term, Var};

/// A change that is made to each direct part of an expression.
pub trait Rewrite {
    fn factor(&mut self, factor: &Factor) -> Term;
    fn formula(&mut self, formula: &Formula) -> Formula;

    /// Rewrites a binder's set and its scope.
    fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T)
    where
        Self: Sized,
    {
        (Binder { var: binder.var, set: binder.set.rewrite(self) }, scope.rewrite(self))
    }
}

/// A node met in a search.
#[derive(Clone, Copy)]
pub enum Subexpression<'a> {
    Factor(&'a Factor),
    Formula(&'a Formula),
}

impl<'a> Subexpression<'a> {
    pub fn binder(self) -> Option<&'a Binder> {
        match self {
            Self::Formula(Formula::Exists(search)) | Self::Factor(Factor::First(search)) => Some(&search.binder),
            Self::Factor(Factor::Fold(_, fold)) => Some(&fold.binder),
            Self::Factor(Factor::Carried(recurrence)) => Some(&recurrence.binder),
            _ => None,
        }
    }
}

/// What terms, formulas and sets have in common.
pub trait Symbolic: Sized + Clone {
    /// Whether `test` holds of some factor or formula within. Outer nodes come first.
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool;

    fn rewrite(&self, how: &mut impl Rewrite) -> Self;

    /// Whether the variable occurs, free or bound.
    fn mentions(&self, var: Var) -> bool {
        self.has(|factor| *factor == Factor::Var(var))
    }

    fn has(&self, test: impl Fn(&Factor) -> bool) -> bool {
        self.find(&mut |node| matches!(node, Subexpression::Factor(factor) if test(factor)))
    }

    /// The factors within, each once, outer ones first.
    fn factors(&self) -> Vec<&Factor> {
        let mut factors = Vec::new();
        self.find(&mut |node| {
            if let Subexpression::Factor(factor) = node
                && !factors.contains(&factor)
            {
                factors.push(factor);
            }
            false
        });
        factors
    }

    /// The variable of each binder within.
    fn bound(&self) -> Vec<Var> {
        let mut vars = Vec::new();
        self.find(&mut |node| {
            vars.extend(node.binder().map(|binder| binder.var));
            if let Subexpression::Factor(Factor::Carried(recurrence)) = node {
                vars.extend(&recurrence.carried);
            }
            false
        });
        vars
    }

    /// How many nodes it has when written out, or `most` if that is fewer. Shared parts can make a small value huge.
    fn size(&self, most: usize) -> usize {
        let mut nodes = 0;
        self.find(&mut |_| {
            nodes += 1;
            nodes >= most
        });
        nodes
    }

    fn exceeds(&self, nodes: usize) -> bool {
        self.size(nodes + 1) > nodes
    }

    /// Replaces factors, all at once. Bound variables are left alone, and renamed where they would capture.
    #[must_use]
    fn replace(&self, pairs: &[(Factor, Term)]) -> Self {
        self.rewrite(&mut Replacement(pairs))
    }

    #[must_use]
    fn substitute(&self, var: Var, with: impl Into<Term>) -> Self {
        self.replace(&[(Factor::Var(var), with.into())])
    }

    /// This expression about a position, said of the position whose words are `words`.
    #[must_use]
    fn at(&self, words: &[Term]) -> Self {
        self.replace(&(0..).map(|index| Factor::Var(Var(index))).zip(words.iter().cloned()).collect::<Vec<_>>())
    }
}

/// How many more nodes a rewriting may write out. Splitting into cases is exponential, and polls no budget.
pub struct Room(usize);

impl Default for Room {
    fn default() -> Self {
        Self(100_000)
    }
}

impl Room {
    /// Takes the room for these copies, if there is enough.
    pub fn take(&mut self, copies: usize, expression: &impl Symbolic) -> bool {
        self.0.checked_sub(copies * expression.size(self.0 + 1)).map(|left| self.0 = left).is_some()
    }
}

struct Replacement<'a>(&'a [(Factor, Term)]);

impl Rewrite for Replacement<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        match self.0.iter().find(|pair| pair.0 == *factor) {
            Some(pair) => pair.1.clone(),
            None => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }

    fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T) {
        let (mut var, set) = (binder.var, binder.set.rewrite(self));
        let mut pairs = self.0.to_vec();
        pairs.retain(|pair| {
            !pair.0.find(&mut |node| matches!(node, Subexpression::Factor(&Factor::Var(v)) if v == var))
        });
        if pairs.iter().any(|pair| pair.1.mentions(var)) {
            var = Var::fresh();
            pairs.push((Factor::Var(binder.var), var.into()));
        }
        (Binder { var, set }, scope.replace(&pairs))
    }
}

impl Factor {
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool {
        test(Subexpression::Factor(self))
            || match self {
                Self::Var(_) => false,
                Self::Apply(_, arguments) => arguments.iter().any(|argument| argument.find(test)),
                Self::If(choice) => choice.test.find(test) || choice.then.find(test) || choice.otherwise.find(test),
                Self::First(search) => search.binder.set.find(test) || search.body.find(test),
                Self::Fold(_, fold) => fold.binder.set.find(test) || fold.body.find(test),
                Self::Carried(recurrence) => recurrence.find(test),
            }
    }

    /// Rewrites the parts of this factor.
    pub fn descend(&self, how: &mut impl Rewrite) -> Term {
        match self {
            Self::Var(var) => (*var).into(),
            Self::Apply(function, arguments) => {
                Term::apply(*function, arguments.iter().map(|argument| argument.rewrite(how)).collect::<Vec<_>>())
            }
            Self::If(choice) => {
                Term::choose(how.formula(&choice.test), choice.then.rewrite(how), choice.otherwise.rewrite(how))
            }
            Self::First(search) => {
                let (binder, test) = how.bound(&search.binder, &search.body);
                Term::first(binder, test)
            }
            Self::Fold(function, fold) => {
                let (binder, item) = how.bound(&fold.binder, &fold.body);
                Term::fold(*function, binder, item)
            }
            Self::Carried(recurrence) => Self::Carried(recurrence.rewrite(how).into()).into(),
        }
    }
}

impl Symbolic for Term {
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool {
        self.parts().iter().any(|part| part.0.find(test))
    }

    fn rewrite(&self, how: &mut impl Rewrite) -> Self {
        self.parts().iter().fold(self.offset().into(), |sum, (factor, times)| sum + how.factor(factor) * *times)
    }
}

impl Formula {
    /// Rewrites the parts of this formula.
    pub fn descend(&self, how: &mut impl Rewrite) -> Self {
        match self {
            Self::Constant(_) => self.clone(),
            Self::Zero(term) => Self::equal(term.rewrite(how), 0),
            Self::NonNegative(term) => Self::ge(term.rewrite(how), 0),
            Self::Divides(d, n) => Self::divides(d.rewrite(how), n.rewrite(how)),
            Self::Prime(n) => Self::prime(n.rewrite(how)),
            Self::Square(n) => Self::square(&n.rewrite(how)),
            Self::Accepts(acceptor, terms) => Self::accepts(&acceptor.0, terms.iter().map(|term| term.rewrite(how))),
            Self::Not(inner) => !how.formula(inner),
            Self::All(parts) => Self::all(parts.iter().map(|part| how.formula(part))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| how.formula(part))),
            Self::Exists(quantified) => {
                let (binder, body) = how.bound(&quantified.binder, &quantified.body);
                Self::exists(&[binder], body)
            }
        }
    }
}

impl Symbolic for Formula {
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool {
        test(Subexpression::Formula(self))
            || match self {
                Self::Constant(_) => false,
                Self::Zero(term) | Self::NonNegative(term) | Self::Prime(term) | Self::Square(term) => term.find(test),
                Self::Divides(d, n) => d.find(test) || n.find(test),
                Self::Accepts(_, terms) => terms.iter().any(|term| term.find(test)),
                Self::Not(inner) => inner.find(test),
                Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.find(test)),
                Self::Exists(quantified) => quantified.binder.set.find(test) || quantified.body.find(test),
            }
    }

    fn rewrite(&self, how: &mut impl Rewrite) -> Self {
        how.formula(self)
    }
}

impl Symbolic for Set {
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool {
        match self {
            Self::Range { start, stop, .. } => start.find(test) || stop.as_ref().is_some_and(|stop| stop.find(test)),
            Self::Divisors(n) => n.find(test),
            Self::Nodes { size, degree, .. } => size.find(test) || degree.find(test),
            Self::Powers(_) | Self::Integers => false,
        }
    }

    fn rewrite(&self, how: &mut impl Rewrite) -> Self {
        match self {
            Self::Range { start, stop, step } => Self::Range {
                start: start.rewrite(how),
                stop: stop.as_ref().map(|stop| stop.rewrite(how)),
                step: *step,
            },
            Self::Divisors(n) => Self::Divisors(n.rewrite(how)),
            Self::Nodes { leaves, size, degree } => {
                Self::Nodes { leaves: *leaves, size: size.rewrite(how), degree: degree.rewrite(how) }
            }
            Self::Powers(_) | Self::Integers => self.clone(),
        }
    }
}
