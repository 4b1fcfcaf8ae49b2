//! Lists at which a test in the rules comes out in a way that no small sample shows, however far out that is.
//!
//! The decider supplies the length, the words and the items that the test reads. The reader is then compared with the
//! compiled rules there. No proof rests on this.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_rules::Machine;
use lastmove_terms::{Assignment, Binder, Decider, Formula, Subexpression, Symbolic, Term, Var};

use super::game::{ListGame, Move, State};
use super::sample::compare_rules;
use super::tally::{is_inside, item, places_read};
use crate::heaps::{LENGTH, is_item};
use crate::sample::{MOST_EDGES, compare_far_out};
use crate::unproved::Result;

/// The moves of a longer list take too long to write out.
const LONGEST: i128 = 128;

/// A comparison, with the loops that it stands in.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Edge {
    binders: Vec<Binder>,
    test: Formula,
}

/// Each comparison in an expression, both ways.
fn edges_in(expression: &impl Symbolic, binders: &[Binder]) -> Vec<Edge> {
    let (mut edges, mut binders) = (Vec::new(), binders.to_vec());
    expression.find(&mut |node| {
        binders.extend(node.binder().cloned());
        if let Subexpression::Formula(test @ (Formula::Zero(_) | Formula::NonNegative(_))) = node
            && test.bound().is_empty()
        {
            edges.extend([test.clone(), !test].map(|test| Edge { binders: needed(&binders, &test), test }));
        }
        false
    });
    edges
}

/// The loops whose variables the test speaks of, and those that their ranges do.
fn needed(binders: &[Binder], test: &Formula) -> Vec<Binder> {
    let mut needed: Vec<Binder> = Vec::new();
    for binder in binders.iter().rev().unique_by(|binder| binder.var) {
        if test.mentions(binder.var) || needed.iter().any(|inner| inner.set.mentions(binder.var)) {
            needed.insert(0, binder.clone());
        }
    }
    needed
}

fn edges_of(rule: &Move) -> Vec<Edge> {
    let mut edges = edges_in(&rule.guard, &rule.binders);
    if let Some(target) = &rule.target {
        edges.extend(target.words.iter().flat_map(|word| edges_in(word, &rule.binders)));
        for run in &target.runs {
            edges.extend(edges_in(&(&run.value + run.guard.clone()), &[&rule.binders[..], &run.binders].concat()));
        }
    }
    edges
}

impl Edge {
    /// A list at which the test may hold. The items that it does not read are `filler`.
    fn witness(&self, game: &ListGame, filler: i128, decider: &mut Decider) -> Option<State> {
        let wanted = Formula::all(self.binders.iter().map(Binder::constraint)) & self.test.clone();
        let places = places_read(&wanted).into_iter().map(|place| (place, Var::fresh())).collect_vec();
        let placed = places.iter().map(|(place, value)| is_inside(place) & Formula::ge(*value, 0));
        let wanted = wanted & Formula::all(placed) & game.position.shape() & Formula::le(LENGTH, LONGEST);
        let named =
            places.iter().filter_map(|(place, value)| Some((item(place).as_factor()?.clone(), Term::from(*value))));
        let wanted = Some(wanted.replace(&named.collect_vec())).filter(|wanted| !wanted.has(is_item))?;

        let found = decider.example(&wanted).ok()??;
        let mut words = game.position.layout.indices().map(|word| found.get(Var(word as u64))).collect_vec();
        words[game.position.list.word] = 0;
        let (mut at, mut items) = (Assignment::new(&words), vec![filler; found.get(LENGTH).try_into().ok()?]);
        self.binders.iter().map(|binder| binder.var).chain([LENGTH]).for_each(|var| at.set(var, found.get(var)));
        for (place, value) in &places {
            *items.get_mut(usize::try_from(at.term(place)?).ok()?)? = found.get(*value);
        }
        if game.position.is_sorted() {
            items.sort_unstable();
        }
        Some(State { words, items })
    }
}

/// Compares the reader with the compiled rules at the edges that none of the `small` positions is at.
pub fn compare(game: &ListGame, small: &[State], machine: &mut Machine, budget: &Budget) -> Result<()> {
    if !game.position.layout.board.is_empty() {
        return Ok(());
    }
    let is_shown = |edge: &Edge| {
        let occurs = Formula::exists(&edge.binders, edge.test.clone());
        small.iter().any(|state| state.assignment().holds(&occurs) != Some(false))
    };
    let edges = game.moves.iter().flat_map(edges_of).chain(edges_in(&game.endings.over(), &[]));
    let (filler, mut decider) = (small.iter().find_map(|it| it.items.first().copied()), Decider::light(budget));
    decider.work /= MOST_EDGES as u64;
    for edge in edges.unique().filter(|edge| !is_shown(edge)).take(MOST_EDGES) {
        if let Some(state) = edge.witness(game, filler.unwrap_or(1), &mut decider) {
            compare_far_out(machine, budget, |machine| compare_rules(game, &[state], machine))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use lastmove_rules::Game;

    use super::*;

    #[test]
    fn a_misread_move_is_noticed_however_far_out_it_applies() {
        for far in ["a[i] == 10**12", "i == 100", "len(a) == 90", "i > 0 and a[i] == a[i - 1] + 5000"] {
            let game = |left: &str| {
                let moves = format!("[a[:i] + (({left},) if {far} else ()) + a[i + 1:] for i in range(len(a))]");
                Game::from_text(&format!("def moves(a: tuple[int, ...]): return {moves}")).unwrap()
            };
            let (budget, small) = (Budget::unlimited(), [State { words: vec![0], items: vec![1, 2, 3] }]);
            for (left, is_right) in [("0", true), ("1", false)] {
                let read = ListGame::read(game(left).program(), false).unwrap();
                let compared = compare(&read, &small, &mut game("0").machine(&budget).unwrap(), &budget);
                assert_eq!(compared.is_ok(), is_right, "{far}");
            }
        }
    }
}
