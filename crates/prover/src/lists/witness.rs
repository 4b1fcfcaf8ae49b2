//! The trusted lemmas on lists. Each says that where a tally has some value, there is an item of some kind.
//!
//! They supply the item that a winning move needs. None is about a game, and the tests try each on all small lists.

use itertools::Itertools;
use lastmove_terms::{Binder, Formula, Function, Set, Symbolic, Term};

use super::edit::differs;
use super::tally::{COLUMN, Tally, indices, is_bit, is_inside, item, places_read};
use crate::heaps::LENGTH;

/// A way to pick an item, among those that are not picked already.
#[derive(Clone, Debug, PartialEq)]
pub enum Witness {
    /// A list that is not empty has an item.
    Any,
    /// The item at this index.
    At(Term),
    /// Where a sum is more than this much for each item, some item adds more than that.
    Above(Tally, i128),
    Below(Tally, i128),
    /// Where an xor exceeds a natural number, one of its terms has the highest bit in which the two differ.
    Bit(Tally, Term),
    /// An xor that is not zero, of an even number of terms, differs from one of them.
    Unlike(Tally),
    /// In the highest column whose count of ones leaves this remainder, or any but zero, some item has a one.
    Column(Tally, Option<i128>),
    /// Where a count of single items counts some and not all, it counts just one of some two neighbours. The index is
    /// that of the first.
    Border(Tally),
    /// Some item has the least or the greatest value.
    Extreme(Tally),
    /// Where the first item differs from the one `from_end` before the end, and `stride` divides the distance, two
    /// items that are `stride` apart differ. The index is that before the second.
    Change {
        stride: i128,
        from_end: i128,
    },
}

impl Witness {
    /// The lemma, as a statement that if its premise holds, then some item that it finds satisfies `then`. The indices
    /// that are `chosen` already are distinct, and inside the list.
    pub fn finds(&self, chosen: &[Term], then: impl FnOnce(&Term) -> Formula) -> Formula {
        if let Self::At(index) = self {
            return (is_inside(index) & differs(index, chosen)).implies(then(index));
        }
        let found = Binder::fresh(indices());
        let (index, others) = (found.term(), Term::from(LENGTH) - chosen.len() as i128);
        let further = differs(&index, chosen) & then(&index);
        let some = |what: Formula| Formula::exists(std::slice::from_ref(&found), what & further.clone());
        let takes = |tally: &Tally, index: &Term| if tally.is_prefix() { tally.takes(index) } else { Formula::TRUE };
        let rest = |tally: &Tally| {
            let share = |index: &Term| Term::choose(takes(tally, index), tally.share(index, &item(index)), 0.into());
            chosen.iter().fold(tally.term(), |total, index| tally.joined(total, share(index), -1))
        };
        let exceeds = |tally: &Tally, level: i128, sign: i128| {
            let members = chosen.iter().fold(tally.members(), |count, index| count - takes(tally, index));
            let is_within = Formula::ge(tally.members(), 0) & Formula::le(tally.members(), LENGTH);
            let is_within = if tally.is_prefix() { is_within } else { Formula::TRUE };
            let does = takes(tally, &index) & Formula::gt((tally.at(&index) - level) * sign, 0);
            (is_within & Formula::gt((rest(tally) - members * level) * sign, 0)).implies(some(does))
        };
        match self {
            Self::Any | Self::At(_) => Formula::ge(others, 1).implies(some(Formula::TRUE)),
            Self::Above(tally, level) => exceeds(tally, *level, 1),
            Self::Below(tally, level) => exceeds(tally, *level, -1),
            Self::Bit(tally, less) => {
                let (own, change) = (tally.at(&index), rest(tally).binary(Function::Xor, less));
                let has_bit = Formula::lt(own.binary(Function::Xor, change), own);
                (Formula::ge(less, 0) & Formula::gt(rest(tally), less)).implies(some(has_bit))
            }
            Self::Unlike(tally) => {
                let is_even = Formula::Constant(chosen.is_empty()) & Formula::divides(2, LENGTH);
                let differs = Formula::unequal(tally.at(&index), tally.term());
                (is_even & Formula::unequal(tally.term(), 0)).implies(some(differs))
            }
            Self::Column(tally, remainder) => {
                let (modulus, top) = (tally.column_modulus().unwrap_or(1), Binder::fresh(Set::Powers(2)));
                let leaves = match remainder {
                    Some(remainder) => Formula::divides(modulus, rest(tally) - *remainder),
                    None => !Formula::divides(modulus, rest(tally)),
                };
                let column =
                    |place| Formula::exists(&[Binder { var: COLUMN, set: Set::Powers(2) }], place & leaves.clone());
                let is_top = column(Formula::equal(COLUMN, top.var)) & !column(Formula::gt(COLUMN, top.var));
                let has_one = Formula::unequal(item(&index).binary(Function::And, top.var), 0);
                column(Formula::TRUE).implies(Formula::exists(&[top], is_top & some(has_one)))
            }
            Self::Border(tally) => {
                let is_mixed = Formula::ge(tally.term(), 1) & Formula::lt(tally.term(), LENGTH);
                let differ =
                    Formula::lt(&index + 1, LENGTH) & Formula::unequal(tally.at(&index), tally.at(&(&index + 1)));
                (Formula::Constant(chosen.is_empty()) & is_mixed).implies(some(differ))
            }
            Self::Extreme(tally) => {
                let attains = |index: &Term| tally.takes(index) & Formula::equal(tally.at(index), tally.term());
                let is_open = Formula::ge(tally.members(), 1) & !Formula::any(chosen.iter().map(attains));
                is_open.implies(some(attains(&index)))
            }
            Self::Change { stride, from_end } => {
                let (last, earlier) = (Term::from(LENGTH) - *from_end, &index + 1 - *stride);
                let ends_differ = Formula::Constant(chosen.is_empty())
                    & Formula::ge(&last, 0)
                    & Formula::divides(*stride, &last)
                    & Formula::unequal(item(0), item(&last));
                let within = Formula::ge(&earlier, 0) & Formula::lt(&index, last);
                ends_differ.implies(some(within & Formula::unequal(item(earlier), item(&index + 1))))
            }
        }
    }

    /// Whether it is the item that a field points to, such as the heap of the last move.
    pub fn is_at_a_field(&self) -> bool {
        matches!(self, Self::At(index) if index.as_var().is_some_and(|var| var < COLUMN))
    }

    /// The ways to pick an item that some formulas suggest, the simplest first. An xor is to become `less`.
    pub fn suggested_by(formulas: &[Formula], less: &Term) -> Vec<Self> {
        let mut all = vec![Self::Any, Self::At(0.into()), Self::At(Term::from(LENGTH) - 1)];
        for tally in formulas.iter().flat_map(Tally::all_in).unique() {
            match (tally.column_modulus(), tally.function) {
                (Some(modulus), _) => {
                    let remainders = [None].into_iter().chain((1..modulus).map(Some));
                    all.extend(remainders.map(|remainder| Self::Column(tally.clone(), remainder)));
                }
                (_, Function::Add) => {
                    let ends = tally.stop().filter(|_| tally.is_prefix()).map(|stop| [stop - 1, stop.clone()]);
                    all.extend(ends.into_iter().flatten().map(Self::At));
                    all.extend([Self::Above(tally.clone(), 0), Self::Below(tally.clone(), 1), Self::Above(tally, 1)]);
                }
                (_, Function::Xor) => all.extend([Self::Bit(tally.clone(), less.clone()), Self::Unlike(tally)]),
                _ => all.push(Self::Extreme(tally)),
            }
        }
        let is_count = |tally: &Tally| tally.function == Function::Add && tally.is_symmetric() && is_bit(&tally.each);
        let counts = formulas.iter().flat_map(Tally::all_in).unique().filter(is_count);
        all.extend(counts.filter(|tally| tally.column_modulus().is_none()).map(Self::Border));
        all.extend(formulas.iter().flat_map(places_read).unique().map(Self::At).filter(Self::is_at_a_field));
        if formulas.iter().any(|formula| formula.has(|factor| item(0).as_factor() == Some(factor))) {
            all.extend(itertools::iproduct!(1..=2, 1..=2).map(|(stride, from_end)| Self::Change { stride, from_end }));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::super::game::State;
    use super::super::sample::with_few_columns;
    use super::super::tally::INDEX;
    use super::*;

    #[test]
    fn each_lemma_holds_of_all_small_lists() {
        let one = Term::from(Formula::unequal(item(INDEX).binary(Function::And, COLUMN), 0));
        let odd_places = Set::Range { start: 1.into(), stop: Some(LENGTH.into()), step: 2 };
        let tallies = [
            Tally::over_all(Function::Add, item(INDEX) - INDEX),
            Tally::over_all(Function::Xor, item(INDEX) - 1),
            Tally::over_all(Function::Add, one.modulo(3)),
            Tally::over_all(Function::Min, item(INDEX)),
            Tally::over_all(Function::Add, item(INDEX).modulo(2)),
            Tally { function: Function::Add, set: Set::range(0, Term::from(LENGTH) - 2), each: item(INDEX) },
            Tally { function: Function::Add, set: Set::range(0, 3), each: item(Term::from(INDEX) + 1) - item(INDEX) },
            Tally { function: Function::Max, set: odd_places, each: item(INDEX) },
        ];
        let law = Formula::ge(tallies.iter().fold(item(0), |sum, tally| sum + tally.term()), 0);
        for witness in
            [0, 1].into_iter().flat_map(|less| Witness::suggested_by(std::slice::from_ref(&law), &less.into()))
        {
            let second =
                Witness::Any.finds(&[], |_| Formula::TRUE)
                    & Formula::all((0..3).map(|first| {
                        is_inside(&first.into()).implies(witness.finds(&[first.into()], |_| Formula::TRUE))
                    }));
            let lemmas = with_few_columns(&(witness.finds(&[], |_| Formula::TRUE) & second));
            for items in (0..=4).flat_map(|length| (0..length).map(|_| 0..4).multi_cartesian_product()) {
                let state = State { words: Vec::new(), items };
                assert_eq!(state.assignment().holds(&lemmas), Some(true), "{witness:?} at {state:?}");
            }
        }
    }
}
