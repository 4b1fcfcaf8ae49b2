//! The C++ for each operation of the IR. Most are one call of the runtime.

use itertools::Itertools;
use lastmove_ir::{Atom, Const, Op, Tag, Tags, Temp};

use super::code::{Code, Held, Level, string};
use super::function::Writer;

/// The call that an operation is: `{}` stands for all its operands, and `{0}` for one. The letters say how the first
/// operands are passed, `i` as an `Int` and `b` as a `bool`. Any other is a `Val`.
fn plain_call(op: Op, count: usize) -> Option<(&'static str, &'static str, Held)> {
    use Held::{Bool, Int, Val};
    Some(match op {
        Op::Is => ("is_same_as({})", "", Bool),
        Op::Default => ("or_default({})", "", Val),
        Op::Int => ("to_int({})", "", Int),
        Op::Float => ("to_float({})", "", Val),
        Op::Floor => ("rounded({}, floorl)", "", Int),
        Op::Ceil => ("rounded({}, ceill)", "", Int),
        Op::Round if count == 1 => ("rounded({}, rintl)", "", Int),
        Op::Sqrt => ("float_of(sqrt(double(Val({}).number())))", "", Val),
        Op::Log if count == 1 => ("float_of(log(double(Val({}).number())))", "", Val),
        Op::Log => ("float_of(log(double(Val({0}).number())) / log(double(Val({1}).number())))", "", Val),
        Op::Log2 => ("float_of(log2(double(Val({}).number())))", "", Val),
        Op::Log10 => ("float_of(log10(double(Val({}).number())))", "", Val),
        Op::BitLength => ("bit_length({})", "i", Int),
        Op::BitCount => ("bit_count({})", "i", Int),
        Op::Isqrt => ("isqrt({})", "i", Int),
        Op::Divisors => ("divisors({})", "i", Val),
        Op::PrimeFactors => ("prime_factors({})", "i", Val),
        Op::IsPrime => ("is_prime({})", "i", Bool),

        Op::Tuple => ("tuple_of({{}})", "", Val),
        Op::List => ("list_of({{}})", "", Val),
        Op::Split => ("split_of(tuple_of({{}}))", "", Val),
        Op::Gain => ("gain_of({})", "i", Val),
        Op::Seal | Op::ToTuple => ("to_tuple({})", "", Val),
        Op::Unpack => ("to_tuple({0})", "", Val),
        Op::Range if count == 1 => ("range_of(0, {}, 1)", "i", Val),
        Op::Range if count == 2 => ("range_of({}, 1)", "ii", Val),
        Op::Range => ("range_of({})", "iii", Val),
        Op::ToList => ("to_list({})", "", Val),
        Op::ToSet => ("to_set({})", "", Val),
        Op::ToFrozenSet => ("to_frozenset({})", "", Val),
        Op::Dict => ("to_dict({})", "", Val),
        Op::DefaultDict => ("to_defaultdict({})", "", Val),
        Op::Counter => ("to_counter({})", "", Val),
        Op::Deque if count < 2 => ("to_deque({})", "", Val),
        Op::Len => ("len({})", "", Int),
        Op::GetItem => ("at({})", "", Val),
        Op::SetItem => ("set_item({})", "", Val),
        Op::DelItem => ("pop_from({})", "", Val),
        Op::GetSlice => ("slice_of({})", "", Val),
        Op::SetSlice | Op::DelSlice => ("set_slice({})", "", Val),
        Op::Contains => ("contains({})", "", Bool),
        Op::Sort => ("sort_list({})", "vvb", Val),
        Op::Append => ("append({})", "", Val),
        Op::AppendLeft => ("append_left({})", "", Val),
        Op::Extend => ("extend({})", "", Val),
        Op::Insert => ("insert_at({})", "", Val),
        Op::Pop => ("pop_from({})", "", Val),
        Op::PopLeft => ("pop_left({})", "", Val),
        Op::Remove => ("remove_from({})", "", Val),
        Op::Reverse => ("reverse_list({})", "", Val),
        Op::Clear => ("clear_all({})", "", Val),
        Op::Copy => ("copy_of({})", "", Val),
        Op::DeepCopy => ("deep_copy({})", "", Val),
        Op::Count => ("count_of({})", "", Int),
        Op::Index => ("index_of({})", "", Int),
        Op::SetAdd => ("add_member({})", "", Val),
        Op::Discard => ("discard_member({})", "", Val),
        Op::Update if count == 2 => ("update_with({})", "", Val),
        Op::Subtract => ("update_with({}, -1)", "", Val),
        Op::Union if count == 2 => ("set_algebra({0}, '|', {1})", "", Val),
        Op::Intersection if count == 2 => ("set_algebra({0}, '&', {1})", "", Val),
        Op::Difference if count == 2 => ("set_algebra({0}, '-', {1})", "", Val),
        Op::SymmetricDifference => ("set_algebra({0}, '^', {1})", "", Val),
        Op::Get => ("get_or({})", "", Val),
        Op::SetDefault => ("set_default({})", "", Val),
        Op::Keys => ("view_of({}, 0)", "", Val),
        Op::Values => ("view_of({}, 1)", "", Val),
        Op::Items => ("view_of({}, 2)", "", Val),

        Op::Str => ("Val(str({}))", "", Val),
        Op::Repr => ("Val(str({}, true))", "", Val),
        Op::Format => ("formatted({})", "", Val),
        Op::Ord => ("ord({})", "", Int),
        Op::Chr => ("chr({})", "i", Val),
        Op::Join => ("joined({})", "", Val),
        Op::SplitText => ("split_text({})", "", Val),
        Op::Strip => ("stripped(3, {})", "", Val),
        Op::Lstrip => ("stripped(1, {})", "", Val),
        Op::Rstrip => ("stripped(2, {})", "", Val),
        Op::Replace => ("replaced({})", "", Val),
        Op::Find => ("find_in({})", "", Int),
        Op::Rfind => ("find_last({})", "", Int),
        Op::StartsWith => ("has_end(true, {})", "", Bool),
        Op::EndsWith => ("has_end(false, {})", "", Bool),
        Op::Lower => ("recased({}, tolower)", "", Val),
        Op::Upper => ("recased({}, toupper)", "", Val),
        Op::IsDigit => ("is_made_of({}, isdigit)", "", Bool),
        Op::IsAlpha => ("is_made_of({}, isalpha)", "", Bool),
        Op::IsSpace => ("is_made_of({}, isspace)", "", Bool),
        Op::IsLower => ("is_in_case({}, islower, isupper)", "", Bool),
        Op::IsUpper => ("is_in_case({}, isupper, islower)", "", Bool),

        Op::Tree => ("to_tree({})", "", Val),
        Op::Root => ("root_of({})", "", Int),
        Op::Nodes => ("nodes_of({})", "", Val),
        Op::Edges => ("edges_of({})", "", Val),
        Op::Leaves => ("leaves_of({})", "", Val),
        Op::Children => ("children_of({})", "vi", Val),
        Op::Parent => ("parent_of({})", "vi", Int),
        Op::Degree => ("degree_of({})", "vi", Int),
        Op::Depth => ("depth_of({})", "vi", Int),
        Op::Subtree => ("cut_at({}, true)", "vi", Val),

        Op::Iter => ("iter({})", "", Val),
        Op::Next => ("call_with({})", "", Val),
        Op::Cell => ("list_of({Missing})", "", Val),
        Op::LoadCell => ("at({0}, 0)", "", Val),
        Op::StoreCell => ("set_item({0}, 0, {1})", "", Val),
        _ => return None,
    })
}

fn fill(template: &str, passing: &str, operands: &[Code]) -> String {
    let given = |(at, operand): (usize, &Code)| match passing.as_bytes().get(at) {
        Some(b'i') => operand.given(Held::Int),
        Some(b'b') => operand.truth().text,
        _ => operand.given(Held::Val),
    };
    let given = operands.iter().enumerate().map(given).collect_vec();
    let (mut text, mut rest) = (String::new(), template);
    while let Some(letter) = rest.chars().next() {
        let (piece, length) = match rest.as_bytes() {
            [b'{', b'}', ..] => (given.join(", "), 2),
            [b'{', digit @ b'0'..=b'9', b'}', ..] => (given[usize::from(digit - b'0')].clone(), 3),
            _ => (letter.to_string(), 1),
        };
        text += &piece;
        rest = &rest[length..];
    }
    text
}

/// The kinds of `Val` that are instances of a type.
fn kinds_of(class: Op) -> Option<&'static str> {
    Some(match class {
        Op::Int => "Kind::Int, Kind::Bool",
        Op::Bool => "Kind::Bool",
        Op::Float => "Kind::Float",
        Op::Str => "Kind::Str",
        Op::ToTuple => "Kind::Tuple",
        Op::ToList => "Kind::List",
        Op::ToSet => "Kind::Set",
        Op::ToFrozenSet => "Kind::FrozenSet",
        Op::Dict => "Kind::Dict",
        Op::Deque => "Kind::Deque",
        Op::Range => "Kind::Range",
        _ => return None,
    })
}

impl Writer<'_> {
    pub fn constant(&mut self, constant: &Const) -> Code {
        match constant {
            Const::Unbound => Code::fixed("Missing", Held::Val),
            Const::None => Code::fixed("nullptr", Held::Text),
            Const::Bool(b) => Code::fixed(b.to_string(), Held::Bool),
            Const::Int(n) => Code::int(*n),
            Const::Big(n) => {
                self.notes.has_long_constant = true;
                let sign = if n.sign() == num_bigint::Sign::Minus { "-" } else { "" };
                Code::new(format!("{sign}long_number(\"{}\")", n.magnitude()), Held::Int, Level::Unary)
            }
            Const::Float(x) if x.is_nan() => self.refused("a float that is not a number"),
            Const::Float(x) => Code::fixed(format!("float_of({x:?})").replace("inf", "HUGE_VAL"), Held::Val),
            Const::Str(text) if text.contains(|c: char| c == '\0' || !c.is_ascii()) => {
                self.refused("text that is not ASCII")
            }
            Const::Str(text) => Code::fixed(string(text), Held::Text),
            Const::Op(op) => self.refused(&format!("`{}` as a value", op.signature().name())),
        }
    }

    fn refused(&mut self, what: &str) -> Code {
        self.notes.refuse(self.span, what);
        Code::fixed("None", Held::Val)
    }

    pub fn operation(&mut self, temp: Temp, op: Op, atoms: &[Atom]) -> Code {
        if let Some(code) = self.with_a_function(op, atoms) {
            return code;
        }
        let operands = atoms.iter().map(|atom| self.value(atom)).collect_vec();
        if let Some(code) = self.special(temp, op, &operands).or_else(|| self.arithmetic(temp, op, &operands)) {
            return code;
        }
        let Some((template, passing, held)) = plain_call(op, operands.len()) else {
            return self.refused(&format!("this use of `{}`", op.signature().name().trim_matches('_')));
        };
        let is_shown = matches!(op, Op::Str | Op::Repr | Op::Format) && !atoms.is_empty();
        let shown = self.unit.types.operand(temp, 0);
        if is_shown && shown.may_be(Tags::TABLE | Tag::Float) && !shown.tags().is_unknown() {
            return self.refused("the text of a float, a set or a dict");
        }
        let code = Code::atom(fill(template, passing, &operands), held);
        if matches!(op, Op::Tuple | Op::Split | Op::Gain | Op::Subtree) { code.made_of(op, &operands) } else { code }
    }

    /// The operations that are given a function or a type of the library.
    fn with_a_function(&mut self, op: Op, atoms: &[Atom]) -> Option<Code> {
        let at = atoms.iter().position(|atom| matches!(atom, Atom::Const(Const::Op(_))))?;
        let Atom::Const(Const::Op(named)) = atoms[at] else { return None };
        let other = atoms.get(usize::from(at == 0)).map_or("\"\"".into(), |atom| self.value(atom).given(Held::Val));
        let (text, held) = match (op, at, named) {
            (Op::Spread, 0, Op::Split) => (format!("split_of({other})"), Held::Val),
            (Op::Spread, 0, Op::Gcd) => (format!("gcd_of_all({other})"), Held::Int),
            (Op::Spread, 0, Op::Min) => (format!("folded({other}, least_of)"), Held::Val),
            (Op::Spread, 0, Op::Max) => (format!("folded({other}, greatest_of)"), Held::Val),
            (Op::IsInstance, 1, Op::Counter) => (format!("is_a_counter({other})"), Held::Bool),
            (Op::IsInstance, 1, _) if let Some(kinds) = kinds_of(named) => {
                (format!("is_among({other}, {{{kinds}}})"), Held::Bool)
            }
            (Op::DefaultDict, 0, _) if kinds_of(named).is_some() || named == Op::Counter => {
                let made = plain_call(named, 0).map_or("false".into(), |(template, ..)| fill(template, "", &[]));
                (format!("to_defaultdict(closure([](Vals) -> Val {{ return {made}; }}), {other})"), Held::Val)
            }
            _ => return Some(self.refused(&format!("`{}` as a value", named.signature().name()))),
        };
        Some(Code::atom(text, held))
    }

    /// The operations that depend on how their operands are held or were made.
    fn special(&mut self, temp: Temp, op: Op, operands: &[Code]) -> Option<Code> {
        let first = self.unit.types.operand(temp, 0);
        let narrow = |text: String| Code { is_narrow: true, ..Code::atom(text, Held::Int) };
        let called = |template: &str, passing: &str, operands: &[Code], held| {
            Code::atom(fill(template, passing, operands), held)
        };
        Some(match (op, operands) {
            (Op::Bool, []) => Code::fixed("false", Held::Bool),
            (Op::Bool, [a]) => a.truth(),
            (Op::Not, [a]) => a.truth().not(),
            (Op::Eq | Op::Ne, [a, b]) => self.equality(temp, op, a, b),
            (Op::Len, [a]) if a.held == Held::Row => Code::atom(format!("Int({}.size())", a.text), Held::Int),
            (Op::GetItem, [a, i]) if a.held == Held::Row => {
                narrow(format!("item_of({}, {})", a.text, i.given(Held::Int)))
            }
            (Op::Len, [a]) if a.held == Held::Tree => narrow(format!("{}.size", a.text)),
            (Op::Root, [a]) if a.held == Held::Tree => narrow(format!("{}.root", a.text)),
            (Op::Degree, [a, v]) if a.held == Held::Tree => narrow(format!("{}.degree[{}]", a.text, self.unit.word(v))),
            (Op::Len, [a]) if let Some((Op::Subtree, parts)) = &a.made => {
                called("subtree_size({})", "vi", parts, Held::Int)
            }
            (Op::Remove, _) if first.must_be(Tag::Tree) => called("cut_at({}, false)", "vi", operands, Held::Val),
            (Op::Remove, _) if first.may_be(Tag::Tree) => self.refused("`remove` on what may be a tree or a list"),
            (Op::Str, [a]) if a.held == Held::Int => called("Val(digits_of({}))", "i", operands, Held::Val),
            (Op::Unpack | Op::ToTuple, [a, ..]) if first.must_be(Tag::Tuple) => a.clone(),
            (Op::Named, [closure, _]) => closure.clone(),
            (Op::Cache, [size, typed, _]) if size.text == "nullptr" && typed.text == "false" => {
                Code::atom("to_dict()", Held::Val)
            }
            (Op::Apply, [function, rest @ ..]) if !first.may_be(Tag::Op) || first.tags().is_unknown() => {
                Code::atom(format!("call_with({}, {})", function.given(Held::Val), fill("{{}}", "", rest)), Held::Val)
            }
            (Op::Spread, _) => called("call_with({0}, all_items({1}))", "", operands, Held::Val),
            (Op::Freeze, [position]) => Code::atom(self.sum(position), Held::Sum),
            (Op::Solve, [position, part]) => self.solution(position, part),
            _ => return None,
        })
    }
}
