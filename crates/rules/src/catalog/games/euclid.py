"""Subtract a multiple of the smaller number from the larger. Whoever makes a zero wins.

Source: Cole and Davie, 1969.
"""

from math import isqrt


def valid(a: int, b: int) -> bool:
    return a >= 1 and b >= 1


def moves(a: int, b: int):
    if a > 0 and b > 0:
        for k in range(1, a // b + 1):
            yield a - k * b, b
        for k in range(1, b // a + 1):
            yield a, b - k * a


def wins(a: int, b: int) -> bool:
    # The ratio of the two is 1, or exceeds the golden ratio.
    return a == b or max(a, b) > (min(a, b) + isqrt(5 * min(a, b) ** 2)) // 2
