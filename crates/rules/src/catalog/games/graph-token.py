"""Move a token along an arrow of a graph. Whoever cannot move loses, and endless play is a draw.

The nodes are numbered from 1 to n.
Source: traditional.
"""

from lastmove import Digraph, Vertex

INPUT = "{n} {len(arrows)} {token}\n{arrows}"


def start(n: int, token: Vertex, arrows: Digraph):
    global out
    out = [[] for _ in range(n + 1)]
    for u, v in arrows:
        out[u].append(v)
    return token


def moves(node: int):
    yield from out[node]
