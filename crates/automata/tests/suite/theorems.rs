use lastmove_automata::{AutomataSolver, Automatic, Automaton, BitOp, Linear, Numeration, Undecided, Var};
use lastmove_game::{Budget, Limit};

fn solver(numeration: Numeration) -> AutomataSolver {
    AutomataSolver::new(numeration, &Budget::unlimited())
}

/// Whether exactly the natural tuples with no move to a `loss` are losses.
fn is_kernel(
    solver: &mut AutomataSolver,
    arity: u64,
    loss: impl Fn(&[Var]) -> Automatic,
    moves: impl Fn(&[Var], &[Var]) -> Automatic,
) -> bool {
    let (from, to): (Vec<_>, Vec<_>) = (0..arity).map(|i| (Var(i), Var(arity + i))).unzip();
    let natural = |vars: &[Var]| Automatic::all(vars.iter().map(|&var| Automatic::ge(var, 0)));
    let wins = Automatic::exists(to.clone(), Automatic::all([natural(&to), moves(&from, &to), loss(&to)]));
    let wrong = Automatic::any([[loss(&from), wins.clone()], [!loss(&from), !wins]].map(Automatic::all));
    !solver.satisfiable(&Automatic::all([natural(&from), wrong])).unwrap()
}

fn lower_one(from: &[Var], to: &[Var]) -> Automatic {
    let pair = |i: usize, j: usize| if i == j { Automatic::lt(to[j], from[j]) } else { Automatic::eq(to[j], from[j]) };
    Automatic::any((0..from.len()).map(|i| Automatic::all((0..from.len()).map(|j| pair(i, j)))))
}

#[test]
fn nim_with_four_heaps() {
    let loss = |heaps: &[Var]| {
        let half = Var::fresh();
        Automatic::exists(
            [half],
            Automatic::all(heaps.chunks(2).map(|pair| Automatic::bits(BitOp::Xor, pair[0], pair[1], half))),
        )
    };
    assert!(is_kernel(&mut solver(Numeration::BINARY), 4, loss, lower_one));
}

#[test]
fn take_up_to_a_thousand() {
    let moves = |n: &[Var], m: &[Var]| {
        Automatic::all([Automatic::lt(m[0], n[0]), Automatic::ge(m[0], Linear::from(n[0]) - 1000)])
    };
    let solver = &mut solver(Numeration::BINARY);
    assert!(is_kernel(solver, 1, |n| Automatic::divisible(n[0], 1001), moves));
    assert!(!is_kernel(solver, 1, |n| Automatic::divisible(n[0], 1000), moves));
}

#[test]
fn wythoff() {
    let ray = |a: Var, b: Var| Automatic::member(&Automaton::golden(), [Linear::from(b) - a, a.into()]);
    let moves = |p: &[Var], q: &[Var]| {
        let alike = Automatic::eq(Linear::from(p[0]) - q[0], Linear::from(p[1]) - q[1]);
        Automatic::any([lower_one(p, q), Automatic::all([Automatic::lt(q[0], p[0]), alike])])
    };
    let loss = |p: &[Var]| Automatic::any([ray(p[0], p[1]), ray(p[1], p[0])]);
    assert!(is_kernel(&mut solver(Numeration::Zeckendorf), 2, loss, moves));
}

#[test]
fn the_golden_automaton_multiplies_by_the_golden_ratio() {
    for x in (0..2000).chain((1..60).map(|bits| (1i128 << bits) + bits)) {
        let y = (x + (5 * x * x).isqrt()) / 2;
        assert_eq!([y - 1, y, y + 1].map(|y| Automaton::golden().contains(&[x, y])), [false, true, false], "{x}");
        assert_eq!(Automaton::golden().complete(&[Some(x), None]), Some(vec![x, y]));
    }
}

#[test]
fn large_constants_and_witnesses() {
    let n = Var(0);
    for numeration in [Numeration::BINARY, Numeration::Base(10), Numeration::Zeckendorf] {
        let far = Automatic::all([Automatic::divisible(n, 7), Automatic::ge(n, 10i128.pow(20))]);
        assert_eq!(solver(numeration).witness(&far).unwrap().unwrap().get(n), 10i128.pow(20) + 5);
    }
    let round = Automatic::all([Automatic::divisible(Linear::from(n) + 3, 1 << 40), Automatic::lt(n, -3)]);
    assert_eq!(solver(Numeration::BINARY).witness(&round).unwrap().unwrap().get(n), -3 - (1 << 40));
}

#[test]
fn what_is_out_of_reach_is_undecided() {
    let (n, too_large) = (Var(0), Err(Undecided::Limit(Limit::Work)));
    let mut small = solver(Numeration::BINARY);
    small.allow(10_000);
    assert_eq!(small.satisfiable(&Automatic::divisible(n, 1_000_003)), too_large);
    assert_eq!(solver(Numeration::BINARY).satisfiable(&Automatic::eq(Linear::from(n) * i128::MAX * 2, 1)), too_large);
    assert_eq!(solver(Numeration::Base(3)).satisfiable(&Automatic::power(n, 2)), Err(Undecided::Numeration));
}
