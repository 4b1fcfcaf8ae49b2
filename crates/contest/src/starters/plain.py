"""Take one, two or three stones from a heap. Whoever cannot move loses."""
# A game file is plain Python. Replace these rules with yours, and delete what you do not need.
# You can import: Heaps, Tree, split, END, WIN, LOSE, DRAW, gain, solve, divisors, prime_factors, is_prime.
# from lastmove import Heaps

# Constants can be changed from the command line: --set MOST=4
MOST = 3

# What the judge prints when the first player wins, and when the second does.
PLAYERS = ("First", "Second")

# The judge's input is the number of cases, then each case's fields in order. To say otherwise:
# TEST_COUNT = False                    # exactly one case, with no count before it
# INPUT = "{len(heaps)} {k}\n{heaps}"   # the layout of one case
# HEADER = "{cases} {k}"                # what comes before the first case
# UNTIL = "0 0"                         # no count: the cases end at these tokens
# OUTPUT = "Case #{case}: {answer}"     # what is printed around each answer

# MISERE = True                         # whoever cannot move wins


def valid(n: int) -> bool:
    """Which positions may be asked about."""
    return n >= 1


def moves(n: int):
    """Yield every position that is one move away.

    The parameters are the position: int, bool, str, tuple[int, ...], frozenset[int], Heaps or Tree.
    With several, yield a tuple. Yield split(p, q) for a move that leaves independent games.
    """
    for take in range(1, MOST + 1):
        if take <= n:
            yield n - take


# For a game that ends in another way, return WIN, LOSE or DRAW for the player to move:
# def result(n: int):
#     return WIN if n == 0 else None

# Where the judge's input is not yet the position, turn it into one:
# def start(heaps: Heaps):
#     return split(*heaps)

# A formula that you believe, for `lastmove prove` to prove or refute:
# def wins(n: int) -> bool:
#     return n % (MOST + 1) != 0
