"""Solves two-player games from their rules: `load` compiles one, and its methods ask about it.

The rest is what a game file imports, so that editors can check the file and CPython can run it. The engine does not use
those definitions: it compiles the same names to machine code.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from math import isqrt
from typing import TYPE_CHECKING, Annotated, Final, NewType, Protocol, TypeVar

# The library is loaded when it is first used, so a game file runs without the engine.
_LIBRARY = {
    "._errors": ("Error", "InputError", "LimitError", "RulesError"),
    "._game": ("Game", "load"),
    "._results": ("Finding", "Judgement", "Picture", "Summary", "Verdict"),
    "._table": ("Row", "Table"),
}

if TYPE_CHECKING:
    from ._errors import Error as Error
    from ._errors import InputError as InputError
    from ._errors import LimitError as LimitError
    from ._errors import RulesError as RulesError
    from ._game import Game as Game
    from ._game import load as load
    from ._results import Finding as Finding
    from ._results import Judgement as Judgement
    from ._results import Picture as Picture
    from ._results import Summary as Summary
    from ._results import Verdict as Verdict
    from ._table import Row as Row
    from ._table import Table as Table
else:

    def __getattr__(name):
        for module, names in _LIBRARY.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, *(name for names in _LIBRARY.values() for name in names)]


# `from lastmove import *` means the same here as it does to the engine.
__all__ = [
    "DRAW",
    "END",
    "LOSE",
    "WIN",
    "Dag",
    "Digraph",
    "Distinct",
    "Gain",
    "Graph",
    "Heaps",
    "Node",
    "Permutation",
    "Tree",
    "TreeEdges",
    "Vertex",
    "With",
    "divisors",
    "gain",
    "is_prime",
    "prime_factors",
    "solve",
    "split",
]

WIN: Final = "win"
LOSE: Final = "loss"
DRAW: Final = "draw"

Heaps = NewType("Heaps", tuple[int, ...])
"""A field of integers whose order does not matter. It always arrives sorted."""

Node = NewType("Node", int)
"""A node of a tree. Compare it with other nodes, but do not rely on its number."""


@dataclass(frozen=True, kw_only=True)
class With:
    """Adjusts a graph or a permutation, as in `Annotated[Graph, With(first=0, connected=True)]`."""

    nodes: str | None = None
    """What counts the nodes, such as "m" or "len(weights)". The default is the field `n`."""
    first: int | None = None
    """The number of the first node or item: 0, or by default 1."""
    directed: bool | None = None
    acyclic: bool | None = None
    connected: bool | None = None
    """The graph is in one piece, whatever the directions of its edges."""
    loops: bool | None = None
    """An edge may join a node to itself."""
    repeats: bool | None = None
    """Several edges may have the same ends."""


_Item = TypeVar("_Item")

Graph = Annotated[tuple[_Item, ...], With()]
"""The edges (u, v) of a simple graph on the nodes 1 to n. `Graph[tuple[int, int, int]]` gives each a weight."""

Digraph = Annotated[tuple[_Item, ...], With(directed=True)]
"""A `Graph` whose edges lead from u to v."""

Dag = Annotated[tuple[_Item, ...], With(directed=True, acyclic=True)]
"""A `Digraph` with no cycle."""

TreeEdges = Annotated[tuple[_Item, ...], With(acyclic=True, connected=True)]
"""A `Graph` that is a tree. Unlike those of a `Tree`, its nodes are integers."""

Vertex = Annotated[int, "a node"]
"""A node of the question's graph."""

Permutation = Annotated[tuple[int, ...], With()]
"""Each of the integers from 1 to its length, once."""

Distinct = Annotated[tuple[_Item, ...], "distinct"]
"""Integers that all differ, in the order given. `Distinct[str]` holds strings."""


@dataclass(frozen=True)
class Split:
    """What `split` returns."""

    parts: tuple[object, ...]


def split(*parts: object) -> Split:
    """The move leaves these positions, played side by side as independent games."""
    return Split(tuple(q for p in parts for q in (p.parts if isinstance(p, Split) else [p])))


END: Final = split()
"""The move leaves nothing to play."""


@dataclass(frozen=True)
class Gain:
    """What `gain` returns, for an annotation such as `-> Iterator[Gain]`."""

    points: int
    position: object


def gain(points: int, position: object = END) -> Gain:
    """The move earns its player these points and leaves this position, or else ends the game."""
    return Gain(points, position)


class Solution(Protocol):
    """What `solve` returns. Each part is computed only if it is read."""

    @property
    def wins(self) -> bool:
        """Whether the player to move wins."""

    @property
    def outcome(self) -> str:
        """WIN, LOSE or DRAW, for the player to move."""

    @property
    def grundy(self) -> int | None:
        """The Grundy value, or None where there is none."""

    @property
    def score(self) -> int:
        """In a game for points, those of the player to move less the opponent's."""

    @property
    def remoteness(self) -> int | None:
        """How many moves play lasts when the winner hurries and the loser delays; None for a draw."""


def solve(position: object = ...) -> Solution:
    """Solves a position that is written as in a `yield`, or else the opening.

    Only a game file's `answer` may call it, and only while the engine runs that.
    """
    raise RuntimeError("only a game's `answer` can call `solve`; to ask about a game, write `load(game).solve(...)`")


def divisors(n: int) -> list[int]:
    """The positive divisors of n, ascending; none for n < 1."""
    low = [d for d in range(1, isqrt(max(n, 0)) + 1) if n % d == 0]
    return low + [n // d for d in reversed(low) if d * d != n]


def is_prime(n: int) -> bool:
    """Whether n is a prime."""
    return n >= 2 and all(n % d for d in range(2, isqrt(n) + 1))


def prime_factors(n: int) -> list[int]:
    """The distinct primes that divide n, ascending."""
    return [d for d in divisors(n) if is_prime(d)]


class Tree:
    """A rooted tree. Two trees of the same shape are the same position."""

    def __init__(self, edges: Iterable[tuple[int, int]], root: int = 1) -> None:
        neighbours: dict[int, list[int]] = {root: []}
        for u, v in edges:
            neighbours.setdefault(u, []).append(v)
            neighbours.setdefault(v, []).append(u)
        self.root = Node(root)
        self._parent: dict[Node, Node] = {}
        self._children: dict[Node, list[Node]] = {}
        self._depth = {self.root: 0}
        order = [self.root]
        for node in order:
            if node in self._children:
                raise ValueError("the edges hold a cycle")
            below = [Node(v) for v in neighbours[node] if v != self._parent.get(node)]
            self._children[node] = below
            self._parent.update(dict.fromkeys(below, node))
            self._depth.update(dict.fromkeys(below, self._depth[node] + 1))
            order.extend(below)
        if len(order) != len(neighbours):
            raise ValueError("some edges are not connected to the root")
        shapes: dict[Node, str] = {}
        for node in reversed(order):
            self._children[node].sort(key=shapes.__getitem__)
            shapes[node] = "(" + "".join(shapes.pop(child) for child in self._children[node]) + ")"
        self._shape = shapes[self.root]

    def __len__(self) -> int:
        return len(self._children)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._shape == other._shape

    def __hash__(self) -> int:
        return hash(self._shape)

    def __repr__(self) -> str:
        return f"Tree({self.edges()}, root={self.root})"

    def nodes(self) -> list[Node]:
        """Parents before their children, in an order that depends on the shape alone."""
        return [self.root, *(child for _, child in self.edges())]

    def edges(self) -> list[tuple[Node, Node]]:
        """Each edge once, as (parent, child)."""
        return self._edges_below(self.root)

    def leaves(self) -> list[Node]:
        """The nodes with at most one neighbour. The root can be one."""
        return [v for v in self.nodes() if self.degree(v) <= 1]

    def children(self, v: Node) -> list[Node]:
        """The neighbours of v that are further from the root."""
        return list(self._children[v])

    def parent(self, v: Node) -> Node:
        """The neighbour of v that is nearer the root. An error for the root."""
        return self._parent[v]

    def degree(self, v: Node) -> int:
        """The number of neighbours of v."""
        return len(self._children[v]) + (v != self.root)

    def depth(self, v: Node) -> int:
        """The number of edges between v and the root."""
        return self._depth[v]

    def subtree(self, v: Node) -> Tree:
        """v and everything below it, rooted at v."""
        return Tree(self._edges_below(v), root=v)

    def remove(self, v: Node) -> Tree:
        """The tree without v and everything below it. An error for the root."""
        gone = {*self._edges_below(v), (self._parent[v], v)}
        return Tree([edge for edge in self.edges() if edge not in gone], root=self.root)

    def _edges_below(self, v: Node) -> list[tuple[Node, Node]]:
        edges, waiting = [], self._children[v][::-1]
        while waiting:
            node = waiting.pop()
            edges.append((self._parent[node], node))
            waiting += self._children[node][::-1]
        return edges
