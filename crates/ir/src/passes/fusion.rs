//! A list that is filled and then looped over once is never built: the loop's body runs where each item is appended.
//!
//! ```text
//! near = [v + d for d in steps if v + d < n]          total = 0
//! total = 0                                    ==>    for d in steps:
//! for w in near:                                          if v + d < n:
//!     total += w                                              total += v + d
//! ```
//!
//! The code between the two, and the body, then run before some of the filling. So neither may read what the filling
//! changes, or change what it reads; and if either can leave early, the filling must be safe to skip.

use std::collections::HashSet;

use super::editor::{Editor, MOST_COPIED, Uses, count, rewrite, size};
use crate::{Atom, Block, Expr, Iterable, Local, Object, Op, Stmt, Tag, Temp, Use, walk};

/// Places in one block: of the list, of the first statement that fills it and of the one after the last, and of the loop.
#[derive(Clone, Copy)]
struct Plan {
    list: Temp,
    made: usize,
    filling: (usize, usize),
    looped: usize,
}

pub fn fuse(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    let mut has_changed = false;
    while let Some(plan) = find(editor, &Uses::of(body), body) {
        carry_out(editor, plan, body);
        has_changed = true;
    }
    has_changed
}

/// The items that the statement puts in the list.
fn appended(list: Temp, stmt: &Stmt) -> Option<&[Atom]> {
    match stmt {
        Stmt::Let(temp, Expr::Op(Op::List, items), _) if *temp == list => Some(items),
        Stmt::Let(_, Expr::Op(Op::Append, atoms), _) if atoms[0] == Atom::Temp(list) && atoms[1] != atoms[0] => {
            Some(&atoms[1..])
        }
        _ => None,
    }
}

fn find(editor: &Editor<'_>, uses: &Uses<'_>, block: &[Stmt]) -> Option<Plan> {
    block.iter().enumerate().find_map(|(made, stmt)| match stmt {
        Stmt::Let(list, Expr::Op(Op::List, _), _) => plan(editor, uses, block, *list, made),
        _ => stmt.blocks().into_iter().find_map(|inner| find(editor, uses, inner)),
    })
}

fn plan(editor: &Editor<'_>, uses: &Uses<'_>, block: &[Stmt], list: Temp, made: usize) -> Option<Plan> {
    let is_plain_append = |user: &Stmt| {
        appended(list, user).is_some() && matches!(user, Stmt::Let(none, ..) if uses.users(*none).is_empty())
    };
    let mut others = uses.users(list).iter().filter(|user| !is_plain_append(user));
    let (Some(&the_loop @ Stmt::For(_, Iterable::Items(_), round, _)), None) = (others.next(), others.next()) else {
        return None;
    };
    let looped = block.iter().position(|stmt| std::ptr::eq(stmt, the_loop))?;
    let fills = |stmt: &Stmt| {
        count(std::slice::from_ref(stmt), |inner| appended(list, inner).is_some_and(|items| !items.is_empty())) > 0
    };
    let filling = (block.iter().position(fills)?, block.iter().rposition(fills)? + 1);
    let copies = block[made].atoms().len() + uses.users(list).len() - 1;
    if filling.1 > looped || copies > 1 && copies * size(round) > MOST_COPIED {
        return None;
    }
    let footprint = |block| Footprint::of(editor, uses, block, list);
    let first = footprint(&block[filling.0..filling.1]);
    let can_wait = [&block[filling.1..looped], round].into_iter().all(|second| first.can_wait_for(&footprint(second)));
    can_wait.then_some(Plan { list, made, filling, looped })
}

fn carry_out(editor: &mut Editor<'_>, plan: Plan, block: &mut Block) {
    if !matches!(block.get(plan.made), Some(Stmt::Let(list, ..)) if *list == plan.list) {
        return block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| carry_out(editor, plan, inner));
    }
    let Stmt::For(item, _, round, _) = block.remove(plan.looped) else { unreachable!("the plan names a loop") };
    block[plan.filling.0..plan.looped].rotate_left(plan.filling.1 - plan.filling.0);
    rewrite(block, &mut |stmt, out| match appended(plan.list, &stmt) {
        Some(values) => values.iter().for_each(|value| out.extend(editor.copy(&round, [(item, value.clone())]))),
        None => out.push(stmt),
    });
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    Temp(Temp),
    /// That the local exists, and what it holds.
    Declaration(Local),
    Local(Local),
    Object(Object),
    Globals,
}

/// What some statements read, change and may do.
#[derive(Default)]
struct Footprint {
    reads: HashSet<Thing>,
    changes: HashSet<Thing>,
    /// They run code that is out of sight, which can read and change any object or global.
    is_opaque: bool,
    may_fail: bool,
    may_leave: bool,
    yields: bool,
}

impl Footprint {
    fn of(editor: &Editor<'_>, uses: &Uses<'_>, block: &[Stmt], list: Temp) -> Self {
        let (types, mut footprint, mut labels) = (&editor.types, Self::default(), HashSet::new());
        let Self { reads, changes, is_opaque, may_fail, may_leave, yields } = &mut footprint;
        let is_entry = editor.program.entries.values().any(|&id| id == editor.function);
        walk(block, &mut |stmt| {
            for temp in stmt.atoms().iter().filter_map(Atom::temp).filter(|&temp| temp != list) {
                let objects = types.objects_within(types.temp(temp));
                // Reading a generator runs it, and so may sorting or reading a `defaultdict`.
                *is_opaque |= objects.iter().any(|object| object.may_be(Tag::Iterator) || types.fills_itself(object));
                reads.extend(objects.iter().filter_map(|object| types.object(object)).map(Thing::Object));
                reads.insert(Thing::Temp(temp));
            }
            *may_fail |= types.may_fail(stmt)
                && !matches!(stmt, Stmt::Let(_, Expr::Global(id), _) if editor.program.globals[id.index()].value.is_some());
            match *stmt {
                Stmt::Let(temp, ref expr, _) => {
                    changes.insert(Thing::Temp(temp));
                    match *expr {
                        Expr::Load(local) => reads.extend([Thing::Declaration(local), Thing::Local(local)]),
                        Expr::Global(_) => _ = reads.insert(Thing::Globals),
                        Expr::Op(Op::Apply | Op::Spread | Op::Solve, _) | Expr::Function(Use::Call, ..) => {
                            *is_opaque = true
                        }
                        Expr::Op(op, _) if op.changes_its_receiver() && appended(list, stmt).is_none() => {
                            changes.extend(types.object(types.operand(temp, 0)).map(Thing::Object));
                        }
                        _ => {}
                    }
                }
                Stmt::Declare(local) => _ = changes.insert(Thing::Declaration(local)),
                Stmt::Store(local, _) => {
                    reads.insert(Thing::Declaration(local));
                    changes.extend((!uses.only_names(stmt)).then_some(Thing::Local(local)));
                }
                Stmt::StoreGlobal(..) => _ = changes.insert(Thing::Globals),
                Stmt::Block(label, _) => _ = labels.insert(label),
                Stmt::Leave(label) => *may_leave |= !labels.contains(&label),
                Stmt::Return(_) => *may_leave = true,
                Stmt::Yield(..) if is_entry => *yields = true,
                // Whoever reads a generator runs at its `yield`, and need not come back.
                Stmt::Yield(..) => (*is_opaque, *may_leave) = (true, true),
                Stmt::If(..) | Stmt::For(..) | Stmt::Loop(..) => {}
            }
        });
        footprint
    }

    fn touches_shared_data(&self) -> bool {
        self.is_opaque
            || self.reads.iter().chain(&self.changes).any(|thing| matches!(thing, Thing::Object(_) | Thing::Globals))
    }

    /// Whether all or part of these statements can run after `later`, which comes after them.
    fn can_wait_for(&self, later: &Self) -> bool {
        let disturbs = |a: &Self, b: &Self| {
            a.is_opaque && b.touches_shared_data()
                || !a.changes.is_disjoint(&b.reads)
                || !a.changes.is_disjoint(&b.changes)
        };
        let changes_shared_data =
            self.is_opaque || self.changes.iter().any(|thing| matches!(thing, Thing::Object(_) | Thing::Globals));
        let outlasts =
            |thing: &Thing| matches!(*thing, Thing::Local(local) if !self.changes.contains(&Thing::Declaration(local)));
        let can_be_skipped = !self.may_fail && !changes_shared_data && !self.changes.iter().any(outlasts);
        !(disturbs(self, later) || disturbs(later, self) || self.may_leave || self.yields)
            && (can_be_skipped || !later.may_leave)
            && !(later.yields && changes_shared_data)
    }
}
