//! The values that the reader computes with.

use std::rc::Rc;

use lastmove_game::Kind;
use lastmove_ir::{Const, Data, FunctionId, GlobalId};
use lastmove_terms::{Binder, Conditional, Factor, Formula, Function, Set, Symbolic, Term};
use num_traits::ToPrimitive;

/// The most ways that one `yield` is split into.
const MOST_CASES: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum SymbolicValue {
    /// Unset, or set to something that the reader has lost track of.
    Missing,
    /// `None`, a string, a float or a function.
    Other(Const),
    Int(Term),
    Bool(Formula),
    /// A number as text.
    Numeral(Numeral, Term),
    /// A global variable whose value is not known.
    Global(GlobalId),
    /// A collection that cannot change.
    Items(Rc<Items>),
    /// A list or set that can change, as an index into the reader's lists.
    List(usize),
    /// A tree's size and its root's degree. Only the position's `own` tree has nodes.
    Tree {
        size: Term,
        degree: Term,
        own: bool,
    },
    /// A node's depth, its number of children and the size of its subtree.
    Node(Rc<[Term; 3]>),
    /// A part of a tree that is read by its branches, with the number of its child or edge.
    Branch(TreePart, Term),
    /// A function, with what it has captured. None of that depends on the position.
    Closure(FunctionId, Rc<[SymbolicValue]>),
    /// The points of a `gain`, and the position that it leaves. That is `END` if it gives none.
    Gain(Term, Rc<SymbolicValue>),
    Choice(Rc<Conditional<SymbolicValue>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeral {
    Decimal,
    Binary,
    /// One decimal digit.
    Digit,
    /// The character with this code.
    Letter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreePart {
    Whole,
    /// The root, or any node while a recursive function is being defined.
    Root,
    Child,
    /// The ends of an edge.
    Upper,
    Lower,
    /// The tree without an edge and all below it.
    Pruned,
    /// The tree below a child of the root.
    Subtree,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Items {
    pub class: Container,
    pub order: ItemOrder,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Tuple,
    List,
    Set,
    Range,
    Split,
    /// Its items are pairs of a key and a value.
    Dict,
    /// The keys, the values or the items of a dict.
    View,
    /// What an iterator has yet to give.
    Iterator,
    /// A string. Its items are letters.
    Text,
    /// A dict whose keys are nodes. Its items are the pairs that were stored, in order.
    NodeTable,
}

/// How faithful the pieces are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemOrder {
    Exact,
    /// The items come in another order.
    Shuffled,
    /// As well, repeats may be gone.
    Loose,
}

/// A run of items, as a comprehension: `value for binders if guard`.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub binders: Vec<Binder>,
    pub guard: Formula,
    pub value: SymbolicValue,
}

impl SymbolicValue {
    pub const NONE: Self = Self::Other(Const::None);

    pub fn tuple(values: impl IntoIterator<Item = Self>) -> Self {
        Items::of(Container::Tuple, values).into()
    }

    pub fn end() -> Self {
        Items::of(Container::Split, []).into()
    }

    pub fn constant(constant: &Const) -> Self {
        match constant {
            Const::Int(n) => Self::Int(i128::from(*n).into()),
            Const::Big(n) => n.to_i128().map_or(Self::Missing, |n| Self::Int(n.into())),
            Const::Bool(truth) => Self::Bool(Formula::Constant(*truth)),
            other => Self::Other(other.clone()),
        }
    }

    pub fn data(data: &Data) -> Self {
        let items = |class, items: &[Data]| Items::of(class, items.iter().map(Self::data));
        match data {
            Data::Const(constant) => Self::constant(constant),
            Data::Tuple(all) => items(Container::Tuple, all).into(),
            Data::List(all) => items(Container::List, all).into(),
            Data::Set(all) => Items { order: ItemOrder::Shuffled, ..items(Container::Set, all) }.into(),
            Data::Dict(all) => {
                Items::of(Container::Dict, all.iter().map(|(key, value)| Self::tuple([key, value].map(Self::data))))
                    .into()
            }
            &Data::Range(start, stop, step) => {
                let [start, stop] = [start, stop].map(|bound| Term::from(i128::from(bound)));
                Items::over(Container::Range, Set::Range { start, stop: Some(stop), step: step.into() }).into()
            }
        }
    }

    /// The value of a field, whose words begin at `next`.
    pub fn field(kind: &Kind, next: &mut usize) -> Self {
        let mut word = || {
            *next += 1;
            Term::field(*next - 1)
        };
        match kind {
            Kind::Bool => Self::Bool(Formula::ge(word(), 1)),
            Kind::Tree => Self::Tree { size: word(), degree: word(), own: true },
            Kind::Record(items) => Self::tuple(items.iter().map(|item| Self::field(item, next))),
            Kind::Heaps | Kind::Sequence(_) => {
                let mut items = Items::over(Container::Tuple, Set::range(0, word()));
                items.pieces[0].value = Self::Int(items.pieces[0].binders[0].term().unary(Function::Item));
                items.into()
            }
            Kind::Str => {
                let mut items = Items::over(Container::Text, Set::range(0, word()));
                let code = items.pieces[0].binders[0].term().unary(Function::Item);
                items.pieces[0].value = Self::Numeral(Numeral::Letter, code);
                items.into()
            }
            _ => Self::Int(word()),
        }
    }

    /// `then if test else otherwise`
    pub fn choose(test: &Formula, then: Self, otherwise: Self) -> Self {
        match (test, then, otherwise) {
            (Formula::Constant(false), _, otherwise) => otherwise,
            (_, then, otherwise) if *test == Formula::TRUE || then == otherwise => then,
            (_, Self::Int(a), Self::Int(b)) => Self::Int(Term::choose(test.clone(), a, b)),
            (_, Self::Bool(a), Self::Bool(b)) => Self::Bool(Formula::choose(test.clone(), a, b)),
            (_, then, otherwise) => Self::Choice(Rc::new(Conditional { test: test.clone(), then, otherwise })),
        }
    }

    /// The value as a number, which a truth value is too.
    pub fn term(&self) -> Option<Term> {
        match self {
            Self::Int(term) => Some(term.clone()),
            Self::Bool(test) => Some(test.clone().into()),
            Self::Choice(choice) => {
                Some(Term::choose(choice.test.clone(), choice.then.term()?, choice.otherwise.term()?))
            }
            _ => None,
        }
    }

    /// Where `test` holds of the alternative that is chosen.
    pub fn when(&self, test: &impl Fn(&Self) -> bool) -> Formula {
        match self {
            Self::Choice(choice) => {
                Formula::choose(choice.test.clone(), choice.then.when(test), choice.otherwise.when(test))
            }
            _ => Formula::Constant(test(self)),
        }
    }

    /// The value wherever the alternative that is chosen is not missing.
    pub fn without_missing(&self) -> Option<Self> {
        match self {
            Self::Missing => None,
            Self::Choice(choice) => match (choice.then.without_missing(), choice.otherwise.without_missing()) {
                (Some(then), Some(otherwise)) => Some(Self::choose(&choice.test, then, otherwise)),
                (then, otherwise) => then.or(otherwise),
            },
            _ => Some(self.clone()),
        }
    }

    /// Whether `test` holds of this value or of one within it.
    pub fn holds(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Items(items) => items.pieces.iter().any(|piece| {
                    let scope = Formula::all(piece.binders.iter().map(Binder::constraint));
                    test(&Self::Bool(scope)) || test(&Self::Bool(piece.guard.clone())) || piece.value.holds(test)
                }),
                Self::Tree { size, degree, .. } => test(&Self::Int(size.clone())) || test(&Self::Int(degree.clone())),
                Self::Numeral(_, term) | Self::Branch(_, term) => test(&Self::Int(term.clone())),
                Self::Node(terms) => terms.iter().any(|term| test(&Self::Int(term.clone()))),
                Self::Gain(points, position) => test(&Self::Int(points.clone())) || position.holds(test),
                Self::Choice(choice) => {
                    test(&Self::Bool(choice.test.clone())) || choice.then.holds(test) || choice.otherwise.holds(test)
                }
                _ => false,
            }
    }

    pub fn has(&self, test: &impl Fn(&Factor) -> bool) -> bool {
        self.holds(&mut |value| match value {
            Self::Int(term) => term.has(test),
            Self::Bool(formula) => formula.has(test),
            _ => false,
        })
    }

    /// As [`Symbolic::size`].
    pub fn size(&self, most: usize) -> usize {
        let mut nodes = 0;
        self.holds(&mut |value| {
            nodes += match value {
                Self::Int(term) => term.size(most).max(1),
                Self::Bool(formula) => formula.size(most),
                _ => 1,
            };
            nodes >= most
        });
        nodes
    }

    /// Does not look into lists that can change.
    pub fn replace(&self, pairs: &[(Factor, Term)]) -> Self {
        match self {
            Self::Missing | Self::Other(_) | Self::Global(_) | Self::List(_) | Self::Closure(..) => self.clone(),
            Self::Branch(part, term) => Self::Branch(*part, term.replace(pairs)),
            Self::Numeral(kind, term) => Self::Numeral(*kind, term.replace(pairs)),
            Self::Int(term) => Self::Int(term.replace(pairs)),
            Self::Bool(formula) => Self::Bool(formula.replace(pairs)),
            Self::Items(items) => {
                Items { pieces: items.pieces.iter().map(|piece| piece.renamed(pairs)).collect(), ..**items }.into()
            }
            Self::Tree { size, degree, own } => {
                Self::Tree { size: size.replace(pairs), degree: degree.replace(pairs), own: *own }
            }
            Self::Node(terms) => Self::Node(Rc::new(terms.each_ref().map(|term| term.replace(pairs)))),
            Self::Gain(points, position) => Self::Gain(points.replace(pairs), position.replace(pairs).into()),
            Self::Choice(choice) => {
                Self::choose(&choice.test.replace(pairs), choice.then.replace(pairs), choice.otherwise.replace(pairs))
            }
        }
    }

    /// The ways that this value can be, each without choices or single items that may be absent. `None` if there
    /// are too many.
    pub fn cases(&self) -> Option<Vec<(Formula, Self)>> {
        let under = |test: Formula, value: &Self| {
            Some(value.cases()?.into_iter().map(move |(case, value)| (test.clone() & case, value)))
        };
        let mut cases: Vec<_> = match self {
            Self::Choice(choice) => {
                under(choice.test.clone(), &choice.then)?.chain(under(!&choice.test, &choice.otherwise)?).collect()
            }
            Self::Items(items) => {
                let mut cases = vec![(Formula::TRUE, Vec::new())];
                for piece in &items.pieces {
                    let ways: Vec<(Formula, Option<Piece>)> = if piece.binders.is_empty() {
                        let present = under(piece.guard.clone(), &piece.value)?;
                        present.map(|(case, value)| (case, Some(value.into()))).chain([(!&piece.guard, None)]).collect()
                    } else {
                        vec![(Formula::TRUE, Some(piece.clone()))]
                    };
                    let joined = itertools::iproduct!(&cases, &ways).map(|((before, pieces), (case, piece))| {
                        (before.clone() & case.clone(), pieces.iter().chain(piece).cloned().collect())
                    });
                    cases = joined.filter(|case| case.0 != Formula::FALSE).collect();
                    if cases.len() > MOST_CASES {
                        return None;
                    }
                }
                cases.into_iter().map(|(case, pieces)| (case, Items { pieces, ..**items }.into())).collect()
            }
            _ => vec![(Formula::TRUE, self.clone())],
        };
        cases.retain(|case| case.0 != Formula::FALSE);
        (cases.len() <= MOST_CASES).then_some(cases)
    }
}

impl From<Items> for SymbolicValue {
    fn from(items: Items) -> Self {
        Self::Items(Rc::new(items))
    }
}

impl From<SymbolicValue> for Piece {
    fn from(value: SymbolicValue) -> Self {
        Self { binders: Vec::new(), guard: Formula::TRUE, value }
    }
}

impl Piece {
    /// The same run with new variables, and with `pairs` replaced.
    pub fn renamed(&self, pairs: &[(Factor, Term)]) -> Self {
        let mut pairs = pairs.to_vec();
        let mut rename = |old: &Binder| {
            let new = Binder::fresh(old.set.replace(&pairs));
            pairs.insert(0, (Factor::Var(old.var), new.term()));
            new
        };
        let binders = self.binders.iter().map(&mut rename).collect();
        Self { binders, guard: self.guard.replace(&pairs), value: self.value.replace(&pairs) }
    }

    /// Whether some item of the run satisfies `test`.
    pub fn exists(&self, test: Formula) -> Formula {
        Formula::exists(&self.binders, self.guard.clone() & test)
    }

    pub fn count(&self) -> Term {
        match &self.binders[..] {
            [Binder { set: Set::Range { start, stop: Some(stop), step }, .. }] if self.guard == Formula::TRUE => {
                let reach = (stop - start) * step.signum() + (step.abs() - 1);
                reach.binary(Function::Div, step.abs()).binary(Function::Max, 0)
            }
            all => {
                all.iter().rfold(self.guard.clone().into(), |sum, each| Term::fold(Function::Add, each.clone(), sum))
            }
        }
    }
}

impl Items {
    pub fn of(class: Container, values: impl IntoIterator<Item = SymbolicValue>) -> Self {
        Self { class, order: ItemOrder::Exact, pieces: values.into_iter().map(Piece::from).collect() }
    }

    /// The members of a set of integers.
    pub fn over(class: Container, set: Set) -> Self {
        let binder = Binder::fresh(set);
        let piece = Piece { value: SymbolicValue::Int(binder.term()), guard: Formula::TRUE, binders: vec![binder] };
        Self { class, order: ItemOrder::Exact, pieces: vec![piece] }
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.class, Container::Tuple | Container::List | Container::Range | Container::Text)
    }

    /// How many items there are, with any repeats.
    pub fn count(&self) -> Term {
        self.pieces.iter().fold(Term::from(0), |sum, piece| sum + piece.count())
    }

    /// The items, if they can simply be listed in order.
    pub fn fixed(&self) -> Option<Vec<&SymbolicValue>> {
        self.listed().filter(|_| self.order == ItemOrder::Exact)
    }

    /// The same in any order, perhaps with repeats.
    pub fn listed(&self) -> Option<Vec<&SymbolicValue>> {
        let plain = |piece: &Piece| piece.binders.is_empty() && piece.guard == Formula::TRUE;
        self.pieces.iter().map(|piece| plain(piece).then_some(&piece.value)).collect()
    }

    /// The keys and the values of a dict.
    pub fn entries(&self) -> Option<Vec<[&SymbolicValue; 2]>> {
        let pairs = self.fixed().filter(|_| self.class == Container::Dict)?.into_iter();
        pairs
            .map(|pair| if let SymbolicValue::Items(pair) = pair { pair.fixed()?.try_into().ok() } else { None })
            .collect()
    }

    /// Whether `True` or `False` may be among the items, at any depth.
    pub fn hold_truth(&self) -> bool {
        fn is_or_holds_truth(value: &SymbolicValue) -> bool {
            match value {
                SymbolicValue::Choice(choice) => {
                    is_or_holds_truth(&choice.then) || is_or_holds_truth(&choice.otherwise)
                }
                SymbolicValue::Items(items) => items.hold_truth(),
                _ => matches!(value, SymbolicValue::Bool(_)),
            }
        }
        self.pieces.iter().any(|piece| is_or_holds_truth(&piece.value))
    }

    /// Whether no item comes twice, because each is the value of the one variable.
    pub fn are_distinct(&self) -> bool {
        let [Piece { binders, value, .. }] = &self.pieces[..] else { return false };
        matches!(&binders[..], [only] if *value == SymbolicValue::Int(only.term()))
    }

    /// The item at an index that is in range, if the items are [dense](Self::dense).
    pub fn nth(&self, index: &Term) -> Option<SymbolicValue> {
        let (piece, start, step) = self.dense()?;
        Some(piece.value.replace(&[(Factor::Var(piece.binders[0].var), start + index * step)]))
    }

    /// The start and the step, if there is one item for each number of a range.
    pub fn dense(&self) -> Option<(&Piece, &Term, i128)> {
        let [piece] = &self.pieces[..] else { return None };
        let [Binder { set: Set::Range { start, stop: Some(_), step }, .. }] = &piece.binders[..] else { return None };
        (self.order == ItemOrder::Exact && piece.guard == Formula::TRUE).then_some((piece, start, *step))
    }
}
