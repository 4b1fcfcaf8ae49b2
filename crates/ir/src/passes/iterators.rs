//! An iterator over a sequence, from which one item is taken at a time as `zip` does, becomes an index.

use std::collections::HashMap;

use lastmove_game::Span;

use super::editor::{Editor, Uses, rewrite};
use crate::{Atom, Block, Expr, Interval, Iterable, Local, Op, Stmt, Tag, Tags, Temp, Type};

pub fn count_places(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    let uses = Uses::of(body);
    let takes_one =
        |user: &&Stmt| matches!(user, Stmt::For(_, _, round, _) if matches!(round.last(), Some(Stmt::Leave(_))));
    let is_indexed = |iterator: Temp| {
        let items = editor.types.operand(iterator, 0);
        items.must_be(Tags::SEQUENCE) && !editor.types.is_changed(items) && uses.users(iterator).iter().all(takes_one)
    };
    let iterators = uses.definitions.iter().filter(|(_, expr)| matches!(expr, Expr::Op(Op::Iter, _)));
    let chosen: Vec<_> = iterators.map(|(&temp, _)| temp).filter(|&temp| is_indexed(temp)).collect();

    let mut places = HashMap::new();
    rewrite(body, &mut |stmt, out| match stmt {
        Stmt::Let(iterator, Expr::Op(_, atoms), _) if chosen.contains(&iterator) => {
            let place = editor.local("place".into());
            out.extend([Stmt::Declare(place), Stmt::Store(place, Atom::int(0))]);
            places.insert(iterator, (atoms[0].clone(), place));
        }
        Stmt::For(item, Iterable::Items(Atom::Temp(iterator)), round, span)
            if let Some((items, place)) = places.get(&iterator) =>
        {
            take_one(editor, out, (items, *place), item, round, span);
        }
        other => out.push(other),
    });
    !chosen.is_empty()
}

/// Writes `if place < len(items): item = items[place]; place += 1`, and then the round.
fn take_one(
    editor: &mut Editor<'_>,
    out: &mut Block,
    (items, place): (&Atom, Local),
    item: Temp,
    round: Block,
    span: Span,
) {
    let natural = || Type::integer(Interval::NATURAL);
    let at = editor.temp(natural());
    out.push(Stmt::Let(at, Expr::Load(place), span));
    let length = editor.op(out, Op::Len, vec![items.clone()], natural(), span);
    let is_inside = editor.op(out, Op::Lt, vec![Atom::Temp(at), length], Tag::Bool.into(), span);
    let operands = vec![items.clone(), Atom::Temp(at)];
    editor.types.set_operands(item, &operands);
    let mut then = vec![Stmt::Let(item, Expr::Op(Op::GetItem, operands), span)];
    let next = editor.op(&mut then, Op::Add, vec![Atom::Temp(at), Atom::int(1)], natural(), span);
    then.push(Stmt::Store(place, next));
    then.extend(round);
    out.push(Stmt::If(is_inside, then, Vec::new()));
}
