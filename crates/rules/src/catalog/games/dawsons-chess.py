"""Mark a free cell in a row of n. It and its neighbours go out of play.

This is the octal game 0.137, under normal play. Dawson's own problem is its --misere.
Source: Dawson, 1935; solved by Guy and Smith, 1956.
"""

from lastmove import split


def valid(n: int) -> bool:
    return n >= 0


def moves(n: int):
    for cell in range(n):
        yield split(max(cell - 1, 0), max(n - cell - 2, 0))


def show(n: int):
    if n <= 60:
        return "." * n
