//! Operators and comparisons. On integers they are C++'s own wherever the ranges show that it means the same.

use lastmove_ir::{Interval, Op, Tag, Tags, Temp, Type};

use super::code::{Code, Held, Level};
use super::function::Writer;

fn call(name: &str, operands: &[Code], given: Held, held: Held) -> Code {
    let operands: Vec<_> = operands.iter().map(|operand| operand.given(given)).collect();
    Code::atom(format!("{name}({})", operands.join(", ")), held)
}

fn infix(a: &Code, sign: &str, b: &Code, level: Level) -> Code {
    let is_widened = a.is_narrow && (b.is_narrow || matches!(sign, "<<" | ">>"));
    let (left, right) = match level {
        Level::Product => (Level::Product, Level::Unary),
        Level::Sum => (Level::Sum, Level::Product),
        _ => (Level::Unary, Level::Unary),
    };
    let is_bounded = matches!(sign, "%" | "/" | "&");
    let left = if is_widened && !is_bounded { format!("Int({})", a.text) } else { a.within(left) };
    Code {
        is_narrow: is_widened && is_bounded,
        ..Code::new(format!("{left} {sign} {}", b.within(right)), Held::Int, level)
    }
}

/// Whether it is an integer wherever an operator does not fail on it.
fn is_whole(ty: &Type) -> bool {
    ty.must_be(Tags::INTEGER | Tag::Node | Tag::None)
}

impl Writer<'_> {
    pub fn arithmetic(&mut self, temp: Temp, op: Op, operands: &[Code]) -> Option<Code> {
        let types = &self.unit.types;
        let are_whole = (0..operands.len()).all(|at| is_whole(types.operand(temp, at)));
        // These give one of their operands, or a bool for two, so a mixture of bools and integers must stay one.
        let keeps_bools = matches!(op.plain(), Op::Min | Op::Max | Op::And | Op::Or | Op::Xor);
        if are_whole && !(keeps_bools && self.unit.held(types.temp(temp)) == Held::Val) {
            let integers: Vec<_> = operands.iter().map(|operand| operand.to(Held::Int)).collect();
            if let Some(code) = self.of_integers(temp, op.plain(), &integers) {
                return Some(code);
            }
        }
        self.of_anything(op, operands)
    }

    /// Whether the result is sure to fit `Int`, which is noted if it is no word.
    fn fits(&mut self, temp: Temp) -> bool {
        let values = self.unit.types.temp(temp).values();
        if values.is_within(Interval::WORD) {
            return true;
        }
        // It is as good as a constant, such as the `10**20` that stands for infinity.
        self.notes.has_long_constant |= values.meet(Interval::WORD).is_empty();
        *(if values.is_bounded() { &mut self.notes.may_outgrow_a_word } else { &mut self.notes.has_unbounded }) = true;
        self.unit.is_wide
    }

    fn of_integers(&mut self, temp: Temp, op: Op, operands: &[Code]) -> Option<Code> {
        let values = |at| self.unit.types.operand(temp, at).values();
        let (left, right) = (values(0), values(1));
        let (is_plain, is_short_shift) =
            (left.is_natural() && right.is_natural(), right.is_within(Interval::new(0, 62)));
        let called = |name: &str| call(name, operands, Held::Int, Held::Int);
        let fold = |name: &str| operands.iter().cloned().reduce(|a, b| call(name, &[a, b], Held::Int, Held::Int));
        let prefix =
            |sign: &str, a: &Code| Code::new(format!("{sign}{}", a.within(Level::Atom)), Held::Int, Level::Unary);
        let widened =
            |a: &Code| if a.is_narrow { Code::atom(format!("Int({})", a.text), Held::Int) } else { a.clone() };
        Some(match (op, operands) {
            (Op::Add, [a, b]) if self.fits(temp) => infix(a, "+", b, Level::Sum),
            (Op::Sub, [a, b]) if self.fits(temp) => infix(a, "-", b, Level::Sum),
            (Op::Mul, [a, b]) if self.fits(temp) => infix(a, "*", b, Level::Product),
            (Op::Shl, [a, b]) if self.fits(temp) && left.is_natural() && is_short_shift => {
                infix(a, "<<", b, Level::Bitwise)
            }
            (Op::Neg, [a]) if self.fits(temp) => prefix("-", &widened(a)),
            (Op::Add, _) => called("checked_add"),
            (Op::Sub, _) => called("checked_sub"),
            (Op::Mul, _) => called("checked_mul"),
            (Op::Shl, _) => called("checked_shl"),
            (Op::Neg, [a]) => call("checked_sub", &[Code::int(0), a.clone()], Held::Int, Held::Int),
            (Op::FloorDiv, [a, b]) if is_plain => infix(a, "/", b, Level::Product),
            (Op::Mod, [a, b]) if is_plain => infix(a, "%", b, Level::Product),
            (Op::Mod, _) => called("floor_mod"),
            (Op::Shr, [a, b]) if is_short_shift => infix(a, ">>", b, Level::Bitwise),
            (Op::Shr, _) => called("shift_right"),
            (Op::And, [a, b]) => infix(a, "&", b, Level::Bitwise),
            (Op::Or, [a, b]) => infix(a, "|", b, Level::Bitwise),
            (Op::Xor, [a, b]) => infix(a, "^", b, Level::Bitwise),
            (Op::Invert, [a]) => prefix("~", &widened(a)),
            (Op::Pos | Op::Int | Op::Floor | Op::Ceil | Op::Round, [a]) => a.clone(),
            (Op::Pow, [_, _, _]) if !self.unit.types.operand(temp, 2).may_be(Tag::None) => called("power_mod"),
            (Op::FloorDiv, _) | (Op::Abs, _) | (Op::Pow, [_, _]) | (Op::Gcd, [_]) => {
                self.fits(temp);
                called(match op {
                    Op::FloorDiv => "floor_div",
                    Op::Pow => "power",
                    _ => "absolute",
                })
            }
            (Op::Gcd, _) => fold("gcd_of").unwrap_or(Code::int(0)),
            (Op::Min, _) => fold("min<Int>")?,
            (Op::Max, _) => fold("max<Int>")?,
            (Op::Lt | Op::Le | Op::Gt | Op::Ge, [a, b]) => Code::compared(op, a, b),
            _ => return None,
        })
    }

    fn of_anything(&mut self, op: Op, operands: &[Code]) -> Option<Code> {
        let given: Vec<_> = operands.iter().map(|operand| operand.given(Held::Val)).collect();
        let in_place = if op == op.plain() { "" } else { ", true" };
        let fold = |name: &str| operands.iter().cloned().reduce(|a, b| call(name, &[a, b], Held::Val, Held::Val));
        let of_wholes = |name: &str| {
            let wholes: Vec<_> = given.iter().map(|operand| format!("whole({operand})")).collect();
            (format!("{name}({})", wholes.join(", ")), Held::Int)
        };
        // What is computed from values of unknown types has no known bound.
        self.notes.has_unbounded |= matches!(op.plain(), Op::Add | Op::Sub | Op::Mul | Op::Pow | Op::Shl);
        let (text, held) = match (op.plain(), &given[..]) {
            (Op::Add, [a, b]) => (format!("plus_of({a}, {b}{in_place})"), Held::Val),
            (Op::Sub, [a, b]) => (format!("minus_of({a}, {b}{in_place})"), Held::Val),
            (Op::Mul, [a, b]) => (format!("times_of({a}, {b}{in_place})"), Held::Val),
            (Op::And, [a, b]) => (format!("bitwise({a}, '&', {b}{in_place})"), Held::Val),
            (Op::Or, [a, b]) => (format!("bitwise({a}, '|', {b}{in_place})"), Held::Val),
            (Op::Xor, [a, b]) => (format!("bitwise({a}, '^', {b}{in_place})"), Held::Val),
            (Op::TrueDiv, [a, b]) => (format!("quotient_of({a}, {b})"), Held::Val),
            (Op::Pow, [a, b]) => (format!("power_of({a}, {b})"), Held::Val),
            (Op::Neg, [a]) => (format!("minus_of(0, {a})"), Held::Val),
            (Op::Pos, [a]) => (format!("plus_of(0, {a})"), Held::Val),
            (Op::Abs, [a]) => (format!("absolute_of({a})"), Held::Val),
            (Op::Invert, [a]) => (format!("(~whole({a}))"), Held::Int),
            (Op::FloorDiv, [a, b]) => (format!("divided({a}, {b}, false)"), Held::Val),
            (Op::Mod, [a, b]) => (format!("divided({a}, {b}, true)"), Held::Val),
            (Op::Shl, _) => of_wholes("checked_shl"),
            (Op::Shr, _) => of_wholes("shift_right"),
            (Op::Pow, _) => of_wholes("power_mod"),
            (Op::Gcd, [_, _]) => of_wholes("gcd_of"),
            (Op::Min, _) => return fold("least_of"),
            (Op::Max, _) => return fold("greatest_of"),
            (Op::Lt, [a, b]) | (Op::Gt, [b, a]) => (format!("is_below({a}, {b})"), Held::Bool),
            (Op::Le, [a, b]) | (Op::Ge, [b, a]) => (format!("is_below({a}, {b}, true)"), Held::Bool),
            _ => return None,
        };
        Some(Code::atom(text, held))
    }

    pub fn equality(&self, temp: Temp, op: Op, a: &Code, b: &Code) -> Code {
        let is_integer = |at, code: &Code| {
            matches!(code.held, Held::Int | Held::Bool) || self.unit.types.operand(temp, at).must_be(Tags::INTEGER)
        };
        match (a.held, b.held) {
            (Held::Bool, Held::Bool) => Code::compared(op, a, b),
            _ if is_integer(0, a) && is_integer(1, b) => Code::compared(op, &a.to(Held::Int), &b.to(Held::Int)),
            _ => Code::compared(op, &a.to(Held::Val), &b.to(Held::Val)),
        }
    }
}
