//! The digits of a number, by way of `str`, `bin` and `int`.

use lastmove_ir::{Const, Op};
use lastmove_terms::{Formula, Function, Set, Term};

use super::value::Numeral;
use super::{Container, Interpreter, ItemOrder, Items, Result, SymbolicValue};

fn text(value: &SymbolicValue) -> Option<&str> {
    if let SymbolicValue::Other(Const::Str(text)) = value { Some(text) } else { None }
}

/// That a character of `str(n)` is this value.
pub(super) fn is_digit(digit: &Term, other: &SymbolicValue) -> Option<Formula> {
    Some(match (other, text(other).map(str::as_bytes)) {
        (SymbolicValue::Numeral(Numeral::Digit, other), _) => Formula::equal(digit, other),
        (_, Some(&[byte @ b'0'..=b'9'])) => Formula::equal(digit, i128::from(byte - b'0')),
        (_, Some(_)) => Formula::FALSE,
        _ => return None,
    })
}

impl Interpreter<'_> {
    pub(super) fn of_numeral(&mut self, op: Op, arguments: &[SymbolicValue]) -> Option<SymbolicValue> {
        Some(match (op, arguments) {
            (Op::Str, [SymbolicValue::Int(n)]) => SymbolicValue::Numeral(Numeral::Decimal, n.clone()),
            (Op::Format, [SymbolicValue::Int(n), spec]) if matches!(text(spec)?, "b" | "#b") => {
                SymbolicValue::Numeral(Numeral::Binary, n.clone())
            }
            (Op::Count, [SymbolicValue::Numeral(Numeral::Binary, n), one]) if text(one)? == "1" => {
                SymbolicValue::Int(n.unary(Function::BitCount))
            }
            (Op::Int, [SymbolicValue::Numeral(Numeral::Decimal | Numeral::Digit, n)]) => SymbolicValue::Int(n.clone()),
            (Op::Int, [digits]) => SymbolicValue::Int(text(digits)?.parse::<i128>().ok()?.into()),
            (Op::GetItem, [SymbolicValue::Numeral(Numeral::Decimal, n), SymbolicValue::Int(at)])
                if at.as_constant() == Some(-1) =>
            {
                SymbolicValue::Numeral(Numeral::Digit, self.simplify(&n.unary(Function::Abs)).modulo(10))
            }
            _ => return None,
        })
    }

    /// The characters of `str(n)`, from the last.
    pub(super) fn digits(&mut self, n: &Term) -> Result<Items> {
        self.doubt(Formula::lt(n, 0), "meet a minus sign among the digits")?;
        let mut digits = Items { order: ItemOrder::Shuffled, ..Items::over(Container::Tuple, Set::Powers(10)) };
        let piece = &mut digits.pieces[0];
        let place = piece.binders[0].term();
        piece.guard = Formula::le(&place, n.binary(Function::Max, 1));
        piece.value = SymbolicValue::Numeral(Numeral::Digit, n.binary(Function::Div, place).modulo(10));
        Ok(digits)
    }
}
