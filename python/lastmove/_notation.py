"""Positions and ranges, as the text that the engine reads."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Set
from typing import SupportsIndex

from . import Split, Tree
from ._errors import InputError

Range = range | SupportsIndex | str
"""`range(10)`, one value, or text as on the command line: "1..1e6", "len(heaps)=1..3"."""


def value(item: object) -> str:
    if isinstance(item, bool) or type(item) is int:
        return str(item)
    if isinstance(item, str):
        return str.__repr__(item)
    if isinstance(item, Tree):
        return repr(item)
    if isinstance(item, Split):
        return f"split({', '.join(map(value, item.parts))})"
    if hasattr(item, "tolist"):  # NumPy's arrays and numbers
        return value(item.tolist())
    if isinstance(item, SupportsIndex):
        return str(operator.index(item))
    if isinstance(item, Set):
        return f"frozenset({{{', '.join(map(value, item))}}})" if item else "frozenset()"
    if isinstance(item, Iterable) and not isinstance(item, Mapping | bytes):
        items = [value(inner) for inner in item]
        return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
    hint = "; write 10**18 for 1e18" if isinstance(item, float) else ""
    raise InputError(f"a position cannot hold a {type(item).__name__}{hint}")


def question(fields: Mapping[str, str], values: tuple[object, ...], named: Mapping[str, object]) -> str:
    if named:
        rest = list(fields)[len(values) :]
        if sorted(named) != sorted(rest):
            raise InputError(f"give each field once: {', '.join(fields)}")
        values += tuple(named[name] for name in rest)
    if len(values) == 1:
        return value(values[0])
    if not values:
        raise InputError(f"give a position: {', '.join(fields)}")
    return value(Split(values) if list(fields.values()) == ["int"] else values)


def ranges(unnamed: Iterable[Range], named: Mapping[str, Range]) -> list[str]:
    return [*map(_range, unnamed), *(f"{name}={_range(values)}" for name, values in named.items())]


def _range(values: Range) -> str:
    if isinstance(values, str):
        return values
    if isinstance(values, SupportsIndex):
        return str(operator.index(values))
    if isinstance(values, range) and values and values.step == 1:
        return f"{values.start}..{values.stop - 1}"
    raise InputError(f"{values!r} is no range: give one number, or a `range` that is not empty and has no step")
