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

/// The loops, the test and the `yield` of moves that choose something for every item.
const CHOOSING: [(&str, &str, &str); 6] = [
    ("m in range(1 << len(a))", "True", "[x for i, x in enumerate(a) if m >> i & 1]"),
    ("m in range(1, 2 ** len(a) - 1)", "m.bit_count() != 2", "[0 if m & 1 << i else x for i, x in enumerate(a)]"),
    ("m in range(3 ** len(a))", "m", "[x + m // 3**i % 3 // 2 for i, x in enumerate(a)]"),
    ("b in product(*[range(x + 1) for x in a])", "b != a", "b"),
    ("t in product((2, 0), repeat=len(a))", "sum(t) < 5", "[x + y for x, y in zip(a, t)]"),
    ("k in range(len(a) + 2) for b in combinations(a, k)", "k != 1", "b"),
];

#[test]
fn the_choices_give_exactly_the_moves_of_the_compiled_rules_and_none_is_ruled_out() {
    let (budget, rng) = (Budget::unlimited(), &mut fastrand::Rng::with_seed(0));
    let region = Region { facts: Formula::TRUE, everywhere: vec![is_natural()], is_sorted: false };
    let quantities =
        ["len(a)", "sum(a)", "sum(a) % 3", "max(a, default=0)", "a.count(min(a, default=0))"].map(in_tallies);
    for (loops, test, left) in CHOOSING {
        let moves = format!("[tuple({left}) for {loops} if {test}]");
        let game = Game::from_text(&format!("from itertools import *\ndef moves(a: tuple[int, ...]): return {moves}"))
            .unwrap();
        let (read, mut machine) = (ListGame::of(&game, &budget).expect(loops), game.machine(&budget).unwrap());
        let step = Step::read(&read.moves[0], &read.position.shape(), &budget).unwrap();
        assert!(step.has_choices(), "{loops}");
        for state in small_lists().into_iter().filter(|state| state.items.len() < 4) {
            let mut after = Vec::new();
            for choices in state.items.iter().map(|_| -1..4).multi_cartesian_product() {
                let mut at = state.assignment();
                at.choices = vec![choices];
                at.for_all(&step.rule.binders, &step.rule.guard, &mut |at| {
                    step.rule.target.as_ref()?.state(at).map(|state| after.push(state))
                })
                .unwrap();
            }
            let (_, real) = machine.moves(&read.position.position(&state).unwrap(), usize::MAX).unwrap();
            let real = real.iter().map(|sum| read.position.state(&sum[0], &[]).unwrap()).sorted().dedup().collect_vec();
            assert_eq!(after.into_iter().sorted().dedup().collect_vec(), real, "{loops} from {state:?}");

            let Some(new) = rng.choice(&real) else { continue };
            let is_like = |state: &State| {
                Formula::all(quantities.iter().map(|it| Formula::equal(it, state.assignment().term(it).unwrap())))
            };
            let made = is_like(&state) & step.is_legal() & step.may_meet(&Goal::new(is_like(new), false)).unwrap();
            if rng.u8(..8) == 0 {
                assert_eq!(region.excludes(&made, &mut Decider::light(&budget)), Ok(false), "{state:?} to {new:?}");
            }
        }
    }
}
