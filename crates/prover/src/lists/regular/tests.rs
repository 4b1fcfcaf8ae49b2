//! The automaton for a quantity against the compiled Python, on all short lists and some long ones.

use itertools::Itertools;
use lastmove_game::{Budget, Position, Value};
use lastmove_reader::read_answer;
use lastmove_rules::{Entry, Game};
use lastmove_terms::Symbolic;

use super::compiler::{Compiler, Grain};
use super::*;

const HELPERS: &str = "
import functools, itertools, operator
def moves(a: tuple[int, ...]): return []
def runs(a):
    found, length = [], 0
    for x in a:
        if x == 1: length += 1
        elif length > 0:
            found.append(length)
            length = 0
    return found + [length]
def state(a):
    at = 0
    for x in a: at = ((1, 2), (2, 0), (1, 1))[at][x % 2]
    return at
def two(a):
    odd, total = False, 0
    for x in reversed(a):
        if x == 0: odd = not odd
        total += x % 2 if odd else 2
    return total
def stops(a):
    at = 0
    for i, x in enumerate(a):
        at = (2 * at + (x > 0)) % 3
        if at == 2: return i
    return 0
def leading(a):
    k = 0
    while k < len(a) and a[k] == 1: k += 1
    return k
def lowered(a):
    b = list(a)
    for i in range(1, len(a)):
        if a[i - 1] == 0: b[i] = b[i] // 2
    return b
";

/// Automata compute these, whatever the items are.
const REGULAR: [&str; 19] = [
    "len(a) % 3",
    "sum(a) % 3",
    "sum(i for i, x in enumerate(a) if x == 1) % 4",
    "a.count(0) // 2 % 2",
    "int(a.count(1) > 2 or a.count(0) == len(a))",
    "sum(x % 2 for x in a[1::2]) * len(a) % 3",
    "sum(x % 2 for x in a[::-3]) % 2",
    "min(a.count(1), 3) + 4 * (len(a) > 0 and a[-1] == 0)",
    "sum(a[i] == 1 and a[j] == 0 for i in range(len(a)) for j in range(i)) % 2",
    "functools.reduce(operator.xor, (i % 3 + 1 for i, x in enumerate(a) if x == 0), 0)",
    "next((i for i, x in enumerate(a) if x > 1), 7) % 3",
    "next((len(a) - i for i in range(len(a) - 1, -1, -1) if a[i] == 0), 0) % 2",
    "leading(a) % 2",
    "sum((2, 0, 2, 1).index(x) for x in a if x in (0, 1, 2)) % 5",
    "state(a) + 3 * state(a[2:])",
    "two(a) % 3",
    "stops(a) % 2",
    "sum(x // 2 for x in runs(a)) % 2",
    "int(any(x >= 3 for x in runs(a)))",
];

/// No automaton computes these, or none over classes of items.
const IRREGULAR: [&str; 9] = [
    "len(a)",
    "int(a.count(0) > a.count(1))",
    "int(2 * a.count(0) == len(a))",
    "int(len(a) > 0 and a[len(a) // 2] == 0)",
    "sum(x == y for x, y in zip(a, a[1:])) % 2",
    "sum(x * x // 7 for x in runs(a)) % 2",
    "sum(1 for i in range(-2, 2 * len(a)) if i % 3 == len(a) % 2) % 2",
    "int(two(a) > leading(a) + 20)",
    "sum(lowered(a)) % 2",
];

/// Whether the automaton knows the quantity of every list. What it knows is right.
fn is_known(quantity: &str, valid: &str) -> bool {
    let text = format!("{HELPERS}def valid(a): return {valid}\ndef grundy(a): return {quantity}");
    let (game, budget) = (Game::from_text(&text).unwrap(), Budget::unlimited());
    let (prover, mut machine) = (ListProver::new(&game, &budget).unwrap(), game.machine(&budget).unwrap());
    let term = prover.model.game.question.own(&read_answer(game.program(), Entry::Grundy).expect(quantity).unwrap().0);
    let alphabet = Alphabet::new(&prover.model, &term, &budget).unwrap();
    let automaton = Compiler::new(alphabet.clone(), &budget).term(&term.at(&[0.into()]), Grain::Exact);

    let rng = &mut fastrand::Rng::with_seed(0);
    let short = (0..=5).flat_map(|length| (0..length).map(|_| 0..3).multi_cartesian_product());
    let long =
        (0..300).map(|at| (0..rng.usize(..60)).map(|_| rng.i64(0..2 + at % 9).max(rng.i64(0..=at % 2))).collect());
    for items in short.chain(long) {
        let list = Position(vec![Value::ints(items.iter().copied())]);
        if machine.valid(&list) == Ok(true) {
            let (state, real) = (prover.model.game.question.state(&list, &[]).unwrap(), machine.grundy(&list).unwrap());
            let known = automaton.iter().filter_map(|it| *it.value(&alphabet.word(&state.items).unwrap()));
            assert!(
                known.chain(state.assignment().term(&term)).all(|it| it == i128::from(real)),
                "{quantity} at {list}"
            );
        }
    }
    automaton.is_ok_and(|automaton| !automaton.values().contains(&None))
}

#[test]
fn what_an_automaton_knows_of_a_quantity_is_what_python_computes() {
    for quantity in REGULAR {
        assert!(is_known(quantity, "all(x <= 2 for x in a)") && is_known(quantity, "True"), "{quantity}");
    }
    for quantity in IRREGULAR {
        is_known(quantity, "all(x <= 2 for x in a)");
        assert!(!is_known(quantity, "True"), "{quantity}");
    }
}
