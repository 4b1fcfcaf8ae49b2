//! The numbers that can be read off a question, by the kinds of its fields.
//!
//! A collection is seen through *views*, which are sequences of numbers: its items, every other item, its gaps, a
//! tree's depths. Every view gets the same folds, so a new view or a new fold widens the finder for all the others.

use std::cmp::Reverse;

use itertools::Itertools;
use lastmove_game::{Field, Kind, Position};

use super::Fit;
use crate::expr::{Expr, Op};
use crate::question::letters;

/// The cost of naming a field.
const FIELD: u32 = 2;

/// Names for the variables of comprehensions that hide no field.
pub struct LoopNames {
    pub item: String,
    inner: String,
    index: String,
    node: String,
}

impl LoopNames {
    pub fn new(fields: &[Field]) -> Self {
        let fresh = |wanted: [&str; 2]| {
            let numbered = (1..).map(|count| format!("{}{count}", wanted[0]));
            let mut names = wanted.map(str::to_owned).into_iter().chain(numbered);
            names.find(|name| fields.iter().all(|field| field.name != *name)).unwrap_or_default()
        };
        Self { item: fresh(["x", "h"]), inner: fresh(["y", "z"]), index: fresh(["i", "j"]), node: fresh(["v", "u"]) }
    }
}

/// The features of questions like `examples`, cheapest first. Those that fail on some question drop out later.
pub fn features(fields: &[Field], examples: &[&Position]) -> Vec<Fit> {
    let commonest = letters(examples.iter().copied()).into_iter().sorted_by_key(|&(_, count)| Reverse(count));
    let varies = |at: usize| !examples.iter().map(|question| &question[at]).all_equal();
    let fields_that_vary = || fields.iter().enumerate().filter(|(at, _)| varies(*at)).map(|(_, field)| field);
    let numbers = fields_that_vary().filter(|field| field.kind == Kind::Int).map(|field| Expr::name(&field.name));
    let mut list = FeatureList {
        names: LoopNames::new(fields),
        letters: commonest.take(5).map(|(letter, _)| Expr::Char(letter)).collect(),
        numbers: numbers.collect(),
        found: Vec::new(),
    };
    fields_that_vary().for_each(|field| list.field(&Fit::new(FIELD, Expr::name(&field.name)), &field.kind));
    list.groups();
    list.remainders();
    list.found.sort_by_key(|feature| feature.cost);
    list.found
}

/// A sequence of numbers.
struct SequenceView {
    items: Fit,
    /// Whether to try a term of each item, and not only the items.
    rich: bool,
}

struct FeatureList {
    names: LoopNames,
    letters: Vec<Expr>,
    /// The integer fields, which may be parameters of a term of each item.
    numbers: Vec<Expr>,
    found: Vec<Fit>,
}

impl FeatureList {
    fn add(&mut self, of: &Fit, cost: u32, build: impl FnOnce(&Expr) -> Expr) {
        self.found.push(of.then(cost, build));
    }

    fn field(&mut self, field: &Fit, kind: &Kind) {
        match kind {
            Kind::Bool => self.add(field, 0, Expr::clone),
            Kind::Int => self.number(field),
            Kind::Str => self.text(field),
            Kind::Tree => self.tree(field),
            Kind::Heaps => self.numbers(field, true),
            Kind::Record(kinds) => {
                (0..).zip(kinds).for_each(|(at, kind)| self.field(&field.then(0, |it| it.with(Op::Item, at)), kind));
            }
            Kind::Sequence(item) if item.is_word() => self.numbers(field, false),
            Kind::Set(item) if item.is_word() => {
                self.view(&SequenceView { items: field.clone(), rich: true });
                self.numbers(&field.then(1, |set| set.apply(Op::Sorted)), true);
            }
            Kind::Sequence(item) | Kind::Set(item) => self.nested(field, item, matches!(kind, Kind::Sequence(_))),
        }
    }

    fn number(&mut self, n: &Fit) {
        self.add(n, 0, Expr::clone);
        let (factors, item) = (n.then(5, |n| n.apply(Op::Factors)), self.names.item.clone());
        self.add(&factors, 0, |primes| primes.apply(Op::Len));
        self.add(&factors, 1, |primes| primes.apply(Op::Distinct).apply(Op::Len));
        self.add(&factors, 2, |primes| primes.with(Op::Least, 0));
        self.add(&factors, 2, |primes| primes.with(Op::Greatest, 0));
        self.add(&factors, 3, |it| it.apply(Op::Distinct).each(&item, |p| it.with(Op::Count, p)).apply(Op::XorAll));
        let parts = n.then(6, |n| n.apply(Op::Zeckendorf));
        self.add(&parts, 0, |parts| parts.with(Op::Least, 0));
        self.add(&parts, 1, |parts| parts.apply(Op::Len));
        for (cost, base) in [(6, 10), (6, 3), (8, 4), (8, 5)] {
            let digits = n.then(cost, |n| n.with(Op::Digits, base));
            self.add(&digits, 0, |digits| digits.apply(Op::Sum));
            self.add(&digits, 1, |digits| digits.apply(Op::Len));
            self.add(&digits, 1, |digits| digits.with(Op::Greatest, 0));
            (0..3).for_each(|digit| self.add(&digits, 2, |digits| digits.with(Op::Count, digit)));
        }
        self.add(n, 8, |n| n.with(Op::FloorDiv, factors.expr.with(Op::Least, 1)));
        // Where moves multiply, the outcome is the same over ranges that grow by a constant factor.
        for (base, less) in (3..=20).cartesian_product([0, 1]).filter(|_| self.numbers.len() == 1).collect_vec() {
            let digits = n.then(8 + less, |n| n.plus(-i64::from(less)).with(Op::Digits, base));
            self.guarded(&digits, 1, 1, |digits| digits.with(Op::Item, -1));
        }
    }

    /// One integer field divided by a modulus that is made of others.
    fn remainders(&mut self) {
        for n in self.numbers.clone().into_iter().take(4) {
            let others = self.numbers.iter().filter(|&k| *k != n).take(3).cloned().collect_vec();
            let sums = others.iter().array_combinations().map(|[a, b]| a.with(Op::Add, b));
            for modulus in others.iter().map(|k| k.plus(1)).chain(sums) {
                self.found.push(Fit::new(6, n.with(Op::Mod, &modulus)));
                self.found.push(Fit::new(8, n.plus(-1).with(Op::Mod, &modulus)));
                self.found.push(Fit::new(8, n.with(Op::FloorDiv, &modulus)));
            }
        }
    }

    /// The terms of an item that folds try.
    fn item_terms(&self, x: &Expr) -> Vec<Fit> {
        let mut terms = vec![Fit::new(2, x.with(Op::Mod, 2)), Fit::new(2, x.plus(-1)), Fit::new(3, x.plus(1))];
        terms.extend((3..6).map(|modulus| Fit::new(4, x.with(Op::Mod, modulus))));
        terms.extend([Fit::new(3, x.with(Op::FloorDiv, 2)), Fit::new(5, x.apply(Op::Factors).apply(Op::Len))]);
        terms.extend([Op::BitLength, Op::BitCount, Op::TrailingZeros].map(|op| Fit::new(5, x.apply(op))));
        for k in self.numbers.iter().filter(|&k| k != x) {
            terms.extend(
                [x.with(Op::Mod, k.plus(1)), x.with(Op::Mod, k), x.with(Op::FloorDiv, k)].map(|t| Fit::new(5, t)),
            );
        }
        terms
    }

    /// Folds over the integer fields, all of them or all but one, as if they were a collection.
    fn groups(&mut self) {
        let (count, x) = (self.numbers.len(), Expr::name(&self.names.item));
        let sizes = [(0, count), (2, count.saturating_sub(1))].into_iter().filter(|size| (2..7).contains(&size.1));
        for (extra, group) in sizes
            .flat_map(|(extra, size)| self.numbers.clone().into_iter().combinations(size).map(move |it| (extra, it)))
        {
            let fold = |op, term: &Expr| {
                group.iter().map(|field| term.replaced(&x, field)).reduce(|a, b| a.with(op, b)).unwrap_or(Expr::Int(0))
            };
            let cost = FIELD + 2 + extra;
            self.found.extend([Op::Add, Op::Xor, Op::Min, Op::Max].map(|op| Fit::new(cost, fold(op, &x))));
            self.found.extend([Op::Gcd, Op::Mul].map(|op| Fit::new(cost + 4, fold(op, &x))));
            let is_own = |term: &Fit| term.expr.contains(&|part| group.contains(part));
            for term in self.item_terms(&x).into_iter().filter(|term| !is_own(term)) {
                self.found.extend([Op::Xor, Op::Add].map(|op| Fit::new(cost + 2 + term.cost, fold(op, &term.expr))));
            }
            match &group[..] {
                [a, b] => {
                    self.found.push(Fit::new(cost, a.with(Op::Sub, b)));
                    self.found.push(Fit::new(cost + 1, a.with(Op::Sub, b).apply(Op::Abs)));
                }
                [_, _, _] => {
                    let median = fold(Op::Add, &x).with(Op::Sub, fold(Op::Min, &x)).with(Op::Sub, fold(Op::Max, &x));
                    self.found.push(Fit::new(cost + 2, median));
                }
                _ => {}
            }
        }
    }

    /// Adds `plain`, and for collections on which that fails, the same guarded against their being short.
    fn guarded(&mut self, of: &Fit, cost: u32, length: i64, plain: impl Fn(&Expr) -> Expr) {
        self.add(of, cost, &plain);
        let test = |items: &Expr| items.apply(Op::Len).with(Op::Ge, length);
        self.add(of, cost + 1, |items| test(items).choose(plain(items), 0));
    }

    fn view(&mut self, SequenceView { items, rich }: &SequenceView) {
        let (item, index) = (self.names.item.clone(), self.names.index.clone());
        for op in [Op::Len, Op::Sum, Op::XorAll, Op::Greatest, Op::Least] {
            self.add(items, 1, |items| items.apply(op));
        }
        for op in [Op::Greatest, Op::Least] {
            self.add(items, 1, |items| items.with(op, 0));
        }
        let count = |test: &dyn Fn(&Expr) -> Expr| items.then(3, |items| items.each(&item, test).apply(Op::Sum));
        let odd = |x: &Expr| x.with(Op::Mod, 2);
        self.found.extend([count(&odd), count(&|x| x.with(Op::Eq, 1)), count(&|x| x.with(Op::Gt, 1))]);
        self.add(items, 4, |items| items.each(&item, |x| x.plus(-1)).apply(Op::XorAll));
        self.add(items, 3, |items| items.each(&item, odd).apply(Op::Any));
        if !rich {
            return;
        }
        self.found.extend([
            count(&|x| odd(x).with(Op::Eq, 0)),
            count(&|x| x.with(Op::Eq, 0)),
            count(&|x| x.with(Op::Gt, 0)),
        ]);
        self.found.extend([2, 3].map(|n| count(&|x| x.with(Op::Eq, n)).then(1, Expr::clone)));
        self.add(items, 2, |items| items.apply(Op::GcdAll));
        for op in [Op::Greatest, Op::Sum] {
            self.add(items, 5, |items| items.apply(op).with(Op::FloorDiv, items.apply(Op::GcdAll)));
        }
        self.add(items, 3, |items| items.apply(Op::Distinct).apply(Op::Len));
        self.add(items, 4, |items| items.apply(Op::Mex));
        self.add(items, 4, |items| items.each(&item, |x| x.plus(-1)).apply(Op::Mex));
        self.add(items, 3, |items| items.each(&item, |x| odd(x).with(Op::Eq, 0)).apply(Op::Any));
        self.add(items, 6, |items| items.apply(Op::XorAll).with(Op::In, items));
        self.add(items, 5, |items| items.apply(Op::Distinct).apply(Op::XorAll));
        for (k, op) in self.numbers.clone().into_iter().cartesian_product([Op::Eq, Op::Gt, Op::Ge]) {
            self.found.push(count(&|x| x.with(op, &k)).then(2, Expr::clone));
        }
        // How far the items are from the least that distinct ones can be.
        let least = items.expr.apply(Op::Len).apply(Op::Range).apply(Op::Sum);
        self.add(items, 4, |items| items.apply(Op::Sum).with(Op::Sub, least));
        let x = Expr::name(&item);
        for term in self.item_terms(&x) {
            let terms = items.then(term.cost + 1, |items| items.each(&item, |it| term.expr.replaced(&x, it)));
            self.found.extend([Op::XorAll, Op::Sum].map(|op| terms.then(0, |terms| terms.apply(op))));
        }
        for residue in 0..3 {
            let test = |x: &Expr| x.with(Op::Mod, 3).with(Op::Eq, residue);
            self.add(items, 6, |items| items.each(&item, test).apply(Op::Sum));
        }
        // Xor without carries is the sum of each column of bits modulo 2; these are the other moduli.
        for modulus in (3..6).map(Expr::Int).chain(self.numbers.iter().map(|k| k.plus(1))).collect_vec() {
            let column = |bit: &Expr| items.expr.each(&item, |x| odd(&x.with(Op::Shr, bit))).apply(Op::Sum);
            let bits = items.expr.with(Op::Greatest, 0).apply(Op::BitLength).apply(Op::Range);
            let columns = bits.each(&index, |bit| column(bit).with(Op::Mod, &modulus));
            self.found.push(Fit::new(items.cost + 8, columns.apply(Op::Any)));
        }
    }

    /// What a sequence and a string have in common.
    fn sequence(&mut self, a: &Fit, sorted: bool) {
        let (item, index) = (self.names.item.clone(), self.names.index.clone());
        let counts = a.then(3, |a| a.apply(Op::Distinct).each(&item, |x| a.with(Op::Count, x)));
        self.view(&SequenceView { items: counts, rich: false });
        if !sorted {
            let steps = a.then(4, |a| a.apply(Op::Len).plus(-1).apply(Op::Range));
            for op in [Op::Eq, Op::Ne, Op::Lt, Op::Gt] {
                let step = |i: &Expr| a.expr.with(Op::Item, i).with(op, a.expr.with(Op::Item, i.plus(1)));
                self.add(&steps, 1, |steps| steps.each(&index, step).apply(Op::Sum));
            }
            self.guarded(a, 3, 1, |a| a.with(Op::Item, 0).with(Op::Eq, a.with(Op::Item, -1)));
            self.add(a, 4, |a| a.with(Op::Eq, Expr::op(Op::Stride, [a.clone(), Expr::Int(-1), Expr::Int(-1)])));
            let later = |i: &Expr| Expr::op(Op::Slice, [a.expr.clone(), i.clone(), a.expr.apply(Op::Len)]);
            let smaller = |i: &Expr| later(i).each(&item, |x| x.with(Op::Lt, a.expr.with(Op::Item, i))).apply(Op::Sum);
            self.add(a, 7, |a| a.apply(Op::Len).apply(Op::Range).each(&index, smaller).apply(Op::Sum));
        }
    }

    fn numbers(&mut self, a: &Fit, sorted: bool) {
        self.view(&SequenceView { items: a.clone(), rich: true });
        self.sequence(a, sorted);
        let (index, length) = (self.names.index.clone(), a.expr.apply(Op::Len));
        let in_order = if sorted { a.clone() } else { a.then(3, |a| a.apply(Op::Sorted)) };
        for (cost, at, needed) in [(2, 0, 1), (2, -1, 1), (3, 1, 2), (3, -2, 2)] {
            self.guarded(a, cost, needed, |a| a.with(Op::Item, at));
            self.guarded(&in_order, cost, needed, |a| a.with(Op::Item, at));
        }
        for middle in [&length, &length.plus(-1)].map(|length| length.with(Op::FloorDiv, 2)) {
            self.guarded(a, 4, 1, |a| a.with(Op::Item, &middle));
            self.guarded(&in_order, 4, 1, |a| a.with(Op::Item, &middle));
        }
        for op in [Op::Least, Op::Greatest] {
            self.guarded(a, 4, 1, |a| a.with(Op::Count, a.apply(op)));
            self.guarded(a, 5, 1, |a| a.with(Op::Index, a.apply(op)));
        }
        // A fold of one item's distance from the one before, where the first is measured from zero.
        let gap = |i: &Expr| a.expr.with(Op::Item, i).with(Op::Sub, i.choose(a.expr.with(Op::Item, i.plus(-1)), 0));
        let gaps = a.then(4, |_| length.apply(Op::Range).each(&index, gap));
        self.view(&SequenceView { items: gaps.clone(), rich: false });
        for (of, (from, step)) in [a, &gaps].into_iter().cartesian_product([(0, 2), (1, 2), (-1, -2), (-2, -2)]) {
            let items = of.then(3, |it| Expr::op(Op::Stride, [it.clone(), from.into(), step.into()]));
            self.view(&SequenceView { items, rich: false });
        }
        // Coins on a strip that may not share a cell: the free cells between them, paired from the far end.
        for first in [-1, 0] {
            let before = |i: &Expr| i.choose(a.expr.with(Op::Item, i.plus(-1)), first);
            let from_end = Expr::op(Op::Stride, [length.apply(Op::Range), Expr::Int(-1), Expr::Int(-2)]);
            let free = from_end.each(&index, |i| a.expr.with(Op::Item, i).with(Op::Sub, before(i)).plus(-1));
            self.add(a, 9, |_| free.apply(Op::XorAll));
        }
        if !sorted {
            let weighted = length.apply(Op::Range).each(&index, |i| i.with(Op::Mul, a.expr.with(Op::Item, i)));
            self.add(a, 6, |_| weighted.apply(Op::Sum));
            let (large, odd) =
                (a.expr.places(&index, |x| x.with(Op::Gt, 1)), a.expr.places(&index, |x| x.with(Op::Mod, 2)));
            self.add(a, 6, |_| large.with(Op::Least, &length));
            self.add(a, 6, |_| large.with(Op::Least, length.plus(-1)));
            self.view(&SequenceView { items: a.then(5, |_| odd.clone()), rich: false });
            self.add(a, 7, |_| odd.each(&index, |i| i.plus(1)).apply(Op::XorAll));
        }
    }

    fn text(&mut self, s: &Fit) {
        self.add(s, 1, |s| s.apply(Op::Len));
        self.sequence(s, false);
        let (index, letters) = (self.names.index.clone(), self.letters.clone());
        for letter in &letters {
            self.add(s, 1, |s| s.with(Op::Count, letter));
            for at in [0, -1] {
                self.guarded(s, 3, 1, |s| s.with(Op::Item, at).with(Op::Eq, letter));
            }
            let half = s.expr.apply(Op::Len).with(Op::FloorDiv, 2);
            for (from, to) in [(Expr::Int(0), half.clone()), (half, s.expr.apply(Op::Len))] {
                self.add(s, 6, |s| Expr::op(Op::Slice, [s.clone(), from, to]).with(Op::Count, letter));
            }
            let places = s.then(5, |s| s.places(&index, |c| c.with(Op::Eq, letter)));
            self.add(&places, 2, |places| places.each(&index, |i| i.plus(1)).apply(Op::XorAll));
            self.view(&SequenceView { items: places, rich: false });
            self.view(&SequenceView { items: s.then(4, |s| s.with(Op::Runs, letter)), rich: letters.len() <= 2 });
        }
    }

    fn tree(&mut self, tree: &Fit) {
        let (t, node) = (&tree.expr, self.names.node.clone());
        self.add(tree, 1, |t| t.apply(Op::Len));
        self.add(tree, 1, |t| t.with(Op::Degree, t.apply(Op::Root)));
        self.found.extend([Op::Diameter, Op::XorUp, Op::MexUp].map(|op| tree.then(4, |t| t.apply(op))));
        let nodes = [(2, t.apply(Op::Nodes)), (3, t.apply(Op::Leaves)), (3, t.with(Op::Children, t.apply(Op::Root)))];
        for ((cost, nodes), op) in nodes.into_iter().cartesian_product([Op::Depth, Op::Degree, Op::SubtreeSize]) {
            self.add(tree, cost, |_| nodes.apply(Op::Len));
            self.view(&SequenceView { items: tree.then(cost, |_| nodes.each(&node, |v| t.with(op, v))), rich: false });
        }
        let tips = t.apply(Op::Nodes).keep(&node, |v| t.with(Op::Children, v).apply(Op::Len).with(Op::Eq, 0));
        self.view(&SequenceView { items: tree.then(4, |_| tips.each(&node, |v| t.with(Op::Depth, v))), rich: false });
    }

    /// A collection of records, strings or collections: each cheap feature of an item is a view.
    fn nested(&mut self, collection: &Fit, kind: &Kind, ordered: bool) {
        self.add(collection, 1, |it| it.apply(Op::Len));
        let (inner, y) = (self.names.inner.clone(), Expr::name(&self.names.inner));
        let mut parts = Vec::new();
        match kind {
            Kind::Record(kinds) => {
                let columns = (0..).zip(kinds).filter(|it| it.1.is_word()).map(|(at, _)| y.with(Op::Item, at));
                let columns = columns.collect_vec();
                parts.extend(columns.iter().map(|column| Fit::new(1, column.clone())));
                for [a, b] in columns.iter().array_combinations() {
                    parts.extend([Op::Add, Op::Xor, Op::Min, Op::Max, Op::Mul].map(|op| Fit::new(4, a.with(op, b))));
                    parts.push(Fit::new(4, a.with(Op::Sub, b).apply(Op::Abs)));
                }
            }
            Kind::Str => parts.extend(self.letters.iter().map(|letter| Fit::new(2, y.with(Op::Count, letter)))),
            Kind::Sequence(item) | Kind::Set(item) if item.is_word() => {
                parts.extend([Op::Sum, Op::XorAll].map(|op| Fit::new(2, y.apply(op))));
                parts.push(Fit::new(3, y.with(Op::Greatest, 0)));
            }
            _ => {}
        }
        parts.push(Fit::new(2, y.apply(Op::Len)));
        for part in parts {
            self.view(&SequenceView {
                items: collection.then(part.cost, |it| it.each(&inner, |_| part.expr)),
                rich: false,
            });
        }
        if ordered {
            self.guarded(collection, 3, 1, |it| it.with(Op::Item, 0).apply(Op::Len));
        }
    }
}
