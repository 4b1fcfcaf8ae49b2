//! The formula of a law, as a tree that can be evaluated and printed.

mod arithmetic;
mod counts;
mod evaluation;
mod python;

use std::sync::Arc;

pub(crate) use counts::COUNTS;
pub(crate) use evaluation::{Evaluated, NamesInSight};
pub(crate) use python::RESERVED;

/// A formula over a question's fields. It means what its Python form means: integers are unbounded, `//` and `%`
/// round down, and a truth value counts as 0 or 1.
///
/// A value is a number, a tree or a sequence. A string is the sequence of its characters, and a record that of its
/// items.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Int(i64),
    Bool(bool),
    Char(char),
    /// A constant string.
    Text(Arc<str>),
    /// A constant tuple.
    Ints(Arc<[i64]>),
    /// A field of the question, or the item of an enclosing [`Expr::Each`].
    Name(Arc<str>),
    Op(Op, Arc<[Expr]>),
    Each(Arc<Each>),
    /// A function that the law's source defines, called with a list of these.
    Call(&'static str, Arc<[Expr]>),
}

/// `[term for item in over if filter]`, or `for item, second in` pairs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Each {
    pub term: Expr,
    pub item: Arc<str>,
    pub second: Option<Arc<str>>,
    pub over: Expr,
    pub filter: Option<Expr>,
}

/// An operation on arguments a, b and c.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    FloorDiv,
    Mod,
    BitAnd,
    BitOr,
    Xor,
    Shr,
    Neg,
    Square,
    Abs,
    Min,
    Max,
    Gcd,
    Isqrt,
    BitLength,
    BitCount,
    /// The greatest power of two that divides a.
    LowBit,
    TrailingZeros,
    OddPart,
    /// floor(a * (1 + sqrt 5) / 2)
    Golden,
    /// The greatest k with 1 + 2 + ... + k <= a.
    TriangularRoot,
    /// The xor of the natural numbers below a.
    XorBelow,
    /// `int(a)` and `ord(a)`, of a character.
    Digit,
    Ord,

    IsPrime,
    IsSquare,
    IsFibonacci,
    /// True of zero too.
    IsPowerOfTwo,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    NotIn,
    Not,
    And,
    Or,
    /// `b if a else c`
    If,

    /// The length of a sequence, or a tree's number of nodes.
    Len,
    Item,
    /// `a.count(b)`
    Count,
    /// `a.index(b)`
    Index,
    /// `a[b:c]`
    Slice,
    /// `a[b::c]`
    Stride,
    Sorted,
    /// `set(a)`
    Distinct,
    Range,
    Sum,
    XorAll,
    GcdAll,
    /// `min(a)`, or `min(a, default=b)`. So for the next.
    Least,
    Greatest,
    /// The least natural number that is not in a.
    Mex,
    Any,
    /// The digits of a in base b, least significant first.
    Digits,
    /// The Fibonacci numbers that add up to a with no two neighbours, descending.
    Zeckendorf,
    /// The primes of a with their repeats, ascending.
    Factors,
    /// The lengths of the runs of b in a.
    Runs,
    /// The lengths of all runs of equal items.
    Blocks,
    /// What is left when equal neighbours are removed in pairs.
    Cancelled,
    /// Each item of a less the one before it, and the first less b.
    Gaps,
    PrefixSums,
    PrefixMaxima,
    PrefixMinima,
    /// The items divided by their gcd.
    Reduced,
    /// For each bit, how many items have it.
    BitColumns,
    /// The items of all rows.
    Cells,
    /// The columns of a grid.
    Columns,
    /// A tuple of the arguments.
    Tuple,
    /// The state in which the automaton with the transitions a ends, once it has read the symbols b.
    FinalState,
    /// These two can only be iterated over.
    Zip,
    Enumerate,

    Root,
    Nodes,
    Leaves,
    /// Of node b in the tree a. So for the next three.
    Children,
    Degree,
    Depth,
    SubtreeSize,
    /// The number of edges on the longest path.
    Diameter,
    /// The root's value, where a node's is the xor of one more than each child's.
    XorUp,
    /// The root's value, where a node's is the mex of its children's.
    MexUp,
}

impl From<i64> for Expr {
    fn from(n: i64) -> Self {
        Self::Int(n)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl Expr {
    pub(crate) fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    pub(crate) fn op(op: Op, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Op(op, arguments.into_iter().collect())
    }

    pub(crate) fn apply(&self, op: Op) -> Self {
        match (self.as_op(Op::Sorted), op) {
            (Some([items]), Op::Len | Op::Sum | Op::XorAll | Op::Least | Op::Greatest) => items.apply(op),
            (_, Op::Len) if let Some(each) = self.as_plain_map() => each.over.apply(op),
            _ => Self::op(op, [self.clone()]),
        }
    }

    /// This comprehension, if it has one term for each item of a sequence.
    pub(crate) fn as_plain_map(&self) -> Option<&Each> {
        match self {
            Self::Each(each) if each.filter.is_none() && each.second.is_none() => Some(each),
            _ => None,
        }
    }

    pub(crate) fn with(&self, op: Op, other: impl Into<Self>) -> Self {
        let other = other.into();
        match (op, self.as_op(Op::Sub)) {
            (Op::Sub, Some([first, taken])) if *first == other => taken.apply(Op::Neg),
            (Op::Eq | Op::Ne, _) if let Some(test) = self.is_chosen_by(&other).or_else(|| other.is_chosen_by(self)) => {
                if op == Op::Eq {
                    test
                } else {
                    test.negated()
                }
            }
            _ => Self::op(op, [self.clone(), other]),
        }
    }

    /// Where this number is one side of a `min` or a `max`, the comparison that says that it is the result.
    fn is_chosen_by(&self, extreme: &Self) -> Option<Self> {
        let Self::Op(op @ (Op::Min | Op::Max), sides) = extreme else { return None };
        let rival = &sides[1 - sides.iter().position(|side| side == self)?];
        Some(rival.with(if *op == Op::Max { Op::Le } else { Op::Ge }, self))
    }

    pub(crate) fn choose(&self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        match self.as_op(Op::Not) {
            Some([test]) => test.choose(otherwise.into(), then.into()),
            _ => Self::op(Op::If, [self.clone(), then.into(), otherwise.into()]),
        }
    }

    pub(crate) fn as_op(&self, wanted: Op) -> Option<&[Self]> {
        match self {
            Self::Op(op, arguments) if *op == wanted => Some(arguments),
            _ => None,
        }
    }

    /// This number plus a constant, which joins one that is there.
    pub(crate) fn plus(&self, offset: i64) -> Self {
        match (self, self.as_op(Op::Add), self.as_op(Op::Sub)) {
            (Self::Int(n), ..) => Self::Int(n + offset),
            (_, Some([rest, Self::Int(n)]), _) => rest.plus(offset + n),
            (_, _, Some([rest, Self::Int(n)])) => rest.plus(offset - n),
            _ if offset == 0 => self.clone(),
            _ => self.with(if offset > 0 { Op::Add } else { Op::Sub }, offset.abs()),
        }
    }

    /// A comparison with a constant, with whatever is subtracted moved across.
    pub(crate) fn compared(&self, op: Op, bound: i64) -> Self {
        match (self.as_op(Op::Add), self.as_op(Op::Sub), op, bound) {
            (Some([rest, Self::Int(n)]), ..) => rest.compared(op, bound - n),
            (_, Some([a, b]), Op::Le, -1) if !matches!(b, Self::Int(_)) => a.with(Op::Lt, b),
            (_, Some([a, b]), ..) => a.with(op, b.plus(bound)),
            (.., Op::Le, -1) => self.with(Op::Lt, 0),
            _ => self.with(op, bound),
        }
    }

    /// Whether this number is one of `members`, which are ascending.
    pub(crate) fn among(&self, members: &[i64]) -> Self {
        match members {
            [] => Self::Bool(false),
            [only] => self.with(Op::Eq, *only),
            _ => self.with(Op::In, Self::Ints(members.into())),
        }
    }

    /// Whether this number leaves one of `residues`, which are ascending, in the shortest form.
    pub(crate) fn leaves(&self, modulus: i64, residues: &[i64]) -> Self {
        let others: Vec<i64> = (0..modulus).filter(|residue| residues.binary_search(residue).is_err()).collect();
        let rest = self.with(Op::Mod, modulus);
        let is_start = |set: &[i64]| set.len() > 2 && set.last() == Some(&(set.len() as i64 - 1));
        match () {
            () if residues.is_empty() || others.is_empty() => Self::Bool(others.is_empty()),
            () if residues.len() == 1 => rest.among(residues),
            () if others.len() == 1 => rest.among(&others).negated(),
            () if is_start(residues) => rest.with(Op::Lt, residues.len() as i64),
            () if is_start(&others) => rest.with(Op::Ge, others.len() as i64),
            () if others.len() < residues.len() => rest.among(&others).negated(),
            () => rest.among(residues),
        }
    }

    /// The opposite of this truth value, with the `not` pushed in as far as it goes.
    pub(crate) fn negated(&self) -> Self {
        const OPPOSITES: [(Op, Op); 4] = [(Op::Eq, Op::Ne), (Op::Lt, Op::Ge), (Op::Le, Op::Gt), (Op::In, Op::NotIn)];
        let (op, arguments) = match self {
            Self::Bool(truth) => return Self::Bool(!truth),
            Self::Op(op, arguments) => (*op, &arguments[..]),
            _ => return self.apply(Op::Not),
        };
        let opposite = OPPOSITES.iter().find_map(|&(a, b)| (op == a).then_some(b).or((op == b).then_some(a)));
        match (op, arguments, opposite) {
            (Op::Eq, [parity, Self::Int(bit)], _) if matches!(parity.as_op(Op::Mod), Some([_, Self::Int(2)])) => {
                parity.with(Op::Eq, 1 - bit)
            }
            (.., Some(opposite)) => Self::Op(opposite, arguments.into()),
            (Op::Not, [inner], _) => inner.clone(),
            (Op::And, [a, b], _) => a.negated().or(&b.negated()),
            (Op::Or, [a, b], _) => a.negated().and(&b.negated()),
            (Op::If, [test, a, b], _) => test.choose(a.negated(), b.negated()),
            (Op::IsSquare | Op::IsPowerOfTwo, ..) => self.spelt_out().map_or_else(|| self.clone(), |it| it.negated()),
            _ => self.apply(Op::Not),
        }
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        self.join(Op::And, true, other)
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        self.join(Op::Or, false, other)
    }

    fn join(&self, op: Op, neutral: bool, other: &Self) -> Self {
        match (self, other) {
            (Self::Bool(truth), rest) | (rest, Self::Bool(truth)) if *truth == neutral => rest.clone(),
            (Self::Bool(_), _) | (_, Self::Bool(_)) => Self::Bool(!neutral),
            _ => self.with(op, other),
        }
    }

    /// `[term(item) for item in self]`. A comprehension of a comprehension is written as one.
    pub(crate) fn each(&self, item: &str, term: impl FnOnce(&Self) -> Self) -> Self {
        let inner = self.as_each(item);
        Self::Each(Arc::new(Each { term: term(&inner.term), ..inner }))
    }

    /// `[item for item in self if test(item)]`
    pub(crate) fn keep(&self, item: &str, test: impl FnOnce(&Self) -> Self) -> Self {
        let inner = self.as_each(item);
        let filter = inner.filter.clone().unwrap_or(Self::Bool(true)).and(&test(&inner.term));
        Self::Each(Arc::new(Each { filter: Some(filter), ..inner }))
    }

    /// `[term(first, second) for first, second in self]`
    pub(crate) fn pairs(&self, [first, second]: [&str; 2], term: impl FnOnce(&Self, &Self) -> Self) -> Self {
        let term = term(&Self::name(first), &Self::name(second));
        Self::Each(Arc::new(Each {
            term,
            item: first.into(),
            second: Some(second.into()),
            over: self.clone(),
            filter: None,
        }))
    }

    /// `[index for index, item in enumerate(self) if test(item)]`
    pub(crate) fn places(&self, names: [&str; 2], test: impl FnOnce(&Self) -> Self) -> Self {
        let (over, name, item) = match self.as_plain_map() {
            Some(each) => (&each.over, &*each.item, each.term.clone()),
            None => (self, names[1], Self::name(names[1])),
        };
        over.apply(Op::Enumerate).pairs([names[0], name], |index, _| index.clone()).keep(names[0], |_| test(&item))
    }

    /// Whether it is a list that [`Expr::places`] makes, and so ascends.
    fn lists_places(&self) -> bool {
        let Self::Each(each) = self else { return false };
        each.second.is_some() && each.over.as_op(Op::Enumerate).is_some() && each.term == Self::Name(each.item.clone())
    }

    /// `self[from::step]`
    pub(crate) fn stride(&self, from: i64, step: i64) -> Self {
        Self::op(Op::Stride, [self.clone(), from.into(), step.into()])
    }

    /// `self[from:to]`
    pub(crate) fn slice(&self, from: impl Into<Self>, to: impl Into<Self>) -> Self {
        Self::op(Op::Slice, [self.clone(), from.into(), to.into()])
    }

    fn as_each(&self, item: &str) -> Each {
        match self {
            Self::Each(each) => (**each).clone(),
            _ => Each { term: Self::name(item), item: item.into(), second: None, over: self.clone(), filter: None },
        }
    }

    /// This expression with `new` in place of each `old`.
    pub(crate) fn replaced(&self, old: &Self, new: &Self) -> Self {
        self.substituted(&[(old.clone(), new.clone())])
    }

    /// This expression with the second of each pair in place of the first, all at once.
    pub(crate) fn substituted(&self, pairs: &[(Self, Self)]) -> Self {
        let replace = |part: &Self| part.substituted(pairs);
        match self {
            _ if let Some((_, new)) = pairs.iter().find(|(old, _)| old == self) => new.clone(),
            Self::Op(op, arguments) => Self::op(*op, arguments.iter().map(replace)),
            Self::Each(each) => Self::Each(Arc::new(Each {
                term: replace(&each.term),
                item: each.item.clone(),
                second: each.second.clone(),
                over: replace(&each.over),
                filter: each.filter.as_ref().map(replace),
            })),
            _ => self.clone(),
        }
    }

    /// The operands of a chain of one associative operation.
    pub(crate) fn chain(&self, op: Op) -> Vec<&Self> {
        self.as_op(op).map_or_else(|| vec![self], |parts| parts.iter().flat_map(|part| part.chain(op)).collect())
    }

    /// Whether it lists many cases one by one, and says the same of all the rest.
    pub(crate) fn is_list_with_default(&self) -> bool {
        const MANY: usize = 12;
        let is_long = |part: &Self| matches!(part, Self::Ints(items) if items.len() > MANY);
        self.contains(&|part| match part {
            Self::Op(Op::If, arguments) => arguments[1].contains(&is_long) && matches!(arguments[2], Self::Int(_)),
            _ => false,
        }) || self.contains(&is_long) && !self.uses(&[Op::Mod, Op::FinalState])
    }

    /// Whether its value is `True` or `False`.
    pub(crate) fn is_truth(&self) -> bool {
        use Op::{Any, Eq, Ge, Gt, In, Le, Lt, Ne, NotIn};
        matches!(self, Self::Op(Eq | Ne | Lt | Le | Gt | Ge | In | NotIn | Any, _))
    }

    pub(crate) fn uses(&self, ops: &[Op]) -> bool {
        self.contains(&|part| matches!(part, Self::Op(op, _) if ops.contains(op)))
    }

    /// Whether this expression or one inside it passes `test`.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Op(_, arguments) => arguments.iter().any(|part| part.contains(test)),
                Self::Each(each) => {
                    [&each.term, &each.over].into_iter().chain(&each.filter).any(|it| it.contains(test))
                }
                _ => false,
            }
    }

    /// The same in plainer operations, if the outermost has no Python name of its own.
    fn spelt_out(&self) -> Option<Self> {
        let Self::Op(op, arguments) = self else { return None };
        let x = arguments.first()?;
        Some(match op {
            Op::LowBit => x.with(Op::BitAnd, x.apply(Op::Neg)),
            Op::TrailingZeros => x.apply(Op::LowBit).apply(Op::BitLength).plus(-1),
            Op::OddPart => x.with(Op::FloorDiv, x.apply(Op::LowBit)),
            Op::Golden => {
                let root = Self::Int(5).with(Op::Mul, x.as_op(Op::Abs).map_or(x, |inner| &inner[0]).apply(Op::Square));
                x.with(Op::Add, root.apply(Op::Isqrt)).with(Op::FloorDiv, 2)
            }
            Op::TriangularRoot => Self::Int(8).with(Op::Mul, x).plus(1).apply(Op::Isqrt).plus(-1).with(Op::FloorDiv, 2),
            Op::IsSquare => x.apply(Op::Isqrt).apply(Op::Square).with(Op::Eq, x),
            Op::IsPowerOfTwo if matches!(x.as_op(Op::Add), Some([_, Self::Int(_)])) => {
                x.plus(-1).with(Op::BitAnd, x).with(Op::Eq, 0)
            }
            Op::IsPowerOfTwo => x.with(Op::BitAnd, x.plus(-1)).with(Op::Eq, 0),
            _ => return None,
        })
    }
}
