//! A variable that only ever holds tuples of one length, or splits of one length, becomes a variable for each part.
//!
//! Each load puts the parts together again, where the next step takes them apart or yields them. A tuple that is both
//! yielded and used otherwise is put together anew for the `yield`, which then reads the parts and not the tuple.

use std::collections::{HashMap, HashSet};

use super::editor::{Editor, Uses, rewrite};
use crate::{Atom, Block, Expr, Local, Op, Stmt, Tag, Temp, Type, walk};

const MOST_PARTS: usize = 8;

pub fn take_apart(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    let uses = Uses::of(body);
    let parts_of = |atom: &Atom| match uses.definition(atom)? {
        Expr::Op(op @ (Op::Tuple | Op::Split), parts) if (1..=MOST_PARTS).contains(&parts.len()) => {
            Some((*op, parts.clone()))
        }
        _ => None,
    };
    let (mut shapes, mut wholes, mut shared) = (HashMap::new(), HashMap::new(), HashSet::new());
    walk(body, &mut |stmt| match stmt {
        Stmt::Store(local, value) => {
            let shape = parts_of(value).map(|(op, parts)| (op, parts.len()));
            let agreed = shapes.entry(*local).or_insert(shape);
            *agreed = agreed.filter(|_| *agreed == shape);
            wholes.extend(value.temp().zip(parts_of(value)));
        }
        Stmt::Let(temp, Expr::Load(local), _) if !uses.users(*temp).iter().all(|user| reads_parts(user, *temp)) => {
            shapes.insert(*local, None);
        }
        Stmt::Yield(value @ Atom::Temp(temp), _) if uses.users(*temp).len() > 1 && editor.program.fields.len() > 1 => {
            wholes.extend(parts_of(value).map(|parts| (*temp, parts)));
            shared.extend(parts_of(value).map(|_| *temp));
        }
        _ => {}
    });

    let mut variables: HashMap<Local, (Op, Vec<Local>)> = HashMap::new();
    rewrite(body, &mut |stmt, out| match &stmt {
        Stmt::Declare(local) if let Some(&Some((op, length))) = shapes.get(local) => {
            let parts: Vec<_> =
                (0..length).map(|_| editor.local(editor.program.locals[local.index()].clone())).collect();
            out.extend(parts.iter().copied().map(Stmt::Declare));
            variables.insert(*local, (op, parts));
        }
        Stmt::Store(local, Atom::Temp(whole)) if let Some((_, parts)) = variables.get(local) => {
            out.extend(parts.iter().zip(&wholes[whole].1).map(|(&part, value)| Stmt::Store(part, value.clone())));
        }
        Stmt::Let(whole, Expr::Load(local), span) if let Some((op, parts)) = variables.get(local) => {
            let mut atoms = Vec::new();
            for (at, &part) in parts.iter().enumerate() {
                let known =
                    editor.types.temp(*whole).record().filter(|_| *op == Op::Tuple).and_then(|types| types.get(at));
                let temp = editor.temp(known.cloned().unwrap_or_else(Type::any).without(Tag::Unbound));
                if editor.types.may_be_unassigned(*whole) {
                    editor.types.doubt_assignment(temp);
                }
                out.push(Stmt::Let(temp, Expr::Load(part), *span));
                atoms.push(Atom::Temp(temp));
            }
            editor.types.set_operands(*whole, &atoms);
            out.push(Stmt::Let(*whole, Expr::Op(*op, atoms), *span));
        }
        Stmt::Yield(Atom::Temp(whole), span) if shared.contains(whole) => {
            let (op, parts) = wholes[whole].clone();
            let again = editor.op(out, op, parts, editor.types.temp(*whole).clone(), *span);
            out.push(Stmt::Yield(again, *span));
        }
        _ => out.push(stmt),
    });
    !variables.is_empty() || !shared.is_empty()
}

/// Whether the statement has no need of the whole.
fn reads_parts(user: &Stmt, whole: Temp) -> bool {
    match user {
        Stmt::Let(_, Expr::Op(Op::GetItem, atoms), _) => atoms[0] == Atom::Temp(whole) && atoms[1].temp().is_none(),
        _ => matches!(user, Stmt::Let(_, Expr::Op(Op::Unpack | Op::Split, _), _) | Stmt::Yield(..) | Stmt::Store(..)),
    }
}
