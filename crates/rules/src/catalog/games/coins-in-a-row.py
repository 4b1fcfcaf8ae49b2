"""Take a coin from either end of a row, and gain its value.

Source: traditional.
"""

from collections.abc import Iterator

from lastmove import Gain, gain


def start(row: tuple[int, ...]):
    global coins
    coins = row
    return 0, len(row)


def moves(left: int, right: int) -> Iterator[Gain]:
    """The coins from left up to right, but not that one, remain."""
    if left < right:
        yield gain(coins[left], (left + 1, right))
        yield gain(coins[right - 1], (left, right - 1))


def show(left: int, right: int):
    if len(coins) <= 30:
        return " ".join(str(coin) if left <= i < right else " " * len(str(coin)) for i, coin in enumerate(coins))
