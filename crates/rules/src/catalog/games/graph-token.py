"""Move a token along an arrow of a graph. Whoever cannot move loses, and endless play is a draw.

The nodes are numbered from 1 to n.
Source: traditional.
"""

INPUT = "{n} {len(arrows)} {token}\n{arrows}"


def valid(n: int, token: int, arrows: tuple[tuple[int, int], ...]) -> bool:
    return 1 <= token <= n and all(1 <= u <= n and 1 <= v <= n for u, v in arrows)


def start(n: int, token: int, arrows: tuple[tuple[int, int], ...]):
    global out
    out = [[] for _ in range(n + 1)]
    for u, v in arrows:
        out[u].append(v)
    return token


def moves(node: int):
    yield from out[node]
