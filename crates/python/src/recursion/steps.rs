//! A recursive function, reduced to what bears on its result. All else is kept as text.

use ruff_text_size::TextRange;

pub struct Function {
    /// The parameters that make up a position, with their annotations.
    pub parameters: String,
    pub steps: Vec<Step>,
    /// The flag that stands for the memo's entry for this position.
    pub entry: String,
    /// What the memo holds from the start: each a test of the position, and the value there.
    pub seeds: Vec<(String, bool)>,
    /// It gives a Grundy value, and not who wins.
    pub is_mex: bool,
    /// It reads its own results as numbers, so that to be true or false is not enough.
    pub is_numeric: bool,
    pub range: TextRange,
}

/// An expression of which only the truth matters.
#[derive(Clone)]
pub enum Test {
    Known(bool),
    /// `None`, which is false but no number.
    Nothing,
    /// Python that depends on no result of the function.
    Plain(String),
    /// The function's value at this position.
    Call(String),
    /// A variable that holds a test's value, and is read only in tests.
    Flag(String),
    /// Whether the memo has this position.
    IsStored,
    /// The least number that is not among the options.
    Mex,
    Not(Box<Test>),
    /// If the first, then the second, and else the third.
    Choice(Box<[Test; 3]>),
    /// Whether the test ever holds in a loop with this head.
    Any(String, Box<Test>),
}

impl Test {
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    pub fn and(self, other: Self) -> Self {
        Self::Choice(Box::new([self, other, Self::Known(false)]))
    }

    pub fn or(self, other: Self) -> Self {
        Self::Choice(Box::new([self, Self::Known(true), other]))
    }
}

pub struct Step {
    pub action: Action,
    pub range: TextRange,
}

pub enum Action {
    Plain(String),
    Set(String, Test),
    Return(Test),
    If(Test, Vec<Step>, Vec<Step>),
    Loop {
        head: String,
        body: Vec<Step>,
        otherwise: Vec<Step>,
    },
    Break,
    Continue,
    /// The collection of options starts empty.
    ClearOptions,
    /// It gains the value of the sum of these positions.
    AddOption(Vec<String>),
}

/// The head of a loop that only a jump ends.
pub const FOR_EVER: &str = "while True";
