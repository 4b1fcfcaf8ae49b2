//! Reads a loop over k that only ever uses `k * m` as a loop over the multiples of m.
//!
//! `for k in range(1, a // m + 1): yield a - k * m` and `for x in range(m, a + 1, m): yield a - x` are the same moves.
//! The second has no product of two unknowns, so far more can be decided about it.

use itertools::Itertools;
use lastmove_reader::{Clause, Rules};
use lastmove_terms::{Binder, Factor, Formula, Function, Knowledge, Set, Symbolic, Term};

/// Rules with exactly the same moves.
pub fn without_products(mut rules: Rules) -> Rules {
    for mut clause in std::mem::take(&mut rules.clauses) {
        if let Some((unit, rewritten)) = over_multiples(&clause) {
            rules.names.insert(rewritten.binders[0].var, "multiple".into());
            rules.clauses.push(rewritten);
            if Knowledge::of([&clause.guard]).at_least(&unit, 1) {
                continue;
            }
            clause.guard = clause.guard & Formula::le(unit, 0);
        }
        rules.clauses.push(clause);
    }
    rules
}

/// What the clause's variable is multiplied by, and the clause wherever that is positive.
fn over_multiples(clause: &Clause) -> Option<(Term, Clause)> {
    let [Binder { var, set: Set::Range { start, stop, step: 1 } }] = &clause.binders[..] else { return None };
    let words = clause.parts.iter().flatten();
    let product = words.flat_map(Term::factors).filter(|it| it.as_applied(Function::Mul).is_some()).unique();
    let product = product.exactly_one().ok()?;
    let pair = product.as_applied(Function::Mul)?;
    let unit = [(&pair[0], &pair[1]), (&pair[1], &pair[0])].into_iter().find(|it| it.0.as_var() == Some(*var))?.1;

    let stop = match stop {
        Some(stop) => Some(greatest_product(&(stop - 1), unit)? + 1),
        None => None,
    };
    let binder = Binder::fresh(Set::Range { start: unit * start.as_constant()?, stop, step: 1 });
    let as_variable = [(product.clone(), binder.term())];

    let is_multiple = Formula::ge(unit, 1) & Formula::divides(unit, binder.term());
    let rewritten = Clause {
        binders: vec![binder],
        guard: clause.guard.replace(&as_variable) & is_multiple,
        parts: clause.parts.iter().map(|part| part.iter().map(|word| word.replace(&as_variable)).collect()).collect(),
        points: clause.points.replace(&as_variable),
        span: clause.span,
    };
    let uses_count = rewritten.guard.mentions(*var)
        || rewritten.parts.iter().flatten().chain([&rewritten.points, unit]).any(|term| term.mentions(*var));
    (!uses_count).then(|| (unit.clone(), rewritten))
}

/// For a positive `unit`, a bound that `k * unit` meets exactly when k is at most `last`.
fn greatest_product(last: &Term, unit: &Term) -> Option<Term> {
    match last.parts() {
        [] => Some(unit * last.offset()),
        [(Factor::Apply(Function::Div, pair), 1)] if pair[1] == *unit => Some(&pair[0] + unit * last.offset()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use itertools::iproduct;
    use lastmove_rules::Game;
    use lastmove_terms::Assignment;

    use super::*;

    #[test]
    fn the_moves_are_the_same_at_every_small_position_of_both_signs() {
        let ranges = ["1, a // b + 1", "a // b", "-1, (a - 1) // b + 2", "2, 4", "1, a + 1", "b, a // b", "a // 2"];
        let moves = [
            "yield a - k * b, b",
            "yield b, a + 2 * k * b",
            "yield k * (b + 1), a",
            "yield a - k * b, k",
            "yield k * k, a",
            "if k * b <= a: yield a - k * b, b",
            "yield (k if k * b > 0 else 0), k * b",
            "if k % 2: yield a - k * b, b",
        ];
        let mut rewritten = 0;
        for (range, line) in iproduct!(ranges, moves) {
            let text = format!("def moves(a, b):\n    if b == 0: return\n    for k in range({range}):\n        {line}");
            let before = Rules::read(Game::from_text(&text).unwrap().program()).unwrap();
            let (after, before) = (without_products(before.clone()).clauses, before.clauses);
            rewritten += usize::from(after != before);
            for (a, b) in iproduct!(-7..8, -4..5).filter(|&(_, b)| b != 0) {
                let moves = |clauses: &[Clause]| -> BTreeSet<_> {
                    clauses.iter().flat_map(|clause| clause.moves(&mut Assignment::new(&[a, b])).unwrap()).collect()
                };
                assert_eq!(moves(&after), moves(&before), "at ({a}, {b}):\n{text}");
            }
        }
        assert!(rewritten >= 10, "{rewritten}");
    }
}
