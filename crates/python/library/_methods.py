"""Methods that are no primitives. `dict_fromkeys` is `dict.fromkeys`."""

from collections import Counter, OrderedDict, deque
from collections.abc import Iterable, Iterator
from operator import index
from typing import Any

from ._primitives import _fail, _sort


def sort(self: list[Any], *, key: Any = None, reverse: bool = False) -> None:
    _sort(self, None if key is None else [key(item) for item in self], reverse)


def __getitem__(self: Any, key: Any) -> Any:
    return self[key]


def __contains__(self: Any, item: Any) -> bool:
    return item in self


def _expect(self: Any, kind: Any, complaint: str) -> None:
    if not isinstance(self, kind):
        _fail(complaint)


def extendleft(self: Any, iterable: Iterable[Any]) -> None:
    _expect(self, deque, "only a deque has `extendleft`")
    items = iterable
    for item in list(items) if isinstance(items, deque) else items:
        self.appendleft(item)


def rotate(self: Any, n: int = 1) -> None:
    _expect(self, deque, "only a deque has `rotate`")
    for _ in range(index(n) % max(len(self), 1)):
        self.appendleft(self.pop())


def isdisjoint(self: set[Any], other: Iterable[Any]) -> bool:
    if isinstance(self, (str, tuple, list, dict, range, deque)):
        _fail("only a set has `isdisjoint`")
    return not any(item in self for item in other)


def issubset(self: set[Any], other: Iterable[Any]) -> bool:
    return self <= set(other)


def issuperset(self: set[Any], other: Iterable[Any]) -> bool:
    _expect(self, (set, frozenset), "only a set has `issuperset`")
    return all(item in self for item in other)


def difference_update(self: set[Any], *others: Iterable[Any]) -> None:
    _expect(self, set, "only a set has `difference_update`")
    for other in others:
        self -= set(other)


def intersection_update(self: set[Any], *others: Iterable[Any]) -> None:
    _expect(self, set, "only a set has `intersection_update`")
    for other in others:
        self &= set(other)


def symmetric_difference_update(self: set[Any], other: Iterable[Any]) -> None:
    _expect(self, set, "only a set has `symmetric_difference_update`")
    self ^= set(other)


def dict_fromkeys(keys: Iterable[Any], value: Any = None) -> dict[Any, Any]:
    return {key: value for key in keys}


def OrderedDict_fromkeys(keys: Iterable[Any], value: Any = None) -> dict[Any, Any]:
    return OrderedDict((key, value) for key in keys)


def move_to_end(self: dict[Any, Any], key: Any, last: bool = True) -> None:
    _expect(self, OrderedDict, "only an OrderedDict has `move_to_end`")
    if key not in self:
        _fail(f"{key!r} is not a key of the dict")
    for moved in [key] if last else [other for other in self if other != key]:
        self[moved] = self.pop(moved)


def most_common(self: dict[Any, int], n: int | None = None) -> list[tuple[Any, int]]:
    _expect(self, Counter, "only a Counter has `most_common`")
    return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[: n if n is None else max(index(n), 0)]


def elements(self: dict[Any, int]) -> Iterator[Any]:
    _expect(self, Counter, "only a Counter has `elements`")
    for item, count in self.items():
        for _ in range(count):
            yield item


def total(self: dict[Any, int]) -> int:
    _expect(self, Counter, "only a Counter has `total`")
    return sum(self.values())


def chain_from_iterable(iterables: Iterable[Iterable[Any]]) -> Iterator[Any]:
    for iterable in iterables:
        yield from iterable


def _filling(fillchar: str, count: int) -> str:
    if len(fillchar) != 1:
        _fail("the filling must be one character")
    return fillchar * count


def ljust(self: str, width: int, fillchar: str = " ") -> str:
    return self + _filling(fillchar, width - len(self))


def rjust(self: str, width: int, fillchar: str = " ") -> str:
    return _filling(fillchar, width - len(self)) + self


def center(self: str, width: int, fillchar: str = " ") -> str:
    margin = max(width - len(self), 0)
    left = margin // 2 + (margin & width & 1)
    return _filling(fillchar, left) + self + fillchar * (margin - left)


def zfill(self: str, width: int) -> str:
    signs = 1 if self.startswith(("+", "-")) else 0
    return self[:signs] + "0" * (width - len(self)) + self[signs:]


def partition(self: str, sep: str) -> tuple[str, str, str]:
    parts = self.split(sep, 1)
    return (parts[0], sep, parts[1]) if len(parts) == 2 else (self, "", "")


def rpartition(self: str, sep: str) -> tuple[str, str, str]:
    parts = self.rsplit(sep, 1)
    return (parts[0], sep, parts[1]) if len(parts) == 2 else ("", "", self)


def splitlines(self: str) -> list[str]:
    text = self.replace("\r\n", "\n")
    for ending in "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029":
        text = text.replace(ending, "\n")
    return text.removesuffix("\n").split("\n") if text else []


def removeprefix(self: str, prefix: str) -> str:
    return self[len(prefix) :] if self.startswith(prefix) else self


def removesuffix(self: str, suffix: str) -> str:
    return self[: len(self) - len(suffix)] if self.endswith(suffix) else self


def rindex(self: str, sub: str, start: int | None = None, end: int | None = None) -> int:
    at = self.rfind(sub, start, end)
    if at < 0:
        _fail(f"{sub!r} is not in the string")
    return at


def _expect_plain_case(self: str) -> None:
    """Sigma's case depends on its neighbours, and the others here have a third case for titles."""
    if any(c == "Σ" or "Ǆ" <= c <= "ǳ" or "Ⴀ" <= c <= "ჿ" or len(c.upper()) > 1 for c in self):
        _fail("this text has a letter whose case is not supported here", "use `lower` or `upper`")


def swapcase(self: str) -> str:
    _expect_plain_case(self)
    return "".join(c.lower() if c.isupper() else c.upper() for c in self)


def capitalize(self: str) -> str:
    _expect_plain_case(self)
    return self[:1].upper() + self[1:].lower()


def title(self: str) -> str:
    _expect_plain_case(self)
    return "".join(c.lower() if before.lower() != before.upper() else c.upper() for before, c in zip(" " + self, self))


def isalnum(self: str) -> bool:
    return self != "" and all(c.isalpha() or c.isdigit() for c in self)


def isdecimal(self: str) -> bool:
    return self.isdigit()


def isnumeric(self: str) -> bool:
    if any(c >= "㐀" for c in self):
        _fail("numerals other than 0 to 9 cannot be classified")
    return self.isdigit()


def isascii(self: str) -> bool:
    return all(ord(c) < 128 for c in self)


def str_maketrans(old: Any, new: str = "", deleted: str = "") -> dict[int, Any]:
    if isinstance(old, dict):
        return {ord(key) if isinstance(key, str) else key: value for key, value in old.items()}
    return {ord(a): ord(b) for a, b in zip(old, new, strict=True)} | {ord(c): None for c in deleted}


def translate(self: str, table: dict[int, Any]) -> str:
    pieces = (table.get(ord(c), c) for c in self)
    return "".join(chr(piece) if isinstance(piece, int) else piece or "" for piece in pieces)


def format(self: str, *args: Any) -> str:
    values, pieces, automatic, at = tuple(args), [], 0, 0
    while at < len(self):
        c = self[at]
        if c not in "{}" or self.startswith(c, at + 1):
            pieces.append(c)
            at += 2 if c in "{}" else 1
            continue
        end = self.find("}", at)
        field, _, spec = self[at + 1 : end].partition(":")
        index, _, conversion = field.partition("!")
        if end <= at or "{" in spec or not (index + "0").isdigit() or conversion not in ("", "r", "s"):
            _fail("format() supports only fields such as {}, {0} and {:03}; use an f-string")
        value = values[int(index) if index else automatic]
        value = repr(value) if conversion == "r" else str(value) if conversion else value
        pieces.append(f"{value:{spec}}")
        automatic, at = automatic + 1, end + 1
    return "".join(pieces)
