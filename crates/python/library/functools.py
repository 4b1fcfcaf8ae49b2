"""The module `functools`."""

from collections.abc import Iterable
from typing import Any

from ._primitives import _MISSING, _cache, _default, _fail, _ranked


def reduce(function: Any, iterable: Iterable[Any], initial: Any = _MISSING) -> Any:
    if initial is not _MISSING:
        total = initial
        for item in iterable:
            total = function(total, item)
        return total
    started = False
    for item in iterable:
        total = function(total, item) if started else item
        started = True
    if not started:
        _fail("reduce() of nothing, with no initial value")
    return total


def partial(function: Any, *first: Any) -> Any:
    kept = tuple(first)
    return lambda *rest: function(*kept, *rest)


def cmp_to_key(mycmp: Any) -> Any:
    return lambda item: _ranked(mycmp, item)


def _remembering(function: Any, maxsize: int | None, typed: bool) -> Any:
    known = _cache(maxsize, typed, False)

    def cached(*arguments: Any) -> Any:
        return _recalled(function, known, arguments, known.get(arguments, _MISSING))

    return cached


def _recalled(function: Any, known: dict[Any, Any], arguments: Any, found: Any) -> Any:
    if found is _MISSING:
        result = known[arguments] = function(*arguments)
    else:
        result = _default(found, None)
    return result


def cache(function: Any) -> Any:
    """As a decorator, this and `lru_cache` are known to the translation by name, and are not called."""
    return _remembering(function, None, False)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if maxsize is None or isinstance(maxsize, int):
        return lambda function: _remembering(function, maxsize, typed)
    return _remembering(maxsize, 128, typed)
