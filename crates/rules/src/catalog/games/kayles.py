"""Knock down one pin, or two that stand side by side, in a row of n.

This is the octal game 0.77.
Source: Dudeney, 1907; solved by Guy and Smith, 1956.
"""

from lastmove import split


def valid(n: int) -> bool:
    return n >= 0


def moves(n: int):
    for down in (1, 2):
        for left in range((n - down) // 2 + 1):
            yield split(left, n - down - left)


def show(n: int):
    if n <= 60:
        return "i" * n
