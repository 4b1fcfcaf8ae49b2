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
