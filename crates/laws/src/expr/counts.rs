//! The lengths of some lists, in a form that the prover can read.
//!
//! A printed law builds the primes of a number, or the runs of a string, by a loop in which each round depends on the
//! last. Where it only counts them, the prover is given a plain sum from `counts.py` instead.

use std::cell::OnceCell;

use super::{Expr, Op};

/// The Python that defines what [`Expr::with_counts`] calls.
pub const COUNTS: &str = include_str!("counts.py");

const COUNTED: [(Op, &str); 3] =
    [(Op::Factors, "_count_factors"), (Op::Blocks, "_count_blocks"), (Op::Runs, "_count_runs")];

impl Expr {
    /// The same formula with those sums, unless it has no use for them.
    pub(crate) fn with_counts(&self) -> Option<Self> {
        let found = OnceCell::new();
        self.contains(&|part| part.as_count().is_some_and(|count| found.set((part.clone(), count)).is_ok()));
        let replaced = found.get().map(|(length, count)| self.replaced(length, count))?;
        Some(replaced.with_counts().unwrap_or(replaced))
    }

    fn as_count(&self) -> Option<Self> {
        let [Self::Op(op, arguments)] = self.as_op(Op::Len)? else { return None };
        COUNTED.iter().find(|counted| counted.0 == *op).map(|(_, name)| Self::Call(name, arguments.clone()))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use lastmove_game::{Budget, Field, Kind, Position, Value};

    use super::*;
    use crate::Subject;
    use crate::statement::{Statement, source};

    #[test]
    fn each_count_is_the_length_that_it_stands_for() {
        let fields = [("n", Kind::Int), ("s", Kind::Str)].map(|(name, kind)| Field { name: name.into(), kind });
        let (n, s) = (Expr::name("n"), Expr::name("s"));
        for list in [n.apply(Op::Factors), s.apply(Op::Blocks), s.with(Op::Runs, Expr::Char('a'))] {
            let length = list.apply(Op::Len);
            let [mut printed, mut counted] = [length.clone(), length.with_counts().unwrap()].map(|formula| {
                let source = source(Subject::GRUNDY, &fields, &formula, Some(COUNTS));
                Statement::compile(&source, Subject::GRUNDY, &fields, &Budget::unlimited()).unwrap()
            });
            let texts = (0..=6).flat_map(|length| (0..length).map(|_| 'a'..='c').multi_cartesian_product());
            for (n, text) in (-5..).zip(texts) {
                let question = Position(vec![Value::Int(n), Value::Str(text.into_iter().collect())]);
                assert_eq!(
                    counted.value(&question).unwrap(),
                    printed.value(&question).unwrap(),
                    "{length} at {question}"
                );
            }
        }
    }
}
