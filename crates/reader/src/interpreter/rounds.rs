//! Loops.
//!
//! A trial round, with an unknown for each variable that the body assigns, shows how those change: by a step, by a
//! factor, or as a running sum, xor or flag. The real round then has a bound variable, of which the counters are
//! functions. A round happens only if no earlier one has left the loop. Where this fails, the loop is unrolled,
//! or else read as a recurrence: see `carried`.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_ir::{Iterable, Local, Op, Stmt, Temp, walk};
use lastmove_terms::{Binder, Conditional, Factor, Formula, Function, Knowledge, Set, Symbolic, Term, Var};

use super::change::{Change, TrialRound, after_rounds, before_round, counter, folded, rounds_before, with_unknown};
use super::{Container, Interpreter, ItemOrder, Jump, LARGEST, Locals, Piece, Result, State, SymbolicValue, merge};

/// The most rounds that are unrolled.
const MOST_ROUNDS: i128 = 256;
/// The same for a `while` loop whose end depends on the position, which seldom has a last round.
const MOST_OPEN_ROUNDS: usize = 10;
/// The same where positions are bounded. Fibonacci numbers pass 2^32 in 47 rounds, and a round may have two conditions.
const MOST_BOUNDED_ROUNDS: usize = 100;
/// The most places in one round that add to a list which keeps its order.
const MOST_BRANCHES: usize = 6;

pub(super) type LoopBody<'r, 'a> = &'r dyn Fn(&mut Interpreter<'a>) -> Result<()>;
/// A round of a `for` loop, given its item.
pub(super) type ItemBody<'r, 'a> = &'r dyn Fn(&mut Interpreter<'a>, SymbolicValue) -> Result<()>;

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

/// The one item that a run has, if a round adds to it exactly when it `leaves` the loop.
fn added_on_leaving(piece: &Piece, binder: &Binder, leaves: &Formula) -> Option<Piece> {
    let own = std::slice::from_ref(binder);
    let is_once = piece.binders == own && binder.set.direction().is_some() && piece.guard == *leaves;
    let first = [(Factor::Var(binder.var), Term::first(binder.clone(), leaves.clone()))];
    is_once.then(|| Piece { guard: Formula::exists(own, leaves.clone()), ..piece.value.replace(&first).into() })
}

/// The runs that a round adds as one run, if it adds to at most one of them, as the branches of an `if` do.
fn one_of(pieces: &[Piece], known: &Knowledge) -> Option<Piece> {
    let [first, later @ ..] = pieces else { return None };
    let excludes = |[a, b]: [&Piece; 2]| a.binders == b.binders && known.clone().and(&a.guard).shows(&!&b.guard);
    if !(1..MOST_BRANCHES).contains(&later.len()) || !pieces.iter().array_combinations().all(excludes) {
        return None;
    }
    let is_shared = |part: &&Formula| later.iter().all(|piece| piece.guard.conjuncts().contains(part));
    let own = |piece: &Piece| {
        Formula::all(
            piece
                .guard
                .conjuncts()
                .iter()
                .filter(|it| !first.guard.conjuncts().contains(it) || !is_shared(it))
                .cloned(),
        )
    };
    let (last, earlier) = pieces.split_last()?;
    let value =
        earlier.iter().rfold(last.value.clone(), |rest, it| SymbolicValue::choose(&own(it), it.value.clone(), rest));
    let shared = Formula::all(first.guard.conjuncts().iter().filter(is_shared).cloned());
    Some(Piece { binders: first.binders.clone(), guard: shared & Formula::either(pieces.iter().map(own)), value })
}

/// The first round that passes a test which is only a bound on its number, as at the end of a `zip`.
fn first_beyond(binder: &Binder, test: &Formula) -> Option<Term> {
    let (Set::Range { start, step: 1, .. }, Formula::NonNegative(term)) = (&binder.set, test) else { return None };
    let bound = binder.term() - term;
    (!bound.mentions(binder.var)).then(|| bound.binary(Function::Max, start))
}

impl<'a> Interpreter<'a> {
    pub(super) fn for_loop(&mut self, temp: Temp, iterable: &Iterable, body: &'a [Stmt]) -> Result<()> {
        let items = match iterable {
            Iterable::Range(bounds) => {
                self.operate(Op::Range, bounds.iter().map(|bound| self.atom(bound)).collect())?
            }
            Iterable::Items(atom) => self.atom(atom),
        };
        self.each(&items, temp, body)?;
        self.temps[temp.index()] = SymbolicValue::Missing;
        self.forget(body);
        Ok(())
    }

    pub(super) fn while_loop(&mut self, body: &'a [Stmt]) -> Result<()> {
        let round = |this: &mut Self| this.block(body);
        let before = self.state.clone();
        if let Err(obstacle) = self.general(None, &assigned(body), &round) {
            self.state = before;
            if !self.unroll(&round) {
                return Err(obstacle);
            }
        }
        self.forget(body);
        Ok(())
    }

    /// Runs a `while` loop round by round, and says whether it ends within the limits.
    fn unroll(&mut self, round: LoopBody<'_, 'a>) -> bool {
        let conditions = self.state.path.len();
        let most_conditions = if self.layout.is_bounded { MOST_BOUNDED_ROUNDS } else { MOST_OPEN_ROUNDS };
        let of_every_position = Knowledge::of([&self.layout.shape]);
        for _ in 0..MOST_ROUNDS {
            if round(self).is_err() {
                return false;
            }
            let is_impossible = |condition: &Formula| of_every_position.shows(&!condition);
            if self.layout.is_bounded && self.state.path.last().is_some_and(is_impossible) {
                self.state.live = false;
            }
            if !self.state.live {
                return true;
            }
            if self.state.path.len() >= conditions + most_conditions {
                return false;
            }
        }
        false
    }

    /// The temporaries of a loop hold the values of no particular round.
    fn forget(&mut self, body: &[Stmt]) {
        walk(body, &mut |stmt| {
            if let Stmt::Let(temp, ..) = stmt {
                self.temps[temp.index()] = SymbolicValue::Missing;
            }
        });
    }

    fn each(&mut self, iterable: &SymbolicValue, temp: Temp, body: &'a [Stmt]) -> Result<()> {
        if let SymbolicValue::Choice(choice) = iterable {
            let Conditional { test, then, otherwise } = &**choice;
            return self.branch(test, |this| this.each(then, temp, body), |this| this.each(otherwise, temp, body));
        }
        if let &SymbolicValue::List(id) = iterable
            && self.state.lists[id].items.class == Container::Iterator
        {
            while self.state.live
                && let Some(item) = self.next(id)?
            {
                self.temps[temp.index()] = item.value;
                self.branch(&item.guard, |this| this.block(body), |_| Ok(()))?;
            }
            return Ok(());
        }
        let items = self.items(iterable)?;
        if let Some(entries) = items.entries() {
            return self.each(&SymbolicValue::tuple(entries.iter().map(|[key, _]| (*key).clone())), temp, body);
        } else if matches!(items.class, Container::Dict | Container::Split) {
            return self.stuck("the items of this value");
        }
        let (span, edits, changing) = (self.span, self.edits(iterable), assigned(body));
        let take = |this: &mut Self, item| {
            this.temps[temp.index()] = item;
            this.block(body)
        };
        if items.order == ItemOrder::Exact {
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
        self.spend(self.state.lists.len() + self.state.yields.len() * piece.binders.len()).map(|()| piece.renamed(&[]))
    }

    /// Runs `take` on each item of a piece whose outer binders are already bound.
    fn nested(
        &mut self,
        binders: &[Binder],
        piece: &Piece,
        changing: &BTreeSet<Local>,
        take: ItemBody<'_, 'a>,
    ) -> Result<()> {
        let (binder, inner) = match binders {
            _ if !self.state.live => return Ok(()),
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
                if this.state.live {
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
                if this.state.live { this.general(Some(&later), changing, &round) } else { Ok(()) }
            };
            this.branch(&binder.constraint().substitute(binder.var, start), both, |_| Ok(())).ok()
        };
        let before = self.state.clone();
        self.general(Some(binder), changing, &round).or_else(|obstacle| {
            let carrying = |this: &mut Self| this.carrying(binder, changing, &round).ok();
            let done =
                [&unrolled as &dyn Fn(&mut Self) -> Option<()>, &first_apart, &carrying].into_iter().find_map(|way| {
                    self.state = before.clone();
                    way(self)
                });
            done.ok_or(obstacle)
        })
    }

    /// Runs a loop for one general round: over a binder or, without one, until it is left.
    pub(super) fn general(
        &mut self,
        given: Option<&Binder>,
        changing: &BTreeSet<Local>,
        round: LoopBody<'_, 'a>,
    ) -> Result<()> {
        let (span, newer) = (self.span, given.map_or_else(Var::fresh, |binder| Var(binder.var.0 - 1)));
        let TrialRound { before, unknowns, changes } = self.trial(given, newer, changing, round)?;
        let binder = given.cloned().unwrap_or_else(|| counter(changes.iter().map(|each| (&each.2, &each.3))));
        let index = rounds_before(&binder);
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
            self.state.locals.insert(*local, now.map_or_else(|| with_unknown(old, *unknown), SymbolicValue::Int));
        }
        self.state.binders.push(binder.clone());
        let known = self.knowledge();
        round(self)?;
        self.span = span;
        let so_far = changes.iter().filter_map(|(_, unknown, old, how)| {
            Some((Factor::Var(*unknown), known.simplify(&before_round(&binder, old, how)?)))
        });
        let leaves = self.close(&before, &binder, &known, &unknowns, &so_far.collect_vec())?;

        self.state.locals = before.locals;
        if given.is_none() {
            self.state.live = true;
            if !known.arrives(&leaves, &binder) {
                self.fail(!Formula::exists(std::slice::from_ref(&binder), leaves), "loop for ever");
            }
            self.state.live = false;
            return Ok(());
        }
        let count = Piece { binders: vec![binder.clone()], ..SymbolicValue::Missing.into() }.count();
        for (local, _, old, how) in changes {
            let last = match (&how, &old) {
                (Change::Fold(function, by), SymbolicValue::Int(old)) => {
                    Some(SymbolicValue::Int(self.simplify(&folded(*function, &binder, by, old))))
                }
                (Change::Flag(to, when), SymbolicValue::Bool(old)) => {
                    let ever = Formula::exists(std::slice::from_ref(&binder), when.clone());
                    Some(SymbolicValue::Bool(Formula::choose(ever, Formula::Constant(*to), old.clone())))
                }
                _ => after_rounds(&old, &how, Some(&count)).map(SymbolicValue::Int),
            };
            self.state.locals.extend(last.map(|last| (local, last)));
        }
        self.state.live = true;
        self.assume(&!Formula::exists(&[binder], leaves));
        Ok(())
    }

    /// Turns what one general round did into what the loop does. Returns the condition on which a round leaves.
    /// `so_far` has the value of each running total when a round begins.
    pub(super) fn close(
        &mut self,
        before: &State,
        binder: &Binder,
        known: &Knowledge,
        unknowns: &[Var],
        so_far: &[(Factor, Term)],
    ) -> Result<Formula> {
        let outer = before.path.len();
        self.state.binders.pop();
        self.state.path.clone_from(&before.path);
        let jumps = self.state.jumps.split_off(before.jumps.len());
        let leaves = Formula::either(jumps.iter().map(|jump| jump.when(outer)));

        self.weigh(&SymbolicValue::Bool(leaves.clone()))?;
        self.spend(
            leaves.size(LARGEST)
                * (self.state.yields.len() + self.state.failures.len() - before.yields.len() - before.failures.len()),
        )?;

        let is_unknown = |factor: &Factor| matches!(factor, Factor::Var(var) if unknowns.contains(var));
        let mut depends = jumps.iter().any(|jump| jump.when(outer).has(is_unknown));
        let mut restrict = |binders: &[Binder], guard: &mut Formula, value: &SymbolicValue| {
            depends |= binders.iter().any(|inner| inner.set.has(is_unknown));
            depends |= guard.has(is_unknown) || value.has(&is_unknown);
            *guard = guard.clone() & reached(&leaves, binder, known, guard);
        };
        for event in &mut self.state.yields[before.yields.len()..] {
            restrict(&event.binders, &mut event.guard, &event.what);
        }
        for event in &mut self.state.failures[before.failures.len()..] {
            restrict(&event.binders, &mut event.guard, &SymbolicValue::NONE);
        }
        let mut reads_own_list = false;
        for (list, old) in self.state.lists.iter_mut().zip(&before.lists).filter(|(list, old)| list.edits > old.edits) {
            if let Some(only) = one_of(&list.items.pieces[old.items.pieces.len()..], known) {
                list.items.pieces.splice(old.items.pieces.len().., [only]);
            }
            let added = &mut list.items.pieces[old.items.pieces.len()..];
            if let [piece] = added
                && let Some(only) = added_on_leaving(piece, binder, &leaves).filter(|_| !piece.value.has(&is_unknown))
            {
                *piece = only;
                reads_own_list |= list.reads > old.reads;
                continue;
            }
            added.iter_mut().for_each(|piece| restrict(&piece.binders, &mut piece.guard, &piece.value));
            if added.len() > 1 {
                list.items.order = list.items.order.max(ItemOrder::Shuffled);
            }
            reads_own_list |= list.reads > old.reads;
        }
        if depends || reads_own_list {
            return self.stuck("a loop in which a round depends on what earlier rounds computed");
        }

        let (ever, last) = match first_beyond(binder, &leaves).filter(|_| !so_far.is_empty()) {
            Some(last) => (binder.constraint().substitute(binder.var, &last), last),
            None => (
                Formula::exists(std::slice::from_ref(binder), leaves.clone()),
                Term::first(binder.clone(), leaves.clone()),
            ),
        };
        let last = [(Factor::Var(binder.var), last)];
        let several = !jumps.iter().map(|jump| jump.to).all_equal();
        for to in jumps.iter().map(|jump| jump.to).unique() {
            let same = || jumps.iter().filter(|jump| jump.to == to);
            let later = |later, jump: &Jump| match later {
                Some(later) => Some(merge(&jump.when(outer), jump.locals.clone(), later)),
                None => Some(jump.locals.clone()),
            };
            let mut locals: Locals = same().rev().fold(None, later).unwrap_or_default();
            for value in locals.values_mut().filter(|value| value.has(&is_unknown)) {
                *value = value.replace(so_far);
            }
            let inner_list =
                |value: &SymbolicValue| matches!(value, SymbolicValue::List(id) if *id >= before.lists.len());
            locals.retain(|_, value| !value.has(&is_unknown) && !value.holds(&mut |value| inner_list(value)));
            for value in locals.values_mut().filter(|value| value.has(&|factor| *factor == last[0].0)) {
                *value = value.replace(&last);
            }
            let here = Formula::either(same().map(|jump| jump.when(outer)));
            let elsewhere = Formula::any(jumps.iter().filter(|jump| jump.to != to).map(|jump| jump.when(outer)));
            let some = |way: &Formula| Formula::exists(std::slice::from_ref(binder), way.clone());
            // No round leaves in two ways. So a way out that stays open, as the end of a `zip` does, comes last.
            let taken = match several {
                false => ever.clone(),
                true if known.persists(&elsewhere, binder) => some(&here),
                true if known.persists(&here, binder) => some(&here) & !some(&elsewhere),
                true => ever.clone() & here.replace(&last),
            };
            self.state.jumps.push(Jump { to, path: [&before.path, taken.conjuncts()].concat(), locals });
        }
        Ok(leaves)
    }
}
