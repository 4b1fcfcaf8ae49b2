//! Games in no class, whose tables are filled by running the rules.

use std::time::Duration;

use lastmove_game::Limit;

use super::*;
use crate::Decline;

const DENSE: &str = "dense table";
const RETROGRADE: &str = "retrograde analysis";

/// A move to a scattered position below `bound`, from some positions.
fn scattered(rng: &mut fastrand::Rng, bound: &str) -> String {
    let (times, plus, every) = (rng.u32(1..50), rng.u32(..50), rng.u32(2..6));
    format!("| if n > 0 and (n * n + {plus}) % {every}:|  yield (n * n // {times} + {plus}) % {bound}")
}

#[test]
fn random_graphs_match_plain_search() {
    let (mut rng, mut methods) = (fastrand::Rng::with_seed(7), BTreeMap::new());
    for _ in 0..60 {
        let bound = ["n", "n", "700", "1100"][rng.usize(..4)];
        let mut text: String =
            "def moves(n):".to_owned() + &(0..4).map(|_| scattered(&mut rng, bound)).collect::<String>();
        if rng.bool() {
            let [a, b] = [(); 2].map(|()| ["WIN", "LOSE", "DRAW"][rng.usize(..3)]);
            text += &format!("|def result(n):| if n % 53 == 50:|  return {a}| if n % 71 == 9:|  return {b}");
        }
        text += ["", "|def valid(n):| return n % 7 != 3", "|def valid(n):| return 5 <= n < 650"][rng.usize(..3)];
        let [outcomes, _] = check(&compile(&text, rng.u8(..3) == 0), &[rng.i64(0..300)..=800]);
        *methods.entry(outcomes).or_insert(0) += 1;
    }
    assert_eq!(methods.keys().collect::<Vec<_>>(), [&DENSE, &RETROGRADE]);
}

#[test]
fn bands_of_like_moves_match_plain_search() {
    let mut rng = fastrand::Rng::with_seed(8);
    for round in 0..20 {
        let [up, down, far, every] = [(); 4].map(|()| rng.u32(1..90));
        let shifts =
            format!("| if n + {up} < 1000:|  yield n + {up}| if n >= {down}:|  yield n - {down}| yield n % {far}");
        let ends = format!("def moves(n):| if n % 301 == 0:|  return{shifts}| if n % {every} == 0:|  yield n // 2");
        let valid = ["", "|def valid(n):| return n % 200 > 20"][round % 2];
        check(&compile(&(ends + valid), rng.bool()), &[rng.i64(0..200)..=rng.i64(700..1000)]);
    }
    let king =
        "def moves(a, b):| if b and (a + b) % 97:|  yield a, b - 1|  yield (a + 1) % 4, b|  yield a, min(b + 3, 300)";
    assert_eq!(check(&compile(king, false), &[0..=3, 0..=300])[0], RETROGRADE);
}

#[test]
fn steps_on_a_board_with_walls_match_plain_search() {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..8 {
        let text = vary(
            "def moves(a, b, turn):| for step in ({1, -1;1, -5, 5, 5;-1, 2, 7}):\
             |  if turn and 0 <= a + step < 24 and (a + step) % {5;7} != 3:|   yield a + step, b, 0\
             |  if not turn and 0 <= b + step < 24 and (b * b + step + a) % {3;4;11}:|   yield a, b + step, 1\
             {;|def result(a, b, turn):| return LOSE if a == b else WIN if a == 12 else None}\
             {;;|def valid(a, b, turn):| return (a + b) % 9 != 4}",
            &mut rng,
        );
        assert_eq!(check(&compile(&text, rng.bool()), &[0..=23, 0..=23, 0..=1])[0], RETROGRADE, "{text}");
    }
}

#[test]
fn the_compiled_loop_matches_plain_search() {
    let mut rng = fastrand::Rng::with_seed(14);
    for _ in 0..30 {
        let text = vary(
            "def moves(a, b):| for k in range(1, a + 1):|  if {True;k < 4;k * k % 7 < 3}:\
             |   yield {a - k, b;a - k, b // k;a - k, (b + k) % 30;a - k, b - k % 2;split((a - k, b), (k // 2, b // 2))}\
             | for k in range(b):|  if {True;k > b - 3;k % 3}:\
             |   yield {a, k;a // 2, k;[a, k];a, k * 2**70 // 2**70;[(a, k), (0, k)][k % 2]}\
             {;;| if a == 9:|  yield END}\
             {;;|def result(a, b):| return LOSE if a * b % 41 == 7 else None;|def valid(a, b):| return a != b\
             ;|def result(a, b):| return DRAW if (a, b) == (20, 22) else WIN if a * b == 391 else None}",
            &mut rng,
        );
        let splits = text.contains("split") || text.contains("END");
        let text = if splits { text.replace("DRAW", "LOSE").replace("WIN", "LOSE") } else { text };
        let region = [rng.i64(-2..4)..=26, rng.i64(-2..4)..=29];
        assert_eq!(check(&compile(&text, !splits && rng.u8(..3) == 0), &region), [DENSE; 2], "{text}");
    }
    // The values pass what a word of bits holds, and then what a byte does.
    let wide = "def moves(n):| for k in range(1, n + 1):|  yield n - k - (k * k % 97 == 1 and k < n)";
    assert_eq!(check(&compile(wide, false), &[0..=600]), [DENSE; 2]);
}

#[test]
fn moves_may_go_up_out_of_the_box_or_below_zero() {
    let games: [(&str, &Region); 6] = [
        ("def moves(n):| if n < 900:|  yield n + 1|  yield 2 * n + 1", &[0..=20]),
        ("def moves(n):| if n > 0:|  yield n - 2|  yield n - 9", &[-5..=700]),
        (
            "def moves(a, b):| for k in range(1, a + 1):|  yield a - k, b + k| for k in range(b):|  yield a, k",
            &[0..=25, 3..=30],
        ),
        ("def moves(n, turn: bool):| for k in (1, 2 + turn):|  if k <= n:|   yield n - k, not turn", &[0..=400, 0..=1]),
        (
            "def moves(a, b, c, d):| if a:|  yield b, a - 1, d, c| if c > d:|  yield a, b, d, d",
            &[0..=4, 0..=4, 0..=5, 0..=5],
        ),
        ("def valid(n):| return n >= 1|def moves(n):| while n % 2 == 0:|  n //= 2|  yield n", &[0..=600]),
    ];
    for (text, region) in games {
        for misere in [false, true] {
            assert_eq!(check(&compile(text, misere), region), [DENSE; 2], "{text}");
        }
    }
}

#[test]
fn progressions_match_plain_search() {
    let mut rng = fastrand::Rng::with_seed(12);
    for _ in 0..25 {
        let text = vary(
            "def moves(n, side):| for k in range({1, n // 2 + 1;n, 0, -2;3, n + 1, 3;1, n - side;1, min(n, 90)}):\
             |  if {True;k < n;2 * k > n - 150;side;k * k > 9}:\
             |   yield {n - k, side;n - k - 1, 1 - side;n - k, n % 2;split((n - k, side), (k - 1, 0))}\
             {;| if n > 0:|  yield n - 1, 0;| for m in range(n // 3):|  yield m, 1}\
             {;;|def result(n, side):| return LOSE if n == 200 else None;|def result(n, side):| return DRAW if n == 280 else None}",
            &mut rng,
        );
        let splits = text.contains("split");
        let game = compile(&text.replace("DRAW", if splits { "LOSE" } else { "DRAW" }), !splits && rng.bool());
        assert_eq!(check(&game, &[0..=300, 0..=1]), [DENSE; 2], "{text}");
    }
}

#[test]
fn sliding_ranges_match_plain_search() {
    let mut rng = fastrand::Rng::with_seed(13);
    for _ in 0..25 {
        let text = vary(
            "def moves(n):| yield from range({n - n // 2, n;n // 3, n - 5;n - 1, n // 4, -1;max(0, n - 5 * isqrt(n)), n})\
             {;| if n % 50 > 9:|  yield n - 1;| if n > 0:|  yield n // 7;| yield from range(n // 90 * 40, n // 2)}\
             {;;| if n % 100 == 70:|  yield from range(n // 9);| if 300 < n < 310:|  yield 320}\
             {;;|def valid(n):| return n % 150 > 3;|def result(n):| return WIN if n == 520 else None}",
            &mut rng,
        );
        let game = compile(&text, rng.u8(..4) == 0);
        assert_ne!(check(&game, &[rng.i64(0..200)..=600])[0], "declined", "{text}");
    }
}

#[test]
fn a_sliding_range_is_not_walked_for_each_heap() {
    let game = compile("def moves(n):| for k in range(1, n // 2 + 1):|  yield n - k", false);
    let table = Kernels::new(&game).unwrap().table(&[0..=1_000_000], Goal::Grundy, &Budget::unlimited());
    let table = table.unwrap().unwrap();
    // Heap 2k has the value k, and heap 2k + 1 that of heap k.
    let value = |heap: i64| (heap >> heap.trailing_ones()) as u64 / 2;
    assert!((0..=1_000_000).all(|heap| table.get(&[heap]).unwrap().grundy == Some(value(heap))));
}

#[test]
fn cells_widen_with_the_values() {
    let lasker = "def moves(n):| yield from range(n)| for a in range(1, n // 2 + 1):|  yield split(a, n - a)";
    assert_eq!(check(&compile(lasker, false), &[0..=600]), [DENSE; 2]);
    assert_eq!(check(&compile(lasker, false), &[300..=300]), [DENSE; 2]);
    let crowded = "def moves(n):| if n % 5:|  yield from range(1, 400, 1 + n % 3)";
    assert_eq!(check(&compile(crowded, false), &[0..=300]), [RETROGRADE, "declined"]);
}

#[test]
fn sums_need_grundy_values() {
    let kayles = "def moves(n):| for k in (1, 2):|  for a in range(n - k + 1):|   yield split(a, n - k - a)";
    let (game, budget) = (compile(kayles, true), Budget::unlimited());
    let table = Kernels::new(&game).unwrap().table(&[0..=20], Goal::Wins, &budget).unwrap();
    assert_eq!(table.err(), Some(Decline::SumWithoutValue));
    let ends = "def moves(n):| if n % 4 == 3:|  yield END| if n > 1:|  yield n - 2|  yield n // 3";
    assert_eq!(check(&compile(ends, true), &[0..=600]), [DENSE; 2]);
    let boards =
        "def moves(w, h):| for a in range(1, w):|  yield split((a, h), (w - a, h))| if h > 1:|  yield w, h // 2";
    assert_eq!(check(&compile(boards, false), &[0..=30, 0..=30]), [DENSE; 2]);
}

#[test]
fn what_search_may_yet_answer_is_declined() {
    let games = [
        ("def moves(n):| yield n + 1", Decline::PlayLeavesTable),
        ("def moves(n):| if n:|  for k in itertools.count(1):|   yield n + k", Decline::TooManyMoves),
        ("def moves(n):| if n == 1:|  yield 0| while n > 1:|  yield 1", Decline::TooManyMoves),
        ("def moves(n):| if n:|  yield n - 1 + 0 // (n - 50)", Decline::RulesFail),
    ];
    let budget = Budget::unlimited();
    for (text, reason) in games {
        let kernels = Kernels::new(&compile(text, false)).unwrap();
        for goal in [Goal::Wins, Goal::Grundy] {
            let decline = |region| kernels.table(&[region], goal, &budget).unwrap().err();
            assert_eq!(decline(0..=1000), Some(reason), "{text}");
            assert_eq!(decline(0..=100), Some(reason), "{text}");
            assert_eq!(decline(0..=i64::MAX), Some(Decline::TooManyPositions), "{text}");
        }
    }
}

#[test]
fn a_table_keeps_what_it_finished_within_the_budget() {
    let games = [
        "def moves(n):| for k in range(1, n // 2 + 1, 2):|  yield n - k",
        "def moves(n):| for a in range(n - 2):|  yield split(a, n - 3 - a)",
        "def moves(n):| for k in range(1, isqrt(n) + 1):|  yield n - k * k",
    ];
    for text in games {
        let (game, region) = (compile(text, false), [0..=50_000_000]);
        let kernels = Kernels::new(&game).unwrap();
        let budget = Budget::unlimited();
        let table = std::thread::scope(|scope| {
            scope.spawn(|| {
                while budget.progress() < 1000 {
                    std::thread::sleep(Duration::from_millis(1));
                }
                budget.stop(Limit::Time);
            });
            kernels.table(&region, Goal::Grundy, &budget).unwrap().unwrap()
        });
        assert_eq!((table.stopped(), table.get(&[50_000_000])), (Some(Limit::Time), None), "{text}");
        assert!(plain(&game, &[0..=200]).iter().all(|(heap, answer)| table.get(heap) == Some(*answer)), "{text}");
        let positions = |region| table.summary(region, &Budget::unlimited()).unwrap().map(|counts| counts.positions);
        assert_eq!((positions(&[0..=200]), positions(&region)), (Some(201), None), "{text}");

        let small = Budget::new(None, 1 << 18);
        let table = kernels.table(&region, Goal::Grundy, &small);
        assert!(!matches!(&table, Ok(Ok(table)) if table.stopped() != Some(Limit::Memory)), "{text}");
        drop(table);
        assert_eq!(small.memory_used(), 0, "{text}");
    }
}

#[test]
fn a_summary_ends_where_its_table_does() {
    let game = compile("def moves(a, b):| for k in range(a):|  yield k, b", false);
    let (budget, region) = (Budget::new(None, 1 << 20), [0..=10i64.pow(15), 0..=10]);
    let table = Kernels::new(&game).unwrap().table(&region, Goal::Wins, &budget).unwrap().unwrap();
    assert_eq!((table.stopped(), table.summary(&region, &budget).unwrap()), (Some(Limit::Memory), None));
}

#[test]
fn a_table_may_be_filled_in_any_order() {
    let mut rng = fastrand::Rng::with_seed(15);
    for _ in 0..24 {
        let text = vary(
            "def moves(turn, i, j):| for k in range(1, {3;30 - i}):|  if i + k < 30 and (i * j + k) % 7:\
             |   yield {1 - turn, i + k, j;turn, i + k, j // k;split((0, i + k, j), (turn, 29, j // 2))}\
             | if {j < 24:|  yield 1 - turn, i, j + 1;j > turn:|  yield turn, i, j - 1;j % 5:|  yield 0, i, j * j % 25}\
             {;|def valid(turn, i, j):| return i != j;|def result(turn, i, j):| return LOSE if i * j == 60 else None}",
            &mut rng,
        );
        let (game, region) = (compile(&text, false), [0..=1, rng.i64(0..3)..=29, rng.i64(0..3)..=24]);
        let mut order = [0, 1, 2].map(|field| (field, rng.bool()));
        rng.shuffle(&mut order);
        let mut kernels = Kernels::new(&game).unwrap();
        kernels.fill_in(&order);
        let [outcomes, _] = check_tables(&kernels, &game, &region, &plain(&game, &region));
        assert!(outcomes != "declined" || text.contains("split"), "{order:?} in {text}");
    }
}

/// The edges of these rules, where a check fails or a trusted test turns, fall anywhere in a row or a loop.
#[test]
fn checks_made_at_the_ends_of_loops_match_plain_search() {
    let mut rng = fastrand::Rng::with_seed(16);
    for _ in 0..60 {
        let text = vary(
            "ROW = [k * k % 5 for k in range(45)]|def moves(a, b):\
             | if {b == 7;b == a;2 * b + 1 == a;a > 20 and b > 25;a < 2 or b // 3 == 4;b != b;not (b > 1 and a != 9)}:|  return\
             | if {b;b > a;0 < b < 28;b and ROW[b];b > 0 and (a or b % 2);min(b, 9) > 4 - a // 8}:|  yield a, b - 1\
             | if {a;a and ROW[b - 3] > 1;a and 30 - b >= a;a > 0 and b * 2**58 > -1}:\
             |  yield a - 1, {b;b // 2;min(b + 2, 29);29 - b;b + ROW[a] - 2;max(b - a, 0)}\
             | for k in range({1, a + 1;a, 0, -1;1, min(a, 3) + 1}):\
             |  {pass;if k == 11: break;if k > b: continue;if ROW[k] == 4: return}\
             |  yield a - k, {b;b - k;(b + k) // 2;min(b, 3 * k);ROW[k - b];sum(ROW[b:k]) // 3;abs(b - k)}",
            &mut rng,
        );
        let text = format!("{text}|def result(a, b):| return None if 0 <= b < 40 else LOSE");
        let region = [0..=rng.i64(20..30), 0..=rng.i64(25..36)];
        assert_eq!(check(&compile(&text, rng.u8(..4) == 0), &region), [DENSE; 2], "{text}");
    }
}

#[test]
fn moves_behind_a_test_of_bits_match_plain_search() {
    let mut rng = fastrand::Rng::with_seed(17);
    for _ in 0..30 {
        let text = vary(
            "def moves(n):| for i in range({10;n.bit_length();70}):|  if {n >> i & 1;not ~n & 1 << i;n >> i & 3 == 3}:\
             |   yield {n - (1 << i);n ^ (7 << i >> 2);n // 3 - i % 2;split(n >> i + 1, i // 2);min(n - 1, i << 61)}\
             {;| for k in range(1, n // 9):|  if k & 1:|   yield n - k}\
             |def result(n):| return LOSE if n <= 0 else None",
            &mut rng,
        );
        assert_eq!(
            check(&compile(&text, !text.contains("split") && rng.u8(..4) == 0), &[0..=1000]),
            [DENSE; 2],
            "{text}"
        );
    }
}
