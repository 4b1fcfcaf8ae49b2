use itertools::Itertools;
use lastmove_game::numbers::is_prime;
use lastmove_game::{Budget, Field, Kind, Position, Value};
use lastmove_rules::Game;
use lastmove_solve::{Questions, Region};

use super::shortening::tidied;
use super::terms::{BINARY, UNARY};
use super::{Constants, Effort, Features, Fit, FitTable, Periodic};
use crate::statement::{self, Statement};
use crate::{Expr, Goal, Op, Subject};

/// The fields and the first questions of a game with these parameters.
fn questions(parameters: &str, valid: &str, count: usize) -> (Vec<Field>, Vec<Position>) {
    let text = format!(
        "from lastmove import Heaps, Tree\ndef valid({parameters}):\n    return {valid}\ndef moves({parameters}):\n    return []"
    );
    let game = Game::from_text(&text).unwrap();
    let questions = Questions::smallest_first(&game, &Region::default(), &Budget::unlimited()).unwrap();
    (game.question().to_vec(), questions.take(count).try_collect().unwrap())
}

/// The formula that is fitted to a function of the questions' numbers, those inside collections included.
fn fitted(parameters: &str, valid: &str, goal: Goal, effort: Effort, law: impl Fn(&[i64]) -> i64) -> Option<String> {
    let (fields, questions) = questions(parameters, valid, 800);
    let numbers = |value: &Value| match value {
        Value::Tuple(items) => items.iter().filter_map(Value::word).collect_vec(),
        word => Vec::from_iter(word.word()),
    };
    let rows = questions.iter().map(|it| (&it[..], law(&it.iter().flat_map(numbers).collect_vec())));
    let features = Features::new(&fields, &questions.iter().collect_vec(), &Constants::default());
    let (mut table, budget) = (FitTable::new(&fields, rows), &Budget::unlimited());
    let chosen = table.choose(goal, &features, effort, budget).unwrap();
    let fit = table.fit(goal, &chosen, effort, u32::MAX, budget).unwrap();
    fit.map(|fit| fit.expr.to_string())
}

#[test]
fn short_conditions_come_out_as_people_write_them() {
    let glance = |parameters, valid, law: fn(&[i64]) -> bool| {
        fitted(parameters, valid, Goal::Wins, Effort::Glance, |numbers| law(numbers).into()).unwrap()
    };
    assert_eq!(glance("n", "n >= 0", |n| n[0] % 7 >= 2), "n % 7 not in (0, 1)");
    assert_eq!(glance("n, k", "n >= 0 and k >= 1", |p| p[0] % (p[1] + 1) != 0), "n % (k + 1) != 0");
    assert_eq!(glance("x, y", "min(x, y) >= 0", |p| (p[0] - p[1]).abs() > 1), "abs(x - y) > 1");
    assert_eq!(glance("a, b", "min(a, b) >= 1", |p| p[0] % 2 == 1 && p[1] > 1), "b > 1 and a % 2 == 1");
    assert_eq!(glance("a: Heaps", "min(a, default=0) > 0", |a| a.iter().any(|x| x % 2 == 1)), "any(x % 2 for x in a)");
}

#[test]
fn late_exceptions_are_listed() {
    let law = |n: &[i64]| (n[0] == 17 || ![16, 289].contains(&n[0]) && !is_prime(n[0])).into();
    let found = fitted("n", "n >= 1", Goal::Wins, Effort::Thorough, law);
    assert_eq!(found.unwrap(), "n == 17 or (n not in (16, 289) and not is_prime(n))");
}

#[test]
fn numbers_are_fitted_by_one_term_or_by_cases() {
    let sawtooth = |p: &[i64]| p[0] % (p[1] + p[2]) / p[1];
    assert_eq!(
        fitted("n, p, q", "n >= 0 < p <= q", Goal::Grundy, Effort::Glance, sawtooth).unwrap(),
        "n % (p + q) // p"
    );
    let cases = |n: &[i64]| if n[0] % 5 == 0 { 7 } else { n[0] };
    assert_eq!(fitted("n", "n >= 0", Goal::Grundy, Effort::Glance, cases).unwrap(), "7 if n % 5 == 0 else n");
}

#[test]
fn steps_compose_into_terms_that_no_rule_names() {
    let found = |goal, law: fn(&[i64]) -> i64| {
        fitted("a: tuple[int, ...]", "min(a, default=0) >= 1", goal, Effort::Exhaustive, law).unwrap()
    };
    let records = |a: &[i64]| (0..a.len()).filter(|&at| a[..at].iter().all(|&before| before < a[at])).count() as i64;
    assert!(found(Goal::Score, records).contains("prefix_maxima(a)"));
    let longest_odd_run = |a: &[i64]| a.split(|x| x % 2 == 0).map(<[i64]>::len).max().unwrap_or(0) as i64;
    assert_eq!(found(Goal::Score, longest_odd_run), "max(run_lengths([x % 2 for x in a], 1), default=0)");
}

#[test]
fn a_modulus_may_be_zero_on_some_questions() {
    let rest = |p: &[i64]| p[0].checked_rem(p[1] + p[2]).unwrap_or(p[0]);
    let found = fitted("n, p, q", "min(n, p, q) >= 0", Goal::Grundy, Effort::Thorough, rest);
    assert_eq!(found.unwrap(), "n % (p + q) if p + q != 0 else n");
}

#[test]
fn a_part_that_does_nothing_in_its_case_is_left_out() {
    let (fields, questions) = questions("n", "n >= 0", 50);
    let law = |n: i64| if n % 2 == 0 { n } else { 7 };
    let mut table = FitTable::new(&fields, questions.iter().map(|it| (&it[..], law(it[0].measure()))));
    let n = Expr::name("n");
    let padded = n.leaves(2, &[0]).and(&n.with(Op::Ge, 0)).choose(n.with(Op::Sub, n.with(Op::Mod, 2)), 7);
    let short = table.shortened(Goal::Score, Fit::new(9, padded), &Budget::unlimited()).unwrap();
    assert_eq!(short.expr.to_string(), "n if n % 2 == 0 else 7");
}

#[test]
fn views_are_respelt_without_a_change_of_meaning() {
    let (fields, questions) = questions("s: str", "set(s) <= set('ab')", 200);
    let mut table = FitTable::new(&fields, questions.iter().filter(|it| it[0].measure() > 0).map(|it| (&it[..], 0)));
    let s = Expr::name("s");
    let marks = s.each("x", |x| x.with(Op::Eq, Expr::Char('a')));
    let spellings = [
        (marks.slice(0, -2).apply(Op::Sum), "s[:-2].count('a')"),
        (marks.stride(0, 2).apply(Op::Len), "len(s[::2])"),
        (s.each("x", |x| x.apply(Op::Ord)).stride(-1, -1).with(Op::Item, 0), "ord(s[-1])"),
        (s.apply(Op::Sorted).with(Op::Count, Expr::Char('b')).with(Op::Eq, 0), "'b' not in s"),
    ];
    for (long, short) in spellings {
        assert_eq!(tidied(&long).to_string(), short);
        assert_eq!(table.column(&tidied(&long)).unwrap(), table.column(&long).unwrap(), "{long}");
    }
}

#[test]
fn noise_in_two_summaries_is_seen_to_depend_on_them() {
    let (fields, questions) = questions("a: tuple[int, ...]", "min(a, default=0) >= 1", 800);
    let noise = |a: &[Value]| {
        let seed = 100 * a.len() as i64 + a.iter().map(Value::measure).sum::<i64>();
        fastrand::Rng::with_seed(seed as u64).bool().into()
    };
    let mut table = FitTable::new(&fields, questions.iter().map(|it| (&it[..], noise(it[0].items()))));
    let features = Features::new(&fields, &questions.iter().collect_vec(), &Constants::default());
    let chosen = table.choose(Goal::Wins, &features, Effort::Thorough, &Budget::unlimited()).unwrap();
    let summaries = table.summaries(&chosen, &Budget::unlimited()).unwrap().unwrap();
    assert_eq!(summaries.iter().join("; "), "len(a); sum(a)");
}

#[test]
fn noise_gets_no_formula() {
    let noise = |n: &[i64]| fastrand::Rng::with_seed(n[0] as u64).bool().into();
    assert_eq!(fitted("n", "n >= 0", Goal::Wins, Effort::Thorough, noise), None);
}

#[test]
fn a_repeating_sequence_gets_its_least_period_and_its_exceptions() {
    let values = (3..200).map(|n| i64::from(n % 12 == 1 || n % 12 == 7 || n == 10)).collect_vec();
    let formula = Periodic::guess(3, &values).unwrap().reduced().formula(Goal::Wins, &Expr::name("n"));
    assert_eq!(formula.expr.to_string(), "n == 10 or n % 6 == 1");
    assert!(Periodic::guess(0, &(0..200).map(|n| is_prime(n).into()).collect_vec()).is_none());
}

/// Holds the evaluator against the compiler, by way of the printed Python. Where one fails, so must the other.
fn mean_what_they_print(fields: &[Field], questions: &[Position], formulas: impl IntoIterator<Item = Expr>) {
    for formula in formulas {
        let source = statement::source(Subject::SCORE, fields, &formula, None);
        let mut statement = Statement::compile(&source, Subject::SCORE, fields, &Budget::unlimited()).expect(&source);
        for question in questions {
            let own =
                FitTable::new(fields, [(&question[..], 0)].into_iter()).column(&formula).map(|it| i128::from(it[0]));
            assert_eq!(statement.value(question).ok(), own, "{formula} at {question}");
        }
    }
}

#[test]
fn features_mean_what_they_print() {
    let kinds = [
        ("n", "True"),
        ("a, b, c", "True"),
        ("a: tuple[int, ...]", "True"),
        ("x: frozenset[int], k", "True"),
        ("s: str", "set(s) <= set('ab')"),
        ("tree: Tree", "True"),
        ("a: tuple[int, ...], b: tuple[int, ...]", "len(a) == len(b)"),
        ("grid: tuple[str, ...]", "all(set(row) <= set('ab') for row in grid)"),
        ("rows: tuple[tuple[int, int], ...]", "True"),
    ];
    for (parameters, valid) in kinds {
        let (fields, questions) = questions(parameters, valid, 900);
        let rows = questions.iter().zip((0..2).cycle()).map(|(question, target)| (&question[..], target));
        let table = FitTable::new(&fields, rows);
        let features = Features::new(
            &fields,
            &questions.iter().collect_vec(),
            &Constants { numbers: vec![5], strings: vec!["ae".into()] },
        );
        let formulas = table
            .choose(Goal::Wins, &features, Effort::Thorough, &Budget::unlimited())
            .unwrap()
            .into_iter()
            .map(|it| it.expr);
        // Compiling is the slow part, so one formula stands for all with the same operations.
        let outline = |formula: &Expr| formula.to_string().replace(|c: char| c.is_ascii_digit() || c == '-', "");
        let sample = questions.iter().step_by(37).cloned().collect_vec();
        mean_what_they_print(&fields, &sample, formulas.unique_by(outline).step_by(3));
    }
}

#[test]
fn terms_mean_what_they_print() {
    let fields = ["a", "b"].map(|name| Field { name: name.to_owned(), kind: Kind::Int });
    let questions = (-5..9).cartesian_product(-3..5).map(|(a, b)| Position::ints(&[a, b])).collect_vec();
    let (a, b) = (Expr::name("a"), Expr::name("b"));
    let (sum, bits) = (a.with(Op::Sub, &b), a.with(Op::Xor, &b));
    let tests = [Op::IsPowerOfTwo, Op::IsPrime, Op::IsSquare, Op::IsFibonacci].map(|op| sum.plus(1).apply(op));
    let unary = UNARY.into_iter().map(|unary| unary.applied(&sum));
    let binary = BINARY.into_iter().flat_map(|(_, op, _)| [bits.with(op, &sum), a.with(op, sum.with(op, &b))]);
    let either = tests[0].or(&tests[1].and(&sum.compared(Op::Le, -1))).negated();
    mean_what_they_print(&fields, &questions, unary.chain(binary).chain(tests).chain([either]));
}
