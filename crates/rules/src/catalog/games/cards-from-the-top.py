"""Take from 1 to K cards from the top of a pile, and gain their values, which can be negative.

Source: traditional.
"""

from lastmove import gain

K = 3


def valid(pile: tuple[int, ...]) -> bool:
    return len(pile) >= 1


def start(pile: tuple[int, ...]):
    global cards
    cards = pile
    return 0


def moves(taken: int):
    for end in range(taken + 1, min(taken + K, len(cards)) + 1):
        yield gain(sum(cards[taken:end]), end)


def show(taken: int):
    if len(cards) <= 30:
        return " ".join(str(card) if i >= taken else " " * len(str(card)) for i, card in enumerate(cards))
