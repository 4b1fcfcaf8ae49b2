"""A game's methods, against the program and against plain Python."""

import _thread
import json
import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import lastmove
from lastmove import InputError, LimitError, RulesError, Tree, load, split

PROGRAM = Path(sys.executable).with_name("lastmove")
ENDLESS = "def moves(n):\n    while n == 5:\n        pass\n    return [n - 1] if n else []"


def program(*arguments):
    done = subprocess.run([PROGRAM, *arguments, "--format", "json"], stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_position_is_given_whole_or_by_its_fields():
    wythoff = load("wythoff")
    asked = [wythoff.solve(3, 5), wythoff.solve((3, 5)), wythoff.solve(3, b=5), wythoff.solve(np.array([3, 5]))]
    assert [verdict.outcome for verdict in asked] == [lastmove.LOSE] * 4
    assert load("nim").solve(3, 4, 5).winning_moves == load("nim").solve([5, 4, 3]).winning_moves == [(1, 4, 5)]
    assert load("kayles").solve(5, 7, 9).grundy == load("0.77").solve(split(5, 7, 9)).grundy == 2


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("int", -(2**63)),
        ("bool", True),
        ("str", "split('a', \"b\")\\\n\x00é\u200b\U0001f3b2"),
        ("frozenset[int]", frozenset()),
        ("tuple[frozenset[str], ...]", (frozenset({"a", "b"}),)),
        ("Tree", Tree([(1, 2), (2, 3), (2, 4)], root=3)),
    ],
)
def test_a_value_comes_back_as_it_went_in(kind, value):
    game = load(f"from lastmove import Tree\ndef moves(x: {kind}, n):\n    if n: yield x, 0")
    assert game.solve(value, 1).winning_moves == [(value, 0)]


def test_scores_and_answers():
    assert load("coins-in-a-row").solve(3, 9, 1, 2).score == 7
    game = load("from lastmove import solve\ndef moves(n): return range(n)\ndef answer(n): return solve().grundy, n")
    assert (game.solve(4).answer, game.solve(4).wins) == ("4 4", True)
    assert np.asarray(game.table(range(2))).tolist() == ["0 0", "1 1"]


@pytest.mark.parametrize(
    ("rules", "ranges", "shape"),
    [
        ("def moves(a, b): return [(a - 1, b)] * (a > b)", ["0..3", "2..6"], (4, 5)),
        ("def moves(a, b): return [(a - 1, b)] * (a > b)", ["0..3", "2"], (4,)),
        ("def moves(a, b: bool): return [(a - 1, not b)] * (a > b)", ["0..3"], (4, 2)),
        ("def moves(a, b): return [(0, 0)] * (a > 0)\ndef valid(a, b): return a <= b", ["0..3", "0..3"], (10,)),
        ("def moves(a, b): return [(0, 0)] * (a > 0)\ndef valid(a, b): return a * b != 9", ["0..3", "0..3"], (15,)),
        ("def moves(n): return [n] if n == 2 else range(n)", ["0..3"], (4,)),
        ("def moves(s: str): return [s[1:]] if s else []", ["s=0..2", "alphabet=ab"], (7,)),
    ],
)
def test_a_table_is_the_programs(rules, ranges, shape, tmp_path):
    (tmp_path / "g.py").write_text(rules)
    table, rows = (
        load(tmp_path / "g.py").table(*ranges, grundy=True),
        program("table", tmp_path / "g.py", *ranges, "--grundy"),
    )
    assert [(repr(row.position), *row[1:]) for row in table] == [
        (r["position"], r["outcome"], r["grundy"]) for r in rows
    ]
    assert table.shape == np.asarray(table).shape == shape
    assert np.asarray(table).ravel().tolist() == [-1 if row["grundy"] is None else row["grundy"] for row in rows]
    assert table.outcomes.ravel().tolist() == [{"win": 1, "loss": -1, "draw": 0}[row["outcome"]] for row in rows]


def test_an_array_shares_the_tables_memory():
    table = load("kayles").table(range(100), grundy=True)
    assert np.shares_memory(np.asarray(table), np.asarray(table))
    assert np.array(table).flags.writeable


def test_an_empty_table():
    table = load("divisor").table(0)
    assert (list(table), np.asarray(table).shape) == ([], (0,))


def test_a_users_text_stays_text_in_a_notebook():
    game = load("def moves(s: str): return []\ndef valid(s): return s in ('<b>', '')")
    assert "&lt;b&gt;" in game.table(size=3)._repr_html_()
    assert "<b>'" not in game.prove("s == '<b>'")._repr_html_()
    assert load("wythoff").plot(range(9), range(9))._repr_png_().startswith(b"\x89PNG")
    assert "<svg" in load("kayles").plot(range(50), wrap=True, format="svg")._repr_svg_()


def test_everything_pickles():
    game = load("bachet", K=4, misere=True)
    results = [game, game.solve(6), game.table(range(9)), game.summary(range(9)), game.find(), game.prove("n % 5")]
    copies = pickle.loads(pickle.dumps(results))
    assert list(map(repr, copies)) == list(map(repr, results))
    assert (copies[0].solve(6).wins, copies[1].remoteness, copies[2].losses) == (False, 3, [1, 6])
    assert pickle.loads(pickle.dumps(RulesError("wrong", "g.py", 3))).line == 3


def test_a_failure_of_the_rules_has_its_line():
    with pytest.raises(RulesError, match=r"while running moves\(0\)") as failure:
        load("def moves(n):\n    yield 1 // n").solve(0)
    assert (failure.value.file, failure.value.line) == ("<text>", 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: load("wytoff"), "did you mean `wythoff`"),
        (lambda: load(Path("nim")), "cannot read nim"),
        (lambda: load(5), "not a int"),
        (lambda: load("nim", time=-1), "positive"),
        (lambda: load("nim", memory="much"), "number of bytes"),
        (lambda: load("nim", threads=0), "from 1 to"),
        (lambda: load("bachet", K=object()), "in the settings"),
        (lambda: load("divisor").solve(1e18), r"10\*\*18"),
        (lambda: load("divisor").solve(0), "0 is not"),
        (lambda: load("divisor").solve(2**64), "too large"),
        (lambda: load("divisor").solve(m=1), "each field once"),
        (lambda: load("divisor").solve(2).score, "game for points"),
        (lambda: load("divisor").table(range(0, 9, 2)), "no step"),
        (lambda: load("divisor").table(grundy=True, remoteness=True), "choose one"),
        (lambda: load("nim").plot(), "one or two integer fields"),
    ],
)
def test_bad_input_says_what_is_wrong(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_limit_leaves_the_game_usable():
    game = load(ENDLESS, search=True, time=3)
    with pytest.raises(LimitError, match="time"):
        game.solve(5)
    assert game.solve(3).wins
    with pytest.raises(LimitError, match="memory"):
        load("divisor", memory="20MB").table(range(1, 10**9), grundy=True)


@pytest.mark.parametrize("call", [lambda game: game.solve(5), lambda game: game.table(range(9))])
def test_other_threads_run_during_a_call_and_ctrl_c_stops_it(call):
    game = load(ENDLESS, search=True)
    assert game.solve(1).wins
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, _thread.interrupt_main).start()
        call(game)
    assert not game.solve(4).wins


def test_threads_share_a_game():
    game = load("subtract:1,3,4")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: game.solve(n).wins, range(200))) == [n % 7 not in (0, 2) for n in range(200)]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_use_a_game():
    game = load("subtract-a-square")
    losses = game.summary(range(10**5)).losses
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(game.summary(range(10**5)).losses != losses)
    )
    child.start()
    child.join()
    assert child.exitcode == 0


def test_the_program_has_its_exit_codes_and_runs_under_a_limit_on_addresses():
    assert subprocess.run([PROGRAM, "prove", "divisor", "n > 2"], capture_output=True).returncode == 1
    limited = ["bash", "-c", 'ulimit -v 1000000; exec "$0" solve divisor 6', PROGRAM]
    assert subprocess.run(limited, capture_output=True, check=True).stdout.startswith(b"6 is a win")
