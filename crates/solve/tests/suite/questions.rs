use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use lastmove_game::{Bounds, Budget, Error, Limit, Position};
use lastmove_rules::Game;
use lastmove_solve::{Questions, Region};

use crate::games::folders;
use crate::{compile, load};

fn listed(game: &Game, region: &Region) -> Vec<String> {
    let questions = Questions::smallest_first(game, region, &Budget::unlimited()).unwrap();
    questions.map(|question| question.unwrap().to_string()).collect()
}

fn game(fields: &str, valid: &str) -> Game {
    compile(&format!("def valid({fields}):\n    return {valid}\ndef moves({fields}):\n    return []"))
}

#[test]
fn every_test_game_has_questions_and_a_default_table() {
    let budget = Budget::unlimited();
    for folder in folders().into_iter().filter(|folder| !folder.parent().unwrap().ends_with("contests")) {
        let game = load(&folder);
        let mut questions = Questions::smallest_first(&game, &Region::default(), &budget).unwrap();
        let sized = std::iter::from_fn(|| Some((questions.next()?.unwrap(), questions.size()))).take(300).collect_vec();
        assert!(sized.len() == 300 || sized.len() > 8 && questions.is_exhausted(), "{folder:?}");
        assert!(sized.iter().map(|(question, _)| question).all_unique(), "{folder:?}");
        assert!(sized.iter().map(|(_, size)| size).is_sorted(), "{folder:?}");
        let rows = Questions::table(&game, &Region::default(), &budget).unwrap().map(Result::unwrap).count();
        assert!((8..=400).contains(&rows), "{folder:?} has {rows} rows");
    }
}

#[test]
fn nested_and_strict_contest_games_have_a_default_table() {
    for name in
        ["calendar_race", "cut_board_of_digits", "cutting_brownies", "spreading_bacteria", "prefix_free_strings"]
    {
        let rows = Questions::table(&load(format!("contests/{name}")), &Region::default(), &Budget::unlimited());
        assert!((8..=400).contains(&rows.unwrap().map(Result::unwrap).count()), "{name}");
    }
}

#[test]
fn each_kind_is_listed_in_full() {
    let count =
        |fields: &str, size| listed(&compile(&format!("def moves({fields}):\n    return []")), &Region::up_to(size));
    assert_eq!(count("a, b: bool", 1), ["(0, False)", "(0, True)", "(1, False)", "(1, True)"]);
    assert_eq!(count("a: Heaps", 1), ["()", "(0,)", "(1,)"]);
    let sizes = [
        ("a: Heaps", 35),
        ("a: tuple[int, ...]", 1 + 4 + 16 + 64),
        ("a: frozenset[int]", 15),
        ("a: str", 1 + 3 + 9 + 27),
        ("a: Tree, b", 4 * 4),
        ("a: tuple[int, bool]", 8),
        ("a: frozenset[tuple[int, int]]", 1 + 16 + 120 + 560),
    ];
    for (fields, expected) in sizes {
        assert_eq!(count(fields, 3).into_iter().unique().count(), expected, "{fields}");
    }
}

#[test]
fn a_strict_valid_is_met() {
    let first = |fields, valid| {
        let questions = Questions::smallest_first(&game(fields, valid), &Region::default(), &Budget::unlimited());
        questions.unwrap().take(2).map(|question| question.unwrap().to_string()).join(" ")
    };
    assert_eq!(first("n", "n >= 10**12"), "1000000000000 1000000000001");
    assert_eq!(first("n", "n < -5"), "-6 -7");
    assert_eq!(first("n, k", "k == 10**9 and n > 0"), "(1, 1000000000) (2, 1000000000)");
    assert_eq!(first("s: str", "len(s) == 9 and set(s) <= set('xo')"), "'ooooooooo' 'oooooooox'");
    assert_eq!(first("a: Heaps", "a[1] > a[0] > 0"), "(1, 2) (1, 3)");
    assert_eq!(first("who: str", "who in ('Vicky', 'Harry')"), "'Harry' 'Vicky'");
    assert_eq!(first("y, m", "(1900, 1) <= (y, m) and 0 < m < 13"), "(1900, 1) (1901, 1)");
    assert_eq!(first("n", "n * n == 2"), "");
    // There are as many Chomp boards as paths across the square.
    assert_eq!(listed(&load("corpus/chomp"), &Region::up_to(8)).len(), 12_870 - 1);
    let squares = game("g: tuple[tuple[int, ...], ...]", "all(len(r) == len(g) and set(r) <= {0, 1} for r in g)");
    assert_eq!(listed(&squares, &Region::up_to(3)).len(), 1 + 2 + 16 + 512);
}

fn spelling(game: &Game) -> String {
    Region::default().with_alphabets(game, &Budget::unlimited()).unwrap().spelling(game.question()).unwrap()
}

#[test]
fn the_alphabet_is_what_valid_accepts() {
    let cases = [
        ("s: str", "all('a' <= c <= 'z' for c in s)", "the alphabet 'a-z'"),
        ("s: str", "all(65 <= ord(c) < 70 for c in s)", "the alphabet 'A-E'"),
        ("s: str", "s.isdigit() and s[0] != '0'", "the alphabet '0-9'"),
        ("s: str", "s.isalpha() and s == s[::-1] and len(s) > 1", "the alphabet 'A-Za-z'"),
        ("s: str", "all('α' <= c <= 'ω' for c in s)", "the alphabet 'α-ω'"),
        ("s: str", "all(c == 'x' or len(s) > 20 and ord(c) == 48 for c in s)", "the alphabet '0x'"),
        ("s: str", "len(s) > 2", "the alphabet 'abc'"),
        ("g: tuple[str, ...], who: str", "who in ('Al', 'Bo') and set(''.join(g)) <= set('.#')", "the alphabet '#.'"),
        ("s: str, t: str", "s.isdigit() and set(t) <= set('LR')", "the alphabets '0-9' for s and 'LR' for t"),
    ];
    for (fields, valid, expected) in cases {
        assert_eq!(spelling(&game(fields, valid)), expected, "{valid}");
    }
    assert_eq!(spelling(&load("corpus/cram")), "the alphabet '#./'");
}

#[test]
fn without_valid_the_alphabet_is_what_the_rules_read() {
    let cases = [("s[0] == '0' or int(s[0])", "0-9"), ("int(s, 2)", "01"), ("'A' <= s[0] <= 'F'", "A-F")];
    for (test, expected) in cases {
        let game = compile(&format!("def moves(s: str):\n    if s and ({test}):\n        yield s[1:]"));
        assert_eq!(spelling(&game), format!("the alphabet '{expected}'"));
    }
}

#[test]
fn a_table_that_may_lack_rows_ends_with_an_error() {
    let game = game("a: tuple[int, ...]", "sorted(a) == list(a)");
    let table = |ranges| Questions::table(&game, &ranged(&game, ranges, None), &Budget::unlimited()).unwrap();
    assert_eq!(table("a=0..2 len(a)=4").map(Result::unwrap).count(), 15);
    let mut rows = table("a=0..2 len(a)=14").collect_vec();
    assert_eq!((rows.pop(), rows.len()), (Some(Err(Limit::Candidates.into())), 120));
}

fn ranged(game: &Game, ranges: &str, size: Option<u64>) -> Region {
    Region { bounds: Bounds::parse(&ranges.split(' ').collect_vec(), game.question()).unwrap(), size }
}

/// In each, the small questions share a pattern that the larger ones break.
#[test]
fn a_crowded_size_loses_no_question_to_a_false_pattern() {
    let cases = [
        ("all(x in (0, 5) for x in a)", 63),
        ("all(x in (1, -5) for x in a)", 63),
        ("all(x > 0 for x in a) and len(set(a)) >= len(a) - len(a) // 5", 1 + 5 + 20 + 60 + 120 + 120 + 1200),
        ("all(x in (1, 2) for x in a) and (len(a) == 5 or list(a) == sorted(a))", 1 + 2 + 3 + 4 + 5 + 32),
    ];
    for (valid, count) in cases {
        let rows = listed(&game("a: tuple[int, ...]", valid), &Region::up_to(5));
        assert_eq!((rows.len(), rows.iter().all_unique()), (count, true), "{valid}");
    }
    let rare = game("s: str", "set(s) <= set('abc') and s.count('c') <= len(s) // 11");
    assert_eq!(listed(&rare, &Region::up_to(11)).len(), (1 << 12) - 1 + 11 * (1 << 10));
}

#[test]
fn a_valid_that_always_fails_is_reported() {
    let mut questions = Questions::table(&game("s: str", "s + 1"), &Region::up_to(2), &Budget::unlimited()).unwrap();
    assert!(matches!(questions.next(), Some(Err(Error::Rules(_)))) && questions.next().is_none());
}

#[test]
fn ranges_bound_integers_items_and_lengths() {
    let rows = |name, ranges, size| listed(&load(name), &ranged(&load(name), ranges, size));
    assert_eq!(rows("corpus/kayles", "-1..1", None), ["-1", "0", "1"]);
    assert_eq!(rows("corpus/moores_nim", "7..9", Some(1)), ["()", "(7,)", "(8,)", "(9,)"]);
    assert_eq!(rows("theorems/leaves", "5..6", None).len(), 9 + 20);
    let pairs = game("p: tuple[tuple[int, str], ...]", "True");
    let region = ranged(&pairs, "len(p)=2 p[i][0]=5..7 p[i][1]=1 alphabet=xy", None);
    assert_eq!(listed(&pairs, &region).len(), 6 * 6);
}

#[test]
fn bounds_read_from_valid_lose_no_question() {
    fn condition(rng: &mut fastrand::Rng, depth: u32) -> String {
        let mut term = || {
            let terms =
                ["a", "b", "a", "-b", "abs(a)", "a + b", "a * b", "2 - a", "min(a, b)", "max(a, 1)", "a % 3", "c"];
            terms.get(rng.usize(..20)).map_or_else(|| rng.i32(-4..5).to_string(), |&term| term.into())
        };
        let (x, y, z) = (term(), term(), term());
        match rng.u32(..if depth == 0 { 4 } else { 10 }) {
            0 => format!("{x} < {y} <= {z}"),
            1 => format!("{x} in range({y}, {z})"),
            2 | 3 => format!("{x} {} {y}", ["==", "!=", ">", ">="][rng.usize(..4)]),
            4 => format!("not ({})", condition(rng, depth - 1)),
            5 => format!("all({} for a in range(b))", condition(rng, depth - 1)),
            6 => format!("({} or {x})", condition(rng, depth - 1)),
            _ => format!("({} and {})", condition(rng, depth - 1), condition(rng, depth - 1)),
        }
    }
    for seed in 0..300 {
        let valid = condition(&mut fastrand::Rng::with_seed(seed), 2);
        let game = game("a, b, c: bool", &valid);
        let mut machine = game.machine(&Budget::unlimited()).unwrap();
        let all = iproduct!(-6..=6, -6..=6, 0..2).map(|(a, b, c)| Position::from_words(game.question(), &[a, b, c]));
        let expected: BTreeSet<_> =
            all.filter(|cell| machine.valid(cell).unwrap()).map(|cell| cell.to_string()).collect();
        let region = Region::of_words([-6..=6, -6..=6]);
        assert_eq!(BTreeSet::from_iter(listed(&game, &region)), expected, "{valid}");
    }
}

/// Among the counts are those of the OEIS's A006125, A001187, A003024, A001858 and A000272.
#[test]
fn each_structure_is_listed_in_full() {
    let cases = [
        ("n, e: Graph", "n=4", 64),
        ("n, e: Annotated[Graph, With(connected=True, first=0)]", "n=4", 38),
        ("n, e: Dag", "n=1..3", 1 + 3 + 25),
        ("n, e: Digraph, token: Vertex", "n=3", 64 * 3),
        ("n, e: Annotated[Graph, With(acyclic=True)]", "n=4", 38),
        ("n, e: Annotated[Graph, With(loops=True, repeats=True)]", "n=2 len(e)=0..2", 1 + 3 + 6),
        ("e: TreeEdges, token: Vertex", "len(e)=0..4", 1 + 2 + 3 * 3 + 16 * 4 + 125 * 5),
        (
            "a: str, e: Annotated[TreeEdges[tuple[int, int, int]], With(nodes='len(a)')]",
            "a=3 alphabet=x e[i][2]=1..4",
            3 * 16,
        ),
        ("p: Permutation", "len(p)=0..4", 1 + 1 + 2 + 6 + 24),
        ("p: Distinct", "len(p)=2 p=1..5", 20),
    ];
    for (fields, ranges, count) in cases {
        let game =
            compile(&format!("from typing import *\nfrom lastmove import *\ndef moves({fields}):\n    return []"));
        let rows = Questions::table(&game, &ranged(&game, ranges, None), &Budget::unlimited()).unwrap();
        let rows = rows.map(Result::unwrap).collect_vec();
        assert_eq!((rows.len(), rows.iter().all_unique()), (count, true), "{fields}");
    }
}
