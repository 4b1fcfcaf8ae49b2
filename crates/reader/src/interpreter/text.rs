//! Strings that depend on the position. A letter is its code, and a string is a sequence of letters.

use lastmove_ir::{Const, Op};
use lastmove_terms::{Formula, Term};

use super::value::Numeral;
use super::{Container, Interpreter, ItemOrder, Items, Piece, Result, SymbolicValue};

fn letter(code: impl Into<Term>) -> SymbolicValue {
    SymbolicValue::Numeral(Numeral::Letter, code.into())
}

fn code_of(character: char) -> i128 {
    u32::from(character).into()
}

/// Whether this is a string that is no constant.
pub(super) fn is_text(value: &SymbolicValue) -> bool {
    match value {
        SymbolicValue::Items(items) => items.class == Container::Text,
        _ => matches!(value, SymbolicValue::Numeral(Numeral::Letter, _)),
    }
}

impl SymbolicValue {
    /// The code of a string that is one letter.
    pub fn code(&self) -> Option<Term> {
        match self {
            Self::Numeral(Numeral::Letter, code) => Some(code.clone()),
            Self::Other(Const::Str(text)) => text.parse().ok().map(|character| code_of(character).into()),
            Self::Choice(choice) => {
                Some(Term::choose(choice.test.clone(), choice.then.code()?, choice.otherwise.code()?))
            }
            _ => None,
        }
    }

    /// The letters of any string.
    pub fn letters(&self) -> Option<Items> {
        match self {
            Self::Items(items) if items.class == Container::Text => Some((**items).clone()),
            Self::Numeral(Numeral::Letter, _) => Some(Items::of(Container::Text, [self.clone()])),
            Self::Other(Const::Str(text)) => Some(Items::of(Container::Text, text.chars().map(code_of).map(letter))),
            _ => None,
        }
    }
}

/// `a == b`, for two strings that are single letters or of which one is empty.
pub(super) fn same_text(a: &SymbolicValue, b: &SymbolicValue) -> Option<Formula> {
    if let Some((a, b)) = a.code().zip(b.code()) {
        return Some(Formula::equal(a, b));
    }
    let (a, b) = (a.letters()?, b.letters()?);
    (a.pieces.is_empty() || b.pieces.is_empty()).then(|| Formula::equal(a.count(), b.count()))
}

impl Interpreter<'_> {
    pub(super) fn of_text(&mut self, op: Op, arguments: &[SymbolicValue]) -> Result<Option<SymbolicValue>> {
        Ok(match (op.plain(), arguments) {
            (Op::Format | Op::Str, [text]) if text.letters().is_some() => Some(text.clone()),
            (Op::Ord, [text]) => text.code().map(SymbolicValue::Int),
            (Op::Join, [SymbolicValue::Other(Const::Str(glue)), all]) if glue.is_empty() => {
                let all = self.items(all)?;
                let run = |piece: &Piece| Some(Piece { value: letter(piece.value.code()?), ..piece.clone() });
                let is_ordered = all.is_sequence() && all.order == ItemOrder::Exact;
                let pieces = all.pieces.iter().map(run).collect::<Option<_>>().filter(|_| is_ordered);
                pieces.map(|pieces| Items { class: Container::Text, order: ItemOrder::Exact, pieces }.into())
            }
            _ if !arguments.iter().any(is_text) => None,
            (Op::Add, [a, b]) => a
                .letters()
                .zip(b.letters())
                .map(|(a, b)| Items { order: a.order.max(b.order), pieces: [a.pieces, b.pieces].concat(), ..a }.into()),
            (Op::Lt | Op::Le | Op::Gt | Op::Ge, [a, b]) if let Some((a, b)) = a.code().zip(b.code()) => {
                Some(self.operate(op, vec![SymbolicValue::Int(a), SymbolicValue::Int(b)])?)
            }
            (Op::Contains, [text @ SymbolicValue::Other(Const::Str(_)), wanted]) if wanted.code().is_some() => {
                text.letters().and_then(|letters| self.contains(&letters, wanted)).map(SymbolicValue::Bool)
            }
            (Op::Int, [text]) if let Some(code) = text.code() => {
                let digit = code - code_of('0');
                self.doubt(Formula::lt(&digit, 0) | Formula::gt(&digit, 9), "take a letter for a digit")?;
                Some(SymbolicValue::Int(digit))
            }
            _ => None,
        })
    }
}
