//! The grammar of terms about sequences.
//!
//! A *view* is a sequence that is read off a question. A *step* makes one view from another: it reorders, slices,
//! maps or filters it, or derives another such as its gaps. A *fold* turns a view into a number. Staircase Nim's law
//! is a slice and a fold, and Moore's is the columns of bits, a map and a fold. No rule here is any one game's answer.
//!
//! Every step and fold takes linear time or a sort, so that a law can be submitted as it is printed.

use itertools::Itertools;

use super::Fit;
use super::features::LoopNames;
use crate::expr::{Expr, Op};

/// What a view's items are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Items {
    /// Numbers in no order, such as those of a set.
    Bag,
    Numbers,
    /// Numbers that are 0 or 1, in no order.
    Votes,
    Truths,
    Letters,
}

impl Items {
    pub const ALL: [Self; 5] = [Self::Bag, Self::Numbers, Self::Votes, Self::Truths, Self::Letters];

    fn is_ordered(self) -> bool {
        !matches!(self, Self::Bag | Self::Votes)
    }

    /// The results of a test of each.
    pub fn tested(self) -> Self {
        if self.is_ordered() { Self::Truths } else { Self::Votes }
    }
}

/// A view takes at most one step of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Order,
    Derive,
    Slice,
    Map,
    Filter,
}

type Build = Box<dyn Fn(&Expr) -> Expr>;
/// The sequence that a view is set beside.
type Partner = fn(&Expr) -> Expr;

pub struct Step {
    pub cost: u32,
    pub kind: StepKind,
    pub gives: Items,
    pub build: Build,
}

pub struct Fold {
    pub cost: u32,
    pub build: Build,
}

/// What a game brings to the grammar.
#[derive(Clone)]
pub struct Grammar {
    pub names: LoopNames,
    pub letters: Vec<Expr>,
    /// The sets of letters that the rules name, such as the vowels.
    pub letter_sets: Vec<Expr>,
    /// The integer fields, which may be parameters of a term of each item.
    pub numbers: Vec<Expr>,
    /// The greater constants of the rules.
    pub constants: Vec<i64>,
}

#[derive(Default)]
struct Steps(Vec<Step>);

impl Steps {
    fn add(&mut self, cost: u32, kind: StepKind, gives: Items, build: impl Fn(&Expr) -> Expr + 'static) {
        self.0.push(Step { cost, kind, gives, build: Box::new(build) });
    }
}

#[derive(Default)]
struct Folds(Vec<Fold>);

impl Folds {
    fn add(&mut self, cost: u32, build: impl Fn(&Expr) -> Expr + 'static) {
        self.0.push(Fold { cost, build: Box::new(build) });
    }

    /// Adds `plain`, and for views on which that fails, the same guarded against their being short.
    fn guarded(&mut self, cost: u32, length: i64, plain: impl Fn(&Expr) -> Expr + Clone + 'static) {
        self.add(cost, plain.clone());
        self.add(cost + 1, move |view| guarded(view, length, plain(view)));
    }
}

/// `term` where the sequence has this length at least, and otherwise 0.
pub fn guarded(sequence: &Expr, length: i64, term: Expr) -> Expr {
    sequence.apply(Op::Len).with(Op::Ge, length).choose(term, 0)
}

impl Grammar {
    /// The numbers that are made of one item.
    pub fn item_terms(&self, x: &Expr) -> Vec<Fit> {
        let mut terms = vec![Fit::new(2, x.plus(-1)), Fit::new(3, x.plus(1))];
        terms.extend((3..6).map(|modulus| Fit::new(4, x.with(Op::Mod, modulus))));
        terms.extend([Fit::new(3, x.with(Op::FloorDiv, 2)), Fit::new(5, x.apply(Op::Factors).apply(Op::Len))]);
        terms.extend([Op::BitLength, Op::BitCount, Op::TrailingZeros, Op::Abs].map(|op| Fit::new(5, x.apply(op))));
        terms.extend([1, 2].map(|less| Fit::new(3 + less as u32, x.plus(-less).with(Op::Max, 0))));
        for k in &self.numbers {
            terms.push(Fit::new(5, x.with(Op::Sub, k).apply(Op::Abs)));
            terms.extend(
                [x.with(Op::Mod, k.plus(1)), x.with(Op::Mod, k), x.with(Op::FloorDiv, k)].map(|t| Fit::new(4, t)),
            );
            terms.extend([x.plus(-1).with(Op::FloorDiv, k), x.with(Op::Min, k)].map(|term| Fit::new(5, term)));
        }
        let sums = self.numbers.iter().array_combinations().map(|[a, b]| a.with(Op::Add, b));
        terms.extend(sums.map(|sum| Fit::new(5, x.with(Op::Mod, sum))));
        terms
    }

    /// The tests of one item.
    pub fn item_tests(&self, x: &Expr) -> Vec<Fit> {
        let (odd, compared) = (x.with(Op::Mod, 2), |cost, op, n: i64| Fit::new(cost, x.with(op, n)));
        let mut tests = vec![Fit::new(2, odd.clone()), compared(2, Op::Eq, 1), compared(2, Op::Gt, 1)];
        tests.extend([Fit::new(3, odd.with(Op::Eq, 0)), compared(3, Op::Eq, 0), compared(3, Op::Gt, 0)]);
        tests.extend([2, 3].map(|n| compared(4, Op::Eq, n)));
        tests.extend((0..3).map(|residue| Fit::new(5, x.with(Op::Mod, 3).with(Op::Eq, residue))));
        let moduli = [Expr::Int(3), Expr::Int(4)].into_iter().chain(self.numbers.iter().map(|k| k.plus(1)));
        tests.extend(moduli.map(|modulus| Fit::new(4, x.with(Op::Mod, modulus).with(Op::Ne, 0))));
        tests.extend(self.constants.iter().map(|&constant| compared(5, Op::Ge, constant)));
        let against = self.numbers.iter().cartesian_product([Op::Eq, Op::Le, Op::Gt, Op::Ge]);
        tests.extend(against.map(|(k, op)| Fit::new(3, x.with(op, k))));
        tests
    }

    /// The number that a letter stands for, where they are digits or a run of the alphabet. One mark among digits,
    /// such as a blank, counts as 0.
    pub fn letter_value(&self, x: &Expr) -> Option<Fit> {
        let (digits, marks): (Vec<_>, Vec<_>) =
            self.letters.iter().partition(|letter| matches!(letter, Expr::Char('0'..='9')));
        let is_lower = |letter: &&Expr| matches!(letter, Expr::Char('a'..='z'));
        match marks[..] {
            [] if !digits.is_empty() => Some(Fit::new(if digits.len() > 2 { 0 } else { 2 }, x.apply(Op::Digit))),
            [mark] if digits.len() > 2 => Some(Fit::new(1, x.with(Op::Eq, mark).choose(0, x.apply(Op::Digit)))),
            [_, _, _, _, ..] if digits.is_empty() && marks.iter().all(is_lower) => {
                Some(Fit::new(2, x.apply(Op::Ord).plus(1 - i64::from(b'a'))))
            }
            _ => None,
        }
    }

    /// The terms of two items side by side, each with whether it is a test.
    pub fn pair_terms(&self, items: Items) -> Vec<(Fit, bool)> {
        let (x, y) = (Expr::name(&self.names.item), Expr::name(&self.names.inner));
        let of = |cost, op, is_test| (Fit::new(cost, x.with(op, &y)), is_test);
        let mut terms = vec![of(0, Op::Eq, true), of(0, Op::Ne, true), of(1, Op::Lt, true), of(1, Op::Gt, true)];
        terms.extend([Op::Le, Op::Ge].map(|op| of(1, op, true)));
        if items == Items::Numbers {
            terms.extend([(Fit::new(0, y.with(Op::Sub, &x)), false), of(0, Op::Add, false)]);
            terms.extend([Op::Xor, Op::Min, Op::Max, Op::Mul].map(|op| of(2, op, false)));
            terms.push((Fit::new(2, x.with(Op::Sub, &y).apply(Op::Abs)), false));
        }
        terms
    }

    /// `term`, of the names for two items, for each of these pairs.
    pub fn over_pairs(&self, term: Expr) -> impl Fn(&Expr) -> Expr + use<> {
        let names = [self.names.item.clone(), self.names.inner.clone()];
        move |pairs| pairs.pairs([&names[0], &names[1]], |_, _| term.clone())
    }

    pub fn steps(&self, items: Items) -> Vec<Step> {
        let mut steps = Steps::default();
        match items {
            Items::Bag | Items::Numbers => self.of_numbers(items, &mut steps),
            Items::Letters | Items::Truths => self.of_symbols(items, &mut steps),
            Items::Votes => {}
        }
        if items.is_ordered() {
            self.of_sequences(items, &mut steps);
        }
        steps.0
    }

    fn of_numbers(&self, items: Items, steps: &mut Steps) {
        let (name, x) = (self.names.item.clone(), Expr::name(&self.names.item));
        let at = |term: &Expr| {
            let (term, x) = (term.clone(), x.clone());
            move |item: &Expr| term.replaced(&x, item)
        };
        let tests = self.item_tests(&x);
        let tested = tests.iter().cloned().map(|test| (test, items.tested()));
        for (Fit { cost, expr }, gives) in tested.chain(self.item_terms(&x).into_iter().map(|term| (term, items))) {
            let (name, term) = (name.clone(), at(&expr));
            steps.add(cost, StepKind::Map, gives, move |view| view.each(&name, &term));
        }
        for Fit { cost, expr } in tests {
            let (name, test) = (name.clone(), at(&expr));
            steps.add(cost + 2, StepKind::Filter, items, move |view| view.keep(&name, &test));
        }
        steps.add(if items == Items::Bag { 1 } else { 3 }, StepKind::Order, Items::Numbers, |view| {
            view.apply(Op::Sorted)
        });
        steps.add(4, StepKind::Filter, Items::Bag, |view| view.apply(Op::Distinct));
        steps.add(3, StepKind::Derive, Items::Numbers, |view| view.apply(Op::Sorted).apply(Op::Blocks));
        steps.add(3, StepKind::Derive, items, |view| view.apply(Op::Reduced));
        steps.add(3, StepKind::Derive, Items::Numbers, |view| view.apply(Op::BitColumns));
        if items == Items::Bag {
            return;
        }
        for (cost, start) in [(3, 0), (4, -1)] {
            steps.add(cost, StepKind::Derive, items, move |view| view.with(Op::Gaps, start));
        }
        for op in [Op::PrefixSums, Op::PrefixMaxima, Op::PrefixMinima] {
            steps.add(4, StepKind::Derive, items, move |view| view.apply(op));
        }
        for (cost, op, gives) in [(3, Op::Sub, items), (4, Op::Mul, items), (5, Op::Gt, Items::Truths)] {
            let names = [self.names.index.clone(), name.clone()];
            let with_index =
                move |view: &Expr| view.apply(Op::Enumerate).pairs([&names[0], &names[1]], |i, x| x.with(op, i));
            steps.add(cost, StepKind::Derive, gives, with_index);
        }
    }

    /// Letters and truths have runs and places.
    fn of_symbols(&self, items: Items, steps: &mut Steps) {
        for symbol in self.symbols(items) {
            let (names, wanted) = ([self.names.index.clone(), self.names.item.clone()], symbol.clone());
            let places = move |view: &Expr| view.places([&names[0], &names[1]], |item| item.with(Op::Eq, &wanted));
            steps.add(4, StepKind::Derive, Items::Numbers, places);
            steps.add(3, StepKind::Derive, Items::Numbers, move |view| view.with(Op::Runs, &symbol));
        }
        if items == Items::Letters {
            let name = self.names.item.clone();
            let counts = move |view: &Expr| view.apply(Op::Distinct).each(&name, |letter| view.with(Op::Count, letter));
            steps.add(2, StepKind::Derive, Items::Bag, counts);
            let tests = self.letters.iter().map(|letter| (3, Op::Eq, letter.clone()));
            for (cost, op, other) in tests.chain(self.letter_sets.iter().map(|set| (1, Op::In, set.clone()))) {
                let name = self.names.item.clone();
                steps.add(cost, StepKind::Map, Items::Truths, move |view| view.each(&name, |c| c.with(op, &other)));
            }
        }
    }

    fn symbols(&self, items: Items) -> Vec<Expr> {
        if items == Items::Letters { self.letters.clone() } else { vec![Expr::Int(1)] }
    }

    /// What needs only that the items have an order.
    fn of_sequences(&self, items: Items, steps: &mut Steps) {
        let (length, half) =
            (|view: &Expr| view.apply(Op::Len), |view: &Expr| view.apply(Op::Len).with(Op::FloorDiv, 2));
        let mut slice = |cost, build: Build| steps.add(cost, StepKind::Slice, items, build);
        for (cost, from, step) in [(2, 0, 2), (2, 1, 2), (2, -1, -2), (3, -2, -2)] {
            slice(cost, Box::new(move |view| view.stride(from, step)));
        }
        slice(4, Box::new(move |view| view.slice(0, half(view))));
        slice(4, Box::new(move |view| view.slice(half(view), length(view))));
        let constants =
            self.constants.iter().flat_map(|&constant| [constant - 1, constant]).map(|cut| (5, Expr::Int(cut)));
        for (cost, cut) in
            [(3, Expr::Int(1))].into_iter().chain(self.numbers.iter().map(|k| (4, k.clone()))).chain(constants)
        {
            let from_end = match cut {
                Expr::Int(count) => Expr::Int(-count),
                _ => cut.apply(Op::Neg),
            };
            let (first, rest) = (cut.clone(), from_end.clone());
            slice(cost, Box::new(move |view| view.slice(&first, length(view))));
            slice(cost, Box::new(move |view| view.slice(0, &rest)));
            slice(cost + 1, Box::new(move |view| view.slice(0, &cut)));
            slice(cost + 1, Box::new(move |view| view.slice(&from_end, length(view))));
        }
        steps.add(3, StepKind::Order, items, |view| view.stride(-1, -1));
        steps.add(3, StepKind::Derive, Items::Numbers, |view| view.apply(Op::Blocks));
        steps.add(4, StepKind::Derive, items, |view| view.apply(Op::Cancelled));

        // Each item beside its neighbour, its mirror image, and the one half the length on.
        let partners: [(u32, Partner); 3] = [
            (4, |view| view.slice(1, view.apply(Op::Len))),
            (4, |view| view.stride(-1, -1)),
            (5, |view| view.slice(view.apply(Op::Len).with(Op::FloorDiv, 2), view.apply(Op::Len))),
        ];
        for ((cost, partner), (term, is_test)) in partners.into_iter().cartesian_product(self.pair_terms(items)) {
            let (gives, over) = (if is_test { Items::Truths } else { items }, self.over_pairs(term.expr));
            steps.add(cost + term.cost, StepKind::Derive, gives, move |view| over(&view.with(Op::Zip, partner(view))));
        }
    }

    pub fn folds(&self, items: Items) -> Vec<Fold> {
        let mut folds = Folds::default();
        folds.add(1, |view| view.apply(Op::Len));
        match items {
            Items::Bag | Items::Numbers => self.of_bags(&mut folds),
            Items::Votes | Items::Truths => {
                folds.add(1, |view| view.apply(Op::Sum));
                folds.add(1, |view| view.apply(Op::Any));
                folds.add(2, |view| Expr::Int(2).with(Op::Mul, view.apply(Op::Sum)).with(Op::Sub, view.apply(Op::Len)));
            }
            Items::Letters => {
                folds.add(3, |view| view.apply(Op::Distinct).apply(Op::Len));
                for letter in &self.letters {
                    let wanted = letter.clone();
                    folds.add(1, move |view| view.with(Op::Count, &wanted));
                    for (at, letter) in [(0, letter.clone()), (-1, letter.clone())] {
                        folds.guarded(3, 1, move |view| view.with(Op::Item, at).with(Op::Eq, &letter));
                    }
                }
            }
        }
        if items.is_ordered() {
            self.of_order(items, &mut folds);
        }
        folds.0
    }

    fn of_bags(&self, folds: &mut Folds) {
        for op in [Op::Sum, Op::XorAll, Op::Greatest, Op::Least] {
            folds.add(1, move |view| view.apply(op));
        }
        for op in [Op::Greatest, Op::Least] {
            folds.add(1, move |view| view.with(op, 0));
        }
        folds.add(3, |view| view.apply(Op::GcdAll));
        folds.add(2, |view| view.apply(Op::Distinct).apply(Op::Len));
        folds.add(4, |view| view.apply(Op::Mex));
    }

    /// The folds that pick out an item, or its place.
    fn of_order(&self, items: Items, folds: &mut Folds) {
        folds.guarded(3, 1, |view| view.with(Op::Item, 0).with(Op::Eq, view.with(Op::Item, -1)));
        if items == Items::Truths {
            for less in [0, 1] {
                let names = [self.names.index.clone(), self.names.item.clone()];
                let places = move |view: &Expr| view.places([&names[0], &names[1]], Expr::clone);
                folds.add(3, move |view| places(view).with(Op::Least, view.apply(Op::Len).plus(-less)));
            }
        }
        if items != Items::Numbers {
            return;
        }
        for (cost, at, needed) in [(2, 0, 1), (2, -1, 1), (3, 1, 2), (3, -2, 2)] {
            folds.guarded(cost, needed, move |view| view.with(Op::Item, at));
        }
        for less in [0, 1] {
            folds.guarded(4, 1, move |view| view.with(Op::Item, view.apply(Op::Len).plus(-less).with(Op::FloorDiv, 2)));
        }
        for (cost, op) in [(4, Op::Least), (4, Op::Greatest), (5, Op::XorAll)] {
            folds.guarded(cost, 1, move |view| view.with(Op::Count, view.apply(op)));
        }
        for op in [Op::Least, Op::Greatest] {
            folds.guarded(5, 1, move |view| view.with(Op::Index, view.apply(op)));
        }
        // Players who take turns at a row get alternate items.
        for (first, step) in [(0, 2), (-1, -2)] {
            let share = move |view: &Expr, first| view.stride(first, step).apply(Op::Sum);
            folds.add(4, move |view| share(view, first).with(Op::Sub, share(view, first + step / 2)));
        }
    }
}
