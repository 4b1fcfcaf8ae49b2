//! Turns `sum(a[i:j])` into one operation, which takes constant time on a board: see [`Op::SliceSum`].

use std::collections::HashMap;

use super::Names;
use crate::passes::editor::{Uses, rewrite};
use crate::{Atom, Block, Expr, Iterable, Local, Op, Stmt, Tag, Tags, Temp, Types, walk};

pub fn take_from_prefixes(body: &mut Block, types: &Types, names: &mut Names) {
    // For each slice that is only summed: the variable that it is added to, and the sum's operands.
    let mut sums = HashMap::new();
    let uses = Uses::of(body);
    walk(body, &mut |stmt| {
        if let Stmt::For(item, Iterable::Items(whole @ Atom::Temp(slice)), round, _) = stmt
            && let Some(Expr::Op(Op::GetSlice, atoms)) = uses.definition(whole)
            && let [of, start, stop, Atom::NONE] = &atoms[..]
            && uses.users(*slice).len() == 1
            && holds_integers_for_good(types, of)
            && let Some(total) = total(*item, round, &uses, types)
        {
            sums.insert(*slice, (total, vec![of.clone(), start.clone(), stop.clone()]));
        }
    });
    rewrite(body, &mut |stmt, block| match stmt {
        Stmt::Let(slice, _, span) if let Some((_, atoms)) = sums.get(&slice) => {
            block.push(Stmt::Let(slice, Expr::Op(Op::SliceSum, atoms.clone()), span));
        }
        Stmt::For(_, Iterable::Items(Atom::Temp(sum)), _, span) if let Some(&(total, _)) = sums.get(&sum) => {
            let (before, after) = (names.temp(), names.temp());
            block.push(Stmt::Let(before, Expr::Load(total), span));
            block.push(Stmt::Let(after, Expr::Op(Op::Add, vec![Atom::Temp(before), Atom::Temp(sum)]), span));
            block.push(Stmt::Store(total, Atom::Temp(after)));
        }
        other => block.push(other),
    });
}

fn holds_integers_for_good(types: &Types, of: &Atom) -> bool {
    let of = types.atom(of);
    of.must_be(Tags::of(&[Tag::Tuple, Tag::List])) && types.is_settled(&of) && types.item(&of).must_be(Tags::INTEGER)
}

/// The variable that the item is added to, if a round does nothing else. It holds an `int` before the first round.
fn total(item: Temp, round: &[Stmt], uses: &Uses, types: &Types) -> Option<Local> {
    let work = Vec::from_iter(round.iter().filter(|stmt| !uses.only_names(stmt)));
    let [Stmt::Let(before, Expr::Load(total), _), Stmt::Let(after, Expr::Op(op, atoms), _), Stmt::Store(stored, value)] =
        work[..]
    else {
        return None;
    };
    let adds = op.plain() == Op::Add && *atoms == [Atom::Temp(*before), Atom::Temp(item)];
    let is_int = types.local(*total).must_be(Tags::of(&[Tag::Int, Tag::Big])) && !types.may_be_unassigned(*before);
    (adds && is_int && stored == total && *value == Atom::Temp(*after)).then_some(*total)
}
