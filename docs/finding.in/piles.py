"""Lower exactly half of the piles, each by any amount."""

from itertools import combinations, product


def valid(a: tuple[int, ...]):
    return len(a) >= 2 and len(a) % 2 == 0 and min(a) >= 1


def moves(a: tuple[int, ...]):
    for chosen in combinations(range(len(a)), len(a) // 2):
        yield from product(*(range(x) if i in chosen else [x] for i, x in enumerate(a)))
