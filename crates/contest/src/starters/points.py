"""Take a card from either end of a row. Each player wants the greater total."""
# A game for points. Replace these rules with yours, and delete what you do not need.

from lastmove import gain

# The judge prints the score: the first player's points less the second's. To print the winner's name instead:
# PLAYERS = ("First", "Second", "Draw")

# The judge's input is the number of cases, then each case's fields in order. To say otherwise:
# TEST_COUNT = False        # exactly one case, with no count before it
# INPUT = "{n}\n{a:2 * n}"  # the layout of one case


def valid(a: tuple[int, ...]) -> bool:
    """Which questions may be asked."""
    return len(a) >= 1 and min(a) >= 1


def start(a: tuple[int, ...]):
    """Store what no move changes, and return the opening position."""
    global cards
    cards = a
    return 0, len(a)


def moves(i: int, j: int):
    """Yield gain(points, position) for each move, with the points that it earns the player who makes it.

    A plain position earns none, and gain(points) ends the game. Where one player wants a total high and the other
    wants it low, add a field for the turn, and write gain(cost if first else -cost, ...).
    """
    if i < j:
        yield gain(cards[i], (i + 1, j))
        yield gain(cards[j - 1], (i, j - 1))


# To print something else, such as the first player's own total, import solve from lastmove:
# def answer(a: tuple[int, ...]):
#     return (sum(a) + solve().score) // 2
