//! Has each test of `a and b` leave at once, where the front end stores a truth value and tests that.
//!
//! ```text
//! if a: value := b                     block rare:
//! else: value := a            ==>          if a:
//! if value:                                    if not b: leave rare
//!     yield ...                            else: leave rare
//!                                          yield ...
//! ```
//!
//! The usual path is then a straight one, whose tests a table's loop can make for a whole row at once.

use super::Names;
use crate::passes::editor::{count, rewrite, substitute, walk_mut};
use crate::{Atom, Block, Const, Expr, Label, Local, Op, Stmt, Temp, walk};

pub fn branch_at_once(block: &mut Block, names: &mut Names) {
    let mut at = block.len();
    while at > 0 {
        at -= 1;
        at = thread(block, at, names).unwrap_or(at);
    }
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| branch_at_once(inner, names));
}

/// A truth value that goes through a variable on its way to an `if`.
struct Flag {
    local: Local,
    /// The place of the variable's declaration. The `if` that stores it follows, and then its load.
    declared: usize,
    /// The temps that hold it, and whether each holds its opposite.
    temps: Vec<(Temp, bool)>,
}

/// The flag that the `if` at this place tests, with nothing but declarations in between.
fn flag(block: &[Stmt], at: usize) -> Option<Flag> {
    let Stmt::If(Atom::Temp(test), ..) = &block[at] else { return None };
    let (mut temps, mut at) = (vec![(*test, false)], at);
    loop {
        at = at.checked_sub(1)?;
        let (wanted, is_opposite) = temps[temps.len() - 1];
        match &block[at] {
            Stmt::Declare(_) => {}
            Stmt::Let(temp, Expr::Op(Op::Not, atoms), _) if *temp == wanted => {
                temps.push((atoms[0].temp()?, !is_opposite))
            }
            Stmt::Let(temp, Expr::Load(local), _) if *temp == wanted => {
                let declared = at.checked_sub(2)?;
                let is_fresh = matches!(block[declared], Stmt::Declare(fresh) if fresh == *local);
                let mentions = |stmt: &Stmt| matches!(stmt, Stmt::Store(named, _) | Stmt::Let(_, Expr::Load(named), _) if named == local);
                let is_plain =
                    is_fresh && stores_at_each_end(&block[at - 1..at], *local)? + 1 == count(block, mentions);
                return is_plain.then_some(Flag { local: *local, declared, temps });
            }
            _ => return None,
        }
    }
}

/// How many ends the block has, if each of them stores to the variable.
fn stores_at_each_end(block: &[Stmt], local: Local) -> Option<usize> {
    match block.last()? {
        Stmt::Store(stored, _) => (*stored == local).then_some(1),
        Stmt::If(_, then, otherwise) => Some(stores_at_each_end(then, local)? + stores_at_each_end(otherwise, local)?),
        _ => None,
    }
}

/// Whether a branch is the less usual of the two. `None` if there is no telling.
fn is_rarer(branch: &[Stmt], other: &[Stmt]) -> Option<bool> {
    let merit = |branch: &[Stmt]| {
        let yields = count(branch, |stmt| matches!(stmt, Stmt::Yield(..))) > 0;
        (yields, yields || !matches!(branch.last(), Some(Stmt::Leave(_) | Stmt::Return(_))))
    };
    (merit(branch) != merit(other)).then(|| merit(branch) < merit(other))
}

/// Rewrites the `if` at this place, and gives the place after the last statement that is still to be looked at.
fn thread(block: &mut Block, at: usize, names: &mut Names) -> Option<usize> {
    let Flag { local, declared, temps } = flag(block, at)?;
    let Stmt::If(_, then, otherwise) = &block[at] else { return None };
    let rare_test = is_rarer(then, otherwise)?;
    let [mut usual, mut rare] = if rare_test { [otherwise, then] } else { [then, otherwise] }.map(Block::clone);
    for (branch, test) in [(&mut usual, !rare_test), (&mut rare, rare_test)] {
        let known = temps.iter().map(|&(temp, is_opposite)| (temp, Atom::bool(test != is_opposite))).collect();
        walk_mut(branch, &mut |stmt| substitute(stmt, &known));
    }
    let later = [&rare[..], &block[at + 1..]];
    let first = (0..at).rfind(|&place| is_used_in(&block[place], later)).map_or(0, |place| place + 1);
    if first > declared {
        return None;
    }

    let lone_leave = if let [Stmt::Leave(label)] = rare[..] { Some(label) } else { None };
    let (label, rare_flag) = (lone_leave.unwrap_or_else(|| names.label()), rare_test != temps[temps.len() - 1].1);
    let mut straight = Vec::from_iter(block.drain(declared..=at));
    straight.pop();
    straight.retain(|stmt| !matches!(stmt, Stmt::Let(..)));
    leave_in_place_of_storing(&mut straight, local, rare_flag, label);
    straight.extend(usual);
    if lone_leave.is_some() {
        let end = declared + straight.len();
        block.splice(declared..declared, straight);
        return Some(end);
    }
    let (mut inner, done) = (Vec::from_iter(block.drain(first..declared).chain(straight)), names.label());
    inner.push(Stmt::Leave(done));
    block.insert(first, Stmt::Block(done, [vec![Stmt::Block(label, inner)], rare].concat()));
    Some(first)
}

/// Whether any of the blocks uses what the statement defines.
fn is_used_in(stmt: &Stmt, blocks: [&[Stmt]; 2]) -> bool {
    let mut is_used = false;
    for block in blocks {
        walk(block, &mut |user| {
            is_used |= match (stmt, user) {
                (Stmt::Let(temp, ..), _) => user.atoms().contains(&Atom::Temp(*temp)),
                (Stmt::Declare(local), Stmt::Store(used, _) | Stmt::Let(_, Expr::Load(used), _)) => local == used,
                _ => false,
            }
        });
    }
    is_used
}

/// Leaves to `label` wherever the variable would have been given the `rare` truth value.
fn leave_in_place_of_storing(block: &mut Block, local: Local, rare: bool, label: Label) {
    walk_mut(block, &mut |stmt| {
        let Stmt::If(test, then, otherwise) = stmt else { return };
        for (branch, truth) in [(then, true), (otherwise, false)] {
            if let Some(Stmt::Store(stored, value)) = branch.last_mut()
                && (*stored, &*value) == (local, test)
            {
                *value = Atom::bool(truth);
            }
        }
    });
    rewrite(block, &mut |stmt, block| match stmt {
        Stmt::Store(stored, Atom::Const(Const::Bool(truth))) if stored == local => {
            block.extend((truth == rare).then_some(Stmt::Leave(label)));
        }
        Stmt::Store(stored, value) if stored == local => {
            let (leave, stay) = (vec![Stmt::Leave(label)], Vec::new());
            block.push(if rare { Stmt::If(value, leave, stay) } else { Stmt::If(value, stay, leave) });
        }
        other => block.push(other),
    });
}
