use std::io::{self, Read};

use fastrand::Rng;
use lastmove_contest::layout::Format;
use lastmove_contest::{Case, Layout, Reading, judge};
use lastmove_game::{Budget, Error, Field, Kind, Position, notation};

use crate::{engine, game};

fn layout(fields: &[Field], input: &str) -> Result<Layout, Error> {
    Layout::new(fields, Format { input: Some(input).filter(|input| !input.is_empty()), ..Format::default() })
}

fn sequence(item: Kind) -> Kind {
    Kind::Sequence(Box::new(item))
}

/// Each a layout, a question as Python, and how it is written.
fn examples() -> Vec<(Layout, Position, &'static str)> {
    use Kind::{Bool, Heaps, Int, Record, Set, Str, Tree};
    let example = |kinds: Vec<Kind>, template: &str, python: &str, text| {
        let fields: Vec<_> =
            kinds.into_iter().zip('a'..).map(|(kind, name)| Field { name: name.into(), kind }).collect();
        (layout(&fields, template).unwrap(), notation::position(python, &fields).unwrap(), text)
    };
    let tree = "Tree([(1, 2), (2, 3)], root=1)";
    vec![
        example(
            vec![Int, Int],
            "",
            "-9223372036854775808, 9223372036854775807",
            "-9223372036854775808 9223372036854775807\n",
        ),
        example(vec![Int, Bool], "{b}\n{a}", "5, True", "1\n5\n"),
        example(vec![Heaps, Int], "", "(1, 2, 3), 7", "3\n1 2 3\n7\n"),
        example(vec![Heaps, Int], "{len(a)} {b}\n{a}", "(1, 2, 3), 7", "3 7\n1 2 3\n"),
        example(vec![Heaps], "", "()", "0\n\n"),
        example(vec![Set(Box::new(Int))], "", "{4, 2}", "2\n2 4\n"),
        example(vec![sequence(Record(vec![Int, Int]))], "", "((1, 2), (3, 4))", "2\n1 2\n3 4\n"),
        example(vec![sequence(sequence(Int))], "", "((1,), (), (2, 3))", "3\n1 1\n0\n2 2 3\n"),
        example(vec![sequence(sequence(Int))], "{len(a)} {len(a[0])}\n{a}", "((1, 2), (3, 4))", "2 2\n1 2\n3 4\n"),
        example(vec![sequence(Str)], "{len(a)} {len(a[0])}\n{a}", "('.#.', '007')", "2 3\n.#.\n007\n"),
        example(vec![Int, sequence(Int), sequence(Int)], "{a}\n{b:a}\n{c:a}", "2, (1, 2), (3, 4)", "2\n1 2\n3 4\n"),
        example(vec![Heaps], "{a:3}", "(1, 2, 3)", "1 2 3\n"),
        example(vec![Str], "", "'0101'", "0101\n"),
        example(vec![Str, Bool, Str], "{c} {b} {a}", "'x', True, 'yz'", "yz 1 x\n"),
        example(vec![Str, Int], "{len(a)} {b}\n{a}", "'né', 4", "2 4\nné\n"),
        example(vec![Str], "{len(a)}\n{a}", "''", "0\n\n"),
        example(vec![Tree], "", tree, "3 1\n1 2\n2 3\n"),
        example(vec![Tree], "{len(a)}\n{a}", tree, "3\n1 2\n2 3\n"),
        example(vec![Tree], "{len(a)}\n{a}\n{a.root}", tree, "3\n1 2\n2 3\n1\n"),
        example(vec![Tree], "{len(a)}\n{a.parents}", tree, "3\n1 2\n"),
        example(vec![Tree], "{edges}\n{a:edges + 1}", tree, "2\n1 2\n2 3\n"),
        example(vec![Int, sequence(Int)], "{a} {b}", "7, (5, 6)", "7 2 5 6\n"),
        example(vec![Int, sequence(Record(vec![Int, Int]))], "{a} {b:a - 1,2}", "2, ((1, 2),)", "2\n1 2\n"),
        example(vec![Str, Str], "{n}\n{a:2 * n}\n{b:len(a) + 1}", "'ab', 'xyz'", "1\nab\nxyz\n"),
        example(vec![Str, Heaps], "{a}\n{b:len(a)}", "'né', (1, 2)", "né\n1 2\n"),
        example(vec![sequence(Int)], "{n}\n{a:n * (n - 1) // 2}", "(4, 5, 6)", "3\n4 5 6\n"),
        example(vec![sequence(Int), Str], "{a:2} {b:sum(a) - a[-1] % 2}", "(2, 1), 'ab'", "2 1 ab\n"),
        example(vec![sequence(Str)], "{n} {m}\n{a:n,m}", "('.#.', '007')", "2 3\n.#.\n007\n"),
        example(vec![Int, sequence(sequence(Int))], "{a}\n{b:a,1 << a}", "1, ((8, 9),)", "1\n8 9\n"),
        example(vec![sequence(sequence(sequence(Int)))], "{n} {a:1,2,n}", "(((1, 2), (3, 4)),)", "2\n1 2 3 4\n"),
    ]
}

/// Bytes that arrive in pieces of random sizes, as through a pipe.
pub struct Dribble<'a>(pub &'a [u8], pub Rng, pub usize);

impl Read for Dribble<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.1.usize(1..=self.2).min(buffer.len());
        self.0.read(&mut buffer[..len])
    }
}

pub fn judged(name: &str, input: impl Read + Send, threads: usize) -> (String, Option<String>) {
    let (game, mut output) = (game(name), Vec::new());
    let write = |lines: &[u8]| {
        output.extend_from_slice(lines);
        Ok::<(), Error>(())
    };
    let ending =
        judge(&mut engine(&game), &Layout::of(&game).unwrap(), input, Reading { threads, typed: false }, write);
    (String::from_utf8(output).unwrap(), ending.err().map(|error| error.to_string()))
}

#[test]
fn every_layout_reads_what_it_writes() {
    for (layout, question, text) in examples() {
        assert!(layout.fits(&question), "{text}");
        assert_eq!(layout.show(&question.clone().into()), text);
        let cases = [None, Some(1), Some(2)].map(|shuffle| Case { question: question.clone(), shuffle });
        let read = layout.read(layout.write(&cases).as_bytes(), &Budget::unlimited());
        assert_eq!(read, Ok(vec![question; 3]), "{text}");
    }
}

#[test]
fn damaged_input_never_panics_and_reads_alike_in_any_pieces() {
    let mut rng = Rng::with_seed(1);
    let scraps =
        ["", " ", "\n", "\r\n", "0", "1", "2", "-1", "x", "\0", "é", "1000000000", "99999999999999999999", "\u{feff}"];
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    for (layout, _, text) in examples().iter().cycle().take(rounds * examples().len()) {
        let mut input = format!("3\n{}", text.repeat(3)).into_bytes();
        for _ in 0..rng.usize(1..4) {
            let (at, byte) = (rng.usize(..input.len().max(1)).min(input.len()), [rng.u8(..)]);
            let scrap = rng.choice(scraps).map(str::as_bytes).filter(|_| rng.u8(..8) > 0).unwrap_or(&byte);
            input.splice(at..input.len().min(at + rng.usize(..3)), scrap.iter().copied());
        }
        let budget = Budget::new(None, 16 << 20);
        let whole = layout.read(&input[..], &budget);
        assert!(!matches!(whole, Err(Error::Limit(_))), "{}", input.escape_ascii());
        assert_eq!(layout.read(Dribble(&input, rng.fork(), 5), &budget), whole, "{}", input.escape_ascii());
    }
}

#[test]
fn errors_name_the_case_and_the_line() {
    let errors = [
        ("leaves", "", "the input is empty; it should begin with the number of cases"),
        ("leaves", "2\n1 1\n", "case 2, line 2: the input ends after 1 of its 2 cases"),
        ("leaves", "1\n3 1\n1 2\n", "case 1, line 3: the input ends too soon: `tree` needs at least 2 more tokens"),
        ("leaves", "1\n3 4\n1 2\n2 3\n", "case 1, line 2: there is no node 4: the nodes are numbered from 1 to 3"),
        ("leaves", "1\n3 1\n1 2\n\n2 0\n", "case 1, line 5: there is no node 0: the nodes are numbered from 1 to 3"),
        ("leaves", "2\n1 1\n3 1\n1 2\n2 1\n", "case 2, line 5: the edge 2-1 is repeated"),
        ("leaves", "1\n4 1\n1 2\n2 3\n3 1\n", "case 1, line 5: the edge 3-1 closes a cycle"),
        ("leaves", "1\n2 1\n2 2\n", "case 1, line 3: the edge 2-2 joins a node to itself"),
        ("leaves", "1\n3 1\n1,2\n2,3\n", "case 1, line 3: expected an integer, found '1,2'"),
        (
            "leaves",
            "1\n1000000000000 1\n",
            "case 1, line 2: `len(tree)` is 1000000000000, but it must be from 1 to 1000000000",
        ),
        ("nim", "1\n1000000001\n", "case 1, line 2: `len(heaps)` is 1000000001, but it must be from 0 to 1000000000"),
        (
            "divisor",
            "1\n2 7\n",
            "after case 1, line 2: the input goes on with '7', but its first number says that it holds 1 case",
        ),
        ("divisor", "2\n1\n2.5\n", "case 2, line 3: expected an integer for `n`, found '2.5'"),
        ("divisor", "1\n9223372036854775808", "case 1, line 2: '9223372036854775808' does not fit in 64 bits"),
        (
            "divisor",
            "1\n1\u{a0}",
            "case 1, line 2: expected an integer for `n`, found '1\u{a0}', which holds the character U+00A0",
        ),
    ];
    for (name, input, message) in errors {
        assert_eq!(judged(name, input.as_bytes(), 1).1.as_deref(), Some(message));
    }
    let (answers, error) = judged("divisor", &b"3\n2\n\n0\n4\n"[..], 1);
    assert!(answers == "ALICE\n" && error.is_some_and(|error| error.starts_with("case 2, line 4: ")));
}

#[test]
fn a_string_holds_no_character_that_cannot_be_seen() {
    let rules = "TEST_COUNT = False\ndef moves(s: str):\n    if s:\n        yield s[1:]";
    assert_eq!(judged(rules, "né!".as_bytes(), 1), ("First\n".into(), None));
    for (input, cause) in [("a\0", "a zero byte"), ("a\u{a0}", "U+00A0"), ("a\u{feff}", "U+FEFF"), ("a\x1a", "U+001A")]
    {
        let (answers, error) = judged(rules, input.as_bytes(), 1);
        assert!(answers.is_empty() && error.is_some_and(|error| error.contains(cause)), "{input:?}");
    }
}

#[test]
fn a_case_of_no_tokens_is_refused() {
    for (kind, template) in [(Kind::Tree, "{a:1}"), (Kind::Tree, "{a.parents:1}"), (Kind::Heaps, "{a:0}")] {
        let layout = layout(&[Field { name: "a".into(), kind }], template);
        assert!(layout.unwrap_err().to_string().contains("must hold something"));
    }
}

#[test]
fn bad_layouts_say_what_to_write() {
    let fields = [("heaps", Kind::Heaps), ("k", Kind::Int)].map(|(name, kind)| Field { name: name.into(), kind });
    let causes = [
        ("{n} {k} {heaps}", "write {heaps:n}, or put {len(heaps)} before it"),
        ("{k} {heaps:k / 2}", "cannot use `k / 2` in a length"),
        ("{k} {heaps:k +}", "cannot read the length `k +`"),
        ("{k} {heaps:k,k}", "has 1 length, not 2"),
        ("{k} {heaps:sum(k)}", "`k` is of type int"),
        ("{heaps} {k:2}", "takes no length"),
        ("{len(heaps)} {heaps}", "{k} is missing"),
        ("{len(heaps)} {heap} {k}", "`heaps`"),
        ("{len(k)}", "`k` is of type int"),
        ("{k} {k}", "{k} appears twice"),
        ("{heaps:k} {k}", "that comes earlier"),
        ("n {k}", "only fields in braces"),
    ];
    for (template, cause) in causes {
        let message = layout(&fields, template).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_long_input_gives_the_same_answers_and_error_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(1);
    let (mut input, mut expected) = (String::from("601\n"), String::new());
    for case in 0..600 {
        let n = if case % 200 == 7 { 60_001 } else { rng.usize(1..600) };
        let root = rng.usize(1..=n);
        let edges: Vec<_> = (1..n).map(|v| [v, rng.usize(v + 1..=n.min(v + case % 5 + 1))]).collect();
        input += &format!("{n} {root}\n");
        input.extend(edges.iter().map(|[u, v]| format!("{u} {v}\n")));
        let degree = edges.iter().filter(|edge| edge.contains(&root)).count();
        expected += if degree <= 1 || n % 2 == 0 { "Ayush\n" } else { "Ashish\n" };
    }
    input += "3 1\n1 2\n1 2\n";
    let error = format!("case 601, line {}: the edge 1-2 is repeated", input.lines().count());
    for (threads, piece) in [(1, usize::MAX), (2, usize::MAX), (5, 9000)] {
        let input = Dribble(input.as_bytes(), rng.fork(), piece);
        assert_eq!(judged("leaves", input, threads), (expected.clone(), Some(error.clone())));
    }
}

#[test]
fn endless_input_is_refused_early() {
    assert!(judged("divisor", io::repeat(b'7'), 2).1.unwrap().contains("does not fit in 64 bits"));
    assert!(judged("divisor", b"1 ".chain(io::repeat(0)), 2).1.unwrap().contains("a zero byte"));
}
