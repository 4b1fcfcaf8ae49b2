//! The numbers that can be read off a question, by the kinds of its fields.
//!
//! Integers give them directly. A collection, string or tree gives *sources*: the views from which the
//! [grammar](super::grammar) starts.

use std::cmp::Reverse;

use itertools::Itertools;
use lastmove_game::{Budget, Field, Kind, Limit, Position};

use super::grammar::{Grammar, Items, guarded};
use super::views::{self, View};
use super::{Effort, Fit, Sample};
use crate::expr::{Expr, Op};
use crate::question::letters;

/// The cost of naming a field.
const FIELD: u32 = 2;
/// So many of the commonest letters get terms of their own.
const MOST_LETTERS: usize = 10;
/// So many of the rules' constants may appear in terms. Smaller ones are in the grammar for every game.
const MOST_CONSTANTS: usize = 2;
const CONSTANTS: std::ops::RangeInclusive<i64> = 4..=1000;

/// Names for the variables of comprehensions that hide no field.
pub struct LoopNames {
    pub item: String,
    pub inner: String,
    pub index: String,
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

/// What can be read off some questions. Features that fail on one of them drop out in the fit.
pub struct Features {
    grammar: Grammar,
    found: Vec<Fit>,
    sources: Vec<View>,
}

impl Features {
    /// For questions like `examples`, in a game whose rules mention these `constants`.
    pub fn new(fields: &[Field], examples: &[&Position], constants: &[i64]) -> Self {
        let commonest = letters(examples.iter().copied()).into_iter().sorted_by_key(|&(_, count)| Reverse(count));
        let varies = |at: usize| !examples.iter().map(|question| &question[at]).all_equal();
        let varying = fields.iter().enumerate().filter(|(at, _)| varies(*at)).map(|(_, field)| field).collect_vec();
        let numbers = varying.iter().filter(|field| field.kind == Kind::Int).map(|field| Expr::name(&field.name));
        let grammar = Grammar {
            names: LoopNames::new(fields),
            letters: commonest.take(MOST_LETTERS).map(|(letter, _)| Expr::Char(letter)).collect(),
            numbers: numbers.collect(),
            constants: constants.iter().copied().filter(|it| CONSTANTS.contains(it)).take(MOST_CONSTANTS).collect(),
        };
        let mut features = Self { grammar, found: Vec::new(), sources: Vec::new() };
        varying.iter().for_each(|field| features.field(&Fit::new(FIELD, Expr::name(&field.name)), &field.kind));
        varying.iter().array_combinations().for_each(|[a, b]| features.side_by_side(a, b));
        features.groups();
        features.remainders();
        features
    }

    /// Adds a feature that was learnt from the game.
    pub fn push(&mut self, feature: Fit) {
        self.found.push(feature);
    }

    /// Those that are worth this effort on a table of which this is a sample, cheapest first.
    pub(super) fn chosen(&self, sample: Sample, effort: Effort, budget: &Budget) -> Result<Vec<Fit>, Limit> {
        let mut features = self.found.clone();
        if !self.sources.is_empty() {
            features.extend(views::features(&self.grammar, &self.sources, &self.found, sample, effort, budget)?);
        }
        features.sort_by_key(|feature| feature.cost);
        Ok(features)
    }

    fn add(&mut self, of: &Fit, cost: u32, build: impl FnOnce(&Expr) -> Expr) {
        self.found.push(of.then(cost, build));
    }

    fn field(&mut self, field: &Fit, kind: &Kind) {
        match kind {
            Kind::Bool => self.add(field, 0, Expr::clone),
            Kind::Int => self.number(field),
            Kind::Tree => self.tree(field),
            Kind::Record(kinds) => {
                (0..).zip(kinds).for_each(|(at, kind)| self.field(&field.then(0, |it| it.with(Op::Item, at)), kind));
            }
            _ if let Some(items) = items_of(kind) => {
                self.sources.push(View::new(field.clone(), items));
                if matches!(kind, Kind::Sequence(_)) {
                    self.inversions(field);
                }
            }
            _ => self.nested(field, kind),
        }
    }

    fn number(&mut self, n: &Fit) {
        self.add(n, 0, Expr::clone);
        let (factors, item) = (n.then(5, |n| n.apply(Op::Factors)), self.grammar.names.item.clone());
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
        for (base, less) in (3..=20).cartesian_product([0, 1]).filter(|_| self.grammar.numbers.len() == 1).collect_vec()
        {
            let digits = n.then(8 + less, |n| n.plus(-i64::from(less)).with(Op::Digits, base));
            self.add(&digits, 1, |digits| digits.with(Op::Item, -1));
            self.add(&digits, 2, |digits| guarded(digits, 1, digits.with(Op::Item, -1)));
        }
    }

    /// One integer field divided by a modulus that is made of others.
    fn remainders(&mut self) {
        for n in self.grammar.numbers.clone().into_iter().take(4) {
            let others = self.grammar.numbers.iter().filter(|&k| *k != n).take(3).cloned().collect_vec();
            let sums = others.iter().array_combinations().map(|[a, b]| a.with(Op::Add, b));
            for modulus in others.iter().map(|k| k.plus(1)).chain(sums) {
                self.found.push(Fit::new(6, n.with(Op::Mod, &modulus)));
                self.found.push(Fit::new(8, n.plus(-1).with(Op::Mod, &modulus)));
                self.found.push(Fit::new(8, n.with(Op::FloorDiv, &modulus)));
            }
        }
    }

    /// Folds over the integer fields, all of them or all but one, as if they were a collection.
    fn groups(&mut self) {
        let (count, x) = (self.grammar.numbers.len(), Expr::name(&self.grammar.names.item));
        let sizes = [(0, count), (2, count.saturating_sub(1))].into_iter().filter(|size| (2..7).contains(&size.1));
        for (extra, group) in sizes.flat_map(|(extra, size)| {
            self.grammar.numbers.clone().into_iter().combinations(size).map(move |it| (extra, it))
        }) {
            let fold = |op, term: &Expr| {
                group.iter().map(|field| term.replaced(&x, field)).reduce(|a, b| a.with(op, b)).unwrap_or(Expr::Int(0))
            };
            let cost = FIELD + 2 + extra;
            self.found.extend([Op::Add, Op::Xor, Op::Min, Op::Max].map(|op| Fit::new(cost, fold(op, &x))));
            self.found.extend([Op::Gcd, Op::Mul].map(|op| Fit::new(cost + 4, fold(op, &x))));
            let is_own = |term: &Fit| term.expr.contains(&|part| group.contains(part));
            let parity = Fit::new(2, x.with(Op::Mod, 2));
            for term in [parity].into_iter().chain(self.grammar.item_terms(&x)).filter(|term| !is_own(term)) {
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

    /// The pairs of items that are out of order, whose parity is a permutation's sign. It takes quadratic time.
    fn inversions(&mut self, a: &Fit) {
        let LoopNames { item, inner, index, .. } = &self.grammar.names;
        let smaller = |i: &Expr, x: &Expr| {
            a.expr.slice(i, a.expr.apply(Op::Len)).each(inner, |y| y.with(Op::Lt, x)).apply(Op::Sum)
        };
        self.found.push(a.then(7, |a| a.apply(Op::Enumerate).pairs([index, item], smaller).apply(Op::Sum)));
    }

    /// Two lists or two strings, item by item.
    fn side_by_side(&mut self, a: &Field, b: &Field) {
        let Some(items @ (Items::Numbers | Items::Letters)) = items_of(&a.kind).filter(|_| a.kind == b.kind) else {
            return;
        };
        let (a, b) = (Expr::name(&a.name), Expr::name(&b.name));
        self.paired(&Fit::new(FIELD + 1, a.with(Op::Zip, &b)), items, Items::Numbers);
        self.paired(&Fit::new(FIELD + 4, a.with(Op::Zip, b.stride(-1, -1))), items, Items::Numbers);
    }

    /// Each term of pairs of `parts` is a source, with the order of `order`.
    fn paired(&mut self, pairs: &Fit, parts: Items, order: Items) {
        for (term, is_test) in self.grammar.pair_terms(parts) {
            let items = if is_test { order.tested() } else { order };
            self.sources.push(View::new(pairs.then(term.cost, self.grammar.over_pairs(term.expr)), items));
        }
    }

    fn tree(&mut self, tree: &Fit) {
        let (t, node) = (&tree.expr, self.grammar.names.node.clone());
        self.add(tree, 1, |t| t.apply(Op::Len));
        self.add(tree, 1, |t| t.with(Op::Degree, t.apply(Op::Root)));
        self.found.extend([Op::Diameter, Op::XorUp, Op::MexUp].map(|op| tree.then(4, |t| t.apply(op))));
        let tips = t.apply(Op::Nodes).keep(&node, |v| t.with(Op::Children, v).apply(Op::Len).with(Op::Eq, 0));
        let sets = [
            (2, t.apply(Op::Nodes)),
            (3, t.apply(Op::Leaves)),
            (3, t.with(Op::Children, t.apply(Op::Root))),
            (4, tips),
        ];
        for ((cost, nodes), op) in sets.into_iter().cartesian_product([Op::Depth, Op::Degree, Op::SubtreeSize]) {
            self.add(tree, cost, |_| nodes.apply(Op::Len));
            self.sources.push(View::new(tree.then(cost, |_| nodes.each(&node, |v| t.with(op, v))), Items::Bag));
        }
    }

    /// A collection of records, strings or collections, such as a grid or a graph's edges. Its cells are a source,
    /// and so is each plain number that is read off one row.
    fn nested(&mut self, collection: &Fit, kind: &Kind) {
        let Some(row) = kind.item() else { return };
        let order = if matches!(kind, Kind::Set(_)) { Items::Bag } else { Items::Numbers };
        let (inner, y) = (self.grammar.names.inner.clone(), Expr::name(&self.grammar.names.inner));
        self.add(collection, 1, |it| it.apply(Op::Len));
        let mut parts = Vec::new();
        if let Kind::Record(kinds) = row {
            let columns = (0..).zip(kinds).filter(|it| it.1.is_word());
            parts.extend(columns.map(|(at, _)| Fit::new(1, y.with(Op::Item, at))));
            if kinds[..] == [Kind::Int, Kind::Int] {
                self.paired(&collection.then(2, Expr::clone), Items::Numbers, order);
                self.sources.push(View::new(collection.then(2, |it| it.apply(Op::Cells)), Items::Bag));
            }
        } else if let Some(items) = items_of(row) {
            let plain = self.grammar.folds(items).into_iter().filter(|fold| fold.cost == 1);
            parts.extend(plain.map(|fold| Fit::new(2, (fold.build)(&y))));
            let cells = if order == Items::Bag && items == Items::Numbers { Items::Bag } else { items };
            if order != Items::Bag || cells == Items::Bag {
                self.sources.push(View::new(collection.then(1, |it| it.apply(Op::Cells)), cells));
            }
            if order != Items::Bag {
                self.add(collection, 3, |it| guarded(it, 1, it.with(Op::Item, 0).apply(Op::Len)));
            }
        }
        for part in parts {
            self.sources.push(View::new(collection.then(part.cost, |it| it.each(&inner, |_| part.expr)), order));
        }
    }
}

/// What the items of a field are, if it is a view as it stands.
fn items_of(kind: &Kind) -> Option<Items> {
    match kind {
        Kind::Str => Some(Items::Letters),
        Kind::Heaps => Some(Items::Numbers),
        Kind::Sequence(item) if item.is_word() => Some(Items::Numbers),
        Kind::Set(item) if item.is_word() => Some(Items::Bag),
        _ => None,
    }
}
