//! Games for points, against a minimax that is plainly right.

use std::collections::HashMap;
use std::hash::Hash;

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Budget, Error, Goal, Outcome, Position, Sum};
use lastmove_rules::{Entry, Game, Layout, UNKNOWN_SCORE};
use lastmove_solve::{Detail, LineEnd, Region, Solver, explain, line};

use crate::{compile, heaps, question, searcher};

/// The points of each move, and the position that it leaves.
type Moves<P> = Vec<(i64, Option<P>)>;

fn minimax<P: Clone + Eq + Hash>(position: &P, moves: &impl Fn(&P) -> Moves<P>, known: &mut HashMap<P, i64>) -> i64 {
    if let Some(&score) = known.get(position) {
        return score;
    }
    let worth = |(points, next): (i64, Option<P>)| points - next.map_or(0, |next| minimax(&next, moves, known));
    let score = moves(position).into_iter().map(worth).max().unwrap_or(0);
    known.insert(position.clone(), score);
    score
}

fn solver(game: &Game) -> Solver {
    Solver::new(game, &Budget::new(None, 1 << 30)).unwrap()
}

fn score(text: &str, position: &str) -> Result<i64, Error> {
    let game = Game::from_text(&format!("from lastmove import *\n{text}"))?;
    Ok(solver(&game).answer(&question(&game, position), Goal::Score)?.score.unwrap())
}

#[test]
fn scores_explanations_and_lines_agree_with_plain_minimax() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut play = |n: i64| (rng.i64(-5..=5), (n > 0 && rng.u8(..8) > 0).then(|| rng.i64((n - 6).max(0)..n)));
        let mut graph: Vec<Moves<i64>> = (0..30).map(|n| (0..4).map(|_| play(n)).collect()).collect();
        graph.iter_mut().for_each(|moves| moves.truncate(rng.usize(..9)));
        let results = (0..30).map(|_| (rng.u8(..10) == 0).then(|| rng.i64(-9..=9))).collect_vec();
        // A position is a word, or a tuple that goes through keys; a move is in plain sight, or comes from a list.
        let (field, n, wrap) = if rng.bool() { ("n", "n", "to") } else { ("a: tuple[int, ...]", "a[0]", "(to,)") };
        let one =
            format!("(gain(points) if points else END) if to < 0 else gain(points, {wrap}) if points else {wrap}");
        let listed =
            graph.iter().map(|moves| moves.iter().map(|&(points, to)| (points, to.unwrap_or(-1))).collect_vec());
        let text = format!(
            "MOVES = {:?}\nRESULTS = {:?}\n\
             def result({field}):\n    if RESULTS[{n}] < 99:\n        return gain(RESULTS[{n}])\n\
             def moves({field}):\n    return {}({one} for points, to in MOVES[{n}])\n",
            listed.collect_vec(),
            results.iter().map(|points| points.unwrap_or(99)).collect_vec(),
            ["", "list", "set"][rng.usize(..3)],
        );
        let game = compile(&text);
        let moves = |&n: &i64| results[n as usize].map_or(graph[n as usize].clone(), |points| vec![(points, None)]);
        let plain = |sum: &Sum| {
            let number = |part: &Position| part.to_string().trim_matches(['(', ',', ')']).parse().unwrap();
            sum.first().map_or(0, |part| minimax(&number(part), &moves, &mut HashMap::new()))
        };
        let mut solver = solver(&game);
        for n in (0..8).map(|_| rng.i64(0..30)) {
            let sum = Sum::from(question(&game, &wrap.replace("to", &n.to_string())));
            let (score, case) = (plain(&sum), format!("{n} in seed {seed}\n{text}"));
            let why = explain(&mut solver, &sum, Detail::default()).unwrap();
            assert_eq!((why.score, why.outcome, why.grundy), (Some(score), Outcome::of_score(score), None), "{case}");
            let count = if results[n as usize].is_some() { 0 } else { graph[n as usize].iter().unique().count() };
            assert_eq!((why.choices.len(), why.best_moves().count() > 0), (count, count > 0), "{case}");
            for choice in &why.choices {
                assert_eq!(choice.score, Some(choice.play.points - plain(&choice.play.to)), "{case}");
                assert!(choice.reply.iter().all(|reply| reply.points - plain(&reply.to) == plain(&choice.play.to)));
            }
            let line = line(&mut solver, &sum, 100).unwrap();
            let [first, second] = line.totals();
            assert!(first - second == i128::from(score) && matches!(line.end, LineEnd::Over(_)), "{case}");
        }
    }
}

/// These are large enough for pruning, and for a table where the steps allow one.
#[test]
fn tables_and_pruning_agree_with_plain_minimax() {
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        // `j` may rise as well as fall, but only when `i` rises. With `swaps` no order of the fields suits the moves.
        let mut steps = vec![(1, 0), (0, -1)];
        steps.extend((0..3).map(|_| (rng.i64(1..4), rng.i64(-2..=1).min(1))));
        let (spread, salt, swaps) = ([3, 1000][rng.usize(..2)], rng.i64(1..1000), rng.u8(..4) == 0);
        let place = if swaps { "(-j - dj, -i - di, not turn)" } else { "(i + di, j + dj, not turn)" };
        let steps = steps.into_iter().filter(|(di, dj)| di > dj).collect_vec();
        // A move that has been in a list is counted by the runtime, and not by the compiled table.
        let (has_result, yielded) = (rng.bool(), if rng.bool() { "play" } else { "[play, 0][i > j]" });
        let result = "def result(i, j, turn):\n    if i >= j:\n        return gain(i % 5)\n".repeat(has_result.into());
        let game = compile(&format!(
            "{result}def moves(i, j, turn: bool):\n    assert i < j + 9\n    for di, dj in {steps:?}:\n        if i < j:\n            \
             play = gain((i * i * {salt} + j * 7 + di + turn) % {spread}, {place})\n            yield {yielded}"
        ));
        let moves = |&[i, j, turn]: &[i64; 3]| {
            let play = |&(di, dj): &(i64, i64)| {
                let to = if swaps { [-j - dj, -i - di, 1 - turn] } else { [i + di, j + dj, 1 - turn] };
                ((i * i * salt + j * 7 + di + turn).rem_euclid(spread), Some(to))
            };
            let over = (has_result && i >= j).then_some((i.rem_euclid(5), None));
            steps.iter().filter(|_| i < j).map(play).chain(over).collect()
        };
        let (mut known, mut solvers) = (HashMap::new(), [solver(&game), searcher(&game, 1)]);
        for position in [[0, 150, 0], [3, 140, 1], [rng.i64(0..50), rng.i64(50..150), 0]] {
            let (expected, sum) =
                (minimax(&position, &moves, &mut known), Position::from_words(game.fields(), &position));
            for solver in &mut solvers {
                assert_eq!(solver.sum_score(&sum.clone().into()), Ok(expected), "{position:?} in seed {seed}");
                let [first, second] = line(solver, &sum.clone().into(), 1000).unwrap().totals();
                assert_eq!(first - second, i128::from(expected), "{position:?} in seed {seed}");
            }
        }
    }
}

#[test]
fn pruning_settles_a_tree_that_is_too_large_to_list() {
    // No two lines meet, so there are 4^14 ends. The last move of each player is the best by far.
    let text =
        "def moves(path):\n    if path < 4**14:\n        for k in range(4):\n            yield gain(k, 4 * path + k)";
    let game = compile(text);
    let mut solver = Solver::new(&game, &Budget::new(None, 64 << 20)).unwrap();
    assert_eq!(solver.sum_score(&heaps(&[1])), Ok(0));
}

#[test]
fn a_long_game_needs_no_stack() {
    let game = compile("def moves(n):\n    if n:\n        yield gain(n, n - 1)");
    for mut solver in [solver(&game), searcher(&game, 1)] {
        assert_eq!(solver.sum_score(&heaps(&[200_000])), Ok(100_000));
    }
}

#[test]
fn a_table_survives_rules_that_never_end_where_play_never_goes() {
    let text = "def moves(n):\n    while n == 7:\n        pass\n    if n:\n        yield gain(1, n - 2)";
    assert_eq!(score(text, "20002"), Ok(1));
}

#[test]
fn a_summary_counts_scores() {
    let game = compile("def moves(n):\n    if n:\n        yield gain(n - 3, n - 1)");
    let summary = solver(&game).summary(&Region::up_to(4), Goal::Wins).unwrap();
    // The scores are 0, -2, 1, -1 and 2.
    assert_eq!((summary.wins, summary.losses, summary.draws), (2, 2, 1));
    assert_eq!((summary.score_sum, summary.score_min, summary.score_max), (0, Some(-2), Some(2)));
}

#[test]
fn each_mistake_names_its_cause() {
    let take = "def moves(n):\n    if n:\n        yield gain(1, n - 1)\n";
    let mistakes = [
        ("def moves(n):\n    yield gain(1, split(0, 0))".to_owned(), "cannot `split`"),
        (format!("{take}def start(n):\n    return split(n, n)"), "cannot `split`"),
        (format!("MISERE = True\n{take}"), "no misère form"),
        ("def moves(n):\n    yield gain(1, (n + 1) % 5)".to_owned(), "play can return to 3"),
        ("def moves(n):\n    yield gain(9)\n    yield n".to_owned(), "play can return to 3"),
        (format!("{take}def result(n):\n    if n == 0:\n        return DRAW"), "no WIN, LOSE or DRAW"),
        (format!("{take}def result(n):\n    if n == 0:\n        return 5"), "`gain(points)` or None, not an int"),
        (format!("{take}def result(n):\n    return gain(1, 0)"), "not a move"),
        (format!("{take}def start(n):\n    return gain(1, n)"), "only a move can `gain`"),
        ("def moves(n):\n    yield gain(n / 2)".to_owned(), "not a float"),
        ("def moves(n):\n    yield gain((n, 1), 2)".to_owned(), "points are an int, not a tuple"),
        ("def moves(n):\n    yield gain(1, gain(2))".to_owned(), "not another gain"),
        ("def moves(n):\n    yield gain(n**50)".to_owned(), "overflow: these points"),
        ("def moves(n):\n    if n:\n        yield gain((-1)**n * 2**62, n - 1)".to_owned(), "overflow: the score of"),
    ];
    for (text, cause) in mistakes {
        let error = score(&text, "3").unwrap_err();
        assert!(matches!(&error, Error::Rules(fault) if fault.message.contains(cause)), "{error} in\n{text}");
    }
    assert!(matches!(score("def moves(n):\n    return []", "3"), Err(Error::Input(_))));
}

#[test]
fn only_lastmoves_gain_makes_a_game_for_points() {
    let law = "def score(n):\n    return -n\n";
    for (rules, is_for_points) in [
        ("PAID = False\ndef moves(n):\n    return [gain(1)] if PAID else []", true),
        ("from lastmove import gain as earn\ndef moves(n):\n    return map(earn, range(n))", true),
        ("ENDS = [gain(1)]\ndef moves(n):\n    return ENDS", true),
        ("def gain(n):\n    return n - 1\ndef moves(n):\n    return [gain(n)] * n", false),
        ("def moves(n):\n    gain = lambda: n - 1\n    return [gain()] * n", false),
    ] {
        let game = compile(&format!("{law}{rules}"));
        assert_eq!((game.scores(), game.has(Entry::Score)), (is_for_points, is_for_points), "{rules}");
        assert_eq!(game.notes().is_empty(), is_for_points, "{rules}");
        assert_eq!(solver(&game).machine().score(&Position::ints(&[4])).ok(), is_for_points.then_some(-4));
    }
}

/// Search would make up for a table that knew nothing, so this looks at the cells themselves.
#[test]
fn a_table_knows_exactly_the_cells_whose_play_stays_in_it() {
    let game = compile(
        "def result(i, j):\n    if i == j == 2:\n        return gain(-7)\n\
         def moves(i, j):\n    assert (i, j) != (5, 6)\n    if i < j:\n        yield gain(i * j % 7, (i + 1, j))\n        \
         yield [gain(j, (i, j - 1)), 0][i > j]\n    if j == 4:\n        yield gain(1)\n    if (i, j) == (0, 3):\n        yield -1, 3",
    );
    let moves = |&[i, j]: &[i64; 2]| match (i, j) {
        (2, 2) => vec![(-7, None)],
        _ => {
            let steps = [(i * j % 7, Some([i + 1, j])), (j, Some([i, j - 1]))].into_iter().filter(|_| i < j);
            steps.chain((j == 4).then_some((1, None))).collect()
        }
    };
    let (layout, mut scores) = (Layout::new(&[(0, 7); 2], &[(0, true), (1, false)]).unwrap(), Vec::new());
    game.machine(&Budget::unlimited()).unwrap().fill_scores(&layout, &mut scores).unwrap();
    for (i, j) in (0..8).cartesian_product(0..8) {
        let is_unknown = i <= 5 && j >= 6 || i == 0 && j >= 3;
        let expected = if is_unknown { UNKNOWN_SCORE } else { minimax(&[i, j], &moves, &mut HashMap::new()) };
        assert_eq!(scores[layout.cell(&[i, j]).unwrap()], expected, "{i}, {j}");
    }
}

#[test]
fn a_wall_leaves_unknown_only_what_leads_behind_it() {
    let mut rng = Rng::with_seed(5);
    // One table is filled over another, with each field as the fastest, and with a move that is not in plain sight.
    let mut scores = Vec::new();
    for round in 0..12 {
        let (left, right, least_lead) = (rng.i64(1..4), rng.i64(1..4), rng.i64(-3..2));
        let sight = if round % 3 == 0 { "list" } else { "" };
        let game = compile(&format!(
            "def moves(i, j):\n    if i < j:\n        yield gain(i * j % 7, (i + {left}, j))\n        \
             yield gain(i % 5, {sight}((i, j - {right})))"
        ));
        let (order, other) = if round % 2 == 0 { ([(0, true), (1, false)], 0) } else { ([(1, false), (0, true)], 1) };
        let layout = Layout::new(&[(-3, 23); 2], &order).unwrap().with_wall(other, least_lead);
        game.machine(&Budget::unlimited()).unwrap().fill_scores(&layout, &mut scores).unwrap();
        let mut expected: HashMap<[i64; 2], i64> = HashMap::new();
        for (i, j) in (-3..=23).rev().cartesian_product(-3..=23) {
            let Some(cell) = layout.cell(&[i, j]) else {
                assert!(j - i < least_lead);
                continue;
            };
            let worth = |points: i64, next: [i64; 2]| expected.get(&next).map_or(UNKNOWN_SCORE, |left| points - left);
            let both = || worth((i * j).rem_euclid(7), [i + left, j]).max(worth(i.rem_euclid(5), [i, j - right]));
            let score = if i < j { both() } else { 0 };
            assert_eq!(scores[cell], score, "{i}, {j} in round {round}");
            expected.extend((score != UNKNOWN_SCORE).then_some(([i, j], score)));
        }
    }
}

#[test]
fn a_long_table_has_the_rows_that_search_gives() {
    let game =
        compile("def moves(a, b):\n    return [gain(a * k % 5, (a - k, b + 1)) for k in (1, 2) if k <= a and b < 140]");
    let region = Region::of_words([3..=130, 0..=135]);
    let [fast, plain] =
        [solver(&game), searcher(&game, 1)].map(|mut solver| solver.summary(&region, Goal::Score).unwrap());
    assert!(fast == plain && fast.positions == 128 * 136 && fast.score_sum != 0);
}

/// The rules read a board, as tuples that are shared and as lists, near both its ends and near overflow.
#[test]
fn tables_on_a_board_agree_with_plain_minimax() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let (stored, far) = (["row", "list(row)"][seed as usize % 2], rng.i64(2..40));
        let game = compile(&format!(
            "def start(row: tuple[int, ...]):\n    global a\n    a = {stored}\n    return 0, len(a)\n\
             def moves(i, j):\n    if i < j:\n        yield gain(sum(a[i + 1 : j]), (i + 1, j))\n        \
             yield gain(a[j - 1] - a[i - 2] + sum(a[j - 9 : i + 9]), (i, j - 1))\n    \
             if i % 97 == 50 and j - i > {far}:\n        yield gain(a[j - 1], (i + {far}, j))"
        ));
        let mut solver = solver(&game);
        for len in [rng.usize(400..500), rng.usize(400..500)] {
            let spread = [9, 1 << 40][rng.usize(..2)];
            let mut a = (0..len).map(|_| rng.i64(-spread..=spread)).collect_vec();
            a[rng.usize(..len)] += i64::from(seed % 4 == 3) * (1 << 55);
            a[0] += i64::from(seed % 3 == 0) * (1 << 60);
            let place = |at: i64| if at < 0 { (at + len as i64).max(0) } else { at.min(len as i64) } as usize;
            let sum = |from, to| a.get(place(from)..place(to)).map_or(0, |items| items.iter().sum::<i64>());
            let mut scores = vec![vec![0; len + 1]; len + 1];
            for (i, j) in (0..len).rev().flat_map(|i| (i + 1..=len).map(move |j| (i, j))) {
                let (left, right) = (i as i64, j as i64);
                let second = a[j - 1] - a[place(left - 2)] + sum(right - 9, left + 9) - scores[i][j - 1];
                let jump = (i % 97 == 50 && right - left > far).then(|| a[j - 1] - scores[i + far as usize][j]);
                scores[i][j] = jump.into_iter().fold(second.max(sum(left + 1, right) - scores[i + 1][j]), i64::max);
            }
            solver.start(&Position(vec![lastmove_game::Value::ints(a.clone())])).unwrap();
            for [i, j] in [[0, len], [1, len], [200, 390]] {
                let score = solver.sum_score(&Position::ints(&[i as i64, j as i64]).into());
                assert_eq!(score, Ok(scores[i][j]), "{i}, {j} in seed {seed}");
            }
        }
    }
}

#[test]
fn a_window_ends_with_the_last_slabs_of_the_whole_table() {
    let game = compile(
        "def moves(i, j):\n    for k in range(1, min(3, 99 - i) + 1):\n        yield gain(i * j % 7, (i + k, j // k))",
    );
    let layout = Layout::new(&[(0, 99), (0, 59)], &[(0, true), (1, false)]).unwrap();
    let (mut machine, mut whole, mut last) = (game.machine(&Budget::unlimited()).unwrap(), Vec::new(), Vec::new());
    machine.fill_scores(&layout, &mut whole).unwrap();
    for (width, reach) in [(4, 3), (17, 3), (30, 9), (100, 3)] {
        let window = machine.slide_scores(&layout, width, reach, &mut last).unwrap();
        assert_eq!((&last[..], window.cell(&[0, 59])), (&whole[(100 - width) * 60..], Some(width * 60 - 1)));
    }
    machine.slide_scores(&layout, 10, 2, &mut last).unwrap();
    assert_eq!(last.last(), Some(&UNKNOWN_SCORE));
}
