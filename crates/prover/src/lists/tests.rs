//! Each stage of the reduction against plain evaluation, on all small lists, for every pair of a move and a quantity.

use itertools::Itertools;
use lastmove_game::{Budget, Position, Value};
use lastmove_reader::read_answer;
use lastmove_rules::{Entry, Game};
use lastmove_terms::{Binder, Decider, Factor, Formula, Rewrite, Set, Symbolic, Term, Var};

use super::game::{ListGame, State};
use super::is_natural;
use super::step::{Goal, Step};
use super::tallying::tallied;
use super::weakening::Region;
use crate::heaps::LENGTH;

/// The loops and the `yield` of each move.
const MOVES: [(&str, &str); 10] = [
    ("for i in range(len(a))", "a[:i] + a[i + 1:]"),
    ("for i in range(len(a))", "a[:i] + (a[i] // 2,) + a[i + 1:]"),
    ("for i in range(len(a) + 1)", "a[:i] + (2,) + a[i:]"),
    ("for i in range(len(a) - 1)", "a[:i] + (a[i + 1], a[i]) + a[i + 2:]"),
    ("for i in range(len(a) - 1)", "a[:i] + (a[i] + a[i + 1],) + a[i + 2:]"),
    ("for i in range(len(a)) for j in range(i, len(a) + 1)", "a[:i] + a[j:]"),
    ("for i in range(len(a)) for j in range(i, len(a) + 1)", "a[:i] + (1,) * (j - i) + a[j:]"),
    ("for i in range(len(a))", "a[i:] + a[:i]"),
    ("for i in range(1)", "a[1:]"),
    ("for i in range(1)", "tuple(x - 1 for x in a if x > 0)"),
];

const QUANTITIES: [&str; 18] = [
    "sum(a)",
    "sum(a) % 2",
    "sum(a[1::2])",
    "sum(a[::-2])",
    "sum(a[:-2])",
    "sum(a[len(a) // 2:])",
    "sum(5 if x == 1 else 2 * x for x in a[1:-1])",
    "sum(x for i, x in enumerate(a) if i % 3 == 1)",
    "sum(x != y for x, y in zip(a, a[1:]))",
    "sum(i == 0 or a[i - 1] < a[i] for i in range(len(a)))",
    "sum(a[i:i + 3] == (1, 0, 1) for i in range(len(a) - 2))",
    "functools.reduce(operator.xor, (abs(a[i + 1] - a[i]) for i in range(0, len(a) - 1, 2)), 0)",
    "max(a, default=0)",
    "min(a[1:], default=3)",
    "next((i for i, x in enumerate(a) if x > 1), 7)",
    "next((i for i in range(len(a) - 1, -1, -1) if a[i] == 0), 7)",
    "leading(a)",
    "a.index(1) if 1 in a else len(set(a[:1]))",
];

const LEADING: &str = "def leading(a):\n    k = 0\n    while k < len(a) and a[k] == 1: k += 1\n    return k";

/// Gives the unknowns of a formula a range in which they can be searched for.
struct Bounded;

impl Rewrite for Bounded {
    fn factor(&mut self, factor: &Factor) -> Term {
        factor.descend(self)
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }

    fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T) {
        let set = if binder.set == Set::Integers { Set::range(-1, 7) } else { binder.set.clone() };
        (Binder { var: binder.var, set }, scope.rewrite(self))
    }
}

fn small_lists() -> Vec<State> {
    let lists = (0..=4).flat_map(|length| (0..length).map(|_| 0..3).multi_cartesian_product());
    lists.map(|items| State { words: vec![0], items }).collect()
}

/// The quantity in tallies, once those are seen to give what the compiled Python does.
fn in_tallies(quantity: &str) -> Term {
    let rules = "import functools, operator\ndef moves(a: tuple[int, ...]): return []";
    let game = Game::from_text(&format!("{rules}\n{LEADING}\ndef grundy(a): return {quantity}")).unwrap();
    let (read, _) = read_answer(game.program(), Entry::Grundy).expect(quantity).unwrap();
    let (term, budget) = (read.substitute(Var(0), LENGTH), Budget::unlimited());
    let (term, mut machine) = (tallied(&term, &budget), game.machine(&budget).unwrap());
    for state in small_lists() {
        let list = Position(vec![Value::ints(state.items.iter().map(|&item| item as i64))]);
        assert_eq!(state.assignment().term(&term), machine.grundy(&list).ok().map(i128::from), "{quantity} at {list}");
    }
    term
}

#[test]
fn what_a_move_really_leaves_is_never_ruled_out() {
    let (budget, quantities, rng) = (Budget::unlimited(), QUANTITIES.map(in_tallies), &mut fastrand::Rng::with_seed(0));
    let region = Region { facts: Formula::TRUE, everywhere: vec![is_natural()], is_sorted: false };
    let (value, mut followed) = (Var::fresh(), 0);
    for (loops, left) in MOVES {
        let game = Game::from_text(&format!("def moves(a: tuple[int, ...]): return [{left} {loops}]")).unwrap();
        let game = ListGame::read(game.program(), false).unwrap();
        let step = Step::read(&game.moves[0], &game.position.shape(), &budget).unwrap();
        let (rule, variables) = (&step.rule, step.rule.binders.iter().map(Binder::term).collect_vec());
        for (quantity, name) in quantities.iter().zip(QUANTITIES) {
            let Ok(after) = step.may_meet(&Goal::new(Formula::equal(quantity, value), false)) else { continue };
            let (bounded, mut seen) = (after.rewrite(&mut Bounded), Vec::new());
            followed += 1;
            for state in small_lists() {
                state.assignment().for_all(&rule.binders, &rule.guard, &mut |at| {
                    let new = rule.target.as_ref()?.state(at)?.assignment().term(quantity)?;
                    let mut at = at.clone();
                    at.set(value, new);
                    assert_eq!(at.holds(&bounded), Some(true), "{name} after {left} from {state:?}");
                    let known = [&variables[..], &[LENGTH.into(), value.into(), quantity.clone()]].concat();
                    let values = at.terms(&known)?;
                    seen.push(Formula::all(known.iter().zip(values).map(|(term, value)| Formula::equal(term, value))));
                    Some(())
                });
            }
            for real in rng.choose_multiple(seen, 6) {
                let is_excluded = region.excludes(&(real.clone() & after.clone()), &mut Decider::light(&budget));
                assert_eq!(is_excluded, Ok(false), "{name} after {left}, where {real:?}");
            }
        }
    }
    assert!(followed > 140, "only {followed} pairs were followed");
}
