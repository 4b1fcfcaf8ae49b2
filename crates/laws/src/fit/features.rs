//! The numbers that can be read off a question, by the kinds of its fields.
//!
//! Integers give them directly. A collection, string or tree gives *sources*: the views from which the
//! [grammar](super::grammar) starts.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use itertools::Itertools;
use lastmove_game::{Field, Kind, Position};

use super::Fit;
use super::grammar::{Grammar, Items, guarded};
use super::views::{PLAIN_FOLD, View};
use crate::expr::{Expr, Op};
use crate::question::letters;

/// The cost of naming a field.
const FIELD: u32 = 2;
/// So many of the commonest letters get terms of their own.
const MOST_LETTERS: usize = 11;
/// So many of the rules' constants may appear in terms. Smaller ones are in the grammar for every game.
const MOST_CONSTANTS: usize = 2;
const CONSTANTS: RangeInclusive<i64> = 4..=1000;

/// Names for the variables of comprehensions that hide no field.
#[derive(Clone)]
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

/// The constants of a game's rules.
#[derive(Default)]
pub struct Constants {
    /// Ascending.
    pub numbers: Vec<i64>,
    pub strings: Vec<String>,
}

/// What can be read off some questions. Features that fail on one of them drop out in the fit.
pub struct Features {
    pub(super) grammar: Grammar,
    pub(super) found: Vec<Fit>,
    pub(super) sources: Vec<View>,
    /// The digits and primes of the integers, which are sources where there is no other.
    pub(super) expansions: Vec<View>,
    /// Each is a substitution, which turns a feature into its twin.
    pub(super) mirrors: Vec<Vec<(Expr, Expr)>>,
    /// The constants by which a lone integer may be multiplied.
    multipliers: Vec<i64>,
    /// Whether those that are [beyond tallies](Expr::is_beyond_tallies) are left out.
    only_tallies: bool,
}

impl Features {
    /// For questions like `examples`.
    pub fn new(fields: &[Field], examples: &[&Position], constants: &Constants) -> Self {
        let letters = letters(examples.iter().copied());
        let is_set = |text: &&String| {
            (2..letters.len()).contains(&text.chars().count()) && text.chars().all(|it| letters.contains_key(&it))
        };
        let commonest = letters.iter().sorted_by_key(|&(_, count)| Reverse(count));
        let varies = |at: usize| !examples.iter().map(|question| &question[at]).all_equal();
        let varying = fields.iter().enumerate().filter(|(at, _)| varies(*at)).map(|(_, field)| field).collect_vec();
        let numbers = varying.iter().filter(|field| field.kind == Kind::Int).map(|field| Expr::name(&field.name));
        let among = |range: RangeInclusive<i64>| constants.numbers.iter().copied().filter(move |it| range.contains(it));
        let sets = constants.strings.iter().filter(is_set).take(MOST_CONSTANTS);
        let grammar = Grammar {
            names: LoopNames::new(fields),
            letters: commonest.take(MOST_LETTERS).map(|(&letter, _)| Expr::Char(letter)).collect(),
            letter_sets: sets.map(|text| Expr::Text(text.as_str().into())).collect(),
            numbers: numbers.collect(),
            constants: among(CONSTANTS).take(MOST_CONSTANTS).collect(),
        };
        // A range of factors mentions the number after its last.
        let multipliers = among(3..=20).flat_map(|it| [it - 1, it]).chain([2]).unique().take(5);
        let multipliers = multipliers.filter(|_| varying.len() == 1).collect();
        let (found, sources, expansions, mirrors) = Default::default();
        let mut features = Self { grammar, found, sources, expansions, mirrors, multipliers, only_tallies: false };
        varying.iter().for_each(|field| features.field(&Fit::new(FIELD, Expr::name(&field.name)), &field.kind));
        varying.iter().array_combinations().for_each(|[a, b]| features.side_by_side(a, b));
        features.groups();
        features.remainders();
        features.find_mirrors(&varying);
        features
    }

    /// The same, without what the prover cannot follow.
    pub fn of_tallies(self) -> Self {
        Self { only_tallies: true, ..self }
    }

    /// The feature is built only where some are left out.
    pub(super) fn leaves_out(&self, feature: impl FnOnce() -> Fit) -> bool {
        self.only_tallies && feature().expr.is_beyond_tallies()
    }

    /// Adds a feature that was learnt from the game.
    pub fn push(&mut self, feature: Fit) {
        self.found.push(feature);
    }

    /// The terms of `x`, an item of such a field, that sort all items into a few classes numbered from 0.
    pub fn classifiers(&self, kind: &Kind, x: &Expr) -> Vec<Fit> {
        let of_number = |n: &Expr| {
            let folded = [(Op::Mod, 3), (Op::Min, 2), (Op::Min, 3), (Op::Mod, 4)].map(|(op, by)| n.with(op, by));
            let tests = Grammar { numbers: Vec::new(), ..self.grammar.clone() }.item_tests(n);
            tests.into_iter().chain(folded.map(|class| Fit::new(5, class))).collect_vec()
        };
        let Grammar { letters, letter_sets, .. } = &self.grammar;
        match items_of(kind) {
            Some(Items::Numbers) => of_number(x),
            Some(Items::Letters) => {
                let tests = letters.iter().map(|letter| x.with(Op::Eq, letter));
                let mut found = tests.chain(letter_sets.iter().map(|set| x.with(Op::In, set))).collect_vec();
                found.extend(
                    self.grammar.letter_value(x).into_iter().flat_map(|it| of_number(&it.expr)).map(|it| it.expr),
                );
                let spelt =
                    letters.iter().filter_map(|it| if let Expr::Char(letter) = it { Some(letter) } else { None });
                found.push(Expr::Text(String::from_iter(spelt.sorted()).into()).with(Op::Index, x));
                found.into_iter().map(|class| Fit::new(3, class)).collect()
            }
            _ => Vec::new(),
        }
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
                if let Some(numbers) = self.as_numbers(field).filter(|_| items == Items::Letters) {
                    self.sources.push(View::new(numbers, Items::Numbers));
                }
                if matches!(kind, Kind::Sequence(_)) {
                    self.inversions(field);
                }
            }
            _ => self.nested(field, kind),
        }
    }

    /// An integer is a sequence too: of its primes, or of its digits. Those get the plainest folds at once.
    fn number(&mut self, n: &Fit) {
        self.add(n, 0, Expr::clone);
        let factors = n.then(4, |n| n.apply(Op::Factors));
        self.add(n, 8, |n| n.with(Op::FloorDiv, factors.expr.with(Op::Least, 1)));
        let digits = [(5, 10), (5, 3), (7, 4), (7, 5)].map(|(cost, base)| n.then(cost, |n| n.with(Op::Digits, base)));
        for expansion in [factors, n.then(5, |n| n.apply(Op::Zeckendorf))].into_iter().chain(digits) {
            let plain = self.grammar.folds(Items::Bag).into_iter().filter(|fold| fold.cost <= PLAIN_FOLD);
            self.found.extend(plain.map(|fold| expansion.then(fold.cost, &fold.build)));
            self.expansions.push(View::new(expansion, Items::Numbers));
        }
        // Where moves multiply, the outcome is the same over ranges that grow by a product of the rules' constants.
        let products = self.multipliers.iter().chain(&[1]).array_combinations().map(|[a, b]| a * b);
        for (base, less) in products.chain([2]).unique().cartesian_product([0, 1]).collect_vec() {
            let digits = n.then(6 + less, |n| n.plus(-i64::from(less)).with(Op::Digits, base));
            self.expansions.push(View::new(digits, Items::Numbers));
        }
    }

    /// A string as the numbers that its letters stand for.
    fn as_numbers(&self, text: &Fit) -> Option<Fit> {
        let item = &self.grammar.names.item;
        let value = self.grammar.letter_value(&Expr::name(item))?;
        Some(text.then(value.cost, |text| text.each(item, |_| value.expr)))
    }

    /// The changes of a question that may swap the players' parts in it.
    fn find_mirrors(&mut self, fields: &[&Field]) {
        let swap = |a: Expr, b: Expr| vec![(a.clone(), b.clone()), (b, a)];
        let is_collection = |field: &&&Field| !field.kind.is_word();
        for [a, b] in fields.iter().filter(is_collection).array_combinations().filter(|[a, b]| a.kind == b.kind) {
            self.mirrors.push(swap(Expr::name(&a.name), Expr::name(&b.name)));
        }
        let few = self.grammar.letters.iter().filter(|_| self.grammar.letters.len() <= 3);
        self.mirrors.extend(few.array_combinations().map(|[a, b]| swap(a.clone(), b.clone())));
        for Field { name, kind } in fields.iter().filter(|field| matches!(field.kind, Kind::Str | Kind::Sequence(_))) {
            let name = Expr::name(name);
            let image = if is_grid(kind) { name.apply(Op::Columns) } else { name.stride(-1, -1) };
            self.mirrors.push(vec![(name, image)]);
        }
    }

    /// One integer field divided by a modulus that is made of others. Where that can be 0, nothing is divided out.
    fn remainders(&mut self) {
        for n in self.grammar.numbers.clone().into_iter().take(4) {
            let others = self.grammar.numbers.iter().filter(|&k| *k != n).take(3).cloned().collect_vec();
            let sums = others.iter().array_combinations().map(|[a, b]| a.with(Op::Add, b));
            for modulus in others.iter().map(|k| k.plus(1)).chain(sums) {
                self.found.push(Fit::new(6, n.with(Op::Mod, &modulus)));
                self.found.push(Fit::new(7, modulus.with(Op::Ne, 0).choose(n.with(Op::Mod, &modulus), &n)));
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
        let numbers = |text: &Expr| self.as_numbers(&Fit::new(FIELD, text.clone())).filter(|_| items == Items::Letters);
        if let Some((a, b)) = numbers(&a).zip(numbers(&b)) {
            self.paired(&a.then(1, |a| a.with(Op::Zip, b.expr)), Items::Numbers, Items::Numbers);
        }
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

fn is_grid(kind: &Kind) -> bool {
    matches!(kind, Kind::Sequence(row) if matches!(**row, Kind::Str | Kind::Sequence(_)))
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
