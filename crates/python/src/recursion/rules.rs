//! Writes `moves` as the function that is left when every call of itself returns true and its memo is empty.
//!
//! A flag that is then only ever given one value is folded away. Which those are is found by writing the code with no
//! value known, and again with the values that it sets, until it sets no more.

use std::collections::BTreeSet;

use ruff_text_size::TextRange;

use super::code::{self, Code, Spelling};
use super::module::Module;
use super::refuse;
use super::steps::{Action, Function, Step, Test};
use crate::Result;

/// In lines. A test with several parts repeats the code that follows it.
const LARGEST: usize = 5000;

struct Writer<'a> {
    function: &'a Function,
    /// Each flag with each value that it is given.
    given: BTreeSet<(String, bool)>,
}

pub fn write(module: &Module<'_>, function: &Function) -> Result<String> {
    let mut writer = Writer { function, given: BTreeSet::new() };
    let body = loop {
        let (body, known) = (writer.block(&function.steps)?, writer.given.len());
        body.iter().for_each(|code| writer.note_flags(code));
        if writer.given.len() == known {
            break body;
        }
    };
    let is_read = |flag| body.iter().any(|code| code.has(&|code| matches!(code, Code::If(test, ..) if test == flag)));
    let read = Vec::from_iter(writer.given.iter().map(|(flag, _)| flag).filter(|&flag| is_read(flag)));
    let is_needed = |code: &Code| !matches!(code, Code::Set(flag, _) if !read.contains(&flag));
    let mut body = code::replaced(body, &|code| Some(code).filter(is_needed));
    if !body.iter().any(Code::has_move) {
        return refuse(function.range, "no call of itself is reached");
    }

    let (win, spelling) = (module.fresh("WIN"), Spelling { end: module.fresh("END"), split: module.fresh("split") });
    // A `result` would take away the Grundy values.
    let endings = if function.is_mex { Vec::new() } else { take_endings(&mut body) };
    let has = |body: &[Code], is_wanted: fn(&Code) -> bool| body.iter().any(|code| code.has(&is_wanted));
    let has_result = has(&endings, |code| *code == Code::Win);
    let members = [
        (has(&body, |code| *code == Code::Win || *code == Code::Move(Vec::new())), "END", &spelling.end),
        (has_result, "WIN", &win),
        (has(&body, |code| matches!(code, Code::Move(parts) if parts.len() > 1)), "split", &spelling.split),
    ];
    let import = |&(_, member, name): &(_, &str, &String)| match member == name {
        true => format!("from lastmove import {member}\n"),
        false => format!("from lastmove import {member} as {name}\n"),
    };
    let mut pieces = vec![members.iter().filter(|member| member.0).map(import).collect::<String>()];
    if has_result {
        let won = |code| Some(if code == Code::Win { Code::Line(format!("return {win}")) } else { code });
        pieces.push(code::function("result", &function.parameters, code::replaced(endings, &won), &spelling));
    }
    pieces.push(code::function("moves", &function.parameters, body, &spelling));
    pieces.retain(|piece| !piece.is_empty());
    Ok(pieces.join("\n\n"))
}

/// The code that runs before any move is listed. Its wins are taken out of `body`, since `result` will say them.
fn take_endings(body: &mut Vec<Code>) -> Vec<Code> {
    let first_move = body.iter().position(Code::has_move).unwrap_or(body.len());
    let mut endings = body[..first_move].to_vec();
    if let Some(Code::If(test, then, otherwise)) = body.get_mut(first_move) {
        endings.push(Code::If(test.clone(), take_endings(then), take_endings(otherwise)));
    }
    let last_win = endings.iter().rposition(|code| code.has(&|code| *code == Code::Win));
    endings.truncate(last_win.map_or(0, |at| at + 1));
    let without_win = |code| Some(if code == Code::Win { Code::Return } else { code });
    let opening = code::replaced(body.drain(..first_move).collect(), &without_win);
    body.splice(..0, opening);
    endings
}

impl Writer<'_> {
    fn note_flags(&mut self, code: &Code) {
        if let Code::Set(flag, value) = code {
            self.given.insert((flag.clone(), *value));
        }
        code.inner().for_each(|inner| self.note_flags(inner));
    }

    /// Whether the flag can be true, and whether it can be false.
    fn values(&self, flag: &str) -> [bool; 2] {
        [true, false].map(|value| self.given.contains(&(flag.into(), value)))
    }

    fn block(&self, steps: &[Step]) -> Result<Vec<Code>> {
        let mut block = Vec::new();
        for step in steps {
            if !block.last().is_some_and(Code::leaves) {
                block.extend(self.step(step)?);
            }
        }
        Ok(block)
    }

    fn step(&self, Step { action, range }: &Step) -> Result<Vec<Code>> {
        Ok(match action {
            Action::Plain(text) => vec![Code::Line(text.clone())],
            Action::Set(flag, test) => {
                self.branch(test, vec![Code::Set(flag.clone(), true)], vec![Code::Set(flag.clone(), false)], *range)?
            }
            Action::Return(test) => self.branch(test, vec![Code::Win], vec![Code::Return], *range)?,
            Action::If(test, then, otherwise) => {
                self.branch(test, self.block(then)?, self.block(otherwise)?, *range)?
            }
            Action::Loop { head, body, otherwise } => {
                vec![Code::Loop(head.clone(), self.block(body)?, self.block(otherwise)?)]
            }
            Action::Break => vec![Code::Jump("break")],
            Action::Continue => vec![Code::Jump("continue")],
            Action::ClearOptions => Vec::new(),
            Action::AddOption(parts) => vec![Code::Move(parts.clone())],
        })
    }

    /// The code that lists the moves of a test, and goes on to `then` or `otherwise`.
    fn branch(&self, test: &Test, then: Vec<Code>, otherwise: Vec<Code>, range: TextRange) -> Result<Vec<Code>> {
        if then.iter().chain(&otherwise).map(Code::size).sum::<usize>() > LARGEST {
            return refuse(self.function.range, "it has too many paths");
        }
        Ok(match test {
            Test::Known(true) => then,
            // A mex needs no move but its options.
            Test::Known(false) | Test::Nothing | Test::Mex => otherwise,
            Test::Plain(text) => code::branch(text, then, otherwise),
            Test::Call(position) => [vec![Code::Move(vec![position.clone()])], then].concat(),
            Test::Flag(flag) => match self.values(flag) {
                [true, true] => code::branch(flag, then, otherwise),
                [true, false] => then,
                [false, true] => otherwise,
                [false, false] => Vec::new(),
            },
            Test::IsStored => {
                let seed = |(test, wins): &(String, bool)| {
                    Code::If(test.clone(), vec![if *wins { Code::Win } else { Code::Return }], Vec::new())
                };
                self.function.seeds.iter().map(seed).chain(otherwise).collect()
            }
            Test::Not(inner) => self.branch(inner, otherwise, then, range)?,
            Test::Choice(parts) => {
                let passed = self.branch(&parts[1], then.clone(), otherwise.clone(), range)?;
                self.branch(&parts[0], passed, self.branch(&parts[2], then, otherwise, range)?, range)?
            }
            Test::Any(head, inner) => {
                let body = self.branch(inner, vec![Code::Win], Vec::new(), range)?;
                if then != [Code::Win] && body.iter().any(|code| code.has(&|code| *code == Code::Win)) {
                    return refuse(range, "this can stop early for another reason than a winning move");
                }
                [vec![Code::Loop(head.clone(), body, Vec::new())], otherwise].concat()
            }
        })
    }
}
