//! What the prover can read of a formula.
//!
//! A printed law builds the primes of a number, or the runs of a string, by a loop in which each round depends on the
//! last. Where it only counts them, or their lengths beyond some bound, the prover is given a plain sum from
//! `counts.py` instead.

use std::cell::OnceCell;

use super::{Expr, Op};

/// The Python that defines what [`Expr::with_counts`] calls.
pub const COUNTS: &str = include_str!("counts.py");

const COUNTED: [(Op, &str); 3] =
    [(Op::Factors, "_count_factors"), (Op::Blocks, "_count_blocks"), (Op::Runs, "_count_runs")];

/// What these make of a sequence is no tally of its items and their neighbours.
const BEYOND_TALLIES: [Op; 12] = {
    use Op::*;
    [Sorted, Distinct, Index, Mex, GcdAll, Reduced, Runs, Blocks, Cancelled, PrefixSums, PrefixMaxima, PrefixMinima]
};

impl Expr {
    /// Whether it says more of a sequence than the prover can follow at every length.
    pub(crate) fn is_beyond_tallies(&self) -> bool {
        self.with_counts().as_ref().unwrap_or(self).uses(&BEYOND_TALLIES)
    }

    /// The same formula with those sums, unless it has no use for them.
    pub(crate) fn with_counts(&self) -> Option<Self> {
        let found = OnceCell::new();
        self.contains(&|part| part.as_count().is_some_and(|count| found.set((part.clone(), count)).is_ok()));
        let replaced = found.get().map(|(length, count)| self.replaced(length, count))?;
        Some(replaced.with_counts().unwrap_or(replaced))
    }

    fn as_count(&self) -> Option<Self> {
        let Some([Self::Op(op, arguments)]) = self.as_op(Op::Len) else { return self.as_count_of_windows() };
        COUNTED.iter().find(|counted| counted.0 == *op).map(|(_, name)| Self::Call(name, arguments.clone()))
    }

    /// `sum(max(x - k, 0) for x in runs)` is the number of places at which k + 1 of the item stand in a row.
    fn as_count_of_windows(&self) -> Option<Self> {
        let each = self.as_op(Op::Sum)?[0].as_plain_map()?;
        let [excess, Self::Int(0)] = each.term.as_op(Op::Max)? else { return None };
        let [Self::Name(item), reach @ Self::Int(1 | 2)] = excess.as_op(Op::Sub)? else { return None };
        let arguments = each.over.as_op(Op::Runs)?.iter().chain([reach]).cloned().collect();
        (*item == each.item).then_some(Self::Call("_count_windows", arguments))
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
        let runs = s.with(Op::Runs, Expr::Char('a'));
        let excesses = [1, 2].map(|bound| runs.each("x", |x| x.plus(-bound).with(Op::Max, 0)).apply(Op::Sum));
        let lengths = [n.apply(Op::Factors), s.apply(Op::Blocks), runs].map(|list| list.apply(Op::Len));
        for length in lengths.into_iter().chain(excesses) {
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
