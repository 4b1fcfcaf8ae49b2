//! C++ expressions, and the C++ types that hold Python's values.

use itertools::Itertools;
use lastmove_ir::Op;

/// How a value is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    Int,
    Bool,
    /// A string literal, or null for `None`.
    Text,
    /// Anything at all.
    Val,
    /// The position that `solve` was given.
    Sum,
    /// A field of a law that is only read, as the reader has it.
    Row,
    /// The same for a tree.
    Tree,
}

impl Held {
    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "Int",
            Self::Bool => "bool",
            Self::Text => "const char*",
            Self::Val => "Val",
            Self::Sum => "Sum",
            Self::Row => "const vector<long long>&",
            Self::Tree => "const Tree&",
        }
    }
}

/// How loosely an expression is bound together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Atom,
    Unary,
    Product,
    Sum,
    Comparison,
    /// Shifts too, so that they get the brackets that a reader expects.
    Bitwise,
    And,
    Or,
    Choice,
}

#[derive(Clone, Debug)]
pub struct Code {
    pub text: String,
    pub held: Held,
    pub level: Level,
    /// Its C++ type may be `int`.
    pub is_narrow: bool,
    /// It is a constant, or a name that is never assigned again.
    pub is_fixed: bool,
    /// What it is made of, for a reader that needs the parts and not the whole.
    pub made: Option<(Op, Vec<Code>)>,
}

impl Code {
    pub fn new(text: impl Into<String>, held: Held, level: Level) -> Self {
        Self { text: text.into(), held, level, is_narrow: false, is_fixed: false, made: None }
    }

    pub fn atom(text: impl Into<String>, held: Held) -> Self {
        Self::new(text, held, Level::Atom)
    }

    pub fn fixed(text: impl Into<String>, held: Held) -> Self {
        Self { is_fixed: true, ..Self::atom(text, held) }
    }

    pub fn int(n: i64) -> Self {
        let text = if n == i64::MIN { "LLONG_MIN".into() } else { n.to_string() };
        let level = if n < 0 { Level::Unary } else { Level::Atom };
        Self { level, is_narrow: true, ..Self::fixed(text, Held::Int) }
    }

    pub fn made_of(self, op: Op, parts: &[Self]) -> Self {
        Self { made: Some((op, parts.to_vec())), ..self }
    }

    /// The text, in brackets if it is looser than `level`.
    pub fn within(&self, level: Level) -> String {
        if self.level > level { format!("({})", self.text) } else { self.text.clone() }
    }

    /// The same value, held otherwise. The types have shown that it can be.
    pub fn to(&self, held: Held) -> Self {
        let call = |name: &str| Self::atom(format!("{name}({})", self.text), held);
        match (self.held, held) {
            (from, to) if from == to => self.clone(),
            (Held::Bool, Held::Int) => call("Int"),
            (_, Held::Bool) => self.truth(),
            (Held::Val, Held::Int) => Self::atom(format!("{}.n", self.within(Level::Atom)), held),
            (Held::Val, Held::Text) => call("outcome_name"),
            (Held::Val, Held::Sum) => call("loaded_sum"),
            (Held::Text, Held::Sum) => Self::atom("opening", held),
            (Held::Text, Held::Val) if self.text == "nullptr" => Self::fixed("None", held),
            (Held::Sum, Held::Val) => call("stored_sum"),
            (_, Held::Val) => call("Val"),
            (Held::Val, _) => self.clone(),
            _ => self.to(Held::Val).to(held),
        }
    }

    /// The text for a place where C++ converts to `held` by itself.
    pub fn given(&self, held: Held) -> String {
        match (self.held, held) {
            (Held::Int | Held::Bool | Held::Text, Held::Val) if self.text != "nullptr" => self.text.clone(),
            _ => self.to(held).text,
        }
    }

    pub fn truth(&self) -> Self {
        match self.held {
            Held::Bool => self.clone(),
            Held::Int => Self::compared(Op::Ne, self, &Self::int(0)),
            _ => Self::atom(format!("truth({})", self.given(Held::Val)), Held::Bool),
        }
    }

    pub fn not(&self) -> Self {
        let opposites = [(Op::Eq, Op::Ne), (Op::Lt, Op::Ge), (Op::Gt, Op::Le)];
        let opposite = |op| opposites.iter().find_map(|&(a, b)| (op == a).then_some(b).or((op == b).then_some(a)));
        match &self.made {
            Some((Op::Not, parts)) => parts[0].clone(),
            Some((op, parts)) if let Some(op) = opposite(*op) => Self::compared(op, &parts[0], &parts[1]),
            _ => Self::new(format!("!{}", self.within(Level::Atom)), Held::Bool, Level::Unary)
                .made_of(Op::Not, std::slice::from_ref(self)),
        }
    }

    /// A comparison by C++'s own operator.
    pub fn compared(op: Op, a: &Self, b: &Self) -> Self {
        let sign = match op {
            Op::Eq => "==",
            Op::Ne => "!=",
            Op::Lt => "<",
            Op::Le => "<=",
            Op::Gt => ">",
            _ => ">=",
        };
        let side = |code: &Self| code.within(if code.held == Held::Bool { Level::Atom } else { Level::Sum });
        let text = format!("{} {sign} {}", side(a), side(b));
        Self::new(text, Held::Bool, Level::Comparison).made_of(op, &[a.clone(), b.clone()])
    }

    /// `test ? then : otherwise`, or the `&&` or `||` that it amounts to.
    pub fn choice(test: &Self, then: &Self, otherwise: &Self, held: Held) -> Self {
        let both = |a: &Self, sign: &str, b: &Self, level: Level| {
            let side = |code: &Self| code.within(if code.level == level { level } else { Level::Comparison });
            Self::new(format!("{} {sign} {}", side(a), side(b)), Held::Bool, level)
        };
        let held = if then.held == otherwise.held && held == Held::Val { then.held } else { held };
        let (then, otherwise) = (then.to(held), otherwise.to(held));
        match (&*then.text, &*otherwise.text) {
            (_, "false") => both(test, "&&", &then, Level::And),
            ("true", _) => both(test, "||", &otherwise, Level::Or),
            ("false", _) => both(&test.not(), "&&", &otherwise, Level::And),
            (_, "true") => both(&test.not(), "||", &then, Level::Or),
            _ => {
                let text = format!("{} ? {} : {}", test.within(Level::Or), then.within(Level::Or), otherwise.text);
                Self { is_narrow: then.is_narrow && otherwise.is_narrow, ..Self::new(text, held, Level::Choice) }
            }
        }
    }
}

pub fn string(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_control() => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).join("").replace("??", "?\\?").replace("??", "?\\?"))
}

/// The lines of a statement with a body. A short loop or `if` around one plain statement takes one line.
pub fn braced(head: &str, body: &[String]) -> Vec<String> {
    let is_control = |line: &str| ["for (", "while (", "if ("].iter().any(|start| line.starts_with(start));
    match body {
        [only] if is_control(head) && !is_control(only) && head.len() + only.len() < 100 => {
            vec![format!("{head} {only}")]
        }
        _ => [format!("{head} {{").trim_start().into()].into_iter().chain(indented(body)).chain(["}".into()]).collect(),
    }
}

pub fn indented(lines: &[String]) -> impl Iterator<Item = String> {
    lines.iter().map(|line| format!("    {line}"))
}
