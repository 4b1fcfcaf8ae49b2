"""The module `bisect`."""

from operator import index
from typing import Any

from ._primitives import _fail


def _search(items: Any, x: Any, lo: int, hi: int | None, key: Any, after: bool) -> int:
    if lo < 0:
        _fail("`lo` cannot be negative")
    low, high = index(lo), len(items) if hi is None or hi == -1 else index(hi)
    while low < high:
        middle = (low + high) // 2
        rank = items[middle] if key is None else key(items[middle])
        if not x < rank if after else rank < x:
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, False)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, True)


def insort_left(a: list[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, False), x)


def insort_right(a: list[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, True), x)


bisect = bisect_right
insort = insort_right
