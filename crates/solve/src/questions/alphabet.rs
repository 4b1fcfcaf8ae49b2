//! The strings and characters that a game's rules mention.

use std::collections::BTreeSet;

use lastmove_ir::{Atom, Const, Data, Entry, Expr, Op, Program, Stmt};

/// The constants and operations in these functions and all that they call, apart from those in messages.
fn constants(program: &Program, entries: &[Entry]) -> Vec<Const> {
    let (mut found, mut globals) = (Vec::new(), BTreeSet::new());
    for stmt in entries.iter().flat_map(|&entry| program.statements(entry)) {
        match stmt {
            Stmt::Let(_, Expr::Op(Op::Fail | Op::Format | Op::LoadCell | Op::IsInstance, _), _) => continue,
            Stmt::Let(_, Expr::Op(op, _), _) => found.push(Const::Op(*op)),
            Stmt::Let(_, Expr::Global(id), _) => _ = globals.insert(id.index()),
            _ => {}
        }
        found.extend(stmt.atoms().iter().filter_map(|atom| match atom {
            Atom::Const(constant) => Some(constant.clone()),
            Atom::Temp(_) => None,
        }));
    }
    globals.into_iter().flat_map(|global| &program.globals[global].value).for_each(|data| add_texts(data, &mut found));
    found
}

fn add_texts(data: &Data, found: &mut Vec<Const>) {
    match data {
        Data::Const(text @ Const::Str(_)) => found.push(text.clone()),
        Data::Tuple(items) | Data::List(items) | Data::Set(items) => {
            items.iter().for_each(|item| add_texts(item, found))
        }
        Data::Dict(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).for_each(|item| add_texts(item, found)),
        Data::Const(_) | Data::Range(..) => {}
    }
}

/// The strings that `valid` spells out, in order.
pub fn names(program: &Program) -> Vec<String> {
    let text = |constant| if let Const::Str(text) = constant { Some(text.to_string()) } else { None };
    constants(program, &[Entry::Valid]).into_iter().filter_map(text).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The characters that the rules mention or test for. Rules that only compare characters get `abc`.
pub fn letters(program: &Program) -> Vec<char> {
    let constants = constants(program, &[Entry::Moves, Entry::Result, Entry::Start, Entry::Valid]);
    let mut found = BTreeSet::new();
    for constant in &constants {
        match constant {
            Const::Str(text) if !["win", "loss", "draw"].contains(&&**text) => found.extend(text.chars()),
            Const::Op(Op::IsDigit) => found.extend('0'..='9'),
            Const::Op(Op::IsAlpha | Op::IsLower) => found.extend('a'..='c'),
            Const::Op(Op::IsUpper) => found.extend('A'..='C'),
            Const::Op(Op::IsSpace) => found.extend([' ']),
            _ => {}
        }
    }
    if constants.contains(&Const::Op(Op::Int)) && !found.iter().any(|c| c.is_alphanumeric()) {
        found.extend('0'..='9');
    }
    match found.first() {
        None => found.extend('a'..='c'),
        Some(&only) if found.len() == 1 => found.extend([other_than(only)]),
        Some(_) => {}
    }
    found.into_iter().collect()
}

/// A character of the same sort, to stand for all that the rules do not name.
fn other_than(c: char) -> char {
    match c {
        '0' => '1',
        '1'..='9' => '0',
        'a' => 'b',
        'b'..='z' | '.' => 'a',
        _ => '.',
    }
}
