//! The trusted lemmas: all that the prover knows about operations that automata cannot do.
//!
//! None is about a game. Each function here gives a formula that is true of all integers, or of all trees, once
//! the unknown is given its real value. The tests try every small case, of both signs.

use std::sync::{Arc, LazyLock};

use lastmove_automata::{Automaton, Numeration};

use crate::{Binder, Formula, Function, Set, Term};

macro_rules! lemmas {
    ($($name:ident $statement:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Lemma { $($name,)* }

        impl Lemma {
            pub fn statement(self) -> &'static str {
                match self { $(Self::$name => $statement,)* }
            }
        }
    };
}

lemmas! {
    Divisor "A divisor of n >= 1 is n or at most n / 2, and each of its factors divides n: an odd number has only odd divisors.",
    SmallDivisor "1 and n divide n, and so do c and n / c for a multiple of a small number c.",
    BinaryDivisor "For n >= 1, a power of two divides n exactly when it is at most n & -n. A divisor d has no more factors of two than n, and is a power of two if n or n - d is one.",
    OddDivisor "A positive number that is no power of two has an odd prime divisor.",
    Prime "The primes below 25 are 2, 3, 5, 7, 11, 13, 17, 19 and 23, and no later prime is a multiple of 2 or 3.",
    Product "A product is odd exactly when both factors are. If both are positive, it is at least their sum less one.",
    Quotient "For a >= 0 and b >= 1, a // b is a if b is 1 and otherwise at most a / 2. It is 0 for a < b, and 1 for b <= a < 2b. If b divides a, then a is odd exactly when b and a // b are.",
    Remainder "For m >= 1, a % m is from 0 to m - 1. Adding at most m to a adds as much to a % m, give or take m.",
    Multiples "For m >= 1, a - a % m is a // m times m. Two multiples of m are in the order of their quotients, and at least m apart unless those are equal.",
    Omega "Let omega(n) be the number of primes in n, with their repeats. It is 1 exactly for a prime, and omega(a * b) is omega(a) + omega(b).",
    SomeDivisor "Any of the primes in n, taken together, make a divisor of n. So there is one for each count up to omega(n), and one that has all the odd primes.",
    Root "For a >= 0, isqrt(a) is 0 at 0, 1 below 4, and then from 2 to a / 2. A square is 0 or 1 modulo 4.",
    Power "For e >= 1, b ** e has the parity of b, and for b >= 1 it is at least b.",
    Gcd "gcd(a, b) is even exactly when a and b are, and it lies from 1 to a if a is positive.",
    Bits "The length and the number of ones of x in binary are at most abs(x), and zero only for zero.",
    Golden "Let φ be the golden ratio. For d >= 0, d + isqrt(5d²) is floor(2dφ). For x >= 1, appending a zero to the Zeckendorf digits of x-1 gives floor(xφ)-1.",
    Fibonacci "5n²+4 is a square exactly when abs(n) is a Fibonacci number of even index, and 5n²-4 exactly when it is one of odd index (Gessel).",
    Node "In a tree with s nodes whose root has r children, a node's subtree, its ancestors and the root's other children are at most s nodes, and the subtree of an only child has s - 1.",
    Leaf "Such a tree has a leaf that is no child of the root if s - 1 > r, and one that is a child of the root if s - 1 < 2r.",
}

fn ge(a: impl Into<Term>, b: impl Into<Term>) -> Formula {
    Formula::ge(a, b)
}

fn is(a: impl Into<Term>, b: impl Into<Term>) -> Formula {
    Formula::equal(a, b)
}

fn even(n: &Term) -> Formula {
    Formula::divides(2, n)
}

pub fn power_of(base: u32, n: &Term) -> Formula {
    let power = Binder::fresh(Set::Powers(base));
    let test = is(power.var, n);
    Formula::exists(&[power], test)
}

fn lowest_bit(n: &Term) -> Term {
    n.binary(Function::And, -n)
}

/// What follows if `d` divides `n`.
pub fn divisor(d: &Term, n: &Term, moduli: &[i128]) -> Formula {
    let factors = Formula::all(moduli.iter().map(|&m| Formula::divides(m, d).implies(Formula::divides(m, n))));
    factors & (ge(d, 1) & ge(n, 1)).implies(is(d, n) | is(d * 2, n) | ge(n, d * 3))
}

/// Ways in which `d` divides `n`.
pub fn small_divisor(d: &Term, n: &Term, moduli: &[i128]) -> Formula {
    let small = |&c: &i128| (is(d, c) & Formula::divides(c, n)) | is(d * c, n);
    is(n, 0) | Formula::any([1].iter().chain(moduli).map(small))
}

/// More that follows if `d` divides `n`.
pub fn binary_divisor(d: &Term, n: &Term) -> Formula {
    let inherited = (power_of(2, n) | power_of(2, &(n - d))).implies(power_of(2, d));
    (ge(d, 1) & ge(n, 1)).implies(ge(lowest_bit(n), lowest_bit(d)) & inherited)
}

/// Another way in which `d` divides `n`.
pub fn binary_small_divisor(d: &Term, n: &Term) -> Formula {
    ge(n, 1) & power_of(2, d) & ge(lowest_bit(n), d)
}

/// Where the first formula holds, the second holds of some prime `d` that divides `n`.
pub fn odd_divisor(d: &Term, n: &Term) -> (Formula, Formula) {
    (ge(n, 1) & !power_of(2, n), ge(d, 3) & !even(d))
}

/// What follows if `n` is prime, and ways in which it is.
pub fn prime(n: &Term) -> (Formula, Formula) {
    let coprime = ge(n, 5) & !even(n) & !Formula::divides(3, n);
    let follows = is(n, 2) | is(n, 3) | coprime;
    (follows.clone(), follows & ge(24, n))
}

/// The same for being a square.
pub fn square(n: &Term) -> (Formula, Formula) {
    (ge(n, 0) & (Formula::divides(4, n) | Formula::divides(4, n - 1)), Formula::any([0, 1, 4, 9].map(|c| is(n, c))))
}

/// What is known of `t`, the value of a function. With `exact`, the second argument divides the first.
pub fn value(function: Function, arguments: &[Term], t: &Term, exact: bool) -> Option<(Lemma, Formula)> {
    let odd_pair = |n: &Term, a: &Term, b: &Term| even(n).iff(&(even(a) | even(b)));
    Some(match (function, arguments) {
        (Function::Mul, [a, b]) if a == b => {
            let small = Formula::all((0..=2).map(|c| is(a, c).implies(is(t, c * c))));
            (Lemma::Product, even(t).iff(&even(a)) & ge(t, a * 3 - 2) & ge(t, a) & ge(t, -a) & small)
        }
        (Function::Mul, [a, b]) => {
            let small = (0..=2).map(|c| is(a, c).implies(is(t, b * c)) & is(b, c).implies(is(t, a * c)));
            (Lemma::Product, odd_pair(t, a, b) & (ge(a, 1) & ge(b, 1)).implies(ge(t, a + b - 1)) & Formula::all(small))
        }
        (Function::Div, [a, b]) => {
            let small =
                is(b, 1).implies(is(t, a)) & is(b, 2).implies(ge(t * 2, a - 1)) & ge(b, 2).implies(ge(a, t * 2));
            let steps = ge(t, 0) & ge(t, 1).iff(&ge(a, b)) & ge(t, 2).iff(&ge(a, b * 2));
            let parity = if exact { odd_pair(a, b, t) } else { Formula::TRUE };
            (Lemma::Quotient, (ge(a, 0) & ge(b, 1)).implies(small & steps & parity))
        }
        (Function::Mod, [a, m]) => {
            let range = ge(t, 0) & ge(m - 1, t) & ge(a, 0).implies(ge(a, t));
            (Lemma::Remainder, ge(m, 1).implies(range) & remainders(m, (a, t), (&0.into(), &0.into())))
        }
        (Function::Isqrt, [a]) => {
            let steps = ge(t, 0) & ge(t, 1).iff(&ge(a, 1)) & ge(t, 2).iff(&ge(a, 4));
            (Lemma::Root, steps & ge(a, 2).implies(ge(a, t * 2)))
        }
        (Function::Pow, [b, e]) => {
            let positive = even(t).iff(&even(b)) & ge(b, 1).implies(ge(t, b));
            (Lemma::Power, is(e, 0).implies(is(t, 1)) & is(e, 1).implies(is(t, b)) & ge(e, 1).implies(positive))
        }
        (Function::Gcd, [a, b]) => {
            let within = |n: &Term| ge(n, 1).implies(ge(t, 1) & ge(n, t));
            (Lemma::Gcd, ge(t, 0) & even(t).iff(&(even(a) & even(b))) & within(a) & within(b))
        }
        (Function::Omega, [n]) => (Lemma::Omega, ge(t, 0) & ge(t, 1).iff(&ge(n, 2))),
        (Function::BitLength | Function::BitCount, [x]) => {
            (Lemma::Bits, ge(t, 0) & ge(x.unary(Function::Abs), t) & is(t, 0).iff(&is(x, 0)))
        }
        _ => return None,
    })
}

/// How the remainders of two numbers by `m` are related. Each pair is a number and its remainder.
pub fn remainders(m: &Term, first: (&Term, &Term), second: (&Term, &Term)) -> Formula {
    let gap = first.0 - second.0;
    let slip = first.1 - second.1 - &gap;
    (ge(m, 1) & ge(m, &gap) & ge(m, -gap)).implies(is(&slip, 0) | is(&slip, m) | is(slip, -m))
}

/// The d for which `term` is `5 * d * d` and a constant.
pub fn five_squares(term: &Term) -> Option<&Term> {
    let [(square, 5)] = term.parts() else { return None };
    square.as_applied(Function::Mul).filter(|pair| pair[0] == pair[1]).map(|pair| &pair[0])
}

/// That `t` is `isqrt(5 * d * d)`.
pub fn golden(d: &Term, t: &Term) -> Formula {
    static GOLDEN: LazyLock<Arc<Automaton>> = LazyLock::new(Automaton::golden);
    let d = d.unary(Function::Abs);
    Formula::accepts(&GOLDEN, [&d * 2, t + d])
}

/// That `5 * n * n + 4` is a square or, without `plus`, `5 * n * n - 4`.
pub fn fibonacci(n: &Term, plus: bool) -> Formula {
    // The numbers 1, 3, 8, ... are a one and an even number of zeros, and 2, 5, 13, ... a one and an odd number.
    static PLACES: LazyLock<[Arc<Automaton>; 2]> = LazyLock::new(|| {
        let step = |&(ones, odd): &(u8, bool), digits: &[u8]| ((ones + digits[0]).min(2), ones > 0 && !odd);
        [true, false]
            .map(|odd| Automaton::of_naturals(Numeration::Zeckendorf, 1, (0, false), step, |&at| at == (1, odd)))
    });
    let n = n.unary(Function::Abs);
    is(&n, i128::from(!plus)) | Formula::accepts(&PLACES[usize::from(plus)], [n])
}

pub fn tree_shape(size: &Term, degree: &Term) -> Formula {
    ge(degree, 0) & ge(size - 1, degree) & (ge(degree, 1) | is(size, 1))
}

/// What is known of a node other than the root: its depth, its number of children, and the size of its subtree.
pub fn node(size: &Term, degree: &Term, [depth, children, below]: &[Term; 3]) -> Formula {
    let only_child = (is(depth, 1) & is(degree, 1)).implies(is(below, size - 1));
    ge(depth, 1) & ge(degree, 1) & tree_shape(below, children) & ge(size + 1, depth + below + degree) & only_child
}

/// Where the first formula of a pair holds, the second holds of the depth of some leaf, or of some inner node.
pub fn some_node(leaf: bool, size: &Term, degree: &Term, depth: &Term) -> Vec<(Formula, Formula)> {
    let deep = ge(size - 2, degree);
    if leaf { vec![(deep, ge(depth, 2)), (ge(degree * 2, size), is(depth, 1))] } else { vec![(deep, is(depth, 1))] }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::{Assignment, small_trees};

    /// `power_of` searches without end for a number that is no power, so it is said another way.
    struct Bounded;

    impl crate::Rewrite for Bounded {
        fn factor(&mut self, factor: &crate::Factor) -> Term {
            factor.descend(self)
        }

        fn formula(&mut self, formula: &Formula) -> Formula {
            match formula {
                Formula::Exists(search) if search.binder.set == Set::Powers(2) => Formula::exists(
                    std::slice::from_ref(&search.binder),
                    ge(1 << 20, search.binder.var) & search.body.clone(),
                ),
                _ => formula.descend(self),
            }
        }
    }

    fn always(formula: &Formula, cases: impl IntoIterator<Item = Vec<i128>>) {
        let formula = crate::Rewrite::formula(&mut Bounded, formula);
        for words in cases {
            assert_eq!(Assignment::new(&words).holds(&formula), Some(true), "at {words:?}: {formula:?}");
        }
    }

    fn pairs(most: i128) -> impl Iterator<Item = Vec<i128>> {
        iproduct!(-most / 4..=most, -most / 4..=most).map(|(a, b)| vec![a, b])
    }

    #[test]
    fn divisors() {
        let ([d, n], moduli) = ([0, 1].map(Term::field), [2, 3, 4, 5, 6, 9]);
        let divides = Formula::divides(&d, &n);
        always(&divides.implies(divisor(&d, &n, &moduli) & binary_divisor(&d, &n)), pairs(100));
        always(&(small_divisor(&d, &n, &moduli) | binary_small_divisor(&d, &n)).implies(divides), pairs(100));
        let each = Binder::fresh(Set::Divisors(d.clone()));
        let (when, found) = odd_divisor(&each.term(), &d);
        let found = found & Formula::prime(each.term());
        always(&when.implies(Formula::exists(&[each], found)), (-50..3000).map(|n| vec![n]));
    }

    #[test]
    fn primes_and_squares() {
        let n = Term::field(0);
        for (test, (follows, suffices)) in [(Formula::prime(n.clone()), prime(&n)), (Formula::square(&n), square(&n))] {
            always(&(test.implies(follows) & suffices.implies(test)), (-50..3000).map(|n| vec![n]));
        }
    }

    #[test]
    fn values_of_functions() {
        use Function::*;
        let [a, b] = [0, 1].map(Term::field);
        let binary = [Mul, Div, Mod, Pow, Gcd].map(|function| (function, vec![a.clone(), b.clone()]));
        let unary = [Isqrt, BitLength, BitCount, Omega].map(|function| (function, vec![a.clone()]));
        for (function, arguments) in binary.into_iter().chain(unary).chain([(Mul, vec![a.clone(), a.clone()])]) {
            let t = Term::apply(function, arguments.clone());
            let facts = |exact| value(function, &arguments, &t, exact).unwrap().1;
            let all = facts(false) & Formula::divides(&b, &a).implies(facts(true));
            always(&all, pairs(if function == Pow { 20 } else { 80 }));
        }
        let m = Term::field(2);
        let triples = iproduct!(-15..30, -15..30, -4..12).map(|(a, b, m)| vec![a, b, m]);
        always(&remainders(&m, (&a, &a.modulo(&m)), (&b, &b.modulo(&m))), triples);
    }

    #[test]
    fn the_golden_ratio() {
        let [n, t] = [0, 1].map(Term::field);
        let five = &n * &n * 5;
        assert_eq!(five_squares(&five), Some(&n));
        let root = five.unary(Function::Isqrt);
        always(&golden(&n, &t).iff(&is(&t, &root)), pairs(100));
        let near = |f: i128| [-f, f - 1, f, f + 1].map(|n| vec![n]);
        let cases = (-300..3000).map(|n| vec![n]).chain(Numeration::Zeckendorf.weights().take(85).flat_map(near));
        let tests = [4, -4].map(|c| fibonacci(&n, c > 0).iff(&Formula::square(&(&five + c))));
        always(&(Formula::all(tests) & golden(&n, &root)), cases);
    }

    #[test]
    fn nodes_of_trees() {
        let [size, degree] = [0, 1].map(Term::field);
        let mut facts = vec![tree_shape(&size, &degree)];
        for leaves in [true, false] {
            let each = [Binder::fresh(Set::Nodes { leaves, size: size.clone(), degree: degree.clone() })];
            let of = [Function::Depth, Function::Children, Function::Size].map(|f| each[0].term().unary(f));
            facts.push(!Formula::exists(&each, !node(&size, &degree, &of)));
            let some = some_node(leaves, &size, &degree, &of[0]).into_iter();
            facts.extend(some.map(|(when, found)| when.implies(Formula::exists(&each, found))));
        }
        let facts = Formula::all(facts);
        for tree in small_trees(9) {
            let mut at = Assignment::new(&[tree.size() as i128, tree.root_degree() as i128]).with_tree(&tree);
            assert_eq!(at.holds(&facts), Some(true), "{tree}");
        }
    }
}
