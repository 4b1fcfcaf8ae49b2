//! Scores, answers of several lines, and cases with boards of their own.

use fastrand::Rng;
use itertools::Itertools;
use lastmove_contest::{Layout, Reading, Standing, Starter, compare, judge};
use lastmove_game::{Budget, Error, Limit};
use lastmove_laws::{Engine, Options};

use crate::game;
use crate::reader::{Dribble, judged};

/// The score of taking cards from either end.
fn lead(cards: &[i64]) -> i64 {
    let mut scores = vec![0; cards.len() + 1];
    for len in 1..=cards.len() {
        scores =
            (0..=cards.len() - len).map(|i| (cards[i] - scores[i + 1]).max(cards[i + len - 1] - scores[i])).collect();
    }
    scores[0]
}

#[test]
fn boards_are_answered_in_order_up_to_the_first_error_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(1);
    let mut row = |case| (0..if case % 50 == 3 { 90 } else { rng.usize(1..9) }).map(|_| rng.i64(1..99)).collect_vec();
    let rows = (0..150).map(&mut row).collect_vec();
    let cases: String = rows.iter().flat_map(|row| [row.len().to_string(), row.iter().join(" ")]).join("\n");
    let input = format!("302\n{cases}\n1 0\n{cases}\nx\n");
    let expected = rows.iter().zip(1..).map(|(row, case)| format!("#{case} {}", lead(row))).join("\n") + "\n";
    let rules = format!("OUTPUT = '#{{case}} {{answer}}'\n{}", Starter::Points.text());
    for (threads, piece) in [(1, usize::MAX), (3, usize::MAX), (4, 40)] {
        let (answers, error) = judged(&rules, Dribble(input.as_bytes(), rng.fork(), piece), threads);
        assert_eq!(answers, expected);
        assert!(error.as_ref().is_some_and(|error| error.starts_with("case 151, line 302: ")), "{error:?}");
    }
}

#[test]
fn an_error_ends_the_search_of_later_cases() {
    let rules = "def valid(k): return k >= 0\ndef start(k):\n    global step\n    step = k\n    return 0\n\
                 def moves(n):\n    while step == 1: pass\n    return []";
    let (answers, error) = judged(rules, &b"4\n0\n-1\n1\n1\n"[..], 3);
    assert!(answers == "Second\n" && error.is_some_and(|error| error.starts_with("case 2, line 3: ")));
}

#[test]
fn cases_that_each_need_most_of_the_memory_are_answered_on_several_threads() {
    let rules = "def start(k):\n    global step\n    step = k\n    return 0\n\
                 def moves(n):\n    pad = [step] * 2_500_000\n    return [n + 1] * (n < pad[-1])";
    let (game, mut output) = (game(rules), Vec::new());
    let mut engine = Engine::new(&game, Options::default(), &Budget::new(None, 72 << 20)).unwrap();
    let write = |lines: &[u8]| {
        output.extend_from_slice(lines);
        Ok::<(), Error>(())
    };
    let reading = Reading { threads: 3, typed: false };
    judge(&mut engine, &Layout::of(&game).unwrap(), &b"4 1 2 3 4"[..], reading, write).unwrap();
    assert_eq!(output, b"First\nSecond\nFirst\nSecond\n");
}

/// The first line is the winner, and the others are the winning moves. A negative number takes more than all memory.
const SEVERAL_LINES: &str = "from lastmove import solve
def valid(n): return True
def moves(n): return range(max(n - 2, 0), n)
def answer(n):
    yield 'YES' if len([0] * (10**12 if n < 0 else 1)) and solve().wins else 'NO'
    yield from (m for m in moves(n) if not solve(m).wins)
";

#[test]
fn a_sample_says_which_cases_were_not_reached() {
    let game = game(SEVERAL_LINES);
    let compared = |input: &str, answer: &str| {
        let mut engine = Engine::new(&game, Options::default(), &Budget::new(None, 256 << 20)).unwrap();
        let found = compare(&mut engine, &Layout::of(&game).unwrap(), input.as_bytes(), answer.as_bytes(), |_| {});
        let found = found.unwrap();
        let standings = found.cases.iter().map(|case| case.standing).collect_vec();
        found.difference.map_or(Ok(standings), |difference| Err(difference.case()))
    };
    let (matched, missed) = (Standing::Matched, Standing::NotReached(Limit::Memory));
    assert_eq!(compared("2 4 3", "YES 3\nNO"), Ok(vec![matched; 2]));
    assert_eq!(compared("3 4 -1 3", "YES\n3\nYES\n7\n8\nNO\n"), Ok(vec![matched, missed, matched]));
    assert_eq!(compared("3 4 -1 5", "YES\n3\nNO\nYES\n4\n"), Err(Some(2)));
    let between = vec![missed, Standing::NotCompared, missed, matched];
    assert_eq!(compared("4 -1 4 -1 3", "NO\nYES\n3\nNO\nNO\n"), Ok(between));
}
