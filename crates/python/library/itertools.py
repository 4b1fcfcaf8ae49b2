"""The module `itertools`."""

from collections.abc import Iterable, Iterator
from operator import index
from typing import Any

from ._primitives import _MISSING, _fail


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    value = +start if step == 1 else start
    while True:
        yield value
        value = value + step


def cycle(iterable: Iterable[Any]) -> Iterator[Any]:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(object: Any, times: Any = _MISSING) -> Iterator[Any]:
    return _repeat(object, None if times is _MISSING else index(times))


def _repeat(object: Any, times: int | None) -> Iterator[Any]:
    item, given = object, 0
    while times is None or given < times:
        yield item
        given += 1


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    if len(iterables) == 2:
        yield from iterables[0]
        yield from iterables[1]
    else:
        for iterable in iterables:
            yield from iterable


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total, started = initial, initial is not None
    if initial is not None:
        yield total
    for item in iterable:
        total = item if not started else total + item if func is None else func(total, item)
        started = True
        yield total


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, chosen in zip(data, selectors) if chosen)


def filterfalse(function: Any, iterable: Iterable[Any]) -> Iterator[Any]:
    return (item for item in iterable if not (item if function is None else function(item)))


def starmap(function: Any, iterable: Iterable[Any]) -> Iterator[Any]:
    return (function(*arguments) for arguments in iterable)


def takewhile(predicate: Any, iterable: Iterable[Any]) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            break
        yield item


def dropwhile(predicate: Any, iterable: Iterable[Any]) -> Iterator[Any]:
    dropping = True
    for item in iterable:
        dropping = dropping and predicate(item)
        if not dropping:
            yield item


def islice(iterable: Iterable[Any], first: Any, second: Any = _MISSING, step: int | None = None) -> Iterator[Any]:
    start = 0 if second is _MISSING or first is None else index(first)
    stop = first if second is _MISSING else second
    stride = 1 if step is None else index(step)
    if start < 0 or stride < 1 or (stop is not None and index(stop) < 0):
        _fail("islice() needs bounds that are not negative, and a positive step")
    if start == 0 and stop == 0:
        return
    for at, item in enumerate(iterable):
        if at >= start and (at - start) % stride == 0 and (stop is None or at < stop):
            yield item
        if stop is not None and at + 1 >= max(start, stop):
            break


def pairwise(iterable: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    started, before = False, None
    for item in iterable:
        if started:
            yield before, item
        started, before = True, item


def batched(iterable: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    if n < 1:
        _fail("batched() needs a size of at least 1")
    items = iter(iterable)
    while batch := tuple(islice(items, n)):
        yield batch


def _copy(source: Iterator[Any], seen: list[Any]) -> Iterator[Any]:
    for at in count():
        if at == len(seen):
            seen.extend(islice(source, 1))
        if at == len(seen):
            return
        yield seen[at]


def tee(iterable: Iterable[Any], n: int = 2) -> tuple[Iterator[Any], ...]:
    if n < 0:
        _fail("tee() needs a count that is not negative")
    source = iter(iterable)
    seen: list[Any] = []
    return tuple(_copy(source, seen) for _ in range(n))


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[tuple[Any, ...]]:
    iterators = [iter(items) for items in iterables]
    while True:
        found = [list(islice(iterator, 1)) for iterator in iterators]
        if not any(found):
            return
        yield tuple(items[0] if items else fillvalue for items in found)


def _group(items: Iterator[Any], key: Any, state: list[Any], number: int, first: Any, shared: Any) -> Iterator[Any]:
    """A group is empty once the next one has been asked for."""
    if state[0] == number:
        yield first
    if state[0] == number:
        for item in items:
            rank = item if key is None else key(item)
            if rank != shared:
                state[1] = item, rank
                return
            yield item
            if state[0] != number:
                return


def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[tuple[Any, Iterator[Any]]]:
    items, shared = iter(iterable), None
    # The number of the present group, and the first item of the next with its key, once that has been read.
    state: list[Any] = [0, None]
    for number in count(1):
        state[0] = number
        if state[1] is not None:
            (first, shared), state[1] = state[1], None
        else:
            for first in items:
                rank = first if key is None else key(first)
                if number == 1 or rank != shared:
                    shared = rank
                    break
            else:
                return
        yield shared, _group(items, key, state, number, first, shared)


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    if repeat < 0:
        _fail("product() needs a repeat that is not negative")
    return _product([tuple(items) for items in iterables] * repeat)


def _product(pools: list[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    if len(pools) == 1:
        for first in pools[0]:
            yield (first,)
        return
    if len(pools) == 2:
        for first in pools[0]:
            for second in pools[1]:
                yield first, second
        return
    if not all(pools):
        return
    places, row = [0] * len(pools), [pool[0] for pool in pools]
    while True:
        yield tuple(row)
        for at in reversed(range(len(pools))):
            pool, place = pools[at], places[at] + 1
            place = place if place < len(pool) else 0
            places[at], row[at] = place, pool[place]
            if place:
                break
        else:
            return


def _product_by_digits(pools: list[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    """What the prover reads for `_product`: the same tuples, in no order, each from the digits of a number."""
    count, longest = len(pools), 1
    for pool in pools:
        longest = max(longest, len(pool))
    for radix in range(longest, longest + 1):
        for code in frozenset(range(radix**count)):
            if all(code // radix**at % radix < len(pools[at]) for at in range(count)):
                yield tuple(pools[at][code // radix**at % radix] for at in range(count))


def _size(r: int) -> int:
    if r < 0:
        _fail("cannot choose a negative number of items")
    return index(r)


def _choices(pool: tuple[Any, ...], r: int, gap: int) -> Iterator[tuple[Any, ...]]:
    """The choices of r items whose places rise by at least `gap`."""
    if r == 1:
        for only in pool:
            yield (only,)
        return
    if r == 2:
        for first in range(len(pool)):
            for second in range(first + gap, len(pool)):
                yield pool[first], pool[second]
        return
    if r and (r - 1) * gap >= len(pool):
        return
    places = [at * gap for at in range(r)]
    while True:
        yield tuple(pool[place] for place in places)
        for at in reversed(range(r)):
            place = places[at] + 1
            if place + (r - 1 - at) * gap < len(pool):
                for later in range(at, r):
                    places[later] = place + (later - at) * gap
                break
        else:
            return


def _choices_by_digits(pool: tuple[Any, ...], r: int) -> Iterator[tuple[Any, ...]]:
    """What the prover reads for `_choices` with a gap of 1: the same tuples, in no order, each from a mask."""
    count = len(pool)
    for mask in frozenset(range(2**count)):
        if sum(mask // 2**at % 2 == 1 for at in range(count)) == r:
            yield tuple(pool[at] for at in range(count) if mask // 2**at % 2 == 1)


def combinations(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    return _choices(tuple(iterable), _size(r), 1)


def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    return _choices(tuple(iterable), _size(r), 0)


def permutations(iterable: Iterable[Any], r: int | None = None) -> Iterator[tuple[Any, ...]]:
    pool = tuple(iterable)
    return _permutations(pool, len(pool) if r is None else _size(r))


def _permutations(pool: tuple[Any, ...], size: int) -> Iterator[tuple[Any, ...]]:
    if size > len(pool):
        return
    # A counter in mixed radix: each digit picks one of the items that the digits before it left.
    digits = [0] * size
    while True:
        left = list(pool)
        yield tuple(left.pop(digit) for digit in digits)
        for at in reversed(range(size)):
            digits[at] = (digits[at] + 1) % (len(pool) - at)
            if digits[at]:
                break
        else:
            return
