//! Python's integer operators in C++, whose `/` and `%` round towards zero and whose integers overflow.

use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{Signed, ToPrimitive};
use ruff_python_ast::Operator;

use super::code::{Binding, Code, Type};
use super::integer::Integer;
use super::{Translation, Translator, Width};

impl Translator<'_> {
    /// A call of one of `helpers.cpp`.
    pub(super) fn helper(&mut self, name: &'static str, arguments: &[&Code], kind: Type) -> Code {
        self.pass.helpers.insert(name);
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        Code::atom(format!("{name}({})", arguments.join(", ")), kind)
    }

    pub(super) fn integer(&mut self, n: &BigInt) -> Translation<Code> {
        if !Integer::exactly(n.clone()).is_bounded() {
            return Err("a constant is too large".into());
        }
        self.int(Integer::exactly(n.clone()));
        Ok(Code::integer(n))
    }

    /// An integer as an index, or as the argument of a helper that takes a `long long`.
    pub(super) fn native(&self, code: &Code) -> Code {
        match self.width {
            Width::Wide if !code.narrow => {
                Code::new(format!("(long long){}", code.within(Binding::Prefix)), code.kind.clone(), Binding::Prefix)
            }
            _ => code.clone(),
        }
    }

    /// The lesser or the greater of two values.
    pub(super) fn extreme(&mut self, name: &str, a: &Code, b: &Code) -> Translation<Code> {
        let kind = match (a.kind.interval(), b.kind.interval()) {
            (Some(x), Some(y)) => Type::Int(x.either(&y, if name == "min" { x.min(*y) } else { x.max(*y) })),
            _ => a.kind.join(&b.kind)?,
        };
        kind.check_comparable(true)?;
        let explicit = if a.narrow || b.narrow { "<Int>" } else { "" };
        Ok(Code::atom(format!("{name}{explicit}({}, {})", a.to(&kind).text, b.to(&kind).text), kind))
    }

    pub(super) fn binary(&mut self, a: &Code, operator: Operator, b: &Code) -> Translation<Code> {
        if a.kind == Type::Unknown || b.kind == Type::Unknown {
            return Ok(self.gap());
        }
        let (Some(x), Some(y)) = (a.kind.interval(), b.kind.interval()) else {
            return self.of_sequences(a, operator, b);
        };
        if let Some(n) = a.constant().zip(b.constant()).and_then(|(a, b)| evaluate(&a, operator, &b)) {
            return self.integer(&n);
        }
        let are_natural = x.is_natural() && y.is_natural();
        Ok(match operator {
            Operator::Add => self.growing(a, "+", b, x.plus(*y).into(), "checked_add"),
            Operator::Sub => self.growing(a, "-", b, x.minus(*y).into(), "checked_sub"),
            Operator::Mult => self.growing(a, "*", b, x.times(*y).into(), "checked_mul"),
            Operator::FloorDiv | Operator::Mod => {
                // The quotient must fit even where only the remainder is wanted.
                let quotient = self.int(x.floor_div(*y).into());
                match operator {
                    Operator::FloorDiv if are_natural => a.infix("/", b, quotient),
                    Operator::FloorDiv => self.helper("floor_div", &[a, b], quotient),
                    _ if are_natural => a.infix("%", b, Type::Int(x.floor_mod(*y).into())),
                    _ => self.helper("floor_mod", &[a, b], Type::Int(x.floor_mod(*y).into())),
                }
            }
            Operator::Pow => {
                let (interval, is_square) = (x.pow(*y).into(), b.constant() == Some(2.into()));
                let name = match self.needs_check(&interval) {
                    true => "checked_power",
                    false if is_square => "square",
                    false => "power",
                };
                let kind = self.int(interval);
                self.helper(name, &[a, b][..if name == "square" { 1 } else { 2 }], kind)
            }
            Operator::LShift => {
                let interval = Integer::from(x.shift_left(*y));
                if x.is_natural() && interval.is_bounded() && x.high() != 0 {
                    a.widened().infix("<<", b, self.int(interval))
                } else {
                    let factor = self.binary(&Code::integer(&2.into()), Operator::Pow, b)?;
                    self.binary(a, Operator::Mult, &factor)?
                }
            }
            Operator::RShift => {
                // C++ leaves a shift by the whole width undefined.
                let most = [63, 127, 255][self.width as usize];
                let count =
                    if y.high() > most { self.extreme("min", b, &Code::integer(&most.into()))? } else { b.clone() };
                a.widened().infix(">>", &count, Type::Int(x.shift_right(*y).into()))
            }
            Operator::BitAnd => a.infix("&", b, Type::Int(x.bitwise(&y, x.and(*y)))),
            Operator::BitOr => a.infix("|", b, Type::Int(x.bitwise(&y, x.values.bitwise(*y)))),
            Operator::BitXor => a.infix("^", b, Type::Int(x.bitwise(&y, x.values.bitwise(*y)))),
            Operator::Div | Operator::MatMult => return Err("it uses floating point".into()),
        })
    }

    fn needs_check(&self, interval: &Integer) -> bool {
        !interval.is_bounded() && self.width != Width::Wide
    }

    pub(super) fn growing(
        &mut self,
        a: &Code,
        operator: &'static str,
        b: &Code,
        interval: Integer,
        checked: &'static str,
    ) -> Code {
        let (check, widen) = (self.needs_check(&interval), a.narrow && b.narrow && interval.bits() > 31);
        let kind = self.int(interval);
        match (check, widen) {
            (true, _) => self.helper(checked, &[a, b], kind),
            (_, true) => a.widened().infix(operator, b, kind),
            _ => a.infix(operator, b, kind),
        }
    }

    fn of_sequences(&mut self, a: &Code, operator: Operator, b: &Code) -> Translation<Code> {
        match (&a.kind, operator, &b.kind) {
            (Type::Char | Type::Str, Operator::Add, _) => {
                Ok(a.to(&Type::Str).infix("+", b, a.kind.join(&b.kind)?.join(&Type::Str)?))
            }
            (Type::List(..), Operator::Add, _) => {
                let kind = a.kind.join(&b.kind)?;
                Ok(self.helper("joined", &[&a.to(&kind), &b.to(&kind)], kind))
            }
            (Type::List(item, _), Operator::Mult, Type::Int(_)) if item.interval().is_some() => {
                Ok(self.helper("repeated", &[a, b], a.kind.clone()))
            }
            (Type::Char | Type::Str, Operator::Mult, Type::Int(_)) => {
                Ok(self.helper("repeated", &[&a.to(&Type::Str), b], Type::Str))
            }
            _ => Err(format!("it applies `{operator}` to {} and {}", a.kind.name(), b.kind.name())),
        }
    }
}

fn evaluate(a: &BigInt, operator: Operator, b: &BigInt) -> Option<BigInt> {
    let count = b.to_u8().map(u32::from);
    Some(match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mult => a * b,
        Operator::FloorDiv if b.is_positive() => a.div_floor(b),
        Operator::Mod if b.is_positive() => a.mod_floor(b),
        Operator::Pow => a.pow(count?),
        Operator::LShift => a << count?,
        _ => return None,
    })
}
