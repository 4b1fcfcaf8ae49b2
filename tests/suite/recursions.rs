//! Files whose game is a recursive function. The function itself, compiled as it stands, says what is right.

use lastmove::{Budget, Error, Game, Goal, Outcome, Position, Solver};

use crate::program::{assert_in_order, column, lastmove};

/// The values of an expression in `n`, for `n` up to 15.
fn evaluated(script: &str, expression: &str) -> Vec<Position> {
    // The script's own uses of these names would be taken for parts of this game.
    let rename = |text: &str| {
        ["moves", "result", "wins", "grundy"]
            .iter()
            .fold(text.to_owned(), |text, name| text.replace(name, &format!("{name}_")))
    };
    let (script, expression) = (rename(script), rename(expression));
    let game = format!("{script}\ndef moves(n, value: tuple[int, ...]):\n    yield 0, {expression}");
    let mut machine = Game::from_text(&game).unwrap().machine(&Budget::unlimited()).unwrap();
    let value = |n| {
        let from = Position(vec![lastmove::Value::Int(n), lastmove::Value::ints([])]);
        Position(machine.moves(&from, 1).unwrap().1[0][0][1].items().to_vec())
    };
    (0..16).map(value).collect()
}

#[track_caller]
fn assert_agrees(game: &Game, script: &str, call: &str) {
    let arguments = call.split_once('(').unwrap().1.strip_suffix(')').unwrap();
    let mut solver = Solver::new(game, &Budget::unlimited()).unwrap();
    for row in evaluated(script, &format!("(int({call} or 0), {arguments})")) {
        let (value, question) = (row[0].word().unwrap(), Position(row[1..].to_vec()));
        let answer = solver.answer(&question, Goal::Grundy).unwrap();
        let is_right = answer.outcome == Outcome::of(value != 0)
            && (!call.starts_with(['g', 's']) || answer.grundy == Some(value as u64));
        assert!(is_right, "at {question} it is {value}, not {answer:?}, in\n{}", game.source().text());
    }
}

#[test]
fn a_recursion_is_read_as_its_game_or_refused() {
    for case in include_str!("recursions.txt").split("\n=== ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let (script, call) = rest.trim_end().rsplit_once('\n').unwrap();
        match (Game::from_text(script), title.strip_prefix("refused: ")) {
            (Ok(game), None) => assert_agrees(&game, script, call),
            (Err(Error::Rules(fault)), Some(cause)) => assert!(fault.message.contains(cause), "{fault}\n{script}"),
            (game, _) => panic!("{title}: {:?}", game.map(|game| game.source().text().to_owned())),
        }
    }
}

fn random_test(random: &mut fastrand::Rng, depth: usize) -> String {
    let k = random.u32(1..4);
    match random.u32(..if depth == 0 { 8 } else { 12 }) {
        0..=3 => format!("not win(n - {k})"),
        4 => format!("n % {} == {k}", k + 2),
        5 => "flag".into(),
        6 => format!("any(not win(n - j) for j in range(1, {k} + 1))"),
        7 => format!("all(n % 5 != j and win(n - j) for j in (1, {k}))"),
        8 => format!("not ({})", random_test(random, depth - 1)),
        9 => format!("({} and {})", random_test(random, depth - 1), random_test(random, depth - 1)),
        _ => format!("({} or {})", random_test(random, depth - 1), random_test(random, depth - 1)),
    }
}

fn random_block(random: &mut fastrand::Rng, depth: usize, in_loop: bool) -> String {
    let (indent, mut block) = ("    ".repeat(depth), String::new());
    for _ in 0..random.u32(1..3) {
        let test = random_test(random, 2);
        let lines = match random.u32(..if depth < 3 { 9 } else { 6 }) {
            0 | 1 => format!("flag = flag or {test}\n"),
            2 => format!("flag = {test}\n"),
            3 | 4 => format!("if {test}: return True\n"),
            5 if in_loop => format!("if {test}: {}\n", ["break", "continue"][random.usize(..2)]),
            5 => format!("return {test}\n"),
            6 => format!("for _ in range(n % 3):\n{}", random_block(random, depth + 1, true)),
            _ => {
                let then = random_block(random, depth + 1, in_loop);
                format!("if {test}:\n{then}{indent}else:\n{}", random_block(random, depth + 1, in_loop))
            }
        };
        block += &format!("{indent}{lines}");
    }
    block
}

#[test]
fn a_random_recursion_that_is_read_is_read_rightly() {
    let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let script = format!(
            "from functools import cache\n@cache\ndef win(n):\n    if n <= 0: return n == -1\n    flag = False\n{}    return flag",
            random_block(&mut random, 1, false)
        );
        if let Ok(game) = Game::from_text(&script) {
            assert_agrees(&game, &script, "win(n)");
            read += 1;
        }
    }
    assert!((60..250).contains(&read), "{read}");
}

const SCRIPT: &str = "\
memo = {}
def win(n):
    if n not in memo:
        memo[n] = any(not win(n - k) for k in (1, 2, 6 // 2) if k <= n)
    return memo[n]
for _ in range(int(input())):
    print('First' if win(int(input())) else 'Second')
";

#[test]
fn a_script_is_solved_and_the_user_is_told_how() {
    let ran = lastmove("find g.py").file("g.py", SCRIPT).run();
    assert_in_order(&ran.out, &["n % 4 != 0", "Proved"]);
    assert!(ran.err.contains("the moves were read from the calls that `win` makes of itself"), "{}", ran.err);

    let shown = lastmove("show g.py").file("g.py", SCRIPT).out();
    assert!(
        shown.ends_with("def moves(n):\n    for k in (1, 2, 6 // 2):\n        if k <= n:\n            yield n - k\n")
    );
    assert_eq!(column(&lastmove("solve g.py 8").file("g.py", shown).json(), "outcome"), "loss");
}

#[test]
fn a_failure_is_shown_in_the_rules_that_were_read() {
    let script = SCRIPT.replace("6 // 2", "6 // (n - 1)");
    lastmove("solve g.py 1").file("g.py", script).assert_refused("for k in (1, 2, 6 // (n - 1)):");
}

#[test]
fn a_recursion_that_is_not_read_is_shown_as_moves() {
    let script = "A = [3, 9, 1]\ndef best(i, j):\n    if i == j:\n        return 0\n    \
                  return max(A[i] - best(i + 1, j), A[j - 1] - best(i, j - 1))";
    let ran = lastmove("solve g.py 0 3").file("g.py", script).run();
    assert_in_order(
        &ran.err,
        &["cannot be read from `best`", "g.py:5", "def moves(i, j):", "yield i + 1, j", "yield i, j - 1"],
    );
}
