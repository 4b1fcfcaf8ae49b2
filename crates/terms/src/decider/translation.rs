//! The exact translation of a formula, once it is approximated, into the language of the automata.

use lastmove_automata::{Automatic, BitOp, Linear};

use super::exponent::stand_in;
use crate::{Factor, Formula, Function, Scoped, Set, Term, Var};

/// `None` if some part is not automatic.
pub fn translate(formula: &Formula) -> Option<Automatic> {
    let mut atom = Definitions::default();
    let test = match formula {
        Formula::Constant(truth) => Automatic::constant(*truth),
        Formula::Zero(term) => atom.zero(term)?,
        Formula::NonNegative(term) => Automatic::ge(atom.sum(term)?, 0),
        Formula::Divides(d, n) => Automatic::divisible(atom.sum(n)?, d.as_constant()?),
        Formula::Accepts(acceptor, terms) => {
            Automatic::member(&acceptor.0, terms.iter().map(|term| atom.sum(term)).collect::<Option<Vec<_>>>()?)
        }
        Formula::Prime(_) | Formula::Square(_) => return None,
        Formula::Not(inner) => !translate(inner)?,
        Formula::All(parts) => Automatic::all(parts.iter().map(translate).collect::<Option<Vec<_>>>()?),
        Formula::Any(parts) => Automatic::any(parts.iter().map(translate).collect::<Option<Vec<_>>>()?),
        Formula::Exists(search) => {
            let Scoped { binder, body } = &**search;
            let within = match binder.set {
                Set::Powers(base) => Automatic::power(binder.var, base),
                Set::Range { .. } | Set::Integers => translate(&binder.constraint())?,
                Set::Divisors(_) | Set::Nodes { .. } => return None,
            };
            Automatic::exists([binder.var], Automatic::all([within, translate(body)?]))
        }
    };
    Some(atom.close(test))
}

/// Variables for the factors of one atom. Each has exactly one value, so the atom can be negated.
#[derive(Default)]
struct Definitions {
    named: Vec<(Factor, Var)>,
    facts: Vec<Automatic>,
}

/// `0 <= sum < bound`
fn below(sum: Linear, bound: i128) -> Automatic {
    Automatic::all([Automatic::ge(&sum, 0), Automatic::lt(sum, bound)])
}

/// That `remainder` is `dividend % modulus`.
fn remainder(dividend: Linear, modulus: i128, remainder: &Linear) -> Automatic {
    let size = remainder.clone() * modulus.signum();
    Automatic::all([Automatic::divisible(dividend - remainder, modulus), below(size, modulus.abs())])
}

fn constant_modulus(factor: &Factor) -> Option<(&Term, i128)> {
    let [dividend, modulus] = factor.as_applied(Function::Mod)? else { return None };
    Some((dividend, modulus.as_constant().filter(|&modulus| modulus != 0)?))
}

impl Definitions {
    fn close(self, test: Automatic) -> Automatic {
        let vars = self.named.into_iter().map(|pair| pair.1);
        Automatic::exists(vars, Automatic::all(self.facts.into_iter().chain([test])))
    }

    /// An equation for a remainder is a congruence, whose automaton is far smaller than the remainder's.
    fn zero(&mut self, term: &Term) -> Option<Automatic> {
        let unit = |(factor, times): &'_ (Factor, i128)| constant_modulus(factor).is_some() && times.abs() == 1;
        let Some((factor, times)) = term.parts().iter().find(|part| unit(part)) else {
            return Some(Automatic::eq(self.sum(term)?, 0));
        };
        let ((dividend, modulus), rest) = (constant_modulus(factor)?, Term::from(factor.clone()) - term * *times);
        Some(match rest.as_factor().and_then(constant_modulus) {
            Some((other, same)) if same == modulus => Automatic::divisible(self.sum(&(dividend - other))?, modulus),
            _ => remainder(self.sum(dividend)?, modulus, &self.sum(&rest)?),
        })
    }

    fn sum(&mut self, term: &Term) -> Option<Linear> {
        let add = |sum: Linear, (factor, times): &(Factor, i128)| Some(sum + Linear::from(self.name(factor)?) * *times);
        term.parts().iter().try_fold(term.offset().into(), add)
    }

    fn name(&mut self, factor: &Factor) -> Option<Var> {
        if let Factor::Var(var) = factor {
            return Some(*var);
        }
        if let Some((_, var)) = self.named.iter().find(|pair| pair.0 == *factor) {
            return Some(*var);
        }
        let var = Var::fresh();
        let fact = define(var, factor)?;
        self.named.push((factor.clone(), var));
        self.facts.push(fact);
        Some(var)
    }
}

/// That `var` is the value of `factor`, with no other free variables than its own.
fn define(var: Var, factor: &Factor) -> Option<Automatic> {
    let is = |value: &Term| match value.as_factor() {
        Some(inner) if inner.is_compound() => define(var, inner),
        _ => translate(&Formula::equal(var, value)),
    };
    let choose = |test: &Formula, then: &Term, otherwise: &Term| {
        let test = translate(test)?;
        Some(Automatic::any([[test.clone(), is(then)?], [!test, is(otherwise)?]].map(Automatic::all)))
    };
    let mut inner = Definitions::default();
    let fact = match factor {
        Factor::If(choice) => choose(&choice.test, &choice.then, &choice.otherwise)?,
        _ if let Some((x, c)) = stand_in(factor) => match c {
            0 => {
                let size = inner.sum(&x.unary(Function::Abs))?;
                let least = Automatic::any([Automatic::ge(size.clone() * 2, var), Automatic::eq(var, 1)]);
                Automatic::all([Automatic::power(var, 2), Automatic::lt(size, var), least])
            }
            _ => {
                let whole = Term::from(2).binary(Function::Pow, x.unary(Function::BitLength));
                is(&whole.binary(if c > 0 { Function::Mul } else { Function::Div }, 1 << c.abs()))?
            }
        },
        Factor::Apply(function, arguments) => match (function, &arguments[..]) {
            (Function::Min, [a, b]) => choose(&Formula::le(a, b), a, b)?,
            (Function::Max, [a, b]) => choose(&Formula::ge(a, b), a, b)?,
            (Function::Abs, [a]) => choose(&Formula::ge(a, 0), a, &-a)?,
            (Function::Mod, [a, _]) => remainder(inner.sum(a)?, constant_modulus(factor)?.1, &var.into()),
            (Function::Div, [a, b]) => {
                let divisor = b.as_constant().filter(|&divisor| divisor != 0)?;
                below((inner.sum(a)? - Linear::from(var) * divisor) * divisor.signum(), divisor.abs())
            }
            (Function::And, [a, b]) => Automatic::bits(BitOp::And, inner.sum(a)?, inner.sum(b)?, var),
            (Function::Or, [a, b]) => Automatic::bits(BitOp::Or, inner.sum(a)?, inner.sum(b)?, var),
            (Function::Xor, [a, b]) => Automatic::bits(BitOp::Xor, inner.sum(a)?, inner.sum(b)?, var),
            _ => return None,
        },
        _ => return None,
    };
    Some(inner.close(fact))
}
