"""The names of `lastmove` that an exported program may use, in parts that are copied as they are needed."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable, Generator, Iterator
from typing import Any

# The program itself makes this, after the rules.
_solver: Any = None

# part: Heaps
Heaps = tuple

# part: Node
Node = int

# part: Vertex
Vertex = int

# part: Graph
Graph = tuple

# part: Digraph
Digraph = tuple

# part: Dag
Dag = tuple

# part: TreeEdges
TreeEdges = tuple

# part: Permutation
Permutation = tuple

# part: Distinct
Distinct = tuple

# part: With
With = dict


# part: WIN
WIN = "win"

# part: LOSE
LOSE = "loss"

# part: DRAW
DRAW = "draw"


# part: _Move
class _Move:
    """What `split` and `gain` give."""

    def __init__(self, parts: list[Any], points: int = 0) -> None:
        self.parts = [one for part in parts for one in (part.parts if isinstance(part, _Move) else [part])]
        self.points = points


# part: split _Move
def split(*parts: Any) -> _Move:
    return _Move(list(parts))


# part: END _Move
END = _Move([])


# part: gain _Move
def gain(points: int, position: Any = None) -> _Move:
    return _Move([] if position is None else [position], points)


# part: _Solver _Move
class _Solver:
    """Memoised search on a stack of its own. An outcome is 0 for a loss, 1 for a draw and 2 for a win."""

    OPEN = object()
    OUTCOMES = ("loss", "draw", "win")

    def __init__(self, freeze: Callable, moves: Callable, result: Callable, misere: bool, scores: bool, sums: bool):
        self.freeze, self.listing, self.result = freeze, moves, result
        self.stuck, self.is_for_points, self.has_sums = 2 * misere, scores, sums
        self.forget()

    def forget(self) -> None:
        self.scores, self.grundies, self.outcomes, self.lengths, self.numbers = {}, {}, {}, {}, {}

    def parts(self, move: Any) -> tuple:
        return tuple(map(self.freeze, move.parts)) if move.__class__ is _Move else (self.freeze(move),)

    def open(self, opening: Any) -> None:
        self.opening = None if opening is None else self.parts(opening)

    def moves(self, position: Any) -> Iterator[tuple]:
        return map(self.parts, self.listing(position) or ())

    def dive(self, memo: dict, root: Any, evaluate: Callable[[Any], Generator]) -> Any:
        """`evaluate` yields each position that it needs and `memo` lacks, and returns the value of its own."""
        path = []
        if root not in memo:
            memo[root] = self.OPEN
            path.append((root, evaluate(root)))
        while path:
            try:
                child = next(path[-1][1])
                memo[child] = self.OPEN
                path.append((child, evaluate(child)))
            except StopIteration as end:
                memo[path.pop()[0]] = end.value
        return memo[root]

    def score(self, parts: tuple) -> int:
        return self.dive(self.scores, parts, self.minimax) if parts else 0

    def minimax(self, parts: tuple) -> Generator:
        ending, scores, values = self.result(parts[0]), self.scores, []
        if ending is not None:
            return ending.points
        for points, after in [(getattr(move, "points", 0), self.parts(move)) for move in self.listing(parts[0]) or ()]:
            if after and after not in scores:
                yield after
            values.append(points - scores[after] if after else points)
        return max(values, default=0)

    def grundy(self, parts: tuple) -> int | None:
        total = None if self.stuck or self.is_for_points else 0
        for part in parts:
            value = None if total is None else self.dive(self.grundies, part, self.mex)
            total = None if value is None else total ^ value
        return total

    def mex(self, position: Any) -> Generator:
        ending, grundies, seen = self.result(position), self.grundies, set()
        if ending is not None:
            return 0 if ending == "loss" else None
        for parts in list(self.moves(position)):
            total = 0
            for part in parts:
                if part not in grundies:
                    yield part
                if grundies[part] is None or grundies[part] is self.OPEN:
                    return None
                total ^= grundies[part]
            seen.add(total)
        return next(value for value in itertools.count() if value not in seen)

    def whole(self, parts: tuple) -> tuple:
        """A sum, in an order that does not depend on how it came about."""
        return tuple(sorted(parts, key=lambda part: self.numbers.setdefault(part, len(self.numbers))))

    def verdict(self, parts: tuple) -> int | None:
        ending = self.result(parts[0]) if len(parts) == 1 else None
        return None if ending is None else self.OUTCOMES.index(ending)

    def following(self, parts: tuple) -> Iterator[tuple]:
        if len(parts) == 1 and not self.has_sums:
            return self.moves(parts[0])
        live = [i for i, part in enumerate(parts) if self.result(part) is None]
        return (self.whole(parts[:i] + after + parts[i + 1 :]) for i in live for after in self.moves(parts[i]))

    def outcome(self, parts: tuple) -> int:
        if self.is_for_points:
            return max(-1, min(1, self.score(parts))) + 1
        value = self.grundy(parts) if self.has_sums else None
        return self.dive(self.outcomes, parts, self.search) if value is None else 2 * (value > 0)

    def search(self, parts: tuple) -> Generator:
        """It stops at the first winning move. Where it meets a loop, retrograde analysis takes over."""
        best, outcomes = self.verdict(parts), self.outcomes
        if best is not None:
            return best
        while True:
            best, waiting = -1, []
            for after in self.following(parts):
                value = outcomes.get(after)
                if value is self.OPEN:
                    self.retrograde(outcomes, parts, 0)
                    return outcomes[parts]
                if value == 0:
                    return 2
                if value is not None:
                    best = max(best, 2 - value)
                    continue
                waiting.append(after)
                # One of these may win, and spare the listing of a vast number of others.
                if len(waiting) == 4096:
                    break
            for after in reversed(waiting):
                if after not in outcomes:
                    yield after
                if outcomes[after] == 0:
                    return 2
                best = max(best, 2 - outcomes[after])
            if len(waiting) < 4096:
                return self.stuck if best < 0 else best

    def remoteness(self, parts: tuple) -> int | None:
        if parts not in self.lengths:
            self.retrograde(self.lengths, parts, 4)
        return None if self.lengths[parts] == 1 else self.lengths[parts] // 4

    def retrograde(self, memo: dict, root: tuple, step: int) -> None:
        """A value is an outcome plus `step` for each move until play ends. What never gets one is a draw."""
        states, numbers, sources, values, unrefuted = [root], {root: 0}, [[]], [], []
        for number, state in enumerate(states):
            value = memo[state] if memo.get(state, self.OPEN) is not self.OPEN else self.verdict(state)
            following = set(self.following(state)) if value is None else ()
            for after in following:
                if numbers.setdefault(after, len(states)) == len(states):
                    states.append(after)
                    sources.append([])
                sources[numbers[after]].append(number)
            values.append(1 if following else self.stuck if value is None else value)
            unrefuted.append(len(following))
        settled = sorted((value, number) for number, value in enumerate(values) if value != 1)
        while settled:
            value, number = heapq.heappop(settled)
            for source in sources[number]:
                unrefuted[source] -= 1
                if values[source] == 1 and (value % 4 == 0 or unrefuted[source] == 0):
                    values[source] = (value ^ 2) + step
                    heapq.heappush(settled, (values[source], source))
        memo.update(zip(states, values))


# part: solve _Solver
class solve:
    """Each part of a solution is computed only if it is read."""

    def __init__(self, position: Any = None) -> None:
        self.parts = _solver.opening if position is None else _solver.parts(position)

    wins = property(lambda self: _solver.outcome(self.parts) == 2)
    outcome = property(lambda self: _solver.OUTCOMES[_solver.outcome(self.parts)])
    grundy = property(lambda self: _solver.grundy(self.parts))
    score = property(lambda self: _solver.score(self.parts))
    remoteness = property(lambda self: _solver.remoteness(self.parts))


# part: _misere
def _misere(result: str | None) -> str | None:
    return "loss" if result == "win" else "win" if result == "loss" else result


# part: _lines
def _lines(answer: Any) -> str:
    lines = answer if hasattr(answer, "__next__") else [answer]
    return "\n".join(" ".join(map(str, line)) if isinstance(line, (list, tuple)) else str(line) for line in lines)


# part: read_natural
def read_natural(token: str) -> int:
    n = int(token)
    assert n >= 0, "the law does not speak of negative numbers"
    return n


# part: ascending_if_set
def ascending_if_set(items: object) -> object:
    """The law counts on a set of integers being in ascending order, which Python does not promise."""
    return sorted(items) if isinstance(items, (set, frozenset)) and all(isinstance(n, int) for n in items) else items


# part: is_prime
def is_prime(n: int) -> bool:
    """Miller-Rabin. These bases decide every n below 10**23."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if n < 2 or any(n % p == 0 for p in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(pow(a, odd, n) == 1 or any(pow(a, odd << i, n) == n - 1 for i in range(twos)) for a in bases)


# part: prime_factors is_prime
def prime_factors(n: int) -> list[int]:
    """The distinct primes that divide n, ascending, by Pollard's rho."""
    if n < 2 or is_prime(n):
        return [n] * (n > 1)
    d, c = 2 if n % 2 == 0 else n, 0
    while d == n:
        slow, fast, c, d = 2, 2, c + 1, 1
        while d == 1:
            slow, fast = (slow * slow + c) % n, ((fast * fast + c) ** 2 + c) % n
            d = math.gcd(slow - fast, n)
    return sorted({*prime_factors(d), *prime_factors(n // d)})


# part: divisors prime_factors
def divisors(n: int) -> list[int]:
    found = [1] * (n > 0)
    for p in prime_factors(n):
        found = [d * p**e for d in found for e in range(n.bit_length()) if n % p**e == 0]
    return sorted(found)


# part: Tree
class Tree:
    def __init__(self, edges: list[tuple[int, int]], root: int = 1) -> None:
        self.root = root
        self.near: dict[int, list[int]] = {root: []}
        for u, v in edges:
            self.near.setdefault(u, []).append(v)
            self.near.setdefault(v, []).append(u)

    def __len__(self) -> int:
        return len(self.near)

    # part: .degree
    def degree(self, v: int) -> int:
        return len(self.near[v])

    # part: .places
    def places(self) -> dict[int, tuple[int, int]]:
        """Each node's parent and depth, level by level."""
        if not hasattr(self, "known"):
            self.known, order = {self.root: (self.root, 0)}, [self.root]
            for u in order:
                below = [v for v in self.near[u] if v not in self.known]
                self.known.update((v, (u, self.known[u][1] + 1)) for v in below)
                order += below
        return self.known

    # part: .parent .places
    def parent(self, v: int) -> int:
        return self.places()[v][0]

    # part: .depth .places
    def depth(self, v: int) -> int:
        return self.places()[v][1]

    # part: .ranked .places
    def ranked(self) -> dict[int, list[int]]:
        """Each node's children, ordered by their shapes as Aho, Hopcroft and Ullman rank them, level by level."""
        if not hasattr(self, "below"):
            places, rank = self.places(), {}
            self.below = {u: [v for v in self.near[u] if v != places[u][0]] for u in places}
            for _, level in itertools.groupby(list(places)[::-1], lambda u: places[u][1]):
                words = {}
                for u in level:
                    self.below[u].sort(key=rank.__getitem__)
                    words[u] = (*(rank[v] for v in self.below[u]), len(self))
                ranks = {word: i for i, word in enumerate(sorted(set(words.values())))}
                rank.update((u, ranks[word]) for u, word in words.items())
        return self.below

    # part: .children .ranked
    def children(self, v: int) -> list[int]:
        return list(self.ranked()[v])

    # part: .nodes .children
    def nodes(self) -> list[int]:
        order, waiting = [], [self.root]
        while waiting:
            order.append(waiting.pop())
            waiting += self.children(order[-1])[::-1]
        return order

    # part: .leaves .nodes
    def leaves(self) -> list[int]:
        return [v for v in self.nodes() if len(self.near[v]) <= 1]

    # part: .__eq__ .nodes .depth
    def shape(self) -> tuple[int, ...]:
        return tuple(self.depth(v) for v in self.nodes())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.shape() == other.shape()

    def __hash__(self) -> int:
        return hash(self.shape())

    # part: .edges .nodes .parent
    def edges(self) -> list[tuple[int, int]]:
        return [(self.parent(v), v) for v in self.nodes()[1:]]

    # part: .subtree .children .__eq__
    def subtree(self, v: int) -> Tree:
        edges = [(v, u) for u in self.children(v)]
        for _, u in edges:
            edges += [(u, w) for w in self.children(u)]
        return Tree(edges, v)

    # part: .remove .edges .subtree
    def remove(self, v: int) -> Tree:
        gone = self.subtree(v).near
        return Tree([edge for edge in self.edges() if edge[1] not in gone], self.root)
