//! Brings a function closer to what a person would write, and counts the uses of its values.
//!
//! Dead branches and unused values go, and an inlined `return` becomes a real one. A variable that is stored but never
//! loaded, as most are once the passes have run, lends its name to the value.

use std::collections::{HashMap, HashSet};

use lastmove_ir::{Atom, Block, Const, Expr, GlobalId, Label, Local, Op, Stmt, Tag, Tags, Temp, Types, Use, walk};

#[derive(Default)]
pub struct Counts {
    pub uses: HashMap<Temp, usize>,
    pub loads: HashMap<Local, usize>,
    pub stores: HashMap<Local, usize>,
}

impl Counts {
    fn of(body: &[Stmt]) -> Self {
        let mut counts = Self::default();
        walk(body, &mut |stmt| {
            stmt.atoms().iter().filter_map(Atom::temp).for_each(|temp| *counts.uses.entry(temp).or_default() += 1);
            match stmt {
                Stmt::Let(_, Expr::Load(local), _) => *counts.loads.entry(*local).or_default() += 1,
                Stmt::Store(local, _) => *counts.stores.entry(*local).or_default() += 1,
                _ => {}
            }
        });
        counts
    }
}

pub struct Tidy<'a> {
    types: &'a Types,
    /// The variables of the module that anything reads.
    read: &'a HashSet<GlobalId>,
    pub counts: Counts,
    pub namesakes: HashMap<Temp, Local>,
    /// The variables and values of which only the truth is read, as in `if a or b`.
    pub tested_locals: HashSet<Local>,
    /// The loads of those.
    pub tested_temps: HashSet<Temp>,
    /// What each truth value is the truth of.
    truths: HashMap<Temp, Atom>,
}

/// Whether computing the value changes nothing, so that it can be put off until something else does, or left out.
pub fn is_pure(types: &Types, temp: Temp, expr: &Expr) -> bool {
    let operand = |at| types.operand(temp, at);
    !types.temp(temp).is_never()
        && match expr {
            Expr::Load(_) | Expr::Global(_) | Expr::Function(Use::Closure, ..) => true,
            Expr::Function(..) | Expr::Op(Op::Apply | Op::Next, _) => false,
            Expr::Op(Op::Spread, atoms) => matches!(atoms[0], Atom::Const(Const::Op(_))),
            Expr::Op(Op::GetItem, _) => !types.fills_itself(operand(0)),
            Expr::Op(op, _) if op.changes_its_receiver() && operand(0).may_be(Tags::MUTABLE) => false,
            Expr::Op(Op::Solve | Op::Is, _) => true,
            Expr::Op(_, atoms) => (0..atoms.len()).all(|at| !operand(at).may_be(Tag::Iterator)),
        }
}

impl<'a> Tidy<'a> {
    pub fn run(types: &'a Types, read: &'a HashSet<GlobalId>, body: &mut Block) -> Self {
        let (counts, namesakes, tested_locals, tested_temps, truths) = Default::default();
        let mut tidy = Self { types, read, counts, namesakes, tested_locals, tested_temps, truths };
        tidy.find_tested(body);
        tidy.prune(body);
        loop {
            tidy.counts = Counts::of(body);
            if !tidy.sweep(body) && !tidy.return_directly(body) {
                return tidy;
            }
        }
    }

    fn find_tested(&mut self, body: &[Stmt]) {
        let mut statements = Vec::new();
        walk(body, &mut |stmt| statements.push(stmt));
        // A load comes after the stores that it sees, outside loops. A variable counts once all its loads have.
        let (mut loads, mut read) = (Counts::of(body).loads, HashSet::new());
        for stmt in statements.into_iter().rev() {
            match stmt {
                Stmt::Let(temp, Expr::Op(Op::Bool, atoms), _) => {
                    self.truths.extend(atoms.first().map(|of| (*temp, of.clone())))
                }
                Stmt::Store(local, _) if loads.get(local).is_none_or(|&left| left == 0) => {}
                Stmt::Let(temp, Expr::Load(local), _) if !read.contains(temp) => {
                    self.tested_temps.insert(*temp);
                    loads.entry(*local).and_modify(|left| *left -= 1);
                }
                _ => read.extend(stmt.atoms().iter().filter_map(Atom::temp)),
            }
        }
        // The truth of a list can change between the store and the load.
        let is_tested =
            |(local, left): &(Local, usize)| *left == 0 && !self.types.local(*local).may_be(Tags::MUTABLE | Tag::View);
        self.tested_locals = loads.into_iter().filter(is_tested).map(|(local, _)| local).collect();
    }

    /// Removes the code that no run reaches, and puts the value of a test in the branches that store it.
    fn prune(&self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut().for_each(|inner| self.prune(inner));
            match &mut stmt {
                Stmt::For(item, ..) if self.types.temp(*item).is_never() => continue,
                Stmt::If(test, then, otherwise) if let Some(truth) = self.types.atom(test).values().constant() => {
                    block.append(if truth == 1 { then } else { otherwise });
                    continue;
                }
                Stmt::If(test, then, otherwise) => {
                    for (branch, truth) in [(then, true), (otherwise, false)] {
                        let subject = test.temp().and_then(|test| self.truths.get(&test));
                        if let Some(Stmt::Store(local, value)) = branch.last_mut()
                            && (value == test || subject == Some(value) && self.tested_locals.contains(local))
                        {
                            *value = Atom::bool(truth);
                        }
                    }
                }
                _ => {}
            }
            block.push(stmt);
        }
        let ends = |stmt: &Stmt| match stmt {
            Stmt::Let(temp, ..) => self.types.temp(*temp).is_never(),
            _ => matches!(stmt, Stmt::Leave(_) | Stmt::Return(_)),
        };
        block.truncate(block.iter().position(ends).map_or(block.len(), |last| last + 1));
    }

    /// Removes what nothing uses, and says whether there was any.
    fn sweep(&mut self, block: &mut Block) -> bool {
        let (before, mut has_changed) = (block.len(), false);
        for mut stmt in std::mem::take(block).into_iter().rev() {
            stmt.blocks_mut().for_each(|inner| has_changed |= self.sweep(inner));
            let is_dead = match &stmt {
                Stmt::Let(temp, expr, _) => {
                    self.counts.uses.get(temp).is_none_or(|&uses| uses == 0) && is_pure(self.types, *temp, expr)
                }
                Stmt::Declare(local) | Stmt::Store(local, _) => !self.counts.loads.contains_key(local),
                Stmt::StoreGlobal(id, _) => !self.read.contains(id),
                Stmt::If(_, then, otherwise) => then.is_empty() && otherwise.is_empty(),
                Stmt::For(_, _, body, _) => body.is_empty() && !self.types.atom(&stmt.atoms()[0]).may_be(Tag::Iterator),
                Stmt::Block(_, body) => body.is_empty(),
                _ => false,
            };
            if !is_dead {
                block.push(stmt);
                continue;
            }
            if let Stmt::Store(local, Atom::Temp(temp)) = stmt {
                self.namesakes.insert(temp, local);
            }
            for temp in stmt.atoms().iter().filter_map(Atom::temp) {
                self.counts.uses.entry(temp).and_modify(|uses| *uses -= 1);
            }
        }
        block.reverse();
        has_changed || block.len() < before
    }

    /// Turns `result := x; leave` into `return x`, where the function ends by returning `result`.
    fn return_directly(&self, body: &mut Block) -> bool {
        let [before @ .., Stmt::Let(loaded, Expr::Load(result), _), Stmt::Return(returned)] = &mut body[..] else {
            return false;
        };
        let mut rewritten = before.to_vec();
        let is_inlined = matches!(before.last(), Some(Stmt::Block(..)));
        if !is_inlined || returned.temp() != Some(*loaded) || !returns(&mut rewritten, *result, &[], true) {
            return false;
        }
        let is_whole = !Counts::of(&rewritten).stores.contains_key(result);
        let ending = body.split_off(rewritten.len().max(body.len() - 2));
        *body = rewritten;
        body.extend(ending.into_iter().filter(|_| !is_whole));
        true
    }
}

/// Rewrites each store to `result` after which control leaves one of `exits`, or falls off a block that `is_last`.
fn returns(block: &mut Block, result: Local, exits: &[Label], is_last: bool) -> bool {
    let is_leaving = matches!(block.last(), Some(Stmt::Leave(label)) if exits.contains(label));
    let end = (is_leaving || is_last).then(|| block.len().checked_sub(1 + usize::from(is_leaving))).flatten();
    let mut has_changed = false;
    for (at, stmt) in block.iter_mut().enumerate() {
        let is_last = Some(at) == end;
        has_changed |= match stmt {
            Stmt::Block(label, body) if is_last => returns(body, result, &[exits, &[*label]].concat(), true),
            _ => {
                let is_last = is_last && matches!(stmt, Stmt::If(..));
                stmt.blocks_mut().fold(false, |any, inner| returns(inner, result, exits, is_last) | any)
            }
        };
    }
    if let Some(end) = end
        && let Stmt::Store(local, value) = &block[end]
        && *local == result
    {
        block[end] = Stmt::Return(value.clone());
        block.truncate(end + 1);
        return true;
    }
    has_changed
}
