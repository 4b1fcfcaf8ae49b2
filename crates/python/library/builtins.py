"""The builtins that are lazy or take a function.

All of the library is inlined where it is called, and tests of `None` and of `len(args)` are settled then.
An iterator argument is written out at each use, so use it once on each path, or store it in a variable first.
What CPython does at the call, such as copying an argument, belongs in a function that returns the generator.
"""

from collections.abc import Iterable, Iterator
from operator import index
from typing import Any

from ._primitives import _MISSING, _default, _fail, _max, _min, _next


def sum(iterable: Iterable[Any], start: Any = 0) -> Any:
    total = start
    for item in iterable:
        total = total + item
    return total


def any(iterable: Iterable[Any]) -> bool:
    for item in iterable:
        if item:
            return True
    return False


def all(iterable: Iterable[Any]) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


def _extreme(args: tuple[Any, ...], key: Any, default: Any, largest: bool) -> Any:
    # No message names a variable that begins with an underscore, and these are not the user's.
    _found = False
    for item in args[0] if len(args) == 1 else args:
        rank = item if key is None else key(item)
        if not _found:
            _found, _best, _best_rank = True, item, rank
        elif key is None:
            _best = _max(_best, item) if largest else _min(_best, item)
        elif rank > _best_rank if largest else rank < _best_rank:
            _best, _best_rank = item, rank
    if _found:
        return _best
    if default is _MISSING:
        _fail("max() of nothing" if largest else "min() of nothing")
    return default


def min(*args: Any, key: Any = None, default: Any = _MISSING) -> Any:
    if default is not _MISSING and len(args) != 1:
        _fail("min() takes a default only beside one iterable")
    return _min(*args) if len(args) > 1 and key is None else _extreme(args, key, default, False)


def max(*args: Any, key: Any = None, default: Any = _MISSING) -> Any:
    if default is not _MISSING and len(args) != 1:
        _fail("max() takes a default only beside one iterable")
    return _max(*args) if len(args) > 1 and key is None else _extreme(args, key, default, True)


def sorted(iterable: Iterable[Any], *, key: Any = None, reverse: bool = False) -> list[Any]:
    items = list(iterable)
    items.sort(key=key, reverse=reverse)
    return items


def reversed(sequence: Any) -> Iterator[Any]:
    items = sequence
    if isinstance(items, dict):
        items = list(items)
    return _backwards(items, len(items))


def _reversed_keys(table: dict[Any, Any]) -> Iterator[Any]:
    """The translation calls this and the next two for `reversed(table.keys())` and the like."""
    return reversed(table)


def _reversed_values(table: dict[Any, Any]) -> Iterator[Any]:
    return (table[key] for key in reversed(table))


def _reversed_items(table: dict[Any, Any]) -> Iterator[Any]:
    return ((key, table[key]) for key in reversed(table))


def _backwards(items: Any, length: int) -> Iterator[Any]:
    for at in range(length - 1, -1, -1):
        if at >= len(items):
            break
        yield items[at]


def enumerate(iterable: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    at = index(start)
    for item in iterable:
        yield at, item
        at += 1


def zip(*iterables: Any, strict: bool = False) -> Iterator[Any]:
    if len(iterables) == 2 and not strict:
        seconds = iter(iterables[1])
        for first in iterables[0]:
            for second in seconds:
                yield first, second
                break
            else:
                return
    else:
        iterators = [iter(items) for items in iterables]
        while iterators:
            row = []
            for iterator in iterators:
                for item in iterator:
                    row.append(item)
                    break
                else:
                    if strict and (row or any(True for rest in iterators[1:] for _ in rest)):
                        _fail("the arguments of zip() differ in length")
                    return
            yield tuple(row)


def map(function: Any, *iterables: Any) -> Iterator[Any]:
    if len(iterables) == 1:
        for item in iterables[0]:
            yield function(item)
    else:
        for row in zip(*iterables):
            yield function(*row)


def filter(function: Any, iterable: Iterable[Any]) -> Iterator[Any]:
    for item in iterable:
        if item if function is None else function(item):
            yield item


def _present(value: Any) -> Any:
    if value is _MISSING:
        _fail("next() of an iterator that has no more items")
    return value


def next(iterator: Iterator[Any], default: Any = _MISSING) -> Any:
    return _present(_default(_next(iterator), default))


def divmod(a: Any, b: Any) -> tuple[Any, Any]:
    return a // b, a % b


def bin(number: int) -> str:
    return format(number, "#b")


def oct(number: int) -> str:
    return format(number, "#o")


def hex(number: int) -> str:
    return format(number, "#x")
