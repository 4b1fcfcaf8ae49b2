"""Take a coin from either end of a row, and gain its value.

Source: traditional.
"""

from lastmove import gain


def start(row: tuple[int, ...]):
    global coins
    coins = row
    return 0, len(row)


def moves(left: int, right: int):
    """The coins from left up to right, but not that one, remain."""
    if left < right:
        yield gain(coins[left], (left + 1, right))
        yield gain(coins[right - 1], (left, right - 1))
