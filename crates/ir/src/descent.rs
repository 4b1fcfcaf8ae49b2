//! Shows that all play ends, where the rules themselves test that each move makes something smaller.
//!
//! ```text
//! assert part.bit_count() < cells.bit_count()
//! found.append(part)
//! ...
//! yield split(*found)
//! ```
//!
//! The *size* of one field is its length, its number of set bits or, if it is never negative, itself. If every part of
//! every move has passed a test that its size is below the position's, play cannot go on for ever: a move that would not
//! pass is no move. A part is followed from the test to the `yield` through tuples, lists that nothing else is put in,
//! and `split`.

use std::collections::HashSet;

use crate::passes::editor::Uses;
use crate::{Atom, Const, Entry, Expr, Op, Program, Stmt, Tag, Tags, Temp, Types};

/// `None` is the field itself.
const SIZES: [Option<Op>; 3] = [Some(Op::Len), Some(Op::BitCount), None];

impl Program {
    /// Whether every move is seen to lower the size of one field. `types` are those of this program.
    pub fn is_seen_to_end(&self, types: &Types) -> bool {
        let Some(moves) = self.entry(Entry::Moves) else { return false };
        let uses = Uses::of(&moves.body);
        (0..moves.params.len()).flat_map(|field| SIZES.map(|size| (field, size))).any(|(field, size)| {
            let (tested, spoilt, moves_seen) = Default::default();
            let mut descent =
                Descent { types, uses: &uses, fields: &moves.params, field, size, tested, spoilt, moves_seen };
            descent.follow(&moves.body);
            descent.moves_seen.iter().all(|(yielded, is_lower)| *is_lower || descent.splits_a_lower_list(yielded))
        })
    }
}

struct Descent<'a> {
    types: &'a Types,
    uses: &'a Uses<'a>,
    fields: &'a [Temp],
    field: usize,
    size: Option<Op>,
    /// The values whose size is known to be below the field's, at the statement in hand.
    tested: Vec<&'a Atom>,
    /// The lists to which something is appended that may not be lower.
    spoilt: HashSet<Temp>,
    /// What each `yield` gives, and whether that is plainly lower.
    moves_seen: Vec<(&'a Atom, bool)>,
}

impl<'a> Descent<'a> {
    fn follow(&mut self, block: &'a [Stmt]) {
        let outer = self.tested.len();
        for stmt in block {
            match stmt {
                Stmt::If(test, then, otherwise) => {
                    self.follow(otherwise);
                    let before = self.tested.len();
                    self.tested.extend(self.lowered_by(test));
                    self.follow(then);
                    if !matches!(otherwise.last(), Some(Stmt::Let(_, Expr::Op(Op::Fail, _), _))) {
                        self.tested.truncate(before);
                    }
                }
                Stmt::Let(_, Expr::Op(Op::Append, atoms), _) if !self.is_lower(&atoms[1]) => {
                    self.spoilt.extend(atoms[0].temp())
                }
                Stmt::Yield(yielded, _) => self.moves_seen.push((yielded, self.is_lower(yielded))),
                _ => stmt.blocks().into_iter().for_each(|inner| self.follow(inner)),
            }
        }
        self.tested.truncate(outer);
    }

    fn operation(&self, atom: &Atom) -> Option<(Op, &'a [Atom])> {
        if let Expr::Op(op, atoms) = self.uses.definition(atom)? { Some((*op, atoms)) } else { None }
    }

    /// The value whose size is below the field's if the test holds.
    fn lowered_by(&self, test: &Atom) -> Option<&'a Atom> {
        let ((Op::Lt, [small, large]) | (Op::Gt, [large, small])) = self.operation(test)? else { return None };
        let measured = |size: &'a Atom| match self.size {
            Some(wanted) => self.operation(size).filter(|&(op, _)| op == wanted).map(|(_, atoms)| &atoms[0]),
            None => Some(size),
        };
        let (lower, types) = (measured(small)?, self.types);
        let is_sound = match self.size {
            Some(_) => !types.atom(lower).may_be(Tags::MUTABLE | Tag::View),
            None => types.atom(lower).must_be(Tags::INTEGER) && types.atom(lower).values().is_natural(),
        };
        (is_sound && *measured(large)? == Atom::Temp(self.fields[self.field])).then_some(lower)
    }

    /// Whether a move, or a part of one, leaves only positions whose field has been tested.
    fn is_lower(&self, position: &Atom) -> bool {
        let is_its_field = |tested: &&Atom| match self.operation(tested) {
            Some((Op::GetItem, [whole, at])) => *at == Atom::int(self.field as i64) && self.unpacked(whole) == position,
            _ => false,
        };
        match self.operation(position) {
            Some((Op::Split, parts)) => parts.iter().all(|part| self.is_lower(part)),
            _ if self.types.atom(position).may_be(Tag::Split) => false,
            _ if self.fields.len() == 1 => self.tested.contains(&position),
            Some((Op::Tuple, fields)) if fields.get(self.field).is_some_and(|field| self.tested.contains(&field)) => {
                true
            }
            _ => self.types.atom(position).must_be(Tag::Tuple) && self.tested.iter().any(is_its_field),
        }
    }

    fn unpacked(&self, tuple: &'a Atom) -> &'a Atom {
        if let Some((Op::Unpack, [whole, ..])) = self.operation(tuple) { whole } else { tuple }
    }

    fn splits_a_lower_list(&self, yielded: &Atom) -> bool {
        matches!(self.operation(yielded), Some((Op::Spread, [Atom::Const(Const::Op(Op::Split)), parts])) if self.holds_lower(parts))
    }

    /// Whether a list or a tuple never holds anything but lower positions.
    fn holds_lower(&self, items: &Atom) -> bool {
        let is_harmless = |user: &&Stmt| match user {
            Stmt::Let(_, Expr::Op(Op::Append, atoms), _) => atoms[1] != *items,
            Stmt::Let(_, Expr::Op(op, _), _) => matches!(op, Op::ToList | Op::ToTuple | Op::Seal | Op::Len | Op::Bool),
            _ => matches!(user, Stmt::For(..)) || self.uses.only_names(user),
        };
        let is_kept_so = |list: Temp| !self.spoilt.contains(&list) && self.uses.users(list).iter().all(is_harmless);
        match self.operation(items) {
            Some((Op::ToTuple | Op::Seal, [list])) => self.holds_lower(list),
            Some((Op::ToList, [list])) => self.holds_lower(list) && items.temp().is_some_and(is_kept_so),
            Some((Op::List, [])) => items.temp().is_some_and(is_kept_so),
            _ => false,
        }
    }
}
