//! `HEADER`, `UNTIL` and `OUTPUT`, and questions that are made to fit a layout.

use fastrand::Rng;
use lastmove_contest::{Case, Layout};
use lastmove_game::{Budget, notation};

use crate::game;
use crate::reader::{Dribble, judged};

const TAKE: &str = "def moves(n, k):\n    for left in range(max(n - k, 0), n):\n        yield left, k\n";
const ROWS: &str = "def moves(n, a: tuple[int, ...]):\n    if n > 0:\n        yield n - 1, a\n";

/// Settings, rules, an input, and what is printed, with any error last.
const RUNS: [(&str, &str, &str, &str); 23] = [
    ("HEADER = '{cases} {k}'", TAKE, "3 2\n3\n4\n6\n", "Second\nFirst\nSecond\n"),
    ("HEADER = '{k}'", TAKE, "2\n4\n", "First\n"),
    ("HEADER = '{k}'\nUNTIL = '0'", TAKE, "2\n3 4\n0\n", "Second\nFirst\n"),
    ("HEADER = '{len(a)} {cases}\\n{a}'", ROWS, "2 2\n7 8\n1\n2\n", "First\nSecond\n"),
    ("HEADER = '{cases} {m}'\nINPUT = '{a:m} {n}'", ROWS, "2 2\n7 8 1\n7 8 2\n", "First\nSecond\n"),
    ("UNTIL = '0 0'", TAKE, "0 1\n3 1\n0 0\n", "Second\nFirst\n"),
    ("UNTIL = '0 0'", TAKE, "3 1\n2 1", "First\nSecond\n"),
    ("UNTIL = '-1'", ROWS, "1 1 -1\n2 0\n-1", "First\nSecond\n"),
    ("UNTIL = 'END'", TAKE, "3 1\nEND\n", "First\n"),
    ("UNTIL = ''", TAKE, "3 1\n0 0\n", "First\nSecond\n"),
    ("UNTIL = ''", TAKE, "\n", ""),
    ("OUTPUT = 'Case #{case}: {answer}'", TAKE, "2\n3 1\n2 1\n", "Case #1: First\nCase #2: Second\n"),
    ("OUTPUT = '{{{answer}}}\\n'", TAKE, "1\n3 1\n", "{First}\n\n"),
    ("HEADER = '{k} {cases}'", TAKE, "", "the input is empty; it should begin with `k`"),
    ("HEADER = '{cases} {k}'", TAKE, "1\nx\n5", "header, line 2: expected an integer for `k`, found 'x'"),
    ("HEADER = '{cases} {k}'", TAKE, "1", "header, line 1: the input ends too soon: `k` needs at least 1 more token"),
    (
        "UNTIL = '0 0'",
        TAKE,
        "3 1\n0 0\n5 1",
        "First\nafter case 1, line 3: the input goes on with '5', but '0 0' has ended it",
    ),
    (
        "UNTIL = '0 0'",
        TAKE,
        "3 1\n0",
        "First\ncase 2, line 2: the input ends too soon: `k` needs at least 1 more token",
    ),
    (
        "INPUT = '{n}\\n{a:n - 1}'",
        ROWS,
        "1\n\n0\n",
        "case 1, line 3: `n - 1` is -1, but it must be from 0 to 1000000000",
    ),
    (
        "INPUT = '{n}\\n{a:2 ** n}'",
        ROWS,
        "1\n64\n",
        "case 1, line 2: `2 ** n` has no value: it overflows, divides by zero or needs a missing item",
    ),
    (
        "INPUT = '{n} {a}'",
        ROWS,
        "1\n2 5 6",
        "case 1, line 2: the input ends too soon: `a` needs at least 4 more tokens; `a` is read with its length first, \
         unless you name one, as in {a:n}",
    ),
    ("INPUT = '{n} {spare} {a:0}'", ROWS, "1\n1 x", "case 1, line 2: expected an integer for `spare`, found 'x'"),
    (
        "HEADER = '{n}'\nINPUT = '{a:n}'\nUNTIL = ''",
        ROWS,
        "0\n5",
        "case 1, line 2: the header leaves a case nothing to hold",
    ),
];

#[test]
fn inputs_are_answered_or_refused_alike_in_any_pieces() {
    for (settings, rules, input, expected) in RUNS {
        for piece in [1, 3, 100] {
            let input = Dribble(input.as_bytes(), Rng::with_seed(1), piece);
            let (answers, error) = judged(&format!("{settings}\n{rules}"), input, 1);
            assert_eq!(answers + &error.unwrap_or_default(), expected, "{settings}");
        }
    }
}

#[test]
fn what_is_read_is_written_to_read_the_same() {
    for (settings, rules, input, _) in &RUNS[..10] {
        let layout = Layout::of(&game(&format!("{settings}\n{rules}"))).unwrap();
        let questions = layout.read(input.as_bytes(), &Budget::unlimited()).unwrap();
        assert!(questions.iter().all(|question| layout.fits(question) && layout.share_header(question, &questions[0])));
        let written = layout.write(&questions.iter().cloned().map(Case::from).collect::<Vec<_>>());
        assert_eq!(layout.read(written.as_bytes(), &Budget::unlimited()), Ok(questions), "{settings}");
    }
}

#[test]
fn cases_keep_their_numbers_across_blocks_and_threads() {
    let rules = "UNTIL = '0'\nOUTPUT = '{case} {answer}'\ndef moves(n):\n    yield from range(max(n - 1, 0), n)\n";
    let input: String = (1..=150_000).chain([0]).map(|n: i64| format!("{}\n", n * 1_000_000_007)).collect();
    let expected: String = (1..=150_000).map(|n| format!("{n} {}\n", ["Second", "First"][n % 2])).collect();
    assert!(judged(rules, input.as_bytes(), 3) == (expected, None));
}

#[test]
fn a_file_that_uses_the_names_for_something_else_keeps_its_meaning() {
    let others = [
        ("HEADER = '{n}'\nINPUT = HEADER + ' {k}'", 1),
        ("HEADER = 'My game'\nOUTPUT = 'results.txt'", 2),
        ("UNTIL = 'z'\ndef unused():\n    return UNTIL", 1),
        ("UNTIL = 100\nOUTPUT = True", 0),
    ];
    for (settings, notes) in others {
        let text = format!("{settings}\n{TAKE}");
        assert_eq!(judged(&text, &b"2\n3 1\n2 1\n"[..], 1), ("First\nSecond\n".into(), None));
        assert_eq!(Layout::of(&game(&text)).unwrap().notes().len(), notes, "{settings}");
    }
}

#[test]
fn bad_settings_say_what_to_write() {
    let causes = [
        ("HEADER = '{cases}'\nUNTIL = ''", "{cases} and UNTIL both say where the input ends"),
        ("HEADER = '{case} {n}'", "did you mean `cases`?"),
        ("HEADER = '{cases} {len(a)}'", "write {n} here and {a:n} in INPUT"),
        ("HEADER = '{cases} {n}'\nINPUT = '{n} {a}'", "{n} appears twice"),
        ("HEADER = '{cases} {n} {a}'", "a case must hold something"),
        ("OUTPUT = 'Case {case}'", "{answer} is missing"),
        ("OUTPUT = 'Case {i}: {answer}'", "cannot read `{i}`"),
    ];
    for (settings, cause) in causes {
        let message = Layout::of(&game(&format!("{settings}\n{ROWS}"))).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let spare = Layout::of(&game(&format!("INPUT = '{{n}} {{k}} {{seed}}'\n{TAKE}"))).unwrap();
    assert!(spare.check_writable().unwrap_err().to_string().contains("{seed}"));
}

#[test]
fn a_question_is_made_to_fit() {
    let changes = [
        ("INPUT = '{n} {a:n - 1}'", "n, a: Heaps", "9, (1, 2)", None, "(3, (1, 2))"),
        ("INPUT = '{n} {a:2 * n}'", "n, a: str", "9, 'abc'", None, "(2, 'abca')"),
        ("INPUT = '{n} {a:n,n}'", "a: tuple[str, ...]", "('abc', 'd')", None, "('ab', 'dd')"),
        ("INPUT = '{n} {m} {a:n * m}'", "n, m, a: str", "7, 2, 'abcde'", None, "(3, 2, 'abcdea')"),
        ("HEADER = '{cases} {n}'\nINPUT = '{a:n}'", "n, a: str", "1, 'x'", Some("3, 'abc'"), "(3, 'xxx')"),
        ("HEADER = '{cases} {n}'\nINPUT = '{a:n}'", "a: str", "'wxyz'", Some("'ab'"), "'wx'"),
        (
            "INPUT = '{a} {t:len(a)}'",
            "a: str, t: Tree",
            "'abc', Tree([(1, 2)])",
            None,
            "('abc', Tree([(1, 2), (2, 3)]))",
        ),
    ];
    for (settings, fields, question, beside, expected) in changes {
        let game = game(&format!("from lastmove import *\n{settings}\ndef moves({fields}):\n    return []"));
        let (layout, read) = (Layout::of(&game).unwrap(), |text| notation::position(text, game.question()).unwrap());
        let changed = layout.conform(read(question), beside.map(read).as_ref());
        assert!(layout.fits(&changed) && changed == read(expected), "{settings}: {changed}");
    }
    let game = game(&format!("UNTIL = '0 0'\n{TAKE}"));
    let fits = |text| Layout::of(&game).unwrap().fits(&notation::position(text, game.question()).unwrap());
    assert!(fits("0 1") && !fits("0 0"));
}
