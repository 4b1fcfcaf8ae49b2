//! Strings that depend on the position. A letter is its code, and a string is a sequence of letters.

use lastmove_ir::{Const, Entry, Op};
use lastmove_terms::{Formula, Term};

use super::collection::repeated;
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
            (Op::Mul, [text, SymbolicValue::Int(times)]) if let Some(letters) = text.letters() => {
                repeated(&letters, times).map(SymbolicValue::from)
            }
            _ if !arguments.iter().any(is_text) => None,
            (Op::Contains | Op::StartsWith | Op::EndsWith | Op::Index | Op::Find, [whole, part])
                if let Some((whole, part)) = whole.letters().zip(part.letters())
                    && (whole.dense().is_some() || matches!(op, Op::Index | Op::Find)) =>
            {
                self.look_for(op, &part, &whole)
            }
            (Op::IsDigit, [text]) if let Some(letters) = text.letters() => self.is_number(&letters)?,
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

    fn look_for(&mut self, op: Op, part: &Items, whole: &Items) -> Option<SymbolicValue> {
        let room = self.simplify(&(whole.count() - part.count()));
        Some(SymbolicValue::Bool(match op {
            Op::StartsWith => Formula::ge(room, 0) & self.occurs_at(part, whole, &0.into())?,
            Op::EndsWith => Formula::ge(&room, 0) & self.occurs_at(part, whole, &room)?,
            Op::Contains => self.search(part, whole).map(|(index, occurs)| Formula::exists(&[index], occurs))?,
            _ => return self.index_of(part, whole, (op == Op::Find).then(|| (-1).into())),
        }))
    }

    /// `isdigit`. It fails on some letters beyond ASCII, and is false of the others.
    fn is_number(&mut self, letters: &Items) -> Result<Option<SymbolicValue>> {
        let some = |test: &dyn Fn(Term) -> Formula| {
            let found = letters.pieces.iter().map(|piece| Some(piece.exists(test(piece.value.code()?))));
            found.collect::<Option<Vec<_>>>().map(Formula::any)
        };
        let is_no_digit = |code: Term| Formula::lt(&code, code_of('0')) | Formula::gt(code, code_of('9'));
        let Some((other, foreign)) = some(&is_no_digit).zip(some(&|code| Formula::gt(code, 127))) else {
            return Ok(None);
        };
        // Where `valid` fails there is no question, so it does no harm to take that for false.
        if self.entry != Entry::Valid {
            self.doubt(foreign, "ask whether a letter beyond ASCII is a digit")?;
        }
        Ok(Some(SymbolicValue::Bool(Formula::ge(letters.count(), 1) & !other)))
    }
}
