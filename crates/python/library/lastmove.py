"""What is left of the module `lastmove` beside its primitives."""

from typing import Any

from ._primitives import _MISSING, _freeze, _solve

WIN = "win"
LOSE = "loss"
DRAW = "draw"


def Heaps(heaps: Any) -> Any:
    return heaps


def Node(node: Any) -> Any:
    return node


def Distinct(items: Any) -> Any:
    return tuple(items)


def Graph(edges: Any) -> Any:
    return tuple(edges)


def Digraph(edges: Any) -> Any:
    return tuple(edges)


def Dag(edges: Any) -> Any:
    return tuple(edges)


def TreeEdges(edges: Any) -> Any:
    return tuple(edges)


def Permutation(items: Any) -> Any:
    return tuple(items)


def Vertex(node: Any) -> Any:
    return int(node)


def With() -> None:
    """Only annotations call it, and they are read and never run."""


def Gain() -> None:
    """The type of what `gain` returns. Only annotations name it."""


def solve(position: Any = _MISSING) -> Any:
    """A solution is a function of the name of a part, and the translation reads `.wins` as a call of it."""
    frozen = None if position is _MISSING else _freeze(position)
    return lambda part: _solve(frozen, part)
