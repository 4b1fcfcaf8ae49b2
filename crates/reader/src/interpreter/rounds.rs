//! Loops.
//!
//! A trial round, with an unknown for each variable that the body assigns, shows how those change: by a step, by a
//! factor, or as a running sum, xor or flag. The real round then has a bound variable, of which the counters are
//! functions. A round happens only if no earlier one has left the loop. Where this fails, the loop is unrolled.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_ir::{Iterable, Local, Op, Stmt, Temp, walk};
use lastmove_terms::{Binder, Factor, Formula, Function, Knowledge, Set, Symbolic, Term, Var};

use super::change::{Change, Trial, after_rounds, counter, folded, with_unknown};
use super::{Class, Exit, LARGEST, Locals, Order, Piece, Reader, Result, Run, Value, merge};

/// The most rounds that are unrolled.
const MOST_ROUNDS: i128 = 256;
/// The same for a `while` loop whose end depends on the position, which seldom has a last round.
const MOST_OPEN_ROUNDS: usize = 10;

pub(super) type Round<'r, 'a> = &'r dyn Fn(&mut Reader<'a>) -> Result<()>;
/// A round of a `for` loop, given its item.
pub(super) type Take<'r, 'a> = &'r dyn Fn(&mut Reader<'a>, Value) -> Result<()>;

fn assigned(body: &[Stmt]) -> BTreeSet<Local> {
    let mut locals = BTreeSet::new();
    walk(body, &mut |stmt| {
        if let Stmt::Store(local, _) | Stmt::Declare(local) = stmt {
            locals.insert(*local);
        }
    });
    locals
}

/// That no round before the present one has left the loop, said as simply as `guard` allows.
fn reached(leaves: &Formula, binder: &Binder, known: &Knowledge, guard: &Formula) -> Formula {
    let Some(direction) = binder.set.direction() else { return Formula::TRUE };
    Formula::all(leaves.disjuncts().iter().map(|way| match &binder.set {
        _ if known.persists(way, binder) && known.clone().and(guard).shows(&!way) => Formula::TRUE,
        Set::Range { start, step, .. } if known.persists(way, binder) => {
            Formula::le((binder.term() - start) * direction, 0) | !way.substitute(binder.var, binder.term() - *step)
        }
        set => {
            let earlier = Binder::fresh(set.clone());
            let before = Formula::gt((binder.term() - earlier.var) * direction, 0);
            let left = before & way.substitute(binder.var, earlier.var);
            !Formula::exists(&[earlier], left)
        }
    }))
}

impl<'a> Reader<'a> {
    pub(super) fn for_loop(&mut self, temp: Temp, iterable: &Iterable, body: &'a [Stmt]) -> Result<()> {
        let items = match iterable {
            Iterable::Range(bounds) => {
                self.operate(Op::Range, bounds.iter().map(|bound| self.atom(bound)).collect())?
            }
            Iterable::Items(atom) => self.atom(atom),
        };
        self.each(&items, temp, body)?;
        self.temps[temp.index()] = Value::Missing;
        self.forget(body);
        Ok(())
    }

    pub(super) fn while_loop(&mut self, body: &'a [Stmt]) -> Result<()> {
        let round = |this: &mut Self| this.block(body);
        let before = self.run.clone();
        if let Err(obstacle) = self.general(None, &assigned(body), &round) {
            self.run = before;
            let most = self.run.path.len() + MOST_OPEN_ROUNDS;
            if !(0..MOST_ROUNDS).all(|_| round(self).is_ok() && (!self.run.live || self.run.path.len() < most))
                || self.run.live
            {
                return Err(obstacle);
            }
        }
        self.forget(body);
        Ok(())
    }

    /// The temporaries of a loop hold the values of no particular round.
    fn forget(&mut self, body: &[Stmt]) {
        walk(body, &mut |stmt| {
            if let Stmt::Let(temp, ..) = stmt {
                self.temps[temp.index()] = Value::Missing;
            }
        });
    }

    fn each(&mut self, iterable: &Value, temp: Temp, body: &'a [Stmt]) -> Result<()> {
        if let Value::Choice(choice) = iterable {
            let (test, then, otherwise) = &**choice;
            return self.branch(test, |this| this.each(then, temp, body), |this| this.each(otherwise, temp, body));
        }
        if let &Value::List(id) = iterable
            && self.run.lists[id].items.class == Class::Iterator
        {
            while self.run.live
                && let Some(item) = self.next(id)?
            {
                self.temps[temp.index()] = item;
                self.block(body)?;
            }
            return Ok(());
        }
        let items = self.items(iterable)?;
        if let Some(entries) = items.entries() {
            return self.each(&Value::tuple(entries.iter().map(|[key, _]| (*key).clone())), temp, body);
        } else if matches!(items.class, Class::Dict | Class::Split) {
            return self.stuck("the items of this value");
        }
        let (span, edits, changing) = (self.span, self.edits(iterable), assigned(body));
        let take = |this: &mut Self, item| {
            this.temps[temp.index()] = item;
            this.block(body)
        };
        if items.order == Order::Exact {
            for piece in &items.pieces {
                let piece = self.begin(piece)?;
                self.nested(&piece.binders, &piece, &changing, &take)?;
            }
        } else {
            self.unordered(&items, &changing, &take)?;
        }
        self.span = span;
        if edits == self.edits(iterable) { Ok(()) } else { self.stuck("a loop that changes the list that it reads") }
    }

    /// Counts the work of a loop over the piece, and gives it variables of its own.
    pub(super) fn begin(&self, piece: &Piece) -> Result<Piece> {
        self.spend(self.run.lists.len() + self.run.yields.len() * piece.binders.len()).map(|()| piece.renamed(&[]))
    }

    /// Runs `take` on each item of a piece whose outer binders are already bound.
    fn nested(
        &mut self,
        binders: &[Binder],
        piece: &Piece,
        changing: &BTreeSet<Local>,
        take: Take<'_, 'a>,
    ) -> Result<()> {
        let (binder, inner) = match binders {
            _ if !self.run.live => return Ok(()),
            [] => return self.branch(&piece.guard, |this| take(this, piece.value.clone()), |_| Ok(())),
            [binder, inner @ ..] => (binder, inner),
        };
        let unrolled = |this: &mut Self| {
            let Set::Range { start, stop: Some(stop), step } = &binder.set else { return None };
            let known = this.knowledge();
            let value = |round: i128| start + Term::from(*step) * round;
            let rounds =
                (0..=MOST_ROUNDS).find(|&round| known.at_least(&((value(round) - stop) * step.signum()), 0))?;
            let rest = Piece { binders: inner.to_vec(), ..piece.clone() };
            for value in (0..rounds).map(value) {
                let within = binder.constraint().substitute(binder.var, &value);
                let rest = rest.renamed(&[(Factor::Var(binder.var), value)]);
                if this.run.live {
                    this.branch(&within, |this| this.nested(&rest.binders, &rest, changing, take), |_| Ok(())).ok()?;
                }
            }
            Some(())
        };
        let round = |this: &mut Self| this.nested(inner, piece, changing, take);
        // A first round often differs from the others, as in `max` or in `reduce` without a start.
        let first_apart = |this: &mut Self| {
            let Set::Range { start, stop: stop @ Some(_), step } = &binder.set else { return None };
            let first =
                Piece { binders: inner.to_vec(), ..piece.clone() }.renamed(&[(Factor::Var(binder.var), start.clone())]);
            let later =
                Binder { var: binder.var, set: Set::Range { start: start + *step, stop: stop.clone(), step: *step } };
            let both = |this: &mut Self| {
                this.nested(&first.binders, &first, changing, take)?;
                if this.run.live { this.general(Some(&later), changing, &round) } else { Ok(()) }
            };
            this.branch(&binder.constraint().substitute(binder.var, start), both, |_| Ok(())).ok()
        };
        let before = self.run.clone();
        self.general(Some(binder), changing, &round).or_else(|obstacle| {
            self.run = before.clone();
            let done = unrolled(self).or_else(|| {
                self.run = before;
                first_apart(self)
            });
            done.ok_or(obstacle)
        })
    }

    /// Runs a loop for one general round: over a binder or, without one, until it is left.
    pub(super) fn general(
        &mut self,
        given: Option<&Binder>,
        changing: &BTreeSet<Local>,
        round: Round<'_, 'a>,
    ) -> Result<()> {
        let (span, newer) = (self.span, given.map_or_else(Var::fresh, |binder| Var(binder.var.0 - 1)));
        let Trial { before, unknowns, changes } = self.trial(given, newer, changing, round)?;
        let binder = given.cloned().unwrap_or_else(|| counter(changes.iter().map(|each| (&each.2, &each.3))));
        let index = match &binder.set {
            Set::Range { start, step, .. } => {
                Some(((binder.term() - start) * step.signum()).binary(Function::Div, step.abs()))
            }
            _ => None,
        };
        for (local, unknown, old, how) in &changes {
            let now = match (how, &binder.set) {
                (Change::Step(by), Set::Range { start, step, .. }) if *by == (*step).into() => {
                    old.term().map(|old| old + binder.var - start)
                }
                (Change::Ratio(ratio), Set::Powers(base)) if given.is_none() && ratio == base => {
                    old.term().map(|old| old * binder.var)
                }
                (Change::Shrink(ratio), Set::Powers(base)) if given.is_none() && ratio == base => {
                    old.term().map(|old| old.binary(Function::Div, binder.var))
                }
                _ => after_rounds(old, how, index.as_ref()),
            };
            self.run.locals.insert(*local, now.map_or_else(|| with_unknown(old, *unknown), Value::Int));
        }
        self.run.binders.push(binder.clone());
        let known = self.knowledge();
        round(self)?;
        self.span = span;
        let leaves = self.close(&before, &binder, &known, &unknowns)?;

        self.run.locals = before.locals;
        if given.is_none() {
            self.run.live = true;
            if !known.arrives(&leaves, &binder) {
                self.fail(!Formula::exists(std::slice::from_ref(&binder), leaves), "loop for ever");
            }
            self.run.live = false;
            return Ok(());
        }
        let count = Piece { binders: vec![binder.clone()], ..Value::Missing.into() }.count();
        for (local, _, old, how) in changes {
            let last = match (&how, &old) {
                (Change::Fold(function, by), Value::Int(old)) => {
                    Some(Value::Int(self.simplify(&folded(*function, &binder, by, old))))
                }
                (Change::Flag(to, when), Value::Bool(old)) => {
                    let ever = Formula::exists(std::slice::from_ref(&binder), when.clone());
                    Some(Value::Bool(Formula::choose(ever, Formula::Constant(*to), old.clone())))
                }
                _ => after_rounds(&old, &how, Some(&count)).map(Value::Int),
            };
            self.run.locals.extend(last.map(|last| (local, last)));
        }
        self.run.live = true;
        self.assume(&!Formula::exists(&[binder], leaves));
        Ok(())
    }

    /// Turns what one general round did into what the loop does. Returns the condition on which a round leaves.
    fn close(&mut self, before: &Run, binder: &Binder, known: &Knowledge, unknowns: &[Var]) -> Result<Formula> {
        let outer = before.path.len();
        self.run.binders.pop();
        self.run.path.clone_from(&before.path);
        let exits = self.run.exits.split_off(before.exits.len());
        let leaves = Formula::either(exits.iter().map(|exit| exit.when(outer)));

        self.weigh(&Value::Bool(leaves.clone()))?;
        self.spend(
            leaves.size(LARGEST)
                * (self.run.yields.len() + self.run.failures.len() - before.yields.len() - before.failures.len()),
        )?;

        let is_unknown = |factor: &Factor| matches!(factor, Factor::Var(var) if unknowns.contains(var));
        let mut depends = exits.iter().any(|exit| exit.when(outer).has(is_unknown));
        let mut restrict = |binders: &[Binder], guard: &mut Formula, value: &Value| {
            depends |= binders.iter().any(|inner| inner.set.has(is_unknown));
            depends |= guard.has(is_unknown) || value.has(&is_unknown);
            *guard = guard.clone() & reached(&leaves, binder, known, guard);
        };
        for event in &mut self.run.yields[before.yields.len()..] {
            restrict(&event.binders, &mut event.guard, &event.what);
        }
        for event in &mut self.run.failures[before.failures.len()..] {
            restrict(&event.binders, &mut event.guard, &Value::NONE);
        }
        let mut reads_own_list = false;
        for (list, old) in self.run.lists.iter_mut().zip(&before.lists).filter(|(list, old)| list.edits > old.edits) {
            let added = &mut list.items.pieces[old.items.pieces.len()..];
            added.iter_mut().for_each(|piece| restrict(&piece.binders, &mut piece.guard, &piece.value));
            if added.len() > 1 {
                list.items.order = list.items.order.max(Order::Shuffled);
            }
            reads_own_list |= list.reads > old.reads;
        }
        if depends || reads_own_list {
            return self.stuck("a loop in which a round depends on what earlier rounds computed");
        }

        let last = [(Factor::Var(binder.var), Term::first(binder.clone(), leaves.clone()))];
        let ever = Formula::exists(std::slice::from_ref(binder), leaves.clone());
        let several = !exits.iter().map(|exit| exit.to).all_equal();
        for to in exits.iter().map(|exit| exit.to).unique() {
            let same = || exits.iter().filter(|exit| exit.to == to);
            let later = |later, exit: &Exit| match later {
                Some(later) => Some(merge(&exit.when(outer), exit.locals.clone(), later)),
                None => Some(exit.locals.clone()),
            };
            let mut locals: Locals = same().rev().fold(None, later).unwrap_or_default();
            let inner_list = |value: &Value| matches!(value, Value::List(id) if *id >= before.lists.len());
            locals.retain(|_, value| !value.has(&is_unknown) && !value.holds(&mut |value| inner_list(value)));
            for value in locals.values_mut().filter(|value| value.has(&|factor| *factor == last[0].0)) {
                *value = value.replace(&last);
            }
            let here = Formula::either(same().map(|exit| exit.when(outer)));
            let taken = if several { ever.clone() & here.replace(&last) } else { ever.clone() };
            self.run.exits.push(Exit { to, path: [&before.path, taken.conjuncts()].concat(), locals });
        }
        Ok(leaves)
    }
}
