"""Take at most twice as many stones as were just taken. The first move may not take all.

Source: Whinihan, 1963.
"""

from math import isqrt


def valid(n: int) -> bool:
    return n >= 2


def start(n: int):
    return n, n - 1


def moves(n: int, limit: int):
    for take in range(1, min(n, limit) + 1):
        yield n - take, 2 * take


def show(n: int, limit: int):
    if n <= 60:
        return "o" * n


def wins(n: int) -> bool:
    # The losses are the Fibonacci numbers: those for which 5n^2 + 4 or 5n^2 - 4 is a square.
    return all(isqrt(x) ** 2 != x for x in (5 * n * n + 4, 5 * n * n - 4))
