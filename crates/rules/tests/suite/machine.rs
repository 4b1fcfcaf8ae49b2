//! The ways to call compiled rules, each against the plain one.

use lastmove_game::{Budget, Error, Limit, Outcome, Position, Sum, Tree, Value};
use lastmove_rules::{Entry, Game, Layout, Listing, Machine, Settings, Source};

fn machine(text: &str) -> Machine {
    Game::from_text(text).unwrap().machine(&Budget::unlimited()).unwrap()
}

fn listed(machine: &mut Machine, position: &Position) -> Vec<String> {
    machine.moves(position, usize::MAX).unwrap().1.iter().map(Sum::to_string).collect()
}

const WORDS: &str = "
from lastmove import END, LOSE, split
def result(n, flag: bool):
    return LOSE if n == 40 else None
def wins(n, flag):
    return (n + 2) ** 14 % 3 == flag
def moves(n, flag: bool):
    for k in range(n):
        yield k, 1 - flag
        yield split((k, flag), [n - k, True]) if k % 3 else split(*[(k, False)] * (k % 7))
    yield END
";

#[test]
fn words_agree_with_positions() {
    let (game, mut machine) = (Game::from_text(WORDS).unwrap(), machine(WORDS));
    for (n, limit) in (0..45).zip([0, 1, 7, usize::MAX].into_iter().cycle()) {
        let (listing, moves) = machine.moves(&Position::from_words(game.fields(), &[n, 1]), limit).unwrap();
        let words = |sum: &Sum| {
            Vec::from_iter([sum.len() as i64].into_iter().chain(sum.iter().flat_map(|p| p.words().unwrap())))
        };
        assert_eq!(
            machine.word_moves(&[n, 1], limit).unwrap(),
            (listing, &moves.iter().flat_map(words).collect::<Vec<_>>()[..])
        );
        let expected = match n {
            40 => Listing::Over(Outcome::Loss),
            _ if 2 * n as usize >= limit => Listing::Cut,
            _ => Listing::Complete,
        };
        assert_eq!(listing, expected);
    }
}

#[test]
fn rows_agree_with_single_questions() {
    let (rows, mut answers): (Vec<i64>, _) = ((0..99).flat_map(|n| [n, n % 2]).collect(), Vec::new());
    machine(WORDS).ask_rows(Entry::Wins, &rows, &mut answers).unwrap();
    assert_eq!(answers, (0..99).map(|n| ((n + 2) % 3 != 0) == (n % 2 == 1)).collect::<Vec<_>>());
}

#[test]
fn a_run_of_positions_agrees_with_each_and_stops_at_a_failure() {
    let mut machine = machine("def moves(a, b):\n    for k in range(b):\n        yield a // (b - 30), k");
    let layout = Layout::new(&[(100, 100), (0, 49)], &[(0, false), (1, false)]).unwrap();
    let (ends, words) =
        machine.word_moves_along(&layout, 0..50, usize::MAX).map(|(a, b)| (a.to_vec(), b.to_vec())).unwrap();
    let each: Vec<_> = (0..30).map(|b| machine.word_moves(&[100, b], usize::MAX).unwrap().1.to_vec()).collect();
    assert_eq!((words, ends), (each.concat(), (0..30).map(|b| b * (b + 1)).collect()));
}

#[test]
fn the_key_of_a_pruned_tree_is_that_of_its_shape() {
    let mut machine =
        machine("from lastmove import Tree\ndef moves(t: Tree):\n    return [t.remove(v) for v in t.nodes()[1:]]");
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (size, reach) = (rng.u32(1..80), rng.u32(1..30));
        let parents = (0..size).map(|v| v.saturating_sub(rng.u32(1..=reach))).collect();
        let position = Position(vec![Value::Tree(Tree::from_parents(parents, None))]);
        let (_, moves) = machine.moves(&position, usize::MAX).unwrap();
        let (key, keys): (_, Vec<_>) =
            (machine.key(&position).unwrap(), moves.iter().map(|sum| machine.key(&sum[0]).unwrap()).collect());
        assert_eq!(machine.position(&key).unwrap(), position);
        let (_, packed) = machine.key_moves(&key, usize::MAX).unwrap();
        assert_eq!((0..packed.count()).map(|part| packed.key(part)).collect::<Vec<_>>(), keys);
    }
}

#[test]
fn a_tree_keeps_its_labels_and_hides_them() {
    let tree = Position(vec![Value::Tree(Tree::from_edges(&[(30, 10), (10, 20)], 30).unwrap())]);
    let game = |body: &str| machine(&format!("from lastmove import Tree\ndef moves(t: Tree):\n    {body}"));
    assert_eq!(listed(&mut game("yield t.remove(t.nodes()[-1])"), &tree), ["Tree([(30, 10)], root=30)"]);
    for peek in ["t.root == 30", "t.root + 1", "sorted(t.nodes())", "str(t.root)", "t.degree(30)", "not t.root"] {
        assert!(game(peek).moves(&tree, 9).is_err(), "{peek}");
    }
}

#[test]
fn memory_is_reclaimed_unless_the_module_holds_it() {
    let text =
        "MEMO = {}\ndef moves(n):\n    junk = [n] * 1000\n    yield MEMO.setdefault(n % 3, (str(n), junk))[1][0]";
    let mut machine = Game::from_text(text).unwrap().machine(&Budget::new(None, 1 << 20)).unwrap();
    for n in 0..10_000 {
        assert_eq!(machine.word_moves(&[n], 9).unwrap().1, [n % 3]);
    }
}

#[test]
fn a_cache_keeps_only_its_own_entries() {
    let text = "from functools import cache
@cache
def named(key):
    return frozenset({key}), str(key[0]), 2**70
def moves(n):
    junk = [n] * 10_000
    members, name, big = named((n // 2, 'x'))
    yield int(name) + min(members)[0] + big % 3";
    let mut machine = Game::from_text(text).unwrap().machine(&Budget::new(None, 8 << 20)).unwrap();
    for n in (0..4000).chain(0..4000) {
        assert_eq!(machine.word_moves(&[n], 9).unwrap().1, [n / 2 * 2 + 1]);
    }
}

#[test]
fn a_global_that_a_generator_rebinds_is_no_constant() {
    let text = "x = (1,)\ng = (x := k for k in 'ab')\ndef moves(n):\n    next(g)\n    yield x == 'a'";
    assert_eq!(listed(&mut machine(text), &Position::ints(&[0])), ["1"]);
}

#[test]
fn a_setting_comes_before_what_depends_on_it() {
    let source =
        Source::new("game.py", "K = 1 // 0\nSTEPS = range(1, K)\ndef moves(n):\n    return [n - k for k in STEPS]");
    let constants = vec![("K".into(), "1 + 2".into()), ("MISERE".into(), "True".into())];
    let game = Game::compile(source, &Settings { constants, misere: false }, &Budget::unlimited()).unwrap();
    assert!(game.misere());
    assert_eq!(listed(&mut game.machine(&Budget::unlimited()).unwrap(), &Position::ints(&[9])), ["8", "7"]);
}

/// Each way to keep two tables in step, with a call that is run again between the two changes.
#[test]
fn a_call_that_is_run_again_does_not_see_its_half_done_changes() {
    let interruptions = ["7 ** (k + 30) % 7", "depth(50_000) * 0"];
    let tables = [
        ("[], []", "A.append(0)", "B.append(zero)", "len(A) - len(B)"),
        ("[0], [0]", "A[0] += 1", "B[0] += 1 + zero", "A[0] - B[0]"),
        ("{}, {}", "A[len(A)] = 0", "B[len(B)] = zero", "len(A) - len(B)"),
        ("set(range(9)), set(range(9))", "A.pop()", "B.pop()", "len(A) - len(B)"),
        ("[1, 2], [1, 2]", "A.reverse()", "B.reverse()", "A[0] - B[0]"),
        ("0, 0", "A += 1", "B += 1", "A - B"),
    ];
    for ((empty, first, second, difference), zero) in tables.into_iter().flat_map(|t| interruptions.map(|i| (t, i))) {
        let text = format!(
            "A, B = {empty}
def depth(n):
    return n and depth(n - 1) + 1
def moves(k):
    global A, B
    {first}
    zero = {zero}
    {second}
    yield {difference}"
        );
        assert_eq!(machine(&text).word_moves(&[1], 9).unwrap().1, [0], "{text}");
    }
}

#[test]
fn a_stopped_call_leaves_no_half_filled_table() {
    let text = "SUMS = []
def moves(n):
    if n and not SUMS:
        SUMS.append(0)
        for k in range(9):
            SUMS.append(SUMS[-1] + k)
    yield n and SUMS[-1]";
    let (mut machine, stopped) = (machine(text), Budget::unlimited());
    assert_eq!(machine.word_moves(&[0], 9).unwrap().1, [0]);
    stopped.stop(Limit::Time);
    machine.set_budget(&stopped);
    assert_eq!(machine.word_moves(&[1], 9), Err(Limit::Time.into()));
    machine.set_budget(&Budget::unlimited());
    assert_eq!(machine.word_moves(&[1], 9).unwrap().1, [36]);
}

/// A list is no usual value, so its key is written the general way.
#[test]
fn a_usual_key_is_the_general_one() {
    let mut rng = fastrand::Rng::with_seed(3);
    let rules = "def moves(n, row: tuple[int, ...], grid: tuple[str, ...], set: frozenset[int], flag: bool):\n    \
                 yield n, row, grid, set, flag\n    yield [n, list(row), list(grid), set, flag]";
    let game = Game::from_text(rules).unwrap();
    let mut machine = game.machine(&Budget::unlimited()).unwrap();
    for _ in 0..300 {
        let (most, longest) = ([2, 64, 241, 1000][rng.usize(..4)], [3, 12, 260][rng.usize(..3)]);
        let mut numbers = || Vec::from_iter((0..rng.usize(..longest)).map(|_| Value::Int(rng.i64(0..most))));
        let (row, set) = (Value::Tuple(numbers()), Value::set(numbers()));
        let mut text =
            || String::from_iter((0..rng.usize(..longest)).map(|_| rng.char('\0'..char::from(most.min(140) as u8))));
        let grid = Value::Tuple(Vec::from_iter((0..5).map(|_| Value::Str(text()))));
        let position = Position(vec![Value::Int(rng.i64(-9..300)), row, grid, set, Value::Bool(rng.bool())]);
        let key = machine.key(&position).unwrap();
        let (_, moves) = machine.key_moves(&key, 2).unwrap();
        assert_eq!([moves.key(0), moves.key(1)], [&key; 2]);
        assert_eq!(machine.position(&key), Ok(position));
    }
}

#[test]
fn a_long_question_is_one_board_for_all_machines() {
    let rules = "def start(row: tuple[int, ...]):\n    global a\n    a = row\n    return 1 // row[0]\n\
                 def moves(i):\n    yield a[i]";
    let (game, budget) = (Game::from_text(rules).unwrap(), Budget::unlimited());
    let row = |first: i64| Position(vec![Value::ints(first..first + 100_000)]);
    let mut machine = game.machine(&budget).unwrap();
    let boards = [1, 1, 2].map(|first| machine.start(&row(first)).map(|_| machine.board().cloned()).unwrap());
    assert!(boards[0] == boards[1] && boards[1] != boards[2]);
    assert!(
        matches!(machine.start(&row(0)), Err(Error::Rules(fault)) if fault.call.as_ref().unwrap().starts_with("start((0, 1, 2"))
    );

    let (before, mut other) = (budget.memory_used(), game.on_board(boards[0].clone()).machine(&budget).unwrap());
    assert_eq!(other.moves(&Position::ints(&[7]), 9).unwrap().1, [Position::ints(&[8]).into()]);
    assert!(budget.memory_used() - before < 100_000);
}
