"""Games that are made from live functions."""

import inspect
import math
import random
from collections import Counter
from functools import cache
from itertools import combinations as pairs

import pytest

from lastmove import END, LOSE, Heaps, RulesError, load

TAKES = [1, 3, 4]
Row = tuple[int, ...]


def plain(moves):
    @cache
    def wins(position):
        return any(after is END or not wins(after) for after in moves(position))

    return wins


@cache
def is_square(n):
    return math.isqrt(n) ** 2 == n


def with_globals(n):
    yield from (n - take for take in TAKES if take <= n and not is_square(n - take + 2))


def with_the_library(n):
    if n == 9:
        yield END
    yield from (n - a - b for a, b in pairs(Counter(TAKES), 2) if a + b <= n)


def with_a_closure(most):
    words = """a
    b"""

    def moves(n):
        return [n - k for k in range(len(words) - 6, min(n, most) + 1)]

    return moves


ONE_OR_HALF = lambda n: [n - 1, n // 2] if n else []  # noqa: E731


@pytest.mark.parametrize("moves", [with_globals, with_the_library, with_a_closure(2), with_a_closure(5), ONE_OR_HALF])
def test_a_function_means_what_it_means_here(moves):
    game, wins = load(moves), plain(moves)
    assert [game.solve(n).wins for n in range(40)] == [wins(n) for n in range(40)]


def test_annotations_settings_and_other_functions():
    def heaps(heaps: Heaps):
        return [(*heaps[:i], n - 1, *heaps[i + 1 :]) for i, n in enumerate(heaps) if n]

    def row(row: Row):
        return [row[1:]] if row else []

    assert load(heaps).fields == {"heaps": "Heaps"} and load(row).solve(7, 7, 7).wins
    assert load(with_globals, TAKES=[2]).solve(1).outcome == LOSE
    assert load(with_globals, valid=lambda n: n > 3).table(range(6)).positions == [4, 5]


def test_a_recursion():
    @cache
    def grundy(n):
        seen = {grundy(n - take) for take in TAKES if take <= n}
        return min(set(range(len(seen) + 1)) - seen)

    game = load(grundy)
    assert [row.value for row in game.table(range(30), grundy=True)] == [grundy(n) for n in range(30)]
    assert "`grundy`" in game.notes[0]


def test_an_error_points_into_the_users_file():
    def moves(n):
        # A comment, and a blank line.

        yield 10 // n

    with pytest.raises(RulesError, match="yield 10 // n") as failure:
        load(moves).solve(0)
    assert (failure.value.file, failure.value.line) == (__file__, inspect.getsourcelines(moves)[1] + 3)


def test_what_cannot_be_taken_is_named():
    dice, (small, large) = random.Random(1), (with_a_closure(2), with_a_closure(5))
    with pytest.raises(RulesError, match="`dice`, but a value of the type `Random`"):
        load(lambda n: [dice.randrange(n)])
    with pytest.raises(RulesError, match="`most` means two different things"):
        load(lambda n: small(n) + large(n))
    with pytest.raises(RulesError, match="source of `moves` cannot be found"):
        load(eval("lambda n: []"))
    with pytest.raises(RulesError, match="several lambdas"):
        load(lambda n: [], valid=lambda n: True)
