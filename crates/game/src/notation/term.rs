//! A Python value before it is known which kind of field it is for.

use super::cursor::{Read, TOO_LARGE, mistake};
use crate::{Kind, Tree, Value};

#[derive(Clone)]
pub struct Term {
    /// The byte at which it starts.
    pub at: usize,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    /// Wider than a field, so that `2**63 - 1` can be worked out. Truth values are 0 and 1.
    Int(i128),
    Str(String),
    List(Vec<Term>),
    Set(Vec<Term>),
    Tree(Tree),
}

impl Term {
    pub fn integer(&self) -> Read<i64> {
        let Form::Int(n) = self.form else { return self.unfit(&Kind::Int) };
        i64::try_from(n).or_else(|_| mistake(self.at, TOO_LARGE))
    }

    pub fn edge(&self) -> Read<(i64, i64)> {
        match &self.form {
            Form::List(ends) if ends.len() == 2 => Ok((ends[0].integer()?, ends[1].integer()?)),
            _ => mistake(self.at, format!("expected an edge such as 1-2 or (1, 2), found {}", self.description())),
        }
    }

    /// The term as a value of `kind`.
    pub fn value(&self, kind: &Kind) -> Read<Value> {
        match (&self.form, kind) {
            (_, Kind::Int) => self.integer().map(Value::Int),
            (Form::Int(n @ (0 | 1)), Kind::Bool) => Ok(Value::Bool(*n == 1)),
            (Form::Str(text), Kind::Str) => Ok(Value::Str(text.clone())),
            (Form::Tree(tree), Kind::Tree) => Ok(Value::Tree(tree.clone())),
            (Form::List(items), Kind::Record(kinds)) if items.len() == kinds.len() => {
                items.iter().zip(kinds).map(|(item, kind)| item.value(kind)).collect::<Read<_>>().map(Value::Tuple)
            }
            // Braces would drop equal heaps, so they are for sets alone.
            (Form::List(items), _) | (Form::Set(items), Kind::Set(_)) if let Some(inner) = kind.item() => {
                Ok(kind.collect(items.iter().map(|item| item.value(inner)).collect::<Read<_>>()?))
            }
            _ => self.unfit(kind),
        }
    }

    /// How much room the term takes, in items, bytes and nodes.
    pub fn weight(&self) -> usize {
        match &self.form {
            Form::Int(_) => 1,
            Form::Tree(tree) => tree.size(),
            Form::Str(text) => 1 + text.len(),
            Form::List(items) | Form::Set(items) => 1 + items.iter().map(Self::weight).sum::<usize>(),
        }
    }

    fn unfit<T>(&self, kind: &Kind) -> Read<T> {
        mistake(self.at, format!("expected {}, found {}", description(kind), self.description()))
    }

    fn description(&self) -> String {
        match &self.form {
            Form::Int(n) => n.to_string(),
            Form::Str(_) => "a string".into(),
            Form::List(items) => format!("a tuple of {}", items.len()),
            Form::Set(_) => "a set".into(),
            Form::Tree(_) => "a tree".into(),
        }
    }
}

pub fn description(kind: &Kind) -> String {
    match kind {
        Kind::Int => "an integer".into(),
        Kind::Bool => "True or False".into(),
        Kind::Str => "a string in quotes".into(),
        Kind::Heaps => "heaps such as (3, 4, 5)".into(),
        Kind::Tree => "a tree such as Tree([(1, 2), (1, 3)], root=1)".into(),
        Kind::Sequence(_) | Kind::Record(_) | Kind::Set(_) => format!("a {kind}"),
    }
}
