"""Remove a stone from either end of a row, and gain the sum of those that remain."""

from itertools import accumulate

from lastmove import gain


def valid(stones: tuple[int, ...]) -> bool:
    return len(stones) >= 2 and min(stones) >= 1


def start(stones: tuple[int, ...]):
    global before
    before = [0, *accumulate(stones)]
    return 0, len(stones)


def moves(i: int, j: int):
    if j - i > 1:
        yield gain(before[j] - before[i + 1], (i + 1, j))
        yield gain(before[j - 1] - before[i], (i, j - 1))
