//! The lean copy of a table's loop, which does only what is usual.
//!
//! The careful copy of `moves` can deal with anything, so it is full of calls that it seldom makes, and which cost it its
//! registers. But moves that only compute and read can be run again at no harm. So a second copy has no slow paths at
//! all: at anything unusual it *bails*, and the careful copy does that cell from its start.
//!
//! Since any check may bail at any time, it may as well do so early: see [`super::hoisting`]. Along a row, the lean copy
//! also takes on trust the tests that hold away from the table's edges, as `if i < j` does, and checks them in that way.

use std::collections::HashMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::{FunctionBuilder, Variable};
use lastmove_ir::{Atom, Expr, Interval, Iterable, Label, Op, Stmt, Tag, Tags, Temp, walk};
use lastmove_runtime::{LARGEST_MODEST, Service};

use super::hoisting::Hoisting;
use crate::emitter::{Emitter, Operand, Result, Word};

/// Longer rules are compiled only once.
const MOST_STATEMENTS: usize = 600;
/// A lean pass never looks at the budget, so it bails after this many rounds of the rules' loops.
const FUEL: i64 = 1 << 24;

pub struct Lean {
    pub bail: Block,
    fuel: Variable,
    /// Each temp is one word or two, and no variable, so that what it is made from can be seen.
    pub temps: HashMap<Temp, Operand>,
    /// The counted loops that are open, from the outermost.
    loops: Vec<CountedLoop>,
    /// Why some rounds may not come to the code that is being written.
    doubts: Vec<Doubt>,
}

struct CountedLoop {
    hoisting: Hoisting,
    /// How many doubts there were as it began.
    doubts: usize,
    is_row: bool,
    /// The tuples and lists that it needs to hold only modest integers.
    modest: Vec<Operand>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// It is in a branch, or in the body of a loop.
    Nested,
    Left(Label),
    /// Some path before it has ended the cell.
    Ended,
}

impl Lean {
    /// The innermost counted loop, if its every round comes here.
    fn sure_loop(&mut self) -> Option<&mut CountedLoop> {
        self.loops.last_mut().filter(|counted| counted.doubts == self.doubts.len())
    }
}

fn yields(block: &[Stmt]) -> bool {
    let mut yields = false;
    walk(block, &mut |stmt| yields |= matches!(stmt, Stmt::Yield(..)));
    yields
}

impl<'a> Emitter<'a> {
    /// Whether a lean copy of this body would get to the end of most cells.
    pub(super) fn is_worth_a_lean_copy(&self, body: &[Stmt]) -> bool {
        let mut count = 0;
        walk(body, &mut |_| count += 1);
        count <= MOST_STATEMENTS && self.is_mostly_lean(body)
    }

    /// A branch without moves is taken to be rare, as is the end of the game.
    fn is_mostly_lean(&self, block: &[Stmt]) -> bool {
        block.iter().all(|stmt| {
            let is_rare = |inner| matches!(stmt, Stmt::If(..)) && !yields(inner);
            let is_usual = self.is_lean(stmt) || matches!(stmt, Stmt::Return(_));
            is_usual && stmt.blocks().into_iter().all(|inner| is_rare(inner) || self.is_mostly_lean(inner))
        })
    }

    /// Whether the statement itself changes nothing, runs no other function, and leaves little or no garbage.
    pub fn is_lean(&self, stmt: &Stmt) -> bool {
        use Op::*;
        let (temp, op, atoms) = match stmt {
            Stmt::Let(temp, Expr::Op(op, atoms), _) => (temp, op, atoms),
            Stmt::For(_, Iterable::Items(items), ..) => return self.tags(items).must_be(Tags::SEQUENCE),
            Stmt::Return(result) => return *result != Atom::bool(true),
            Stmt::Let(_, Expr::Function(..), _) | Stmt::StoreGlobal(..) => return false,
            _ => return true,
        };
        let first_is = |tags: Tags| self.tags(&atoms[0]).must_be(tags);
        match op.plain() {
            Split | Gain => self.state.deferred.contains_key(temp),
            Tuple | Eq | Ne | Lt | Le | Gt | Ge | Is | Not | Bool | Len | Ord | SliceSum => true,
            Add | Sub | Mul | FloorDiv | Mod | Pow | Shl | Shr | And | Or | Xor | Neg | Pos | Invert | Abs | Min
            | Max | Int | BitLength | BitCount | Gcd | Isqrt | IsPrime => {
                self.types.temp(*temp).must_be(Tags::INTEGER)
                    && !atoms.iter().any(|atom| self.tags(atom).may_be(Tags::OBJECT))
            }
            Unpack => first_is(Tag::Tuple.into()),
            GetItem | Get | Contains => {
                first_is(Tags::SEQUENCE | Tags::TABLE) && !self.types.fills_itself(&self.types.atom(&atoms[0]))
            }
            _ => false,
        }
    }

    /// All that is written until [`Emitter::end_lean`] goes to `bail` where it would have given up or failed.
    /// It gives the variable that holds the fuel.
    pub(super) fn begin_lean(&mut self, bail: Block) -> Variable {
        let fuel = self.b.declare_var(I64);
        self.set(fuel, FUEL);
        self.state.lean = Some(Lean { bail, fuel, temps: HashMap::new(), loops: Vec::new(), doubts: Vec::new() });
        fuel
    }

    pub(super) fn end_lean(&mut self) {
        self.state.lean = None;
    }

    /// Counts the rounds of a lean pass against a counted budget, for the next poll to notice. They cost half of others.
    pub(super) fn charge_fuel(&mut self, fuel: Variable) {
        let (full, fuel) = (self.int(FUEL), self.b.use_var(fuel));
        let burnt = self.b.ins().isub(full, fuel);
        let rounds = self.b.ins().ushr_imm_u(burnt, 1);
        self.take_rounds(rounds);
    }

    /// Where lean code goes at anything unusual. `None` in any other code.
    pub fn bail(&self) -> Option<Block> {
        self.state.lean.as_ref().map(|lean| lean.bail)
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        self.state.lean.iter_mut().for_each(|lean| lean.doubts.push(doubt));
    }

    /// Notes that the paths which `doubt` had parted have met again.
    pub fn end_doubt(&mut self, doubt: Doubt) {
        let Some(Lean { doubts, .. }) = &mut self.state.lean else { return };
        match doubt {
            Doubt::Nested => _ = doubts.iter().rposition(|&other| other == doubt).map(|at| doubts.remove(at)),
            _ => doubts.retain(|&other| other != doubt),
        }
    }

    /// Whether the check that `condition` is zero, on pain of bailing, has been taken out of its loop.
    pub fn hoist_check(&mut self, condition: Word) -> bool {
        let counted = self.state.lean.as_mut().and_then(Lean::sure_loop);
        counted.is_some_and(|counted| counted.hoisting.take_check(self.b.func, condition, false))
    }

    /// A load from the rules' data.
    pub fn load_data(&mut self, address: Word, offset: i32) -> Word {
        let loaded = self.load(address, offset);
        if let Some(counted) = self.state.lean.as_mut().and_then(Lean::sure_loop) {
            counted.hoisting.take_load(self.b.func, loaded, address);
        }
        loaded
    }

    /// An item of a list that a whole row reads, if the runtime can be asked before the row whether all the items are
    /// modest integers. It then needs no check, and nor does a sum of a few such.
    pub fn modest_item(&mut self, op: Op, atoms: &[Atom], operands: &[Operand]) -> Option<Operand> {
        let (Op::GetItem, [whole, _], &[of, index], Some(_)) = (op, atoms, operands, self.bail()) else { return None };
        let (whole, modest) = (self.types.atom(whole), Interval::new(-LARGEST_MODEST, LARGEST_MODEST));
        let (item, is_plain) = (self.types.item(&whole), matches!(of.ty.single(), Some(Tag::Tuple | Tag::List)));
        let is_wide = item.must_be(Tags::of(&[Tag::Int, Tag::Big])) && !item.values().is_within(modest);
        if !(is_plain && is_wide && index.ty.must_be(Tag::Int) && self.types.is_settled(&whole)) {
            return None;
        }
        let row = self.state.lean.as_mut()?.sure_loop().filter(|counted| counted.is_row)?;
        let words = [of.head, of.data];
        if !words.iter().all(|&word| row.hoisting.is_fixed(self.b.func, word)) {
            return None;
        }
        words.into_iter().for_each(|word| row.hoisting.take_word(word));
        row.modest.push(of);
        Some(Operand { values: modest, ..self.inline_sequence(op, operands, Tag::Int.into())? })
    }

    /// The branch that a whole row is sure to take, once that has been checked before it.
    pub fn trusted_branch(&mut self, test: Word, [then, otherwise]: [&[Stmt]; 2]) -> Option<bool> {
        let merit = |branch: &[Stmt]| {
            let leaves = matches!(branch.last(), Some(Stmt::Leave(_) | Stmt::Return(_)));
            (branch.iter().all(|stmt| self.is_lean(stmt)), yields(branch) || !leaves, yields(branch))
        };
        // Moves that end the cell stand in for those that follow, and either may be the usual ones.
        let is_even =
            |branch: &[Stmt]| yields(branch) && matches!(branch.last(), Some(Stmt::Leave(_) | Stmt::Return(_)));
        let guess = (merit(then) != merit(otherwise) && !is_even(then) && !is_even(otherwise))
            .then(|| merit(then) > merit(otherwise));
        let row = &mut self.state.lean.as_mut()?.sure_loop().filter(|counted| counted.is_row)?.hoisting;
        let truth = row.usual_truth(self.b.func, test).or(guess)?;
        row.take_check(self.b.func, test, truth).then_some(truth)
    }

    /// Takes the place of a poll, before so many rounds of a loop.
    pub fn burn_fuel(&mut self, rounds: Word) {
        let Some(&Lean { bail, fuel, .. }) = self.state.lean.as_ref() else { return };
        let left = self.b.use_var(fuel);
        let is_spent = self.b.ins().icmp(IntCC::UnsignedGreaterThan, rounds, left);
        self.branch_if(is_spent, bail);
        let left = self.b.ins().isub(left, rounds);
        self.b.def_var(fuel, left);
    }

    /// A loop that goes from `start` to just before `stop`, which it must reach, by a `step` of 1 or -1. `body` is given
    /// the counter, and says whether a round can end.
    pub fn counted_loop(
        &mut self,
        [start, stop]: [Word; 2],
        step: i64,
        is_row: bool,
        body: impl FnOnce(&mut Self, Word) -> Result<bool>,
    ) -> Result {
        let [guard, after, head] = [(); 3].map(|()| self.b.create_block());
        self.b.ins().jump(guard, &[]);
        let counter = self.b.append_block_param(head, I64);
        self.b.switch_to_block(head);
        if let Some(Lean { loops, doubts, .. }) = &mut self.state.lean {
            loops.push(CountedLoop {
                hoisting: Hoisting::new(head, counter, step),
                doubts: doubts.len(),
                is_row,
                modest: Vec::new(),
            });
        }
        if body(self, counter)? {
            let next = self.b.ins().iadd_imm_s(counter, step);
            let goes_on = self.b.ins().icmp(IntCC::NotEqual, next, stop);
            self.b.ins().brif(goes_on, head, &[next.into()], after, &[]);
        }

        self.enter(guard);
        let last = self.b.ins().iadd_imm_s(stop, -step);
        if let Some(Lean { bail, loops, .. }) = &mut self.state.lean
            && let (bail, Some(counted)) = (*bail, loops.pop())
        {
            counted.hoisting.write(&mut self.b, [start, last], |b: &mut FunctionBuilder, fails| {
                let next = b.create_block();
                b.ins().brif(fails, bail, &[], next, &[]);
                b.seal_block(next);
                b.switch_to_block(next);
            });
            for list in counted.modest {
                let are_modest = self.native(Service::AreModest.native(), &[list], Tag::Bool.into());
                self.branch_unless(are_modest.data, bail);
            }
        }
        self.b.ins().jump(head, &[start.into()]);
        self.b.seal_block(head);
        self.enter(after);
        Ok(())
    }
}
