//! The test games against the answers of a plain solver in CPython.

use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use lastmove_game::{Budget, Error, Goal, Limit};
use lastmove_solve::{Region, Solver, Summary};

use crate::{GAMES, compile, load, question, searcher};

pub fn folders() -> Vec<PathBuf> {
    let inside = |kind| fs::read_dir(format!("{GAMES}/{kind}")).unwrap().map(|entry| entry.unwrap().path());
    let mut folders: Vec<_> =
        ["contests", "corpus", "semantics", "theorems", "traps"].into_iter().flat_map(inside).collect();
    folders.sort();
    folders
}

#[test]
fn every_listed_position_has_its_answer() {
    for folder in folders() {
        let game = load(&folder);
        let text = fs::read_to_string(folder.join("expected.jsonl")).unwrap();
        let rows: Vec<serde_json::Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let usual = Solver::new(&game, &Budget::unlimited()).unwrap();
        // Outcomes go from the largest position down, so that they are searched and not built up row by row.
        for (mut solver, goal) in [(searcher(&game, 2), Goal::Wins), (usual, Goal::Grundy)] {
            for at in 0..rows.len() {
                let row = &rows[if goal == Goal::Grundy { at } else { rows.len() - 1 - at }];
                let answer = solver.answer(&question(&game, row["position"].as_str().unwrap()), goal);
                let expected =
                    (row["outcome"].as_str().unwrap(), row["grundy"].as_u64().filter(|_| goal == Goal::Grundy));
                assert_eq!(answer.map(|found| (found.outcome.name(), found.grundy)), Ok(expected), "{folder:?} {row}");
            }
        }
    }
}

const LARGE: [(&str, &str); 6] = [
    ("corpus/chomp", "(8, 8, 8, 8, 8, 8, 7)"),
    ("corpus/cram", "'...../...../...../...#.'"),
    ("corpus/misere_kayles", "'IIIIIIIIIIIIIIIIIIIIIIIIIIII'"),
    ("corpus/split_into_unequal_heaps", "900"),
    ("corpus/laskers_nim", "700"),
    ("corpus/add_one_or_divide", "977"),
];

#[test]
fn neither_threads_nor_interruptions_change_an_answer() {
    for (folder, text) in LARGE {
        let (game, whole) = (load(folder), Budget::unlimited());
        let position = question(&game, text);
        for goal in [Goal::Wins, Goal::Grundy] {
            let expected = searcher(&game, 1).answer(&position, goal).unwrap();
            assert_eq!(searcher(&game, 5).answer(&position, goal), Ok(expected), "{folder}");
            let mut solver = searcher(&game, 2);
            let mut sliced = (1..).map(|slices| {
                solver.set_budget(&whole.slice(Some(Duration::from_micros(100 * slices))));
                solver.answer(&position, goal)
            });
            assert_eq!(sliced.find(|answer| *answer != Err(Error::Limit(Limit::Time))), Some(Ok(expected)), "{folder}");
        }
    }
}

#[test]
fn kernels_and_search_make_the_same_tables() {
    let tables = [
        ("corpus/subtract_a_square", vec![0..=3000]),
        ("corpus/kayles", vec![5..=1200]),
        ("corpus/epstein_put_or_take", vec![-3..=2000]),
        ("corpus/cat_and_mouse_on_graph", vec![]),
        ("corpus/fencers_on_a_line", vec![-9..=9, -3..=3, -3..=3]),
        ("theorems/wythoff", vec![0..=50, 3..=40]),
        ("theorems/misere_nim_three_heaps", vec![0..=9, 0..=9]),
        ("theorems/fibonacci_nim_opening", vec![0..=150]),
        ("theorems/divisor", vec![1..=70_000]),
    ];
    for (folder, ranges) in tables {
        let (game, region) = (load(folder), Region::of_words(ranges));
        for goal in [Goal::Wins, Goal::Grundy] {
            let usual = || Solver::new(&game, &Budget::unlimited()).unwrap();
            let [plain, fast] = [searcher(&game, 1), usual()].map(|mut solver| {
                let mut rows = Vec::new();
                let keep = |position: &_, answer| {
                    rows.push((Clone::clone(position), answer));
                    ControlFlow::Continue(())
                };
                solver.table(&region, goal, keep).unwrap();
                rows
            });
            assert!(plain.len() > 50 && plain == fast, "{folder}");
            let mut summary = Summary::default();
            plain.iter().for_each(|&(_, answer)| summary.add(answer));
            assert_eq!(usual().summary(&region, goal), Ok(summary), "{folder}");
            let (last, answer) = plain.last().unwrap();
            assert_eq!(usual().answer(last, goal), Ok(*answer), "{folder}");
        }
    }
}

#[test]
fn start_may_split_a_tuple_of_heaps() {
    let game = compile("def start(heaps: Heaps):\n    return split(*heaps)\ndef moves(n):\n    return range(n)");
    let mut solver = searcher(&game, 1);
    for (heaps, value) in [("()", 0), ("(5,)", 5), ("(1, 2, 3)", 0), ("(1, 2, 4, 8, 16, 33)", 62)] {
        assert_eq!(solver.grundy(&question(&game, heaps)), Ok(Some(value)), "{heaps}");
    }
}
