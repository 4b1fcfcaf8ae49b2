"""Move a token along an arrow of a graph. Whoever cannot move loses, and endless play is a draw."""
# A game on a board that the input gives. Replace these rules with yours, and delete what you do not need.

# A field can be a Graph, Digraph, Dag or TreeEdges on the nodes 1 to n, a Vertex of it, or any other type.
from lastmove import Digraph, Vertex

# What the judge prints when the first player wins, when the second does, and for a draw.
PLAYERS = ("First", "Second", "Draw")

# The layout of one case. The number of cases comes first, unless you set TEST_COUNT = False.
INPUT = "{n} {len(arrows)} {token}\n{arrows}"


def start(n: int, token: Vertex, arrows: Digraph):
    """Set up the board, and return the opening position.

    The parameters are the question. What this stores in the module's variables is the board: the moves read it, it is
    no part of a position, and the next question does not see it.
    """
    global out
    out = [[] for _ in range(n + 1)]
    for u, v in arrows:
        out[u].append(v)
    return token


def moves(v: int):
    """Yield every position that is one move away. Keep in a position only what a move can change."""
    yield from out[v]


# To print more than the winner, import solve from lastmove. A position's solution has
# .wins, .outcome, .grundy and .remoteness. Return one line, or yield several:
# def answer(n: int, token: Vertex, arrows: Digraph):
#     return "".join("W" if solve(v).wins else "L" for v in range(1, n + 1))
