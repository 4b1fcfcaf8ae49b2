"""Toads (T) move right and frogs (F) left, by a step or by a hop over one of the others.

A "." is a free cell. The toads move first.
Source: Berlekamp, Conway and Guy, Winning Ways.
"""

PLAYERS = ("Toads", "Frogs")


def valid(strip: str) -> bool:
    return all(cell in "TF." for cell in strip)


def start(strip: str):
    return strip, True


def moves(strip: str, toads: bool):
    for before in ("T.", "TF.") if toads else (".F", ".TF"):
        for i in range(len(strip)):
            if strip[i : i + len(before)] == before:
                yield strip[:i] + before[::-1] + strip[i + len(before) :], not toads


def show(strip: str, toads: bool):
    return strip
