//! Loops over items whose order is not known. Such a loop is followed only if it does the same in every order.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_ir::Local;
use lastmove_terms::Binder;

use super::rounds::ItemBody;
use super::{Interpreter, ItemOrder, Items, Piece, RETURNED, Result, State, SymbolicValue};

impl<'a> Interpreter<'a> {
    /// Any item may come first, so each piece is run from the state before the loop, as if no other had left it.
    pub(super) fn unordered(
        &mut self,
        items: &Items,
        changing: &BTreeSet<Local>,
        take: ItemBody<'_, 'a>,
    ) -> Result<()> {
        // No round may see what another has assigned. But `+=` assigns a list to the variable that holds it already.
        self.state.locals.retain(|local, value| !changing.contains(local) || matches!(value, SymbolicValue::List(_)));
        let before = self.state.clone();
        for piece in &items.pieces {
            let piece = self.begin(piece)?;
            self.every_item(&piece.binders, &piece, changing, take)?;
            let rebound =
                |local: &&Local| before.locals.get(local).is_some_and(|old| self.state.locals.get(local) != Some(old));
            if let Some(local) = changing.iter().find(rebound).filter(|_| self.state.live) {
                self.state = before;
                self.state.locals.remove(local);
                return self.unordered(items, changing, take);
            }
            self.state.live = true;
            self.state.locals.clone_from(&before.locals);
            self.state.path.truncate(before.path.len());
        }
        self.resume(before.path.len(), before.jumps.len());
        self.settle(&before, items.order, changing)
    }

    /// Only a general round will do: in rounds that are written out, one that leaves the loop hides the later ones.
    fn every_item(
        &mut self,
        binders: &[Binder],
        piece: &Piece,
        changing: &BTreeSet<Local>,
        take: ItemBody<'_, 'a>,
    ) -> Result<()> {
        match binders {
            [] => self.branch(&piece.guard, |this| take(this, piece.value.clone()), |_| Ok(())),
            [binder, inner @ ..] => {
                self.general(Some(binder), changing, &|this| this.every_item(inner, piece, changing, take))
            }
        }
    }

    /// Checks that what the rounds did is the same in any order.
    fn settle(&mut self, before: &State, order: ItemOrder, changing: &BTreeSet<Local>) -> Result<()> {
        let mut effects =
            self.state.yields.len() + self.state.failures.len() > before.yields.len() + before.failures.len();
        for (list, old) in self.state.lists.iter_mut().zip(&before.lists).filter(|(list, old)| list.edits > old.edits) {
            list.items.order = list.items.order.max(order);
            effects = true;
            if list.reads > old.reads {
                return self.stuck("a loop that reads a list while it builds it");
            }
        }
        let jumps = &mut self.state.jumps[before.jumps.len()..];
        if !jumps.is_empty() && (effects || !jumps.iter().map(|jump| jump.to).all_equal()) {
            return self.stuck("a loop that ends early, over items in no fixed order");
        }
        for local in changing.iter().chain([&RETURNED]) {
            let values = || jumps.iter().map(|jump| jump.locals.get(local));
            let varies = |value: &SymbolicValue| value.has(&|_| true);
            if !values().all_equal() || values().flatten().any(varies) {
                jumps.iter_mut().for_each(|jump| drop(jump.locals.remove(local)));
            }
        }
        Ok(())
    }
}
