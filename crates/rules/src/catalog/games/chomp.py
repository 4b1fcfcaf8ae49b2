"""Eat a square of chocolate with all below it and to its right. The top left one is poison.

A position is the lengths of the rows, from the top: 5 5 5 is a bar of three by five.
Source: Schuh, 1952; Gale, 1974.
"""


def valid(rows: tuple[int, ...]) -> bool:
    return len(rows) > 0 and rows[-1] > 0 and all(a >= b for a, b in zip(rows, rows[1:]))


def moves(rows: tuple[int, ...]):
    for r, length in enumerate(rows):
        if r > 0:
            yield rows[:r]
        for c in range(1, length):
            yield rows[:r] + tuple(min(row, c) for row in rows[r:])


def show(rows: tuple[int, ...]):
    if rows[0] <= 60:
        return "X" + "\n".join("o" * length for length in rows)[1:]
