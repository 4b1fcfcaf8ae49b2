//! Prints a formula as a person would write it in Python.

use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;
use lastmove_game::quote;
use lastmove_terms::{Infix, Python};

use super::{Expr, Op};

/// Every global name that printed Python may use. A field with one of these names is printed under another.
pub(crate) const RESERVED: &str = "ACCEPTING NEXT Tree abs accepts any bit_columns block_lengths cancelled cells_of \
    columns_of diameter digits_of divided_by_gcd enumerate factors_of final_state gaps_of gcd int is_fibonacci is_prime isqrt \
    len max mex mex_up min next ord outcome prefix_maxima prefix_minima prefix_sums range reduce run_lengths set sorted sum xor \
    xor_below xor_up zeckendorf zip";

const IMPORTS: [(&str, &str, &[Op]); 6] = [
    ("functools", "reduce", &[Op::XorAll, Op::GcdAll]),
    ("math", "gcd", &[Op::Gcd, Op::GcdAll, Op::Reduced]),
    ("math", "isqrt", &[Op::Isqrt, Op::IsSquare, Op::IsFibonacci, Op::Golden, Op::TriangularRoot]),
    ("operator", "xor", &[Op::XorAll]),
    ("lastmove", "Tree", &[Op::Diameter, Op::XorUp, Op::MexUp]),
    ("lastmove", "is_prime", &[Op::IsPrime]),
];

/// The functions of `helpers.py`, each with the operations that need it.
const HELPERS: [(&str, &[Op]); 21] = [
    ("xor_below", &[Op::XorBelow]),
    ("is_fibonacci", &[Op::IsFibonacci]),
    ("digits_of", &[Op::Digits]),
    ("zeckendorf", &[Op::Zeckendorf]),
    ("factors_of", &[Op::Factors]),
    ("run_lengths", &[Op::Runs]),
    ("block_lengths", &[Op::Blocks]),
    ("cancelled", &[Op::Cancelled]),
    ("gaps_of", &[Op::Gaps]),
    ("prefix_sums", &[Op::PrefixSums]),
    ("prefix_maxima", &[Op::PrefixMaxima]),
    ("prefix_minima", &[Op::PrefixMinima]),
    ("divided_by_gcd", &[Op::Reduced]),
    ("bit_columns", &[Op::BitColumns]),
    ("cells_of", &[Op::Cells]),
    ("columns_of", &[Op::Columns]),
    ("final_state", &[Op::FinalState]),
    ("mex", &[Op::Mex, Op::MexUp]),
    ("diameter", &[Op::Diameter]),
    ("xor_up", &[Op::XorUp]),
    ("mex_up", &[Op::MexUp]),
];

fn infix(op: Op) -> Option<Infix> {
    Some(match op {
        Op::Or => Infix::Or,
        Op::And => Infix::And,
        Op::Eq => Infix::Eq,
        Op::Ne => Infix::Ne,
        Op::Lt => Infix::Lt,
        Op::Le => Infix::Le,
        Op::Gt => Infix::Gt,
        Op::Ge => Infix::Ge,
        Op::In => Infix::In,
        Op::NotIn => Infix::NotIn,
        Op::BitOr => Infix::BitOr,
        Op::Xor => Infix::Xor,
        Op::BitAnd => Infix::BitAnd,
        Op::Shr => Infix::Shr,
        Op::Add => Infix::Add,
        Op::Sub => Infix::Sub,
        Op::Mul => Infix::Mul,
        Op::FloorDiv => Infix::FloorDiv,
        Op::Mod => Infix::Mod,
        _ => return None,
    })
}

fn function(op: Op) -> &'static str {
    match op {
        Op::Abs => "abs",
        Op::Min | Op::Least => "min",
        Op::Max | Op::Greatest => "max",
        Op::Gcd => "gcd",
        Op::Isqrt => "isqrt",
        Op::IsPrime => "is_prime",
        Op::Digit => "int",
        Op::Ord => "ord",
        Op::Len => "len",
        Op::Sorted => "sorted",
        Op::Distinct => "set",
        Op::Range => "range",
        Op::Sum => "sum",
        Op::Any => "any",
        Op::Zip => "zip",
        Op::Enumerate => "enumerate",
        _ => HELPERS.iter().find(|(_, ops)| ops[0] == op).map_or("", |(name, _)| name),
    }
}

fn method(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::BitLength => "bit_length",
        Op::BitCount => "bit_count",
        Op::Count => "count",
        Op::Index => "index",
        Op::Nodes => "nodes",
        Op::Leaves => "leaves",
        Op::Children => "children",
        Op::Degree => "degree",
        Op::Depth => "depth",
        _ => return None,
    })
}

impl Expr {
    fn python(&self) -> Python {
        match self {
            _ if let Some(plainer) = self.spelt_out() => plainer.python(),
            Self::Int(n) => Python::integer(*n),
            Self::Bool(truth) => Python::truth(*truth),
            Self::Char(c) => Python::atom(quote(&c.to_string())),
            Self::Text(text) => Python::atom(quote(text)),
            Self::Ints(items) => Python::tuple(items.iter().copied().map(Python::integer)),
            Self::Name(name) => Python::atom(&**name),
            Self::Each(_) => Python::list([self.iterable()]),
            Self::Call(name, arguments) => Python::call(name, [Python::list(arguments.iter().map(Self::python))]),
            Self::Op(op, arguments) => self.operation(*op, arguments),
        }
    }

    /// A sequence that is only iterated over need not be a list.
    fn iterable(&self) -> Python {
        let Self::Each(each) = self else { return self.python() };
        let names = [&each.item].into_iter().chain(&each.second).join(", ");
        each.term.python().for_each(&names, &each.over.python(), each.filter.as_ref().map(Self::python))
    }

    fn operation(&self, op: Op, arguments: &[Self]) -> Python {
        let name = function(op);
        let reduce =
            |by, items: &Self| Python::call("reduce", [Python::atom(by), items.iterable(), Python::integer(0)]);
        match (op, arguments) {
            (_, [a, b]) if let Some(operator) = infix(op) => a.python().infix(operator, &b.python()),
            (_, [receiver, rest @ ..]) if let Some(name) = method(op) => {
                receiver.python().method(name, rest.iter().map(Self::python))
            }
            (Op::If, [test, a, b]) => test.python().choose(&a.python(), &b.python()),
            (Op::Not, [a]) => a.python().negated(),
            (Op::Neg, [a]) => a.python().minus(),
            (Op::Square, [a]) => a.python().infix(Infix::Pow, &Python::integer(2)),
            (Op::Min | Op::Max | Op::Gcd, _) => Python::call(name, self.chain(op).into_iter().map(Self::python)),

            (Op::Tuple, items) => Python::tuple(items.iter().map(Self::python)),
            (Op::Item, [items, index]) => items.python().subscript([Some(index.python())]),
            (Op::Slice, [items, from, to]) => {
                let from = (*from != Self::Int(0)).then(|| from.python());
                let to = (*to != items.apply(Op::Len)).then(|| to.python());
                items.python().subscript([from, to])
            }
            (Op::Stride, [items, from, step]) => {
                let from = (!matches!(from, Self::Int(0 | -1))).then(|| from.python());
                items.python().subscript([from, None, Some(step.python())])
            }
            (Op::XorAll, [items]) => reduce("xor", items),
            (Op::GcdAll, [items]) => reduce("gcd", items),
            (Op::Least, [places, default]) if places.lists_places() => {
                Python::call("next", [places.iterable(), default.python()])
            }
            (Op::Least | Op::Greatest, [items, default]) => {
                Python::call(name, [items.iterable(), default.python().keyword("default")])
            }
            (Op::Sum | Op::Any | Op::Least | Op::Greatest | Op::Sorted, [items]) => {
                Python::call(name, [items.iterable()])
            }

            (Op::Root, [tree]) => tree.python().attribute("root"),
            (Op::SubtreeSize, [tree, node]) => Python::call("len", [tree.python().method("subtree", [node.python()])]),
            _ => Python::call(name, arguments.iter().map(Self::python)),
        }
    }

    /// The import lines that the Python form needs.
    pub(crate) fn imports(&self) -> String {
        let needed = IMPORTS.iter().filter(|import| self.uses(import.2)).chunk_by(|import| import.0);
        let line = |(module, names): (_, itertools::Group<_, _, _>)| {
            format!("from {module} import {}\n", names.map(|import: &(_, &str, _)| import.1).join(", "))
        };
        needed.into_iter().map(line).collect()
    }

    /// Whether the Python form calls a function that a law's source has to define.
    pub fn needs_definitions(&self) -> bool {
        self.helpers().next().is_some() || self.contains(&|inner| matches!(inner, Self::Call(..)))
    }

    /// The definitions of the functions that the Python form calls.
    pub(crate) fn helpers(&self) -> impl Iterator<Item = &'static str> {
        // A checkout may have given the file other line ends.
        static FILE: LazyLock<String> = LazyLock::new(|| include_str!("helpers.py").replace("\r\n", "\n"));
        FILE.split("\n\n\n").map(str::trim_end).filter(|block| {
            HELPERS.iter().any(|(name, ops)| block.starts_with(&format!("def {name}(")) && self.uses(ops))
        })
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.python().fmt(f)
    }
}
