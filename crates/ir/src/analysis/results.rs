//! What each operation returns, and what it puts in the objects that it makes or changes.
//!
//! An operation that is not listed may return anything and do anything to its operands.

use super::Precision;
use super::heap::{Half, Heap, Trait};
use super::numbers::{integer_result, may_hold, opposite};
use super::types::Type;
use crate::{Atom, Const, Interval, Op, Tag, Tags, Temp};

const SET: Tags = Tags::of(&[Tag::Set, Tag::FrozenSet]);
const LISTS: Tags = Tags::of(&[Tag::List, Tag::Deque]);

/// One operation at one place.
pub struct Operation<'a> {
    pub heap: &'a mut Heap,
    pub precision: Precision,
    /// It is a statement of the module itself, so it is over before play begins.
    pub is_in_module: bool,
    pub temp: Temp,
    pub atoms: &'a [Atom],
}

impl Operation<'_> {
    pub fn result(&mut self, op: Op, operands: &[Type]) -> Type {
        let nothing = Type::NEVER;
        let (a, b) = (operands.first().unwrap_or(&nothing), operands.get(1).unwrap_or(&nothing));
        if op.changes_its_receiver() {
            self.change(&a.only(Tags::MUTABLE), op);
        }
        let known = self.of_numbers(op, operands, a, b).or_else(|| self.made(op, operands, a));
        let known = known.or_else(|| self.read(op, operands, a, b)).or_else(|| self.stored(op, operands, a, b));
        known.unwrap_or_else(|| self.anything(operands))
    }

    fn anything(&mut self, operands: &[Type]) -> Type {
        operands.iter().for_each(|operand| self.heap.lose(operand));
        Type::any()
    }

    fn change(&mut self, target: &Type, op: Op) {
        if !self.is_in_module {
            self.heap.note(target, Trait::Changed);
        }
        let keeps_length = matches!(op, Op::SetItem | Op::Sort | Op::Reverse) && target.must_be(Tag::List);
        if !keeps_length {
            self.heap.note(target, Trait::Resized);
        }
    }

    /// Arithmetic, tests and text: the operations that make no object when their operands are none.
    fn of_numbers(&mut self, op: Op, operands: &[Type], a: &Type, b: &Type) -> Option<Type> {
        use Op::*;

        use super::types::Type;
        let natural = |high: i64| Type::integer(Interval::new(0, high));
        Some(match op.plain() {
            Add | Sub | Mul | FloorDiv | Mod | Pow | Shl | Shr | And | Or | Xor | Neg | Pos | Invert | Abs => {
                let (number, other) = (self.number(op, operands), self.of_collections(op, a, b));
                self.heap.join(&number, &other)
            }
            SliceSum => self.precision.integer(Interval::ALL),
            Isqrt | BitLength | BitCount | Gcd => self.number(op, operands).without(Tag::Float),
            Int | Floor | Ceil | Round if operands.len() == 1 && a.must_be(Tags::INTEGER) => {
                self.precision.integer(a.values)
            }
            Int if operands.len() == 1 && a.must_be(Tag::Str) && a.length.constant() == Some(1) => natural(9),
            Round if operands.len() > 1 => self.heap.join(&self.precision.integer(Interval::ALL), &a.only(Tag::Float)),
            Int | Floor | Ceil | Round => self.precision.integer(Interval::ALL),
            TrueDiv | Float | Sqrt | Log | Log2 | Log10 => Tag::Float.into(),
            Min | Max => {
                let either = self.heap.join_all(operands);
                let values: Vec<_> = operands.iter().map(Type::values).collect();
                if either.must_be(Tags::INTEGER) { either.within(integer_result(op, &values)?) } else { either }
            }
            Eq | Ne | Lt | Le | Gt | Ge => {
                // Only integers are sure to be in some order.
                let is_decided = matches!(op, Eq | Ne) || operands.iter().all(are_integers_or_begin_with_one);
                Type::truth(!is_decided || may_hold(opposite(op)?, a, b), may_hold(op, a, b))
            }
            Is if matches!(b.tags.single(), Some(Tag::None | Tag::Unbound)) => {
                Type::truth(!a.must_be(b.tags), a.may_be(b.tags))
            }
            Bool | Not if operands.len() == 1 => {
                let may_be = |truth| !a.when(truth).is_never();
                Type::truth(may_be(op == Not), may_be(op == Bool))
            }
            Contains if !a.may_be(Tag::Str) => {
                let item = self.heap.item(a);
                Type::truth(true, may_hold(Eq, &item, b))
            }
            IsInstance if self.atoms[1] == Atom::Const(Const::Op(Dict)) => {
                Type::truth(!a.must_be(Tag::Dict), a.may_be(Tag::Dict))
            }
            Is | Bool | IsInteger | IsPrime | Contains | StartsWith | EndsWith | IsDigit | IsAlpha | IsSpace
            | IsLower | IsUpper | IsInstance => Tag::Bool.into(),
            Len => Type::integer(self.heap.length(a)),
            Count | Index | Degree | Depth => Type::integer(self.heap.length(a).shifted(1).join(Interval::exactly(0))),
            Find | Rfind => Type::integer(self.heap.length(a).join(Interval::exactly(-1))),
            Ord => natural(u32::from(char::MAX).into()),
            Chr => Type::text(Interval::exactly(1)),
            Str | Repr | Format | Join | Strip | Lstrip | Rstrip | Replace | Lower | Upper => Tag::Str.into(),
            Op::Type => Tag::Op.into(),
            Default => self.heap.join(&a.without(Tag::Unbound), b),
            Fail => Type::NEVER,
            _ => return None,
        })
    }

    /// What an operator gives for numbers.
    fn number(&mut self, op: Op, operands: &[Type]) -> Type {
        let mut values: Vec<_> = operands.iter().map(Type::values).collect();
        if op == Op::Pow && operands.get(2).is_some_and(|modulus| modulus.may_be(Tag::None)) {
            return self.heap.join(&self.precision.integer(Interval::ALL), &Tag::Float.into());
        }
        let all = |tags: Tags| operands.iter().all(|operand| operand.may_be(tags));
        values.iter_mut().filter(|_| !all(Tags::INTEGER)).for_each(|values| *values = Interval::EMPTY);
        let values = integer_result(op, &values).unwrap_or(Interval::ALL);
        let mut result = self.precision.integer(values);
        let is_bitwise = matches!(op.plain(), Op::And | Op::Or | Op::Xor);
        if is_bitwise && all(Tag::Bool.into()) {
            let are_bools = operands.iter().all(|operand| operand.only(Tags::INTEGER).must_be(Tag::Bool));
            result = self.heap.join(&Tag::Bool.into(), if are_bools { &Type::NEVER } else { &result });
        }
        let may_be_float =
            |ty: &Type| ty.may_be(Tag::Float) && (self.precision == Precision::Exact || !ty.tags.is_unknown());
        if !is_bitwise && all(Tags::NUMBER) && operands.iter().any(may_be_float) {
            result = self.heap.join(&result, &Tag::Float.into());
        }
        result
    }

    /// What an operator gives for strings and collections.
    fn of_collections(&mut self, op: Op, a: &Type, b: &Type) -> Type {
        let (mut results, is_in_place) = (Vec::new(), op != op.plain());
        match op.plain() {
            Op::Add => {
                for tag in [Tag::Str, Tag::Tuple, Tag::List, Tag::Deque] {
                    if a.may_be(tag) && b.may_be(tag) && !(is_in_place && LISTS.may_be(tag)) {
                        results.push(self.joined(tag, &a.only(tag), &b.only(tag)));
                    }
                }
            }
            Op::Mul => {
                for (items, times) in [(a, b), (b, a)] {
                    let length = self.heap.length(items).times(times.values.max(Interval::exactly(0)));
                    results.push(self.rearranged(&items.only(Tags::SEQUENCE | Tag::Deque), length));
                }
            }
            Op::Mod if self.precision == Precision::Exact || !a.tags.is_unknown() => {
                results.push(a.tags.only(Tag::Str).into());
            }
            _ => {}
        }
        if is_in_place && a.may_be(LISTS) && matches!(op, Op::AddAssign | Op::MulAssign) {
            let (list, added) = (a.only(LISTS), self.heap.item(b));
            self.heap.write(&list, Half::Values, &added);
            results.push(list);
        }
        let meets_view = |view: &Type, other: &Type| view.may_be(Tag::View) && !other.must_be(Tags::NUMBER);
        if matches!(op.plain(), Op::Sub | Op::And | Op::Or | Op::Xor) && (meets_view(a, b) || meets_view(b, a)) {
            let members = [self.heap.item(a), self.heap.item(b)];
            let member = self.heap.join_all(&members);
            results.push(self.collection(Tag::Set, member, Interval::LENGTH));
        }
        let is_unary = matches!(op, Op::Neg | Op::Pos);
        let takes_tables =
            matches!(op.plain(), Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor) && b.may_be(Tags::TABLE);
        if a.may_be(Tags::TABLE) && (is_unary || takes_tables) {
            let table = a.only(Tags::TABLE);
            let result = self.copy(&table);
            // `dict | defaultdict` is a defaultdict.
            let other = self.copy(&if op == Op::Or { b.only(Tag::Dict) } else { Type::NEVER });
            let result = self.heap.join(&result, &other);
            let result = if is_in_place { self.heap.join(&result, &table) } else { result };
            if !matches!(op.plain(), Op::And | Op::Sub) || table.may_be(Tag::Dict) {
                self.update(&result, &if is_unary { table } else { b.only(Tags::TABLE) });
            }
            results.push(Type { length: Interval::LENGTH, witness: None, ..result });
        }
        self.heap.join_all(&results)
    }

    fn joined(&mut self, tag: Tag, a: &Type, b: &Type) -> Type {
        if let (Tag::Tuple, Some(first), Some(second)) = (tag, a.record(), b.record()) {
            return self.heap.record(tag, [first, second].concat());
        }
        let length = self.heap.length(a).plus(self.heap.length(b));
        let items = [self.heap.item(a), self.heap.item(b)];
        let item = self.heap.join_all(&items);
        self.collection(tag, item, length)
    }

    /// A new collection of such items.
    fn collection(&mut self, tag: Tag, item: Type, length: Interval) -> Type {
        match tag {
            Tag::Str => Type::text(length),
            Tag::Tuple | Tag::Range => self.heap.row(tag, item, length),
            _ => {
                let made = self.heap.made_at(self.temp, 0, tag).sized(length);
                self.heap.write(&made, if SET.may_be(tag) { Half::Keys } else { Half::Values }, &item);
                made
            }
        }
    }

    /// A new sequence of the same kind, of items from the old one.
    fn rearranged(&mut self, of: &Type, length: Interval) -> Type {
        let mut result = Type::NEVER;
        for tag in of.tags.iter().filter(|_| !length.is_empty()) {
            let item = self.heap.item(&of.only(tag));
            let one = self.collection(tag, item, length);
            result = self.heap.join(&result, &one);
        }
        result
    }

    fn copy(&mut self, of: &Type) -> Type {
        let copy = self.heap.made_at(self.temp, 0, of.tags).sized(self.heap.length(of));
        for half in [Half::Keys, Half::Values] {
            self.heap.write(&copy, half, &self.heap.read(of, half));
        }
        for fact in [Trait::Counter, Trait::DefaultDict] {
            if self.heap.has(of, fact) {
                self.heap.note(&copy, fact);
            }
        }
        copy
    }

    /// Adds the items of `source` to a set, its pairs to a dict, or its counts to a counter.
    fn update(&mut self, target: &Type, source: &Type) {
        let (item, dict, others) = (self.heap.item(source), target.only(Tag::Dict), source.without(Tag::Dict));
        self.heap.write(&target.only(SET), Half::Keys, &item);
        if dict.is_never() {
            return;
        }
        for half in [Half::Keys, Half::Values] {
            self.heap.write(&dict, half, &self.heap.read(&source.only(Tag::Dict), half));
        }
        if self.heap.has(&dict, Trait::Counter) {
            let are_integers = self.heap.read(&dict, Half::Values).must_be(Tags::INTEGER);
            self.heap.write(&dict, Half::Keys, &item);
            self.heap.write(
                &dict,
                Half::Values,
                &if are_integers { Type::integer(Interval::ALL) } else { Type::any() },
            );
        }
        // A counter counts pairs like anything else, but it may have become one with a plain dict.
        let pair = self.heap.item(&others);
        for (half, at) in [(Half::Keys, 0), (Half::Values, 1)] {
            let part = self.part(&pair, at);
            if !self.heap.has(&dict, Trait::Counter) || self.heap.has(&dict, Trait::Plain) {
                self.heap.write(&dict, half, &part);
            }
        }
    }

    /// The item at a fixed place.
    fn part(&mut self, of: &Type, at: i64) -> Type {
        let Some(places) = of.record().filter(|_| of.must_be(Tag::Tuple)) else { return self.heap.item(of) };
        let at = if at < 0 { at + places.len() as i64 } else { at };
        usize::try_from(at).ok().and_then(|at| places.get(at)).cloned().unwrap_or_default()
    }

    /// The operations that make a collection, an iterator or a cell.
    fn made(&mut self, op: Op, operands: &[Type], a: &Type) -> Option<Type> {
        let length = if operands.is_empty() { Interval::exactly(0) } else { self.heap.length(a) };
        let some_of = length.join(length.min(Interval::exactly(1)));
        let converted = |this: &mut Self, tag, length| {
            let item = this.heap.item(a);
            this.collection(tag, item, length)
        };
        let list = |this: &mut Self, item| this.collection(Tag::List, item, Interval::LENGTH);
        Some(match op {
            Op::Tuple => self.heap.record(Tag::Tuple, operands.to_vec()),
            Op::Split if operands.iter().all(|part| !part.may_be(Tag::Split)) => {
                self.heap.record(Tag::Split, operands.to_vec())
            }
            Op::Split => self.split_of(operands),
            Op::Gain => {
                let item = self.heap.join_all(operands);
                self.heap.row(Tag::Split, item, Interval::LENGTH)
            }
            Op::List => {
                let item = self.heap.join_all(operands);
                self.collection(Tag::List, item, Interval::exactly(operands.len() as i64))
            }
            Op::ToTuple if operands.len() == 1 && a.must_be(Tag::Tuple) => a.clone(),
            Op::Unpack if let [_, Atom::Const(Const::Int(count)), at_least] = self.atoms => {
                let wanted = Interval::exactly(*count);
                let wanted = if *at_least == Atom::bool(false) { wanted } else { wanted.and_above() };
                if a.must_be(Tag::Tuple) { a.sized(wanted) } else { converted(self, Tag::Tuple, wanted) }
            }
            Op::ToTuple | Op::Seal => converted(self, Tag::Tuple, length),
            Op::ToList => converted(self, Tag::List, length),
            Op::Deque => converted(self, Tag::Deque, Interval::LENGTH),
            Op::ToSet => converted(self, Tag::Set, some_of),
            Op::ToFrozenSet => converted(self, Tag::FrozenSet, some_of),
            Op::Iter => {
                let new = converted(self, Tag::Iterator, Interval::LENGTH);
                self.heap.join(&new, &a.only(Tag::Iterator))
            }
            Op::Range => {
                let [zero, one] = [0, 1].map(|n| Type::integer(Interval::exactly(n)));
                let item = match operands {
                    [stop] => counter(&zero, stop, &one),
                    [start, stop, step @ ..] => counter(start, stop, step.first().unwrap_or(&one)),
                    [] => return None,
                };
                self.heap.row(Tag::Range, item, Interval::LENGTH)
            }
            Op::Dict | Op::OrderedDict | Op::Counter | Op::DefaultDict => self.dict(op, operands),
            Op::Cache => self.dict(op, &[]),
            Op::Named => a.only(Tag::Closure),
            Op::Copy => self.copy(&a.only(Tags::TABLE | LISTS)),
            Op::Union | Op::SymmetricDifference | Op::Intersection | Op::Difference => {
                let set = Type { length: Interval::LENGTH, ..self.copy(&a.only(SET)) }.tidied();
                if matches!(op, Op::Union | Op::SymmetricDifference) {
                    operands[1..].iter().for_each(|other| self.update(&set, other));
                }
                set
            }
            Op::Keys | Op::Values | Op::Items => self.view(op, &a.only(Tag::Dict)),
            Op::Divisors | Op::PrimeFactors => {
                list(self, Type::integer(a.values.abs().and_below().meet(Interval::new(1, i64::MAX))))
            }
            Op::SplitText | Op::RsplitText => list(self, Tag::Str.into()),
            Op::Tree => {
                let (edge, root) = (self.heap.item(a), operands.get(1).cloned().unwrap_or_default());
                let labels = [self.heap.item(&edge), root.without(Tag::None), Type::integer(Interval::exactly(1))];
                let label = self.heap.join_all(&labels);
                self.heap.row(Tag::Tree, label, Interval::LENGTH.without(0))
            }
            Op::Subtree => smaller_tree(a),
            Op::Nodes | Op::Leaves | Op::Children => converted(self, Tag::List, Interval::LENGTH),
            Op::Edges => {
                let label = self.heap.item(a);
                let edge = self.heap.record(Tag::Tuple, vec![label.clone(), label]);
                list(self, edge)
            }
            Op::Cell => self.heap.made_at(self.temp, 0, Tag::Cell),
            _ => return None,
        })
    }

    /// A split of any number of such parts, which may be splits themselves.
    fn split_of(&mut self, operands: &[Type]) -> Type {
        let parts = operands.iter().flat_map(|part| [part.without(Tag::Split), self.heap.item(&part.only(Tag::Split))]);
        let parts: Vec<_> = parts.collect();
        let part = self.heap.join_all(&parts);
        self.heap.row(Tag::Split, part, Interval::LENGTH)
    }

    fn view(&mut self, op: Op, dict: &Type) -> Type {
        let [key, value] = [Half::Keys, Half::Values].map(|half| self.heap.read(dict, half));
        let item = match op {
            Op::Keys => key,
            Op::Values => value,
            _ => self.heap.record(Tag::Tuple, vec![key, value]),
        };
        // It holds its dict, so that whatever changes the dict is known to change the view.
        let view = self.collection(Tag::View, item, Interval::LENGTH);
        self.heap.write(&view, Half::Keys, dict);
        view
    }

    fn dict(&mut self, op: Op, operands: &[Type]) -> Type {
        let dict = self.heap.made_at(self.temp, 0, Tag::Dict);
        let source = operands.get(usize::from(op == Op::DefaultDict)).cloned().unwrap_or_default();
        self.heap.note(&dict, if op == Op::Counter { Trait::Counter } else { Trait::Plain });
        if op == Op::Counter {
            self.heap.write(&dict, Half::Values, &Type::integer(Interval::LENGTH));
        }
        if op == Op::Counter && !source.may_be(Tag::Dict) {
            let key = self.heap.item(&source);
            self.heap.write(&dict, Half::Keys, &key);
        } else {
            self.update(&dict, &source);
        }
        if let (Op::DefaultDict, [factory, ..]) = (op, operands) {
            let missing = match self.atoms[0] {
                Atom::Const(Const::Op(Op::Int)) => Type::integer(Interval::exactly(0)),
                Atom::Const(Const::Op(Op::Bool)) => Tag::Bool.into(),
                Atom::Const(Const::Op(Op::ToList)) => self.heap.made_at(self.temp, 1, Tag::List),
                Atom::Const(Const::Op(Op::ToSet)) => self.heap.made_at(self.temp, 1, Tag::Set),
                _ => self.called(factory),
            };
            self.heap.note(&dict, Trait::DefaultDict);
            self.heap.write(&dict, Half::Values, &missing);
        }
        dict
    }

    fn called(&mut self, function: &Type) -> Type {
        let result = self.heap.read(&function.only(Tag::Closure), Half::Values);
        if function.may_be(Tag::Op) { self.heap.join(&result, &Type::any()) } else { result }
    }

    /// The operations that give what is in a value.
    fn read(&mut self, op: Op, operands: &[Type], a: &Type, b: &Type) -> Option<Type> {
        let (dict, default) = (a.only(Tag::Dict), operands.get(2).cloned().unwrap_or(Tag::None.into()));
        let value = self.heap.read(&dict, Half::Values);
        let or_value = |this: &mut Self, other: Type| this.heap.join(&value, &other);
        Some(match op {
            Op::GetItem => {
                if self.heap.has(&dict, Trait::DefaultDict) {
                    self.change(&dict, op);
                    self.heap.write(&dict, Half::Keys, b);
                }
                let sequence = a.only(Tags::SEQUENCE | Tag::Deque | Tag::Range);
                let item = match b.values.constant().filter(|_| b.must_be(Tags::INTEGER)) {
                    Some(at) => self.part(&sequence, at).within(end_of_sorted(a, at)),
                    None => self.heap.item(&sequence),
                };
                or_value(self, item)
            }
            Op::GetSlice => {
                let length = self.heap.length(a).join(Interval::exactly(0));
                self.rearranged(&a.only(Tags::SEQUENCE | Tag::Range), length)
            }
            Op::Get => or_value(self, default),
            Op::SetDefault => {
                self.heap.write(&dict, Half::Keys, b);
                self.heap.write(&dict, Half::Values, &default);
                or_value(self, default)
            }
            Op::Pop | Op::PopLeft => {
                let others = [self.heap.item(&a.only(LISTS | Tag::Set)), operands.get(2).cloned().unwrap_or_default()];
                let other = self.heap.join_all(&others);
                or_value(self, other)
            }
            Op::PopItem => self.heap.record(Tag::Tuple, vec![self.heap.read(&dict, Half::Keys), value]),
            Op::Root | Op::Parent => self.heap.item(&a.only(Tag::Tree)),
            Op::Next => self.heap.join(&self.heap.read(&a.only(Tag::Iterator), Half::Values), &Tag::Unbound.into()),
            // Only `Solve` reads the copy.
            Op::Freeze => Type::any(),
            Op::Solve => match b.texts() {
                Some([part]) if &**part == "wins" => Tag::Bool.into(),
                Some([part]) if &**part == "outcome" => Tag::Str.into(),
                Some([_]) => Tags::of(&[Tag::Int, Tag::Big, Tag::None]).into(),
                _ => (Tags::INTEGER | Tag::Str | Tag::None).into(),
            },
            Op::LoadCell => self.heap.read(a, Half::Values).without(Tag::Unbound),
            Op::Spread if self.atoms[0] == Atom::Const(Const::Op(Op::Split)) => {
                let part = self.heap.item(b);
                self.split_of(&[part])
            }
            Op::Apply | Op::Spread => {
                // A function that is a value takes arguments of any type.
                self.anything(&operands[1..]);
                self.called(a)
            }
            _ => return None,
        })
    }

    /// The operations that change a collection or a cell.
    fn stored(&mut self, op: Op, operands: &[Type], a: &Type, b: &Type) -> Option<Type> {
        let (target, last) = (a.only(Tags::MUTABLE), operands.last()?);
        match op {
            Op::Append | Op::AppendLeft | Op::Insert | Op::StoreCell => self.heap.write(&target, Half::Values, last),
            Op::SetAdd => self.heap.write(&target, Half::Keys, b),
            Op::SetItem => {
                self.heap.write(&target.only(Tag::Dict), Half::Keys, b);
                self.heap.write(&target, Half::Values, last);
            }
            Op::Extend | Op::SetSlice => {
                let item = self.heap.item(last);
                self.heap.write(&target, Half::Values, &item);
            }
            Op::Update | Op::Subtract => operands[1..].iter().for_each(|source| self.update(&target, source)),
            Op::Remove if a.may_be(Tag::Tree) => {
                let none = if a.must_be(Tag::Tree) { Type::NEVER } else { Tag::None.into() };
                return Some(self.heap.join(&smaller_tree(a), &none));
            }
            Op::Remove | Op::DelItem | Op::DelSlice | Op::Sort | Op::Reverse | Op::Clear | Op::Discard => {}
            _ => return None,
        }
        Some(Tag::None.into())
    }
}

/// The type of the members of a range.
pub fn counter(start: &Type, stop: &Type, step: &Type) -> Type {
    let rising = start.values.and_above().meet(stop.values.shifted(-1).and_below());
    let falling = start.values.and_below().meet(stop.values.shifted(1).and_above());
    let when = |holds: bool, values| if holds { values } else { Interval::EMPTY };
    let values = when(step.values.high() > 0, rising).join(when(step.values.low() < 0, falling));
    Type::integer(values.meet(Interval::WORD))
}

fn smaller_tree(of: &Type) -> Type {
    Type { length: of.length.join(Interval::exactly(1)), ..of.only(Tag::Tree) }.tidied()
}

/// What a witness says of the first or the last item.
fn end_of_sorted(of: &Type, at: i64) -> Interval {
    match (of.witness.as_ref().filter(|witness| witness.is_sorted), at) {
        (Some(witness), 0) => witness.item.values.and_below(),
        (Some(witness), -1) => witness.item.values.and_above(),
        _ => Interval::ALL,
    }
}

fn are_integers_or_begin_with_one(ty: &Type) -> bool {
    let first = ty.record().and_then(<[Type]>::first).filter(|_| ty.must_be(Tag::Tuple));
    first.unwrap_or(ty).must_be(Tags::INTEGER)
}
