//! The characters and numbers that a game's rules mention.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_game::Alphabet;
use lastmove_ir::{Atom, Const, Data, Entry, Expr, Op, Program, Stmt};

/// The functions whose text says what a question's strings hold.
const RULES: [Entry; 4] = [Entry::Moves, Entry::Result, Entry::Start, Entry::Valid];
/// The characters between two that are compared by order count as mentioned, if they are no more than this.
const WIDEST_SPAN: usize = 256;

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
    globals
        .into_iter()
        .flat_map(|global| &program.globals[global].value)
        .for_each(|data| add_constants(data, &mut found));
    found
}

fn add_constants(data: &Data, found: &mut Vec<Const>) {
    match data {
        Data::Const(constant @ (Const::Str(_) | Const::Int(_))) => found.push(constant.clone()),
        Data::Range(start, stop, _) => found.extend([*start, *stop].map(Const::Int)),
        Data::Tuple(items) | Data::List(items) | Data::Set(items) => {
            items.iter().for_each(|item| add_constants(item, found))
        }
        Data::Dict(pairs) => {
            pairs.iter().flat_map(|(key, value)| [key, value]).for_each(|item| add_constants(item, found))
        }
        Data::Const(_) => {}
    }
}

/// The magnitudes of the integers that these functions mention, ascending.
pub fn mentioned_numbers(program: &Program, entries: &[Entry]) -> Vec<i64> {
    let numbers = constants(program, entries).into_iter().filter_map(|constant| match constant {
        Const::Int(number) => number.checked_abs(),
        _ => None,
    });
    numbers.sorted().dedup().collect()
}

/// The strings that the rules of play mention.
pub fn mentioned_strings(program: &Program) -> Vec<String> {
    let strings =
        constants(program, &[Entry::Moves, Entry::Result, Entry::Start]).into_iter().filter_map(|it| match it {
            Const::Str(text) => Some(text.to_string()),
            _ => None,
        });
    strings.unique().collect()
}

/// The characters that the rules mention or test for. Rules that only compare characters get `abc`.
pub fn letters(program: &Program) -> Alphabet {
    let mut found = BTreeSet::from_iter(spans(program));
    let constants = constants(program, &RULES);
    for constant in &constants {
        match constant {
            Const::Str(text) if !["win", "loss", "draw"].contains(&&**text) => found.extend(text.chars()),
            Const::Op(Op::IsDigit) => found.extend('0'..='9'),
            Const::Op(Op::IsAlpha | Op::IsLower) => found.extend('a'..='z'),
            Const::Op(Op::IsUpper) => found.extend('A'..='Z'),
            Const::Op(Op::IsSpace) => found.extend([' ']),
            _ => {}
        }
    }
    found.extend(digits(program, &constants));
    match found.first() {
        None if constants.contains(&Const::Op(Op::Ord)) => found.extend('a'..='z'),
        None => found.extend('a'..='c'),
        Some(&only) if found.len() == 1 => found.extend([other_than(only)]),
        Some(_) => {}
    }
    found.into_iter().collect()
}

/// The operations of the rules, with their arguments.
fn operations(program: &Program) -> impl Iterator<Item = (Op, &[Atom])> {
    RULES.into_iter().flat_map(|entry| program.statements(entry)).filter_map(|stmt| match stmt {
        Stmt::Let(_, Expr::Op(op, atoms), _) => Some((*op, &atoms[..])),
        _ => None,
    })
}

/// The digits that `int` reads, if the rules call it.
fn digits(program: &Program, constants: &[Const]) -> impl Iterator<Item = char> {
    let base = |atoms: &[Atom]| match atoms {
        [_, Atom::Const(Const::Int(base @ 2..=36))] => *base as u32,
        _ => 10,
    };
    let called = operations(program).filter(|(op, _)| *op == Op::Int).map(|(_, atoms)| base(atoms)).max();
    let base = called.unwrap_or(if constants.contains(&Const::Op(Op::Int)) { 10 } else { 0 });
    (0..base).filter_map(move |digit| char::from_digit(digit, base))
}

/// All from `a` to `z`, where the rules say `"a" <= c <= "z"`, and likewise for other characters of one sort.
fn spans(program: &Program) -> Vec<char> {
    let is_order = |op| matches!(op, Op::Lt | Op::Le | Op::Gt | Op::Ge);
    let compared = operations(program).filter(|&(op, _)| is_order(op)).flat_map(|(_, atoms)| atoms);
    let ends = compared.filter_map(|atom| match atom {
        Atom::Const(Const::Str(text)) => text.chars().exactly_one().ok(),
        _ => None,
    });
    let sort = |c: char| (c.is_ascii(), c.is_numeric(), c.is_lowercase(), c.is_uppercase());
    let pairs = ends.sorted().tuple_windows().filter(|&(low, high)| sort(low) == sort(high));
    pairs.map(|(low, high)| low..=high).filter(|span| span.clone().nth(WIDEST_SPAN).is_none()).flatten().collect()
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
