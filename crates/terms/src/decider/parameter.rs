//! Large constants as variables.
//!
//! An automaton for `n - m <= 10**9` needs a billion states, but one for `n - m <= k` needs three. A law about a
//! large constant is usually true of every large value, so it is first tried for all of them.

use super::approximation::is_small_modulus;
use crate::{Binder, Factor, Formula, Function, Rewrite, Set, Subexpression, Symbolic, Term, Var};

const LARGE: i128 = 512;
/// A constant this near to a small multiple of another is written in terms of it.
const NEAR: i128 = 16;
const MOST: usize = 3;

/// The constants that have become variables.
#[derive(Default)]
struct Parameters(Vec<i128>);

/// These lie far above the words of any position, and below the fresh variables.
fn parameter(index: usize) -> Var {
    Var((1 << 31) - index as u64)
}

impl Parameters {
    /// The term with a variable for its offset, if that is large.
    fn open(&mut self, term: &Term) -> Term {
        let offset = term.offset();
        if !(LARGE..1 << 100).contains(&offset.abs()) {
            return term.clone();
        }
        let near = |(index, &value): (usize, &i128)| {
            let times = (-2..=2).find(|times| (offset - times * value).abs() <= NEAR)?;
            Some(term + (Term::from(parameter(index)) - value) * times)
        };
        self.0.iter().enumerate().find_map(near).unwrap_or_else(|| {
            self.0.push(offset.abs());
            term + (Term::from(parameter(self.0.len() - 1)) - offset.abs()) * offset.signum()
        })
    }

    fn term(&mut self, term: &Term) -> Term {
        let inner = term.rewrite(self);
        self.open(&inner)
    }
}

impl Rewrite for Parameters {
    fn factor(&mut self, factor: &Factor) -> Term {
        match factor {
            Factor::Apply(function @ (Function::Mod | Function::Min | Function::Max), pair) => {
                Term::apply(*function, [self.term(&pair[0]), self.term(&pair[1])])
            }
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Zero(term) => Formula::equal(self.term(term), 0),
            Formula::NonNegative(term) => Formula::ge(self.term(term), 0),
            Formula::Divides(d, n) => Formula::divides(self.term(d), self.term(n)),
            Formula::Exists(search) if matches!(search.binder.set, Set::Range { .. }) => {
                let body = self.formula(&(search.binder.constraint() & search.body.clone()));
                Formula::exists(&[Binder { var: search.binder.var, set: Set::Integers }], body)
            }
            _ => formula.descend(self),
        }
    }
}

/// A formula that can be true if this one can, where a large constant would make the automata large.
pub fn generalise(formula: &Formula) -> Option<Formula> {
    let large = |term: &Term| term.offset().unsigned_abs() >= LARGE.unsigned_abs();
    let costly = |term: &Term| large(term) && !term.parts().is_empty();
    let modulus = |term: &Term| large(term) && !is_small_modulus(term);
    let needed = formula.find(&mut |node| match node {
        Subexpression::Formula(Formula::Zero(term) | Formula::NonNegative(term)) => {
            large(term) && term.parts().len() > 1
        }
        Subexpression::Formula(Formula::Divides(d, _)) => modulus(d),
        Subexpression::Factor(Factor::Apply(Function::Mod, pair)) => modulus(&pair[1]),
        Subexpression::Factor(Factor::Apply(Function::Min | Function::Max, pair)) => pair.iter().any(costly),
        _ => false,
    });
    let mut parameters = Parameters::default();
    let general = needed.then(|| formula.rewrite(&mut parameters)).filter(|_| parameters.0.len() <= MOST)?;
    let bounds = (0..parameters.0.len()).map(|index| Formula::ge(parameter(index), 2 * NEAR));
    Some(general & Formula::all(bounds))
}
