//! A question, held so that every machine can read it in place.
//!
//! A board is made again on each thread that plays on it, by running `start`. What that stores is mostly the question's
//! own lists, and a copy of a graph for each thread would cost more than solving it. Tuples and strings never change,
//! so a long one is loaded once, into an arena of its own.

use std::sync::Arc;

use lastmove_game::{self as game, Budget, Field, Kind, Position};

use crate::arena::Arena;
use crate::{Context, Result, Value};

/// A field with fewer items is as quickly loaded each time.
const LEAST_SHARED: usize = 64;

/// Clones are cheap, and can be sent to other threads.
#[derive(Clone, PartialEq, Eq)]
pub struct Question(Arc<Vec<Held>>);

#[derive(Clone, PartialEq, Eq)]
enum Held {
    Plain(game::Value),
    Shared(Arc<Shared>),
}

struct Shared {
    kind: Kind,
    value: Value,
    _arena: Arena,
}

// SAFETY: the value points only into the arena, and neither is changed or allocated from again.
unsafe impl Send for Shared {}
// SAFETY: as above.
unsafe impl Sync for Shared {}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        are_equal(self.value, other.value)
    }
}

impl Eq for Shared {}

fn are_equal(a: Value, b: Value) -> bool {
    match (a.tuple().zip(b.tuple()), a.text()) {
        (Some((a, b)), _) => a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| are_equal(a, b)),
        (_, Some(text)) => Some(text) == b.text(),
        _ => a.same(b),
    }
}

/// Sets and trees remember things as they are used.
fn never_changes(kind: &Kind) -> bool {
    !matches!(kind, Kind::Set(_) | Kind::Tree) && kind.parts().iter().all(never_changes)
}

impl Held {
    fn new(field: Option<&Field>, value: &game::Value, budget: &Budget) -> game::Result<Self> {
        let is_long = value.length() >= Some(LEAST_SHARED);
        let Some(Field { kind, .. }) = field.filter(|field| is_long && never_changes(&field.kind)) else {
            return Ok(Self::Plain(value.clone()));
        };
        let mut context = Context::new(&[], false, false, 0, budget);
        let value = context.load_value(kind, value).map_err(|status| context.error(status))?;
        Ok(Self::Shared(Arc::new(Shared { kind: kind.clone(), value, _arena: context.arena })))
    }
}

impl Question {
    pub fn new(fields: &[Field], values: &[game::Value], budget: &Budget) -> game::Result<Self> {
        let held = values.iter().enumerate().map(|(at, value)| Held::new(fields.get(at), value, budget));
        Ok(Self(Arc::new(held.collect::<game::Result<_>>()?)))
    }

    /// This question with the fields of `other` after its own.
    #[must_use]
    pub fn followed_by(&self, other: &Self) -> Self {
        Self(Arc::new([&self.0[..], &other.0[..]].concat()))
    }
}

impl Context {
    /// As [`Context::load`]. The values, and any part of them, may be used only while the question lasts.
    pub fn load_question(&mut self, fields: &[Field], question: &Question, slots: &mut Vec<Value>) -> Result<()> {
        self.check_width(fields, question.0.len())?;
        for (field, held) in fields.iter().zip(question.0.iter()) {
            slots.push(match held {
                Held::Plain(value) => self.load_value(&field.kind, value)?,
                Held::Shared(shared) if shared.kind == field.kind => shared.value,
                Held::Shared(_) => return self.fail(format!("`{}` is not of the type {}", field.name, field.kind)),
            });
        }
        Ok(())
    }

    pub fn unload_question(&mut self, question: &Question) -> Result<Position> {
        let unload = |held: &Held| match held {
            Held::Plain(value) => Ok(value.clone()),
            Held::Shared(shared) => self.unload(&shared.kind, shared.value),
        };
        question.0.iter().map(unload).collect::<Result<_>>().map(Position)
    }
}
