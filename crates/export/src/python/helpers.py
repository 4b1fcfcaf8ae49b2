"""The names of `lastmove` that an exported law may use, in parts that are copied as they are needed."""

from __future__ import annotations

import itertools
import math

# part: Heaps
Heaps = tuple

# part: Node
Node = int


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
