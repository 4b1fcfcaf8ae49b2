//! Shows by automata that play ends, where a move changes a whole stretch or finds its place by a search.

use itertools::iproduct;
use lastmove_game::Budget;
use lastmove_terms::{Binder, Formula, Set};

use super::induction::Induction;
use crate::heaps::LENGTH;
use crate::lists::ListModel;
use crate::lists::domain::{Measure, Order};
use crate::lists::game::{Move, Target};
use crate::lists::tally::{indices, item};

/// That the new list is as long as the old one, and comes before it in an order.
fn comes_before(target: &Target, Order { from_last, rises }: Order) -> Formula {
    let Some(offsets) = target.offsets() else { return Formula::FALSE };
    let change = |index: &Binder| target.item_at(&offsets, &index.term()) - item(index.var);
    let decisive = Binder::fresh(indices());
    let beyond = if from_last { Set::range(decisive.term() + 1, LENGTH) } else { Set::range(0, decisive.var) };
    let beyond = Binder::fresh(beyond);
    let is_decisive = !Formula::exists(std::slice::from_ref(&beyond), Formula::unequal(change(&beyond), 0));
    let improves = Formula::gt(change(&decisive) * if rises { 1 } else { -1 }, 0);
    Formula::equal(target.length(), LENGTH) & Formula::exists(&[decisive], improves & is_decisive)
}

/// Measures of which each move lowers one, and raises none before that.
pub fn measures(model: &ListModel, budget: &Budget) -> Option<Vec<Measure>> {
    let mut induction = Induction::new(model, &0.into(), false, budget).filter(|it| it.alphabet().covers_domain)?;
    // Only among finitely many items is there an end to rising.
    let ways = if induction.alphabet().is_exact() { &[false, true][..] } else { &[false] };
    let orders = iproduct!(ways, [true, false]).map(|(&rises, from_last)| Some(Order { from_last, rises }));
    let order = [None].into_iter().chain(orders).find(|order| {
        let may_go_on = |Move { binders, guard, target, .. }: &Move| {
            let Some(target) = target else { return Formula::FALSE };
            let is_earlier = order.map_or(Formula::FALSE, |order| comes_before(target, order));
            Formula::exists(binders, guard.clone() & Formula::ge(target.length(), LENGTH) & !is_earlier)
        };
        induction.never_in_play(&Formula::any(model.game.moves.iter().map(may_go_on))) == Ok(true)
    })?;
    Some([Measure::Natural(LENGTH.into())].into_iter().chain(order.map(Measure::Order)).collect())
}
