//! Files that are also scripts.

use lastmove_game::{Budget, Error, Result, notation};
use lastmove_rules::Game;

const RULES: &str = "\
import random, sys, time
import numpy as np
K = 1
TAKES = [1, 2]
ROWS = [[0]]
MEMO = {}
def takes():
    return TAKES
def moves(n):
    MEMO[n] = True
    return [n - k * K - ROWS[0][0] for k in takes()]
";

fn moves(text: &str, from: &str) -> Result<Vec<String>> {
    let game = Game::from_text(text)?;
    let (_, moves) = game.machine(&Budget::unlimited())?.moves(&notation::position(from, game.fields())?, 9)?;
    Ok(moves.iter().map(ToString::to_string).collect())
}

#[test]
fn what_the_rules_do_not_depend_on_is_skipped() {
    for driver in [
        "print(K, TAKES, list(moves(int(input()))))",
        "for _ in range(int(input())):\n    n = int(input())\n    result = len(moves(n))\n    print(result)",
        "start = time.time()\nwhile True: pass\nprint(time.time() - start)",
        "class Node:\n    def __init__(self):\n        self.takes = TAKES",
        "input = sys.stdin.readline\npiles = list(map(int, input().split()))\npiles.sort()\nprint(np.zeros(K))",
        "def main():\n    out = []\n    out.append(takes())\n    print(out)\nmain()",
        "try:\n    import numba\nexcept ImportError:\n    pass\n@numba.njit\ndef fast(): pass",
        "with open('answers', 'w') as file:\n    file.write(str(moves(3)))",
    ] {
        assert_eq!(moves(&format!("{RULES}{driver}"), "9"), Ok(vec!["8".into(), "7".into()]), "{driver}");
    }
}

#[test]
fn what_they_depend_on_is_run() {
    let script = format!("{RULES}print(K)\ndef more(items):\n    items.append(3)\nmore(TAKES)\nK += 1\nprint(K)");
    assert_eq!(moves(&script, "9").unwrap(), ["7", "5", "3"]);
}

#[test]
fn what_they_may_depend_on_is_refused() {
    for driver in [
        "K = int(input())",
        "n = int(input())\nK = n + 1",
        "for word in input().split():\n    TAKES.append(int(word))",
        "other = TAKES\nother.append(int(input()))",
        "takes().append(int(input()))",
        "for row in ROWS:\n    row[0] = int(input())",
        "box = []\nbox.append(TAKES)\nbox[0].append(int(input()))",
        "def read():\n    global K\n    K = int(input())\nread()",
        "def fill(items):\n    items.append(int(input()))\nfill(TAKES)",
        "class Reader:\n    def read(self):\n        TAKES.append(3)\nreader = Reader()\nreader.read()",
        "TAKES.apend(3)",
        "fill(TAKES)",
        "random.shuffle(TAKES)",
        "np.put(TAKES, 0, 5)",
        "globals()['K'] = 2",
        "from numpy import *",
        "MISERE = input() == 'y'",
        "if input():\n    def result(n):\n        return 'win'",
        "def never(n):\n    return False\nvalid = never\nprint(K)",
    ] {
        assert!(matches!(moves(&format!("{RULES}{driver}"), "9"), Err(Error::Rules(_))), "{driver}");
    }
}

#[test]
fn a_field_can_be_a_list_or_a_set() {
    let text = "from typing import List\nRow = List[int]\ndef moves(grid: list[Row], seen: set[int]):\n    \
                grid[0].pop()\n    seen.add(grid == [[1], []])\n    yield grid + [[5]], seen\nprint()";
    assert_eq!(moves(text, "((1, 2), ()), {3}").unwrap(), ["(((1,), (), (5,)), frozenset({1, 3}))"]);
}

#[test]
fn every_refusal_is_reported_in_one_run() {
    let text = "def helper(n):\n    print(n)\ndef moves(n):\n    yield helper(n) + helper(n) + LIMT\n    \
                if n:\n        yield b''\ndef result(n):\n    return WIN";
    let Err(Error::Rules(fault)) = Game::from_text(text) else { panic!() };
    let underlined = |fault: &lastmove_game::Fault| &text[fault.span.start as usize..fault.span.end as usize];
    let places: Vec<_> = [&*fault].into_iter().chain(&fault.others).map(underlined).collect();
    assert_eq!(places, ["print", "LIMT", "b''", "WIN"]);
}
