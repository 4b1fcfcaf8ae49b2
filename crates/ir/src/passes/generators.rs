//! A stored generator that one loop reads becomes that loop, and the variables that it captured become plain again.
//!
//! A generator does nothing until it is read, and then takes turns with the loop's body. Its code, with the body in
//! place of each `yield`, does the same things in the same order.

use std::collections::{HashMap, HashSet};

use super::editor::{Editor, MOST_COPIED, Uses, count, rewrite, size};
use crate::{Atom, Block, Const, Expr, FunctionId, Iterable, Op, Stmt, Temp, Use};

pub fn inline(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    let (uses, mut chosen) = (Uses::of(body), HashMap::new());
    choose(editor, &uses, body, &mut HashSet::new(), &mut chosen);
    rewrite(body, &mut |stmt, out| match &stmt {
        Stmt::Let(temp, ..) if chosen.contains_key(temp) => {}
        Stmt::For(item, Iterable::Items(Atom::Temp(generator)), round, _)
            if let Some((id, arguments)) = chosen.get(generator) =>
        {
            out.push(inlined(editor, *id, arguments, *item, round));
        }
        _ => out.push(stmt),
    });
    !chosen.is_empty()
}

/// `fresh` holds the temps that were defined in the present round of the innermost loop, so that none has been read.
fn choose(
    editor: &Editor<'_>,
    uses: &Uses<'_>,
    block: &[Stmt],
    fresh: &mut HashSet<Temp>,
    chosen: &mut HashMap<Temp, (FunctionId, Vec<Atom>)>,
) {
    for stmt in block {
        if let Stmt::For(_, Iterable::Items(items @ Atom::Temp(temp)), round, _) = stmt
            && let Some(Expr::Function(Use::Generator, id, arguments)) = uses.definition(items)
            && fresh.contains(temp)
            && uses.users(*temp).len() == 1
            && is_worth_inlining(editor, *id, round)
        {
            chosen.insert(*temp, (*id, arguments.clone()));
            // What is in the loop may be copied, and waits for the next round of passes.
            continue;
        }
        match stmt {
            Stmt::Let(temp, ..) => _ = fresh.insert(*temp),
            Stmt::For(_, _, body, _) | Stmt::Loop(body, _) => choose(editor, uses, body, &mut HashSet::new(), chosen),
            _ => stmt.blocks().into_iter().for_each(|inner| choose(editor, uses, inner, fresh, chosen)),
        }
    }
}

fn is_worth_inlining(editor: &Editor<'_>, id: FunctionId, round: &[Stmt]) -> bool {
    let body_of = |id: FunctionId| &editor.program.functions[id.index()].body;
    let names_it = |stmt: &Stmt| matches!(stmt, Stmt::Let(_, Expr::Function(_, callee, _), _) if *callee == id);
    let is_recursive = editor.program.reachable(id).into_iter().any(|other| count(body_of(other), names_it) > 0);
    let yields = count(body_of(id), |stmt| matches!(stmt, Stmt::Yield(..)));
    !is_recursive && (yields <= 1 || yields * size(round) <= MOST_COPIED)
}

fn inlined(editor: &mut Editor<'_>, id: FunctionId, arguments: &[Atom], item: Temp, round: &[Stmt]) -> Stmt {
    let (function, end) = (editor.program.functions[id.index()].clone(), editor.label());
    let mut body = editor.copy(&function.body, function.params.into_iter().zip(arguments.iter().cloned()));
    rewrite(&mut body, &mut |stmt, out| match stmt {
        Stmt::Yield(value, _) => out.extend(editor.copy(round, [(item, value)])),
        Stmt::Return(_) => out.push(Stmt::Leave(end)),
        other => out.push(other),
    });
    Stmt::Block(end, body)
}

/// Turns each cell that no other function is given into a local.
pub fn open_cells(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    let uses = Uses::of(body);
    let mut cells: Vec<_> = uses.definitions.iter().filter(|(_, expr)| matches!(expr, Expr::Op(Op::Cell, _))).collect();
    cells.sort_unstable_by_key(|(cell, _)| **cell);
    let mut locals = HashMap::new();
    for (&cell, _) in cells {
        let mut name = "value";
        let is_private = uses.users(cell).iter().all(|user| match user {
            Stmt::Let(_, Expr::Op(Op::LoadCell, atoms), _) if let Atom::Const(Const::Str(text)) = &atoms[1] => {
                name = text;
                true
            }
            _ => matches!(user, Stmt::Let(_, Expr::Op(Op::StoreCell, _), _)),
        });
        locals.extend(is_private.then(|| (cell, editor.local(name.to_owned()))));
    }
    let local = |atoms: &[Atom]| locals.get(&atoms.first()?.temp()?).copied();
    rewrite(body, &mut |stmt, out| {
        out.push(match &stmt {
            Stmt::Let(cell, ..) if let Some(&local) = locals.get(cell) => Stmt::Declare(local),
            Stmt::Let(_, Expr::Op(Op::StoreCell, atoms), _) if let Some(local) = local(atoms) => {
                Stmt::Store(local, atoms[1].clone())
            }
            Stmt::Let(temp, Expr::Op(Op::LoadCell, atoms), span) if let Some(local) = local(atoms) => {
                editor.types.doubt_assignment(*temp);
                Stmt::Let(*temp, Expr::Load(local), *span)
            }
            _ => stmt,
        });
    });
    !locals.is_empty()
}
