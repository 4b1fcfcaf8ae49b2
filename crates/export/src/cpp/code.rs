//! A piece of C++ and what is known of its value.

use itertools::Itertools;
use lastmove_game::Kind;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::Translation;
use super::integer::Integer;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Type {
    /// Nothing has been seen yet, as in a recursive call or an empty list. A later pass knows more.
    #[default]
    Unknown,
    Bool,
    Int(Integer),
    /// A string of one character.
    Char,
    Str,
    List(Box<Type>, Form),
    Set(Box<Type>),
    /// A dictionary whose keys are integers, with the type of its values.
    Map(Box<Type>),
    Tree,
}

/// What a `vector` is in Python, where a list never equals a tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    List,
    Tuple,
    /// A range, an iterator, or now one and now another.
    Other,
}

impl Type {
    /// The type of a field whose integers are these.
    pub fn of(kind: &Kind, integers: &Integer) -> Translation<Self> {
        let tuple = |item| Self::list(item).formed(Form::Tuple);
        Ok(match (kind, kind.item()) {
            (Kind::Set(_), Some(item)) => Self::set(Self::of(item, integers)?),
            (_, Some(item)) => tuple(Self::of(item, integers)?),
            (Kind::Record(kinds), _) => {
                tuple(kinds.iter().try_fold(Self::Unknown, |all, kind| all.join(&Self::of(kind, integers)?))?)
            }
            (Kind::Bool, _) => Self::Bool,
            (Kind::Str, _) => Self::Str,
            (Kind::Tree, _) => Self::Tree,
            _ => Self::Int(*integers),
        })
    }

    pub fn list(item: Self) -> Self {
        Self::List(Box::new(item.stored()), Form::List)
    }

    fn formed(self, form: Form) -> Self {
        if let Self::List(item, _) = self { Self::List(item, form) } else { self }
    }

    /// Whether Python can change a value of this type in place, so that it matters which names it has.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(..) | Self::Set(_) | Self::Map(_))
    }

    /// Fails unless `==`, and with `ordered` also `<`, means for two values of this type what it means in Python.
    pub fn check_comparable(&self, ordered: bool) -> Translation<()> {
        match self {
            Self::List(_, Form::Other) => Err("it compares sequences that are not both lists or both tuples".into()),
            Self::Tree => Err("it compares trees".into()),
            Self::Set(_) | Self::Map(_) if ordered => Err("it orders sets".into()),
            Self::List(item, _) | Self::Set(item) | Self::Map(item) => item.check_comparable(ordered),
            _ => Ok(()),
        }
    }

    pub fn set(item: Self) -> Self {
        Self::Set(Box::new(item.stored()))
    }

    pub fn map(value: Self) -> Self {
        Self::Map(Box::new(value.stored()))
    }

    /// Collections hold truth values as integers and characters as strings, so that equal ones have one type.
    fn stored(self) -> Self {
        match self {
            Self::Bool => Self::Int(Integer::truth()),
            Self::Char => Self::Str,
            other => other,
        }
    }

    pub fn interval(&self) -> Option<Integer> {
        match self {
            Self::Bool => Some(Integer::truth()),
            Self::Int(interval) => Some(*interval),
            _ => None,
        }
    }

    pub fn item(&self) -> Option<Self> {
        match self {
            Self::List(item, _) | Self::Set(item) => Some((**item).clone()),
            Self::Char | Self::Str => Some(Self::Char),
            Self::Unknown => Some(Self::Unknown),
            _ => None,
        }
    }

    /// The type that holds the values of both. `merge` combines intervals.
    pub fn merge(&self, other: &Self, merge: fn(&Integer, &Integer) -> Integer) -> Translation<Self> {
        Ok(match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known.clone(),
            _ if self == other => self.clone(),
            (Self::Char | Self::Str, Self::Char | Self::Str) => Self::Str,
            (Self::List(a, ours), Self::List(b, theirs)) => {
                Self::list(a.merge(b, merge)?).formed(if ours == theirs { *ours } else { Form::Other })
            }
            (Self::Set(a), Self::Set(b)) => Self::set(a.merge(b, merge)?),
            (Self::Map(a), Self::Map(b)) => Self::map(a.merge(b, merge)?),
            _ => match (self.interval(), other.interval()) {
                (Some(a), Some(b)) => Self::Int(merge(&a, &b)),
                _ => return Err(format!("it mixes {} and {}", self.name(), other.name())),
            },
        })
    }

    pub fn join(&self, other: &Self) -> Translation<Self> {
        self.merge(other, Integer::join)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::Unknown | Self::Int(_) => "Int".into(),
            Self::Char => "char".into(),
            Self::Str => "string".into(),
            Self::List(item, _) => format!("vector<{}>", item.name()),
            Self::Set(item) => format!("set<{}>", item.name()),
            Self::Map(value) => format!("map<Int, {}>", value.name()),
            Self::Tree => "Tree".into(),
        }
    }

    /// The type of a parameter or a loop's variable that is only read.
    pub fn borrowed(&self) -> String {
        match self {
            Self::Unknown | Self::Bool | Self::Int(_) | Self::Char => self.name(),
            _ => format!("const {}&", self.name()),
        }
    }
}

/// How tightly an expression binds. The bit operators rank lower in C++ than in Python, so they are always bracketed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Choice,
    Logic(&'static str),
    Bits(&'static str),
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone, Debug)]
pub struct Code {
    pub text: String,
    pub kind: Type,
    pub binding: Binding,
    /// Whether C++ gives it a type that may be narrower than `Int`.
    pub narrow: bool,
    /// For arithmetic, its left operand, operator and right operand.
    pub operation: Option<Box<[String; 3]>>,
}

impl Code {
    pub fn new(text: impl Into<String>, kind: Type, binding: Binding) -> Self {
        Self { text: text.into(), narrow: kind == Type::Bool, kind, binding, operation: None }
    }

    pub fn atom(text: impl Into<String>, kind: Type) -> Self {
        Self::new(text, kind, Binding::Atom)
    }

    /// An integer that C++ holds in an `int`.
    pub fn small(text: impl Into<String>, interval: Integer) -> Self {
        Self { narrow: true, ..Self::atom(text, Type::Int(interval)) }
    }

    pub fn unknown() -> Self {
        Self::atom("{}", Type::Unknown)
    }

    pub fn integer(n: &BigInt) -> Self {
        let kind = Type::Int(Integer::exactly(n.clone()));
        match n.to_i64().filter(|&n| n != i64::MIN) {
            Some(small) => {
                let binding = if n.is_negative() { Binding::Prefix } else { Binding::Atom };
                Self { narrow: true, ..Self::new(small.to_string(), kind, binding) }
            }
            None => {
                let (high, low) = (Self::integer(&(n >> 32)), n & BigInt::from(u32::MAX));
                Self::new(format!("Int({}) * 4294967296 + {low}", high.text), kind, Binding::Sum)
            }
        }
    }

    pub fn constant(&self) -> Option<BigInt> {
        if let Type::Int(interval) = &self.kind { interval.constant() } else { None }
    }

    /// The text, in brackets unless it binds at least this tightly.
    pub fn within(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn infix(&self, operator: &'static str, right: &Self, kind: Type) -> Self {
        let (binding, least) = match operator {
            "*" | "/" | "%" => (Binding::Product, Binding::Prefix),
            "+" | "-" => (Binding::Sum, Binding::Product),
            "&" | "|" | "^" | "<<" | ">>" => (Binding::Bits(operator), Binding::Product),
            "&&" | "||" => (Binding::Logic(operator), Binding::Comparison),
            _ => (Binding::Comparison, Binding::Sum),
        };
        let chained = self.binding == binding && binding != Binding::Comparison;
        let left = if chained { self.text.clone() } else { self.within(least) };
        let narrow = kind == Type::Bool || self.narrow && right.narrow;
        let operation =
            (kind != Type::Bool).then(|| Box::new([self.text.clone(), operator.into(), right.text.clone()]));
        Self { narrow, operation, ..Self::new(format!("{left} {operator} {}", right.within(least)), kind, binding) }
    }

    /// The same integer, as an `Int`.
    pub fn widened(&self) -> Self {
        if self.narrow {
            Self { narrow: false, ..Self::atom(format!("Int({})", self.text), self.kind.clone()) }
        } else {
            self.clone()
        }
    }

    /// The same value, where one of type `kind` is wanted.
    pub fn to(&self, kind: &Type) -> Self {
        match (&self.kind, kind) {
            (Type::Char, Type::Str) => Self::atom(format!("string(1, {})", self.text), Type::Str),
            _ if kind.is_collection() && self.items() == Some("{}") => {
                Self::atom(format!("{}{{}}", kind.name()), kind.clone())
            }
            _ => self.clone(),
        }
    }

    /// The same `vector`, as another kind of Python sequence.
    pub fn formed(self, form: Form) -> Self {
        Self { kind: self.kind.formed(form), ..self }
    }

    /// The braces and what is in them, if this is a literal list or set.
    pub fn items(&self) -> Option<&str> {
        self.text
            .strip_prefix(&self.kind.name())
            .filter(|rest| self.binding == Binding::Atom && rest.starts_with('{') && rest.ends_with('}'))
    }

    /// The list of these items.
    pub fn list(items: &[Self]) -> Translation<Self> {
        let kind = Type::list(items.iter().try_fold(Type::Unknown, |all, item| all.join(&item.kind))?);
        let item_kind = kind.item().unwrap_or_default();
        let item = |item: &Self| {
            let item = item.to(&item_kind);
            // One item in bare braces could be read as a length, or as the list itself.
            item.items().filter(|items| items.contains(',')).map_or(item.text.clone(), str::to_owned)
        };
        Ok(Self::atom(format!("{}{{{}}}", kind.name(), items.iter().map(item).join(", ")), kind))
    }
}

/// A C++ string literal.
pub fn string(text: &str) -> String {
    format!("\"{}\"", text.chars().map(|c| escaped(c, '"')).join("").replace("??", "?\\?").replace("??", "?\\?"))
}

pub fn character(c: char) -> String {
    format!("'{}'", escaped(c, '\''))
}

fn escaped(c: char, mark: char) -> String {
    match c {
        _ if c == mark || c == '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_control() => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        _ => c.to_string(),
    }
}
