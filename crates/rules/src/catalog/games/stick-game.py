"""Take one of the allowed numbers of sticks from a heap. The judge prints W or L for each heap up to n.

Source: CSES 1729, Stick Game.
"""

from lastmove import solve

TEST_COUNT = False
INPUT = "{n} {len(takes)}\n{takes}"


def valid(n: int, takes: frozenset[int]) -> bool:
    return n >= 1 and all(take >= 1 for take in takes)


def start(n: int, takes: frozenset[int]):
    global allowed
    allowed = sorted(takes)
    return n


def moves(sticks: int):
    for take in allowed:
        if take <= sticks:
            yield sticks - take


def answer(n: int, takes: frozenset[int]) -> str:
    return "".join("W" if solve(sticks).wins else "L" for sticks in range(1, n + 1))
