//! Operations on numbers and truth values, and the choice of who handles the others.

use itertools::Itertools;
use lastmove_ir::{Const, Entry, Op};
use lastmove_terms::{Formula, Function, Set, Term, Var};

use super::branches::same_node;
use super::digits::is_digit;
use super::text::is_text;
use super::value::Numeral;
use super::{Container, Interpreter, ItemOrder, Items, Result, SymbolicValue, TreePart};

impl Interpreter<'_> {
    pub(super) fn operate(&mut self, op: Op, mut arguments: Vec<SymbolicValue>) -> Result<SymbolicValue> {
        match (op, &arguments[..]) {
            _ if arguments.contains(&SymbolicValue::Missing) => {
                return self.stuck("a value that a loop has left behind");
            }
            _ if let Some(done) = self.of_branches(op, &arguments)? => return Ok(done),
            _ if self.hashes_list(op, &arguments) => return self.stuck("a list or a set in a set, or as a key"),
            // Only the code for `@cache` asks for this default. A function without effects may as well be called again.
            (Op::Get, [SymbolicValue::Global(id), _, missing @ SymbolicValue::Other(Const::Unbound)]) => {
                return self.open_cache(*id).map(|()| missing.clone());
            }
            (Op::SetItem, [SymbolicValue::Global(id), _, value]) if self.caches.contains(id) => {
                return self.snapshot(value, true).map(|_| SymbolicValue::NONE);
            }
            _ if let Some(SymbolicValue::Global(id)) =
                arguments.iter().find(|value| matches!(value, SymbolicValue::Global(_))) =>
            {
                return self.stuck(format_args!("the value of `{}`", self.program.globals[id.index()].name));
            }
            (Op::Default, [value, _]) if value.term().is_some() => return Ok(value.clone()),
            (Op::Tuple, _) => return Ok(SymbolicValue::tuple(arguments)),
            (Op::Split, _) => return Ok(Items::of(Container::Split, arguments).into()),
            (Op::List, _) => return self.new_list(Items::of(Container::List, arguments)),
            (Op::Bool, [value]) => return self.truth(value).map(SymbolicValue::Bool),
            (Op::Not, [value]) => return self.truth(value).map(|truth| SymbolicValue::Bool(!truth)),
            (Op::Apply, [SymbolicValue::Other(Const::Op(op)), rest @ ..]) if op.signature().accepts(rest.len()) => {
                return self.operate(*op, rest.to_vec());
            }
            (Op::Fail, _) => {
                self.fail(Formula::TRUE, "raise an error");
                self.state.live = false;
                return Ok(SymbolicValue::Missing);
            }
            _ => {}
        }
        if let Some(at) = arguments.iter().position(|argument| matches!(argument, SymbolicValue::Choice(_)))
            && let SymbolicValue::Choice(choice) = arguments[at].clone()
        {
            self.spend(1)?;
            let mut case = |test: Formula, value: &SymbolicValue| {
                let (known, test) = (self.state.path.len(), self.simplify(&test));
                if test == Formula::FALSE {
                    return Ok(None);
                }
                self.assume(&test);
                arguments[at] = value.clone();
                let result = self.operate(op, arguments.clone());
                self.state.path.truncate(known);
                result.map(Some)
            };
            return Ok(match (case(choice.test.clone(), &choice.then)?, case(!&choice.test, &choice.otherwise)?) {
                (Some(then), Some(otherwise)) => SymbolicValue::choose(&choice.test, then, otherwise),
                (then, otherwise) => then.or(otherwise).unwrap_or(SymbolicValue::Missing),
            });
        }
        let done = match arguments.iter().map(SymbolicValue::term).collect::<Option<Vec<_>>>() {
            _ if op == Op::Gain => self.gain(&arguments)?,
            _ if let Some(done) = self.of_numeral(op, &arguments) => Some(done),
            _ if let Some(done) = self.of_text(op, &arguments)? => Some(done),
            Some(terms) if !terms.is_empty() => self.numeric(op.plain(), &arguments, &terms),
            _ if op != Op::Is && matches!(arguments.first(), Some(SymbolicValue::Tree { .. })) => {
                self.of_tree(op, &arguments)
            }
            _ => self.general_operation(op, &arguments)?,
        };
        done.or_else(|| self.unknown_test(op)).map_or_else(|| self.stuck(describe(op, &arguments)), Ok)
    }

    fn gain(&mut self, arguments: &[SymbolicValue]) -> Result<Option<SymbolicValue>> {
        let position = match arguments.get(1) {
            None | Some(SymbolicValue::Other(Const::Unbound)) => SymbolicValue::end(),
            Some(SymbolicValue::Gain(..)) => return Ok(None),
            Some(position) => self.snapshot(position, true)?,
        };
        Ok(arguments[0].term().map(|points| SymbolicValue::Gain(points, position.into())))
    }

    /// A proof about a string may do without a part of `valid`, which then says less. [`crate::read_answer`] drops it.
    fn unknown_test(&mut self, op: Op) -> Option<SymbolicValue> {
        let may_drop = self.entry == Entry::Valid && self.layout.sequence.is_some() && self.state.binders.is_empty();
        (may_drop && matches!(op, Op::IsAlpha | Op::IsLower | Op::IsUpper)).then(|| {
            self.unknowns.push(Var::fresh());
            SymbolicValue::Bool(Formula::ge(self.unknowns[self.unknowns.len() - 1], 1))
        })
    }

    fn general_operation(&mut self, op: Op, arguments: &[SymbolicValue]) -> Result<Option<SymbolicValue>> {
        let simple = |value: &SymbolicValue| matches!(value, SymbolicValue::Other(Const::None | Const::Unbound));
        Ok(match (op, arguments) {
            (Op::Is, [a, b]) if simple(a) || simple(b) => Some(SymbolicValue::Bool(Formula::Constant(a == b))),
            (Op::Eq, [a, b]) => self.equal(a, b).map(SymbolicValue::Bool),
            (Op::Ne, [a, b]) => self.equal(a, b).map(|equal| SymbolicValue::Bool(!equal)),
            (Op::Default, [value, default]) => {
                Some(if *value == SymbolicValue::Other(Const::Unbound) { default } else { value }.clone())
            }
            (
                Op::IsInstance,
                [SymbolicValue::Items(_) | SymbolicValue::List(_), SymbolicValue::Other(Const::Op(Op::Dict))],
            ) => Some(SymbolicValue::Bool(Formula::Constant(self.items(&arguments[0])?.class == Container::Dict))),
            (_, [SymbolicValue::List(id), rest @ ..]) if let Some(done) = self.edit(op, *id, rest)? => Some(done),
            _ => self.of_collection(op, arguments)?,
        })
    }

    pub(super) fn truth(&mut self, value: &SymbolicValue) -> Result<Formula> {
        Ok(match value {
            SymbolicValue::Bool(test) => test.clone(),
            SymbolicValue::Int(term) => Formula::unequal(term, 0),
            SymbolicValue::Other(Const::None) => Formula::FALSE,
            SymbolicValue::Other(Const::Str(text)) => Formula::Constant(!text.is_empty()),
            SymbolicValue::Choice(choice) => {
                Formula::choose(choice.test.clone(), self.truth(&choice.then)?, self.truth(&choice.otherwise)?)
            }
            SymbolicValue::Items(items) if items.class == Container::Split => {
                return self.stuck("the truth of a `split`");
            }
            SymbolicValue::List(id) if self.state.lists[*id].items.class == Container::Iterator => Formula::TRUE,
            SymbolicValue::Items(_) | SymbolicValue::List(_) => {
                Formula::any(self.items(value)?.pieces.iter().map(|piece| piece.exists(Formula::TRUE)))
            }
            _ => return self.stuck("the truth of this value"),
        })
    }

    /// Python's `==`.
    pub(super) fn equal(&mut self, a: &SymbolicValue, b: &SymbolicValue) -> Option<Formula> {
        let plain = |value: &SymbolicValue| matches!(value, SymbolicValue::Other(Const::None | Const::Str(_)));
        Some(match (a, b) {
            (SymbolicValue::Bool(a), SymbolicValue::Bool(b)) => a.iff(b),
            _ if let Some((a, b)) = a.term().zip(b.term()) => Formula::equal(a, b),
            (SymbolicValue::Choice(choice), other) | (other, SymbolicValue::Choice(choice)) => Formula::choose(
                choice.test.clone(),
                self.equal(&choice.then, other)?,
                self.equal(&choice.otherwise, other)?,
            ),
            (SymbolicValue::Numeral(Numeral::Digit, digit), other)
            | (other, SymbolicValue::Numeral(Numeral::Digit, digit)) => is_digit(digit, other)?,
            _ if is_text(a) || is_text(b) => match a.code().zip(b.code()) {
                Some((a, b)) => Formula::equal(a, b),
                None => self.same_items(&a.letters()?, &b.letters()?)?,
            },
            (SymbolicValue::Branch(a, _), SymbolicValue::Branch(b, _)) => same_node(*a, *b)?,
            (SymbolicValue::Missing | SymbolicValue::Numeral(..) | SymbolicValue::Global(_), _)
            | (_, SymbolicValue::Missing | SymbolicValue::Numeral(..) | SymbolicValue::Global(_)) => return None,
            _ if plain(a) || plain(b) => Formula::Constant(a == b),
            (SymbolicValue::Node(a), SymbolicValue::Node(b)) if a[0] == 0.into() || b[0] == 0.into() => {
                self.simplify(&Formula::equal(&a[0], &b[0]))
            }
            _ => {
                let (a, b) = (self.items(a).ok()?, self.items(b).ok()?);
                if a.class != b.class || !matches!(a.class, Container::Tuple | Container::List) {
                    return None;
                }
                self.same_items(&a, &b)?
            }
        })
    }

    fn numeric(&mut self, op: Op, values: &[SymbolicValue], terms: &[Term]) -> Option<SymbolicValue> {
        let test = match (op, values, terms) {
            (Op::And, [SymbolicValue::Bool(a), SymbolicValue::Bool(b)], _) => a.clone() & b.clone(),
            (Op::Or, [SymbolicValue::Bool(a), SymbolicValue::Bool(b)], _) => a.clone() | b.clone(),
            (Op::Xor, [SymbolicValue::Bool(a), SymbolicValue::Bool(b)], _) => !a.iff(b),
            (Op::Is, [SymbolicValue::Bool(a), SymbolicValue::Bool(b)], _) => a.iff(b),
            (Op::Eq, [a, b], _) => self.equal(a, b)?,
            (Op::Ne, [a, b], _) => !self.equal(a, b)?,
            (Op::Lt, _, [a, b]) => Formula::lt(a, b),
            (Op::Le, _, [a, b]) => Formula::le(a, b),
            (Op::Gt, _, [a, b]) => Formula::gt(a, b),
            (Op::Ge, _, [a, b]) => Formula::ge(a, b),
            (Op::IsPrime, _, [n]) => Formula::prime(n.clone()),
            (Op::Min | Op::Max, [first, rest @ ..], _)
                if values.iter().any(|value| matches!(value, SymbolicValue::Bool(_))) =>
            {
                // The result keeps its type.
                let better = |a: Term, b: Term| if op == Op::Min { Formula::lt(a, b) } else { Formula::gt(a, b) };
                let pick = |best: SymbolicValue, next: &SymbolicValue| {
                    Some(SymbolicValue::choose(&better(next.term()?, best.term()?), next.clone(), best))
                };
                return rest.iter().try_fold(first.clone(), pick);
            }
            (Op::Range, ..) => return self.range(terms).map(SymbolicValue::from),
            (Op::Divisors | Op::PrimeFactors, _, [n]) => {
                let mut items = Items::over(Container::List, Set::Divisors(n.clone()));
                if op == Op::PrimeFactors {
                    items.pieces[0].guard = Formula::prime(items.pieces[0].binders[0].term());
                }
                return self.new_list(items).ok();
            }
            _ => return self.arithmetic(op, terms).map(SymbolicValue::Int),
        };
        Some(SymbolicValue::Bool(test))
    }

    fn arithmetic(&mut self, op: Op, terms: &[Term]) -> Option<Term> {
        let all = |function| terms.iter().cloned().reduce(|a, b| a.binary(function, b));
        Some(match (op, terms) {
            (Op::Add, [a, b]) => a + b,
            (Op::Sub, [a, b]) => a - b,
            (Op::Mul, [a, b]) => a * b,
            (Op::FloorDiv | Op::Mod, [a, b]) => {
                self.fail(Formula::equal(b, 0), "divide by zero");
                a.binary(if op == Op::Mod { Function::Mod } else { Function::Div }, b)
            }
            (Op::Pow, [a, b]) => {
                self.fail(Formula::lt(b, 0), "raise a number to a negative power");
                a.binary(Function::Pow, b)
            }
            (Op::Shl | Op::Shr, [a, b]) => {
                self.fail(Formula::lt(b, 0), "shift by a negative count");
                a.binary(
                    if op == Op::Shl { Function::Mul } else { Function::Div },
                    Term::from(2).binary(Function::Pow, b),
                )
            }
            (Op::And, _) => all(Function::And)?,
            (Op::Or, _) => all(Function::Or)?,
            (Op::Xor, _) => all(Function::Xor)?,
            (Op::Min, _) => self.simplify(&all(Function::Min)?),
            (Op::Max, _) => self.simplify(&all(Function::Max)?),
            (Op::Gcd, [_, _, ..]) => all(Function::Gcd)?,
            (Op::Neg, [a]) => -a,
            (Op::Invert, [a]) => -a - 1,
            (Op::Pos | Op::Int | Op::Floor | Op::Ceil | Op::Round, [a]) => a.clone(),
            (Op::Abs, [a]) => self.simplify(&a.unary(Function::Abs)),
            (Op::BitLength, [a]) => a.unary(Function::BitLength),
            (Op::BitCount, [a]) => a.unary(Function::BitCount),
            (Op::Isqrt, [a]) => {
                self.fail(Formula::lt(a, 0), "take the square root of a negative number");
                a.unary(Function::Isqrt)
            }
            _ => return None,
        })
    }

    /// A step that is no constant becomes a test of divisibility, once for each of its signs.
    fn range(&mut self, terms: &[Term]) -> Option<Items> {
        let (zero, one) = (Term::from(0), Term::from(1));
        let (start, stop, step) = match terms {
            [stop] => (&zero, stop, &one),
            [start, stop] => (start, stop, &one),
            [start, stop, step] => (start, stop, step),
            _ => return None,
        };
        self.fail(Formula::equal(step, 0), "make a range with a step of zero");
        let by =
            |step| Items::over(Container::Range, Set::Range { start: start.clone(), stop: Some(stop.clone()), step });
        if let Some(step) = step.as_constant().filter(|&step| step != 0) {
            return Some(by(step));
        }
        let mut items = Items::of(Container::Range, []);
        for sign in [1, -1] {
            let mut piece = by(sign).pieces.remove(0);
            let way = self.simplify(&Formula::gt(step * sign, 0));
            piece.guard = way & Formula::divides(step * sign, (piece.binders[0].term() - start) * sign);
            items.pieces.extend((piece.guard != Formula::FALSE).then_some(piece));
        }
        Some(items)
    }
}

fn describe(op: Op, arguments: &[SymbolicValue]) -> String {
    let float = arguments.iter().any(|value| matches!(value, SymbolicValue::Other(Const::Float(_))));
    match op {
        _ if float || matches!(op, Op::TrueDiv | Op::Sqrt | Op::Log | Op::Log2 | Op::Log10 | Op::Float) => {
            "floats, which round large numbers (`//`, `math.isqrt` and `bit_length` are exact)".into()
        }
        Op::Str | Op::Format | Op::Repr => "a number turned into text".into(),
        _ if arguments.is_empty() => spelling(op),
        _ => format!("{} on {}", spelling(op), arguments.iter().take(2).map(noun).join(" and ")),
    }
}

/// An operation as the file writes it.
fn spelling(op: Op) -> String {
    let symbol = match op.plain() {
        Op::GetItem => return "an index".into(),
        Op::GetSlice => return "a slice".into(),
        Op::SetItem | Op::SetSlice => return "an assignment".into(),
        Op::Unpack | Op::Spread => return "unpacking".into(),
        Op::Apply => return "a call".into(),
        Op::Cell | Op::LoadCell | Op::StoreCell => return "a captured variable".into(),
        Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => return "a comparison".into(),
        Op::DelItem | Op::DelSlice => "del",
        Op::Contains => "in",
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Mod => "%",
        Op::And => "&",
        Op::Or => "|",
        Op::Xor => "^",
        _ => op.signature().name().trim_start_matches('_'),
    };
    format!("`{symbol}`")
}

fn noun(value: &SymbolicValue) -> &'static str {
    match value {
        SymbolicValue::Int(_) => "an integer",
        SymbolicValue::Bool(_) => "a truth value",
        SymbolicValue::Numeral(..) | SymbolicValue::Other(Const::Str(_)) => "a string",
        SymbolicValue::Other(Const::None) => "`None`",
        SymbolicValue::Items(items) => match items.class {
            Container::Text => "a string",
            Container::Set => "a set",
            Container::Dict => "a dict",
            _ if items.order != ItemOrder::Exact => "items in no known order",
            _ if items.fixed().is_none() => "a sequence whose length varies",
            _ => "a sequence",
        },
        SymbolicValue::List(_) => "a list or a set",
        SymbolicValue::Tree { .. }
        | SymbolicValue::Branch(TreePart::Whole | TreePart::Pruned | TreePart::Subtree, _) => "a tree",
        SymbolicValue::Node(_) | SymbolicValue::Branch(..) => "a node",
        SymbolicValue::Gain(..) => "a gain",
        _ => "this value",
    }
}
