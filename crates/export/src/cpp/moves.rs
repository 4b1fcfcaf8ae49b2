//! Turns what the rules yield into positions, and asks the solver about them.

use itertools::Itertools;
use lastmove_ir::{Atom, Const, Entry, Op};

use super::code::{Code, Held, Level, string};
use super::function::Writer;
use super::parameters::of_kind;
use super::search::column;
use super::unit::Unit;

impl Unit {
    pub fn word(&self, code: &Code) -> String {
        let code = code.to(Held::Int);
        if self.is_wide { format!("(long long){}", code.within(Level::Atom)) } else { code.text }
    }

    /// The position with these fields.
    pub fn position_of(&self, values: &[Code]) -> String {
        let word = |(at, value): (usize, &Code)| match of_kind(&self.program.fields[at].kind) {
            Held::Val => format!("{}.number({})", column(at), value.given(Held::Val)),
            _ if value.held == Held::Bool => value.text.clone(),
            _ if value.held == Held::Val => self.word(&Code::atom(format!("whole({})", value.text), Held::Int)),
            _ => self.word(value),
        };
        format!("Position{{{}}}", values.iter().enumerate().map(word).join(", "))
    }
}

impl Writer<'_> {
    /// The position, if that is plainly what the value is.
    fn position(&self, value: &Code) -> Option<String> {
        let width = self.unit.program.fields.len();
        let may_be_more = self.unit.program.scores || self.unit.splits;
        match &value.made {
            Some((Op::Split | Op::Gain, _)) => None,
            Some((Op::Tuple, parts)) if parts.len() == width && width > 1 => Some(self.unit.position_of(parts)),
            None if value.held == Held::Val && may_be_more => None,
            _ if width == 1 => Some(self.unit.position_of(std::slice::from_ref(value))),
            _ => Some(format!("position_of({})", value.given(Held::Val))),
        }
    }

    fn parts(&self, value: &Code) -> Option<Vec<String>> {
        match &value.made {
            Some((Op::Split, parts)) => {
                Some(parts.iter().map(|part| self.parts(part)).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => self.position(value).map(|position| vec![position]),
        }
    }

    pub fn sum(&self, value: &Code) -> String {
        match self.parts(value) {
            Some(parts) => format!("Sum{{{}}}", parts.join(", ")),
            None => format!("parts_of({})", value.given(Held::Val)),
        }
    }

    /// The argument of `play` for a move.
    pub fn played(&self, value: &Code) -> String {
        match (&value.made, self.parts(value).as_deref()) {
            (Some((Op::Gain, parts)), _) => {
                let after = parts
                    .get(1)
                    .map_or("Sum{}".into(), |after| self.position(after).unwrap_or_else(|| self.sum(after)));
                format!("Move({after}, {})", self.unit.word(&parts[0]))
            }
            (_, Some([])) => "END".into(),
            (_, Some([only])) => only.clone(),
            (_, Some(parts)) => format!("array<Position, {}>{{{}}}", parts.len(), parts.join(", ")),
            _ if self.unit.program.scores => format!("any_move({})", value.given(Held::Val)),
            _ => self.sum(value),
        }
    }

    /// A part of the solution. Where that is not known until the program runs, it is any that `answer` names.
    pub fn solution(&mut self, position: &Code, part: &Code) -> Code {
        let (sum, scores) = (position.given(Held::Sum), self.unit.program.scores);
        let outcome = format!("outcome_of({sum})");
        let parts = [
            ("wins", Code::compared(Op::Eq, &Code::atom(&outcome, Held::Int), &Code::atom("WIN", Held::Int))),
            ("outcome", Code::atom(format!("OUTCOMES[{outcome}]"), Held::Text)),
            (
                "score",
                if scores { Code::atom(format!("score_of({sum})"), Held::Int) } else { Code::fixed("None", Held::Val) },
            ),
            (
                "grundy",
                Code::atom(if scores { "None".into() } else { format!("count_or_none(grundy_of({sum}))") }, Held::Val),
            ),
            (
                "remoteness",
                Code::atom(
                    if scores { "None".into() } else { format!("count_or_none(remoteness_of({sum}))") },
                    Held::Val,
                ),
            ),
        ];
        if let Some((_, code)) = parts.iter().find(|(name, _)| string(name) == part.text) {
            return code.clone();
        }
        let statements = self.unit.program.statements(Entry::Answer);
        let is_named =
            |name: &str| statements.iter().any(|stmt| stmt.atoms().contains(&Atom::Const(Const::Str(name.into()))));
        parts.iter().filter(|(name, _)| is_named(name)).fold(
            Code::fixed("None", Held::Val),
            |otherwise, (name, code)| {
                let is_it = Code::compared(Op::Eq, &part.to(Held::Val), &Code::atom(string(name), Held::Val));
                Code::choice(&is_it, code, &otherwise, Held::Val)
            },
        )
    }
}
