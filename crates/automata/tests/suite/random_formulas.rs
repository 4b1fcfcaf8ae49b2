//! Holds the solver against brute force. Quantifiers are bounded, so that brute force can evaluate them.

use fastrand::Rng;
use lastmove_automata::{AutomataSolver, Automatic, BitOp, Connective, Linear, Numeration, Var};
use lastmove_game::Budget;

const BOUND: i128 = 6;
const FREE: [Var; 2] = [Var(0), Var(1)];

fn sum(rng: &mut Rng, vars: u64) -> Linear {
    let constant = if rng.u8(..8) == 0 { rng.i128(-70..70) } else { rng.i128(-4..5) };
    (0..rng.u8(1..3)).fold(constant.into(), |sum: Linear, _| {
        sum + Linear::from(Var(rng.u64(..vars))) * [1, 1, -1, -1, 2, -3][rng.usize(..6)]
    })
}

fn formula(rng: &mut Rng, numeration: Numeration, vars: u64, depth: u32) -> Automatic {
    let inner = |rng: &mut Rng, vars| formula(rng, numeration, vars, depth - 1);
    match (rng.u8(..if depth == 0 { 5 } else { 16 }), numeration) {
        (0, _) => Automatic::eq(sum(rng, vars), Var(rng.u64(..vars))),
        (1, Numeration::Base(2)) => {
            let op = [BitOp::And, BitOp::Or, BitOp::Xor][rng.usize(..3)];
            Automatic::bits(op, sum(rng, vars), Var(rng.u64(..vars)), Var(rng.u64(..vars)))
        }
        (2, Numeration::Base(base)) => Automatic::power(sum(rng, vars), u32::from(base).pow(rng.u32(1..3))),
        (3, _) => Automatic::divisible(sum(rng, vars), rng.i128(-3..5)),
        (..5, _) => Automatic::ge(sum(rng, vars), 0),
        (5, _) => !inner(rng, vars),
        (6..10, _) => Automatic::all([inner(rng, vars), inner(rng, vars)]),
        (10..12, _) => Automatic::any([inner(rng, vars), inner(rng, vars)]),
        _ if vars >= 4 => !inner(rng, vars),
        (kind, _) => {
            let var = Var(vars);
            let body =
                [Automatic::ge(var, -BOUND), Automatic::ge(BOUND, var), inner(rng, vars + 1), inner(rng, vars + 1)];
            let exists = Automatic::exists([var], Automatic::all(body));
            if kind % 2 == 0 { exists } else { !exists }
        }
    }
}

fn holds(formula: &Automatic, values: &mut [i128; 5]) -> bool {
    let at =
        |sum: &Linear| sum.terms().iter().fold(sum.constant(), |at, (var, times)| at + values[var.0 as usize] * times);
    match formula.node() {
        Connective::Constant(truth) => *truth,
        Connective::Zero(sum) => at(sum) == 0,
        Connective::NonNegative(sum) => at(sum) >= 0,
        Connective::Divisible(sum, modulus) => at(sum) % modulus == 0,
        Connective::Bits(op, [a, b, result]) => op.apply(at(a), at(b)) == at(result),
        Connective::Power(sum, base) => (0..12).any(|exponent| i128::from(*base).pow(exponent) == at(sum)),
        Connective::Member(..) => unreachable!(),
        Connective::Not(inner) => !holds(inner, values),
        Connective::All(parts) => parts.iter().all(|part| holds(part, values)),
        Connective::Any(parts) => parts.iter().any(|part| holds(part, values)),
        Connective::Exists(vars, body) => (-BOUND..=BOUND).any(|value| {
            values[vars[0].0 as usize] = value;
            holds(body, values)
        }),
    }
}

fn agrees(numeration: Numeration, formulas: u64) {
    for seed in 0..formulas {
        let rng = &mut Rng::with_seed(seed);
        let formula = formula(rng, numeration, 2, 3);
        let mut solver = AutomataSolver::new(numeration, &Budget::unlimited());
        let (set, witness) = (solver.automaton(&formula, &FREE).unwrap(), solver.witness(&formula).unwrap());
        let smallest = witness.map(|witness| FREE.map(|var| witness.get(var)));
        let length = |pair: [i128; 2]| pair.map(|n| numeration.digits(n).len()).into_iter().max();
        assert!(smallest.is_none_or(|[x, y]| holds(&formula, &mut [x, y, 0, 0, 0])), "seed {seed}");
        for reach in [3, 10, 100].repeat(25) {
            let (x, y) = (rng.i128(-reach..=reach), rng.i128(-reach..=reach));
            let truth = holds(&formula, &mut [x, y, 0, 0, 0]);
            assert_eq!(set.contains(&[x, y]), truth, "seed {seed} at ({x}, {y}): {formula:?}");
            assert!(!truth || smallest.is_some_and(|smallest| length(smallest) <= length([x, y])), "seed {seed}");
        }
    }
}

#[test]
fn base_two() {
    agrees(Numeration::BINARY, 1500);
}

#[test]
fn base_three() {
    agrees(Numeration::Base(3), 300);
}

#[test]
fn zeckendorf() {
    agrees(Numeration::Zeckendorf, 100);
}
