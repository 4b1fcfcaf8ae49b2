//! The dict behind `@cache` and `@lru_cache`, which tells keys apart and forgets them as CPython's does.

use crate::compare::truth;
use crate::sequence::optional;
use crate::table::{Missing, Table};
use crate::{Context, Result, Tag, Value};

#[derive(Clone, Copy)]
pub struct Policy {
    /// Beyond this many entries, the one that was used least recently is forgotten.
    limit: Option<u32>,
    /// Equal arguments of different types are different keys.
    is_typed: bool,
    /// A key is the only argument itself, and not a tuple of the arguments.
    is_bare: bool,
}

/// Takes `maxsize`, `typed`, and whether keys are bare.
pub fn new(cx: &mut Context, arguments: &[Value]) -> Result {
    let limit = optional(arguments, 0).map(|limit| cx.int(limit)).transpose()?;
    let limit = limit.and_then(|limit| u32::try_from(limit.max(0)).ok());
    let policy = Policy { limit, is_typed: truth(arguments[1]), is_bare: truth(arguments[2]) };
    Table::new(cx, Missing::Cache(policy)).map(Value::of_dict)
}

impl Policy {
    /// The key under which the result is kept. Where types count, they are added to it.
    #[inline]
    fn key(self, cx: &mut Context, key: Value) -> Result {
        let arguments = key.tuple().filter(|_| !self.is_bare).unwrap_or(std::slice::from_ref(&key));
        // CPython keeps a lone `int` apart from an equal `bool` or `float`, though not those from each other.
        let is_lone_number = matches!(arguments, [only] if matches!(only.tag(), Tag::Bool | Tag::Float));
        if !self.is_typed && !is_lone_number {
            return Ok(key);
        }
        let types = arguments.iter().filter(|_| self.is_typed).map(|argument| Value::from(argument.tag() as i64));
        // No tuple of the game's own begins with what is no value.
        let marked = cx.arena.slice(2 + arguments.len(), [Value::UNBOUND, key].into_iter().chain(types))?;
        Ok(Value::of_tuple(marked))
    }

    #[inline]
    pub fn get(self, cx: &mut Context, cache: &Table, key: Value) -> Result<Option<Value>> {
        let key = self.key(cx, key)?;
        if self.limit.is_some() { cache.renew(cx, key) } else { cache.get(cx, key) }
    }

    pub fn insert(self, cx: &mut Context, cache: &Table, key: Value, result: Value) -> Result<()> {
        let key = self.key(cx, key)?;
        let Some(limit) = self.limit else { return cache.insert(cx, key, result) };
        if limit == 0 || cache.get(cx, key)?.is_some() {
            return Ok(());
        }
        if let Some(oldest) = cache.first_key().filter(|_| cache.len() >= limit as usize) {
            cache.remove(cx, oldest)?;
        }
        cache.make_room(cx)?;
        cache.insert(cx, key, result)
    }
}
