//! A collection that only carries moves is never built: each move is yielded where it would be added.
//!
//! The order and repeats of moves do not matter. So it is enough that nothing else reads the collection, that its
//! items do not change, and that every run which adds an item goes on to yield them all, or fails.

use std::collections::HashMap;

use lastmove_game::Span;

use super::editor::{Editor, Uses, count, rewrite};
use crate::{Atom, Block, Entry, Expr, Iterable, Label, Op, Stmt, Tag, Tags, Temp, Use};

/// What a statement does with the collection.
enum Role<'a> {
    AddsItems(&'a [Atom]),
    /// It adds all the items of these.
    AddsAll(&'a [Atom]),
    /// It yields every item, and blames this place for one that is no position.
    Yields(Span),
}

pub fn stream_moves(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    if editor.program.entries.get(&Entry::Moves) != Some(&editor.function) || !can_stop_anywhere(editor, body) {
        return false;
    }
    let mut has_changed = false;
    // The collections that were added to one are then yielded in their turn.
    while let Some((collection, span)) = find(editor, &Uses::of(body), body) {
        let loaded = Uses::of(body).loaded;
        let only_names = |stmt: &Stmt| matches!(stmt, Stmt::Store(local, _) if !loaded.contains(local));
        rewrite(body, &mut |stmt, out| match role(editor, collection, &stmt, &only_names) {
            Some(Role::AddsItems(items)) => out.extend(items.iter().map(|item| Stmt::Yield(item.clone(), span))),
            Some(Role::AddsAll(sources)) => {
                for source in sources {
                    let item = editor.temp(editor.types.item(&editor.types.atom(source)));
                    let round = vec![Stmt::Yield(Atom::Temp(item), span)];
                    let blamed = if let Stmt::Let(.., own) = stmt { own } else { span };
                    out.push(Stmt::For(item, Iterable::Items(source.clone()), round, blamed));
                }
            }
            Some(Role::Yields(_)) => {}
            None => out.push(stmt),
        });
        has_changed = true;
    }
    has_changed
}

/// A caller can stop at any `yield`, so the rules must not be in the middle of changing the module's data there.
/// Keeping the result of a call, as a cache does, is a whole change by itself.
fn can_stop_anywhere(editor: &Editor<'_>, body: &Block) -> bool {
    let Editor { program, types, .. } = editor;
    let functions = program.reachable(editor.function).into_iter().skip(1);
    functions.map(|id| &program.functions[id.index()].body).chain([body]).all(|body| {
        let uses = Uses::of(body);
        let is_call = |atom| matches!(uses.definition(atom), Some(Expr::Function(Use::Call, ..)));
        let mut is_safe = true;
        crate::walk(body, &mut |stmt| {
            is_safe &= match stmt {
                Stmt::Let(_, Expr::Op(Op::SetItem, atoms), _) if is_call(&atoms[2]) => true,
                Stmt::Let(temp, Expr::Op(op, _), _)
                    if op.changes_its_receiver() || matches!(op, Op::Apply | Op::Spread) =>
                {
                    !types.escapes(types.operand(*temp, 0))
                }
                _ => !matches!(stmt, Stmt::StoreGlobal(..)),
            };
        });
        is_safe
    })
}

fn role<'a>(
    editor: &Editor<'_>,
    collection: Temp,
    stmt: &'a Stmt,
    only_names: &dyn Fn(&Stmt) -> bool,
) -> Option<Role<'a>> {
    let (it, tags) = (Atom::Temp(collection), editor.types.temp(collection).tags());
    Some(match stmt {
        Stmt::Let(temp, Expr::Op(op, atoms), _) if *temp == collection => match op {
            Op::List => Role::AddsItems(atoms),
            Op::ToList | Op::ToTuple | Op::ToSet | Op::ToFrozenSet => Role::AddsAll(atoms),
            Op::Add | Op::Or => {
                let both = |tags: Tags| atoms.iter().all(|atom| editor.types.atom(atom).must_be(tags));
                let is_union = match op {
                    Op::Add => both(Tag::List.into()) || both(Tag::Tuple.into()),
                    _ => both(Tags::of(&[Tag::Set, Tag::FrozenSet])),
                };
                is_union.then_some(Role::AddsAll(atoms))?
            }
            _ => return None,
        },
        Stmt::Let(_, Expr::Op(op, atoms), _) if atoms.first() == Some(&it) && !atoms[1..].contains(&it) => {
            match (op, tags.single()?) {
                (Op::Append, Tag::List) | (Op::SetAdd, Tag::Set) => Role::AddsItems(&atoms[1..]),
                (Op::Extend, Tag::List) | (Op::Update, Tag::Set) => Role::AddsAll(&atoms[1..]),
                _ => return None,
            }
        }
        Stmt::For(item, Iterable::Items(items), round, _) if *items == it => match &round[..] {
            [names @ .., Stmt::Yield(Atom::Temp(value), span)] if value == item && names.iter().all(only_names) => {
                Role::Yields(*span)
            }
            _ => return None,
        },
        _ => return None,
    })
}

/// The last collection that can be streamed, and the place of its `yield`.
fn find(editor: &Editor<'_>, uses: &Uses<'_>, block: &[Stmt]) -> Option<(Temp, Span)> {
    block.iter().enumerate().rev().find_map(|(at, stmt)| match stmt {
        Stmt::Let(temp, ..) => Some((*temp, streamed(editor, uses, *temp, &block[at..])?)),
        _ => stmt.blocks().into_iter().find_map(|inner| find(editor, uses, inner)),
    })
}

/// `scope` begins with the definition of the collection.
fn streamed(editor: &Editor<'_>, uses: &Uses<'_>, collection: Temp, scope: &[Stmt]) -> Option<Span> {
    let role = |stmt: &Stmt| {
        role(editor, collection, stmt, &|stmt| uses.only_names(stmt)).map(|role| match role {
            Role::Yields(span) => Some(span),
            _ => None,
        })
    };
    role(&scope[0])?;
    let mut span = None;
    for user in uses.users(collection) {
        span = role(user)?.or(span);
        if matches!(user, Stmt::Let(result, ..) if !uses.users(*result).is_empty()) {
            return None;
        }
    }
    let (types, ty) = (&editor.types, editor.types.temp(collection));
    let item = types.item(ty);
    if span.is_none() || !types.is_settled(&item) || ty.may_be(Tags::TABLE) && !types.is_hashable(&item) {
        return None;
    }
    let mut run =
        Run { adds: &|stmt| role(stmt).map(|yields| yields.is_none()), exits: HashMap::new(), escapes: false };
    let owes = run.block(scope, false);
    span.filter(|_| !owes && !run.escapes && run.exits.values().all(|owes| !owes))
}

/// Follows whether the collection may hold items that are still to be yielded.
struct Run<'a> {
    /// Whether a statement adds to the collection or yields it, if it does either.
    adds: &'a dyn Fn(&Stmt) -> Option<bool>,
    exits: HashMap<Label, bool>,
    escapes: bool,
}

impl Run<'_> {
    /// Whether moves may be owed at the end of the block.
    fn block(&mut self, block: &[Stmt], owes: bool) -> bool {
        block.iter().fold(owes, |owes, stmt| match stmt {
            // To be made empty is not to be added to.
            Stmt::Let(_, Expr::Op(_, atoms), _) if atoms.is_empty() => owes,
            _ if let Some(adds) = (self.adds)(stmt) => adds,
            Stmt::If(_, then, otherwise) => self.block(then, owes) | self.block(otherwise, owes),
            Stmt::For(_, _, body, _) | Stmt::Loop(body, _) => {
                let at_top = owes || count(body, |inner| (self.adds)(inner) == Some(true)) > 0;
                self.block(body, at_top);
                at_top
            }
            Stmt::Block(label, body) => self.block(body, owes) | self.exits.remove(label).unwrap_or(false),
            Stmt::Leave(label) => {
                *self.exits.entry(*label).or_default() |= owes;
                false
            }
            Stmt::Return(_) => {
                self.escapes |= owes;
                false
            }
            _ => owes,
        })
    }
}
