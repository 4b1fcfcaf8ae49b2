"""What is left of `operator` beside its primitives."""

from builtins import abs as abs
from builtins import pow as pow
from typing import Any


def itemgetter(*keys: Any) -> Any:
    return lambda items: items[keys[0]] if len(keys) == 1 else tuple(items[key] for key in keys)


def index(a: int) -> int:
    """Fails unless it is an integer, in a way that the prover sees through."""
    return ~~a


def truth(value: Any) -> bool:
    return bool(value)


def is_not(a: Any, b: Any) -> bool:
    return a is not b


def concat(a: Any, b: Any) -> Any:
    return a + b


def countOf(items: Any, value: Any) -> int:
    return sum(item == value for item in items)


def indexOf(items: Any, value: Any) -> int:
    return list(items).index(value)
