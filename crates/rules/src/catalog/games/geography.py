"""Move a token along an arrow of a graph, to a node that it has not yet visited.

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
    return token, frozenset([token])


def moves(node: int, visited: frozenset[int]):
    for there in out[node]:
        if there not in visited:
            yield there, visited | {there}
