"""The module `heapq`. A heap's list is laid out as CPython lays it out, since a game can yield it."""

from collections.abc import Iterable
from operator import index
from typing import Any


def _rise(heap: list[Any], top: int, start: int) -> None:
    at = start
    while at > top and heap[at] < heap[(at - 1) // 2]:
        above = (at - 1) // 2
        heap[at], heap[above] = heap[above], heap[at]
        at = above


def _sink(heap: list[Any], top: int) -> None:
    """Moves the item at `top` down to a leaf along the smaller children, then lets it rise."""
    at = top
    while (below := 2 * at + 1) < len(heap):
        below += below + 1 < len(heap) and not heap[below] < heap[below + 1]
        heap[at], heap[below] = heap[below], heap[at]
        at = below
    _rise(heap, top, at)


def heapify(heap: list[Any]) -> None:
    for at in reversed(range(len(heap) // 2)):
        _sink(heap, at)


def heappush(heap: list[Any], item: Any) -> None:
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def heapreplace(heap: list[Any], item: Any) -> Any:
    smallest, heap[0] = heap[0], item
    _sink(heap, 0)
    return smallest


def heappop(heap: list[Any]) -> Any:
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heappushpop(heap: list[Any], item: Any) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


def nsmallest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[: max(index(n), 0)]


def nlargest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[: max(index(n), 0)]
