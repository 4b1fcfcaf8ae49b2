"""Take a card from either end of a row."""

from lastmove import gain


def start(a: tuple[int, ...]):
    global cards
    cards = a
    return 0, len(a)


def moves(i: int, j: int):
    if i < j:
        yield gain(cards[i], (i + 1, j))
        yield gain(cards[j - 1], (i, j - 1))
