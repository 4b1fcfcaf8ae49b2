//! Evaluates a formula on one small question. The finder uses this to tabulate its terms; a finished law is compiled
//! from its Python instead, so that what is checked is what is printed.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use lastmove_automata::Numeration;
use lastmove_game::{Tree, Value, numbers};

use super::{Expr, Op};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Evaluated {
    Int(i64),
    Seq(Rc<[Evaluated]>),
    /// Each node's children. Node 0 is the root, and parents come first.
    Tree(Rc<[Vec<usize>]>),
}

/// The names in sight, innermost last.
pub(crate) type NamesInSight = Vec<(Arc<str>, Evaluated)>;

impl From<&Value> for Evaluated {
    fn from(value: &Value) -> Self {
        match value {
            Value::Int(n) => Self::Int(*n),
            Value::Bool(truth) => Self::Int((*truth).into()),
            Value::Str(text) => Self::ints(text.chars().map(|c| u32::from(c).into())),
            Value::Tuple(items) | Value::Set(items) => Self::Seq(items.iter().map(Self::from).collect()),
            Value::Tree(tree) => Self::Tree(children(tree).into()),
        }
    }
}

fn children(tree: &Tree) -> Vec<Vec<usize>> {
    let (mut children, mut path) = (vec![Vec::new(); tree.size()], Vec::<usize>::new());
    for (node, &depth) in tree.depths().iter().enumerate() {
        path.truncate(depth as usize);
        path.last().inspect(|&&parent| children[parent].push(node));
        path.push(node);
    }
    children
}

impl Evaluated {
    fn ints(items: impl IntoIterator<Item = i64>) -> Self {
        Self::Seq(items.into_iter().map(Self::Int).collect())
    }

    pub(crate) fn int(&self) -> Option<i64> {
        if let Self::Int(n) = self { Some(*n) } else { None }
    }
}

impl Expr {
    /// `None` where Python would raise or a number outgrows 64 bits.
    pub(crate) fn value(&self, scope: &mut NamesInSight) -> Option<Evaluated> {
        let holds = |test: &Self, scope: &mut NamesInSight| match test.value(scope)? {
            Evaluated::Seq(items) => Some(!items.is_empty()),
            other => Some(other != Evaluated::Int(0)),
        };
        match self {
            Self::Int(n) => Some(Evaluated::Int(*n)),
            Self::Bool(truth) => Some(Evaluated::Int((*truth).into())),
            Self::Char(c) => Some(Evaluated::Int(u32::from(*c).into())),
            Self::Text(text) => Some(Evaluated::ints(text.chars().map(|c| u32::from(c).into()))),
            Self::Ints(items) => Some(Evaluated::ints(items.iter().copied())),
            Self::Name(name) => scope.iter().rfind(|entry| entry.0 == *name).map(|entry| entry.1.clone()),
            Self::Op(op, arguments) => match (op, &arguments[..]) {
                (Op::If, [test, a, b]) => if holds(test, scope)? { a } else { b }.value(scope),
                (Op::And, [a, b]) => Some(Evaluated::Int((holds(a, scope)? && holds(b, scope)?).into())),
                (Op::Or, [a, b]) => Some(Evaluated::Int((holds(a, scope)? || holds(b, scope)?).into())),
                (Op::Tuple, items) => items.iter().map(|it| it.value(scope)).collect::<Option<_>>().map(Evaluated::Seq),
                (_, [a]) => apply(*op, &[a.value(scope)?]),
                (_, [a, b]) => apply(*op, &[a.value(scope)?, b.value(scope)?]),
                (_, [a, b, c]) => apply(*op, &[a.value(scope)?, b.value(scope)?, c.value(scope)?]),
                _ => None,
            },
            Self::Call(..) => None,
            Self::Each(each) => {
                let Evaluated::Seq(items) = each.over.value(scope)? else { return None };
                let (at, mut terms) = (scope.len(), Vec::with_capacity(items.len()));
                scope
                    .extend([&each.item].into_iter().chain(&each.second).map(|name| (name.clone(), Evaluated::Int(0))));
                let done = items.iter().try_for_each(|item| {
                    match (item, &mut scope[at..]) {
                        (_, [only]) => only.1 = item.clone(),
                        (Evaluated::Seq(pair), [first, second]) => {
                            (first.1, second.1) = pair.iter().cloned().collect_tuple()?;
                        }
                        _ => return None,
                    }
                    if each.filter.as_ref().map_or(Some(true), |filter| holds(filter, scope))? {
                        terms.push(each.term.value(scope)?);
                    }
                    Some(())
                });
                scope.truncate(at);
                done.map(|()| Evaluated::Seq(terms.into()))
            }
        }
    }
}

fn apply(op: Op, arguments: &[Evaluated]) -> Option<Evaluated> {
    use Evaluated::{Int, Seq};
    Some(match (op, arguments) {
        (Op::Range, &[Int(stop @ ..10_000)]) => Evaluated::ints(0..stop),
        (Op::Factors, &[Int(n)]) => Evaluated::ints(numbers::factorise(n)),
        (Op::Digits, &[Int(n), Int(base)]) => {
            let rests = std::iter::successors(Some(n), |rest| Some(rest / base));
            Evaluated::ints(rests.take_while(|&rest| rest > 0).map(|rest| rest % base))
        }
        (Op::Zeckendorf, &[Int(n)]) => {
            let places = Numeration::Zeckendorf.digits(n.max(0).into()).into_iter().rev();
            let parts = places.zip(Numeration::Zeckendorf.weights()).filter(|place| place.0 == 1);
            Evaluated::ints(parts.map(|place| place.1 as i64).sorted().rev())
        }
        (_, &[Int(a)]) => Int(op.of(a)?),
        (_, &[Int(a), Int(b)]) => Int(op.between(a, b)?),
        (Op::Eq | Op::Ne, [a, b]) => Int(((a == b) == (op == Op::Eq)).into()),
        (Op::In | Op::NotIn, [item, Seq(items)]) => Int((items.contains(item) == (op == Op::In)).into()),
        (_, [Seq(items), rest @ ..]) => of_sequence(op, items, rest)?,
        (_, [Evaluated::Tree(children), rest @ ..]) => {
            of_tree(op, children, rest.first().and_then(Evaluated::int).unwrap_or(0))?
        }
        _ => return None,
    })
}

fn of_sequence(op: Op, items: &[Evaluated], rest: &[Evaluated]) -> Option<Evaluated> {
    use Evaluated::{Int, Seq};
    let fold = |op: Op| items.iter().try_fold(0, |total, item| op.between(total, item.int()?)).map(Int);
    let place = |index: i64| if index < 0 { index + items.len() as i64 } else { index };
    let clamp = |index: i64| place(index).clamp(0, items.len() as i64) as usize;
    let numbers = || items.iter().map(Evaluated::int).collect::<Option<Vec<i64>>>();
    let rows = || -> Option<Vec<&[Evaluated]>> {
        items.iter().map(|row| if let Seq(cells) = row { Some(&cells[..]) } else { None }).collect()
    };
    let prefixes = |op: Op| {
        let mut totals = numbers()?;
        for at in 1..totals.len() {
            totals[at] = op.between(totals[at - 1], totals[at])?;
        }
        Some(Evaluated::ints(totals))
    };
    let pair = |first: Evaluated, second: &Evaluated| Seq([first, second.clone()].into());
    Some(match (op, rest) {
        (Op::Zip, [Seq(others)]) => Seq(items.iter().zip(others.iter()).map(|(a, b)| pair(a.clone(), b)).collect()),
        (Op::Enumerate, []) => Seq((0..).zip(items).map(|(at, item)| pair(Int(at), item)).collect()),
        (Op::PrefixSums, []) => prefixes(Op::Add)?,
        (Op::PrefixMaxima, []) => prefixes(Op::Max)?,
        (Op::PrefixMinima, []) => prefixes(Op::Min)?,
        (Op::Blocks, []) => Evaluated::ints(items.chunk_by(|a, b| a == b).map(|run| run.len() as i64)),
        (Op::Gaps, &[Int(start)]) => {
            let steps = [start].into_iter().chain(numbers()?).tuple_windows();
            Seq(steps.map(|(before, item)| item.checked_sub(before).map(Int)).collect::<Option<_>>()?)
        }
        (Op::Cancelled, []) => {
            let mut left: Vec<Evaluated> = Vec::new();
            for item in items {
                if left.pop_if(|last| last == item).is_none() {
                    left.push(item.clone());
                }
            }
            Seq(left.into())
        }
        (Op::Reduced, []) => {
            let divisor = fold(Op::Gcd)?.int()?.max(1);
            Evaluated::ints(numbers()?.into_iter().map(|item| item / divisor))
        }
        (Op::BitColumns, []) => {
            let numbers = numbers()?;
            let bits = Op::BitLength.of(numbers.iter().copied().max().unwrap_or(0))?.min(63);
            Evaluated::ints((0..bits).map(|bit| numbers.iter().map(|item| item >> bit & 1).sum()))
        }
        (Op::Cells, []) => Seq(rows()?.concat().into()),
        (Op::Columns, []) => {
            let rows = rows()?;
            let width = rows.iter().map(|row| row.len()).min().unwrap_or(0);
            Seq((0..width).map(|at| Seq(rows.iter().map(|row| row[at].clone()).collect())).collect())
        }
        (Op::FinalState, [Seq(symbols)]) => {
            let (rows, index) = (rows()?, |value: &Evaluated| usize::try_from(value.int()?).ok());
            symbols.iter().try_fold(Int(0), |state, symbol| rows.get(index(&state)?)?.get(index(symbol)?).cloned())?
        }
        (Op::Len, []) => Int(items.len() as i64),
        (Op::Item, &[Int(index)]) => items.get(usize::try_from(place(index)).ok()?)?.clone(),
        (Op::Count, [wanted]) => Int(items.iter().filter(|&item| item == wanted).count() as i64),
        (Op::Index, [wanted]) => Int(items.iter().position(|item| item == wanted)? as i64),
        (Op::Slice, &[Int(from), Int(to)]) => Seq(items.get(clamp(from)..clamp(to)).unwrap_or_default().into()),
        (Op::Stride, &[Int(from @ 0..), Int(step @ 1..)]) => {
            Seq(items.iter().skip(from as usize).step_by(step as usize).cloned().collect())
        }
        (Op::Stride, &[Int(from @ ..0), Int(step @ ..0)]) => {
            Seq(items.iter().rev().skip(!from as usize).step_by(-step as usize).cloned().collect())
        }
        (Op::Sorted, []) => Seq(items.iter().cloned().sorted().collect()),
        (Op::Distinct, []) => Seq(items.iter().cloned().sorted().dedup().collect()),
        (Op::Sum, []) => fold(Op::Add)?,
        (Op::XorAll, []) => fold(Op::Xor)?,
        (Op::GcdAll, []) => fold(Op::Gcd)?,
        (Op::Least, default) => items.iter().min().or(default.first())?.clone(),
        (Op::Greatest, default) => items.iter().max().or(default.first())?.clone(),
        (Op::Mex, []) => Int((0..).find(|&n| !items.contains(&Int(n)))?),
        (Op::Any, []) => Int(items.iter().any(|item| *item != Int(0)).into()),
        (Op::Runs, [wanted]) => {
            Evaluated::ints(items.split(|item| item != wanted).map(|run| run.len() as i64).filter(|&length| length > 0))
        }
        _ => return None,
    })
}

fn of_tree(op: Op, children: &[Vec<usize>], node: i64) -> Option<Evaluated> {
    let degree = |v: usize| (children[v].len() + usize::from(v > 0)) as i64;
    let climb = |from_children: &dyn Fn(Vec<i64>) -> i64| {
        let mut values = vec![0; children.len()];
        for (v, below) in children.iter().enumerate().rev() {
            values[v] = from_children(below.iter().map(|&child| values[child]).collect());
        }
        values
    };
    let parent = |&v: &usize| children.iter().position(|below| below.contains(&v));
    let node = node as usize;
    Some(match op {
        Op::Len => Evaluated::Int(children.len() as i64),
        Op::Root => Evaluated::Int(0),
        Op::Nodes => Evaluated::ints(0..children.len() as i64),
        Op::Leaves => Evaluated::ints((0..children.len()).filter(|&v| degree(v) <= 1).map(|v| v as i64)),
        Op::Children => Evaluated::ints(children[node].iter().map(|&child| child as i64)),
        Op::Degree => Evaluated::Int(degree(node)),
        Op::Depth => Evaluated::Int(std::iter::successors(parent(&node), parent).count() as i64),
        Op::SubtreeSize => Evaluated::Int(climb(&|sizes| 1 + sizes.iter().sum::<i64>())[node]),
        Op::XorUp => Evaluated::Int(climb(&|values| values.iter().fold(0, |xor, value| xor ^ (value + 1)))[0]),
        Op::MexUp => Evaluated::Int(climb(&|values| (0..).find(|n| !values.contains(n)).unwrap_or(0))[0]),
        Op::Diameter => {
            let heights = climb(&|heights| heights.iter().max().map_or(0, |height| height + 1));
            let through = |below: &Vec<usize>| below.iter().map(|&child| heights[child] + 1).k_largest(2).sum();
            Evaluated::Int(children.iter().map(through).max()?)
        }
        _ => return None,
    })
}
