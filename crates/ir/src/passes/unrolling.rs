//! A loop over a few items that are in sight becomes its rounds, one after another.
//!
//! In `for dr, dc in ((0, 1), (1, 0))` no tuple is then built, and each round has its own constants. A short range
//! is unrolled only where it indexes such items, since a proof reads better with a variable than with cases.

use std::collections::HashMap;

use super::editor::{Editor, MOST_COPIED, Uses, is_small, rewrite, size};
use crate::{Atom, Block, Const, Data, Expr, Iterable, Op, Stmt, Temp, walk};

const MOST_ROUNDS: usize = 8;

enum Item {
    Atom(Atom),
    Data(Data),
}

pub fn unroll(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    let (uses, mut chosen) = (Uses::of(body), HashMap::new());
    walk(body, &mut |stmt| {
        if let Stmt::For(item, over, ..) = stmt {
            chosen.extend(items(editor, &uses, *item, over).map(|items| (*item, items)));
        }
    });
    let mut has_changed = false;
    rewrite(body, &mut |stmt, out| match &stmt {
        Stmt::For(temp, _, round, span)
            if let Some(items) = chosen.get(temp)
                && items.len() * size(round) <= MOST_COPIED =>
        {
            for item in items {
                let value = match item {
                    Item::Atom(atom) => atom.clone(),
                    Item::Data(data) => editor.constant(out, data, *span),
                };
                out.extend(editor.copy(round, [(*temp, value)]));
            }
            has_changed = true;
        }
        _ => out.push(stmt),
    });
    has_changed
}

fn items(editor: &Editor<'_>, uses: &Uses<'_>, item: Temp, over: &Iterable) -> Option<Vec<Item>> {
    let (start, stop) = match *over {
        Iterable::Items(ref items) => return in_sight(editor, uses, items),
        Iterable::Range(
            [Atom::Const(Const::Int(start)), Atom::Const(Const::Int(stop)), Atom::Const(Const::Int(1))],
        ) => (start, stop),
        Iterable::Range(_) => return None,
    };
    let indexes = |user: &&Stmt| matches!(user, Stmt::Let(_, Expr::Op(Op::GetItem, atoms), _) if in_sight(editor, uses, &atoms[0]).is_some());
    let is_worth_it = (start..stop).nth(MOST_ROUNDS).is_none() && uses.users(item).iter().any(indexes);
    is_worth_it.then(|| (start..stop).map(|n| Item::Atom(Atom::int(n))).collect())
}

fn in_sight(editor: &Editor<'_>, uses: &Uses<'_>, items: &Atom) -> Option<Vec<Item>> {
    match uses.definition(items)? {
        Expr::Op(op @ (Op::Tuple | Op::List), atoms) => {
            let is_fixed = *op == Op::Tuple || !editor.types.is_changed(&editor.types.atom(items));
            (is_fixed && atoms.len() <= MOST_ROUNDS).then(|| atoms.iter().cloned().map(Item::Atom).collect())
        }
        expr => {
            let items = editor.constant_items(expr).filter(|items| items.len() <= MOST_ROUNDS)?;
            items.iter().map(|item| is_small(item).then(|| Item::Data(item.clone()))).collect()
        }
    }
}
