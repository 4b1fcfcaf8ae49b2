//! The Python that is written for a game's rules.

#[derive(Clone, PartialEq)]
pub enum Code {
    Line(String),
    Set(String, bool),
    /// A move that leaves these positions.
    Move(Vec<String>),
    /// The player to move has won, and nothing more is listed.
    Win,
    Return,
    /// `break` or `continue`.
    Jump(&'static str),
    If(String, Vec<Code>, Vec<Code>),
    /// Its head, its body, and its `else`.
    Loop(String, Vec<Code>, Vec<Code>),
}

/// What the code calls the members of `lastmove`.
pub struct Spelling {
    pub end: String,
    pub split: String,
}

impl Code {
    /// Whether this, or any code in it, is of some kind.
    pub fn has(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        is_wanted(self) || self.inner().any(|inner| inner.has(is_wanted))
    }

    pub fn has_move(&self) -> bool {
        self.has(&|code| matches!(code, Self::Move(_)))
    }

    pub fn size(&self) -> usize {
        1 + self.inner().map(Self::size).sum::<usize>()
    }

    pub fn inner(&self) -> impl Iterator<Item = &Self> {
        let (first, second) = match self {
            Self::If(_, first, second) | Self::Loop(_, first, second) => (&first[..], &second[..]),
            _ => (&[][..], &[][..]),
        };
        first.iter().chain(second)
    }

    /// Whether what follows it can never run.
    pub fn leaves(&self) -> bool {
        match self {
            Self::If(_, then, otherwise) => [then, otherwise].iter().all(|side| side.last().is_some_and(Self::leaves)),
            _ => matches!(self, Self::Win | Self::Return | Self::Jump(_)),
        }
    }
}

/// An `if`, followed by what both its sides end with.
pub fn branch(test: &str, mut then: Vec<Code>, mut otherwise: Vec<Code>) -> Vec<Code> {
    let shared = then.iter().rev().zip(otherwise.iter().rev()).take_while(|(one, other)| one == other).count();
    let after = then.split_off(then.len() - shared);
    otherwise.truncate(otherwise.len() - shared);
    // A test can have an effect only by a call or an assignment.
    let is_needed = !(then.is_empty() && otherwise.is_empty()) || test.contains('(');
    is_needed.then(|| Code::If(test.into(), then, otherwise)).into_iter().chain(after).collect()
}

/// The code with each line that holds no other replaced.
pub fn replaced(block: Vec<Code>, replace: &impl Fn(Code) -> Option<Code>) -> Vec<Code> {
    let each = |code| match code {
        Code::If(test, then, otherwise) => branch(&test, replaced(then, replace), replaced(otherwise, replace)),
        Code::Loop(head, body, otherwise) => {
            vec![Code::Loop(head, replaced(body, replace), replaced(otherwise, replace))]
        }
        line => Vec::from_iter(replace(line)),
    };
    block.into_iter().flat_map(each).collect()
}

/// A whole `def`.
pub fn function(name: &str, parameters: &str, mut body: Vec<Code>, spelling: &Spelling) -> String {
    body.pop_if(|last| *last == Code::Return);
    let mut text = format!("def {name}({parameters}):\n");
    write(&mut text, &body, 1, spelling);
    text
}

fn write(text: &mut String, block: &[Code], depth: usize, spelling: &Spelling) {
    let line = |text: &mut String, line: &str| text.extend([&"    ".repeat(depth), line, "\n"]);
    let clause = |text: &mut String, head: &str, body: &[Code]| {
        line(text, &format!("{head}:"));
        write(text, body, depth + 1, spelling);
    };
    if block.is_empty() {
        line(text, "pass");
    }
    for code in block {
        match code {
            Code::Line(plain) => line(text, plain),
            Code::Set(flag, value) => line(text, &format!("{flag} = {}", if *value { "True" } else { "False" })),
            Code::Move(parts) => match &parts[..] {
                [] => line(text, &format!("yield {}", spelling.end)),
                [only] => line(text, &format!("yield {only}")),
                _ => line(text, &format!("yield {}({})", spelling.split, parts.join(", "))),
            },
            Code::Win => write(text, &[Code::Move(Vec::new()), Code::Return], depth, spelling),
            Code::Return => line(text, "return"),
            Code::Jump(word) => line(text, word),
            Code::If(test, then, otherwise) if then.is_empty() => clause(text, &format!("if not ({test})"), otherwise),
            Code::If(test, then, otherwise) => {
                clause(text, &format!("if {test}"), then);
                let mut otherwise = &otherwise[..];
                while let [Code::If(test, then, rest)] = otherwise {
                    clause(text, &format!("elif {test}"), then);
                    otherwise = rest;
                }
                if !otherwise.is_empty() {
                    clause(text, "else", otherwise);
                }
            }
            Code::Loop(head, body, otherwise) => {
                clause(text, head, body);
                if !otherwise.is_empty() {
                    clause(text, "else", otherwise);
                }
            }
        }
    }
}
