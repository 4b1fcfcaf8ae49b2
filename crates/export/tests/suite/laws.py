"""Laws that are true of no game, written to test their translation."""

# Each law is cut out as a file of its own, so they share their names.
# ruff: noqa: F811

import functools
import math
import operator
from math import isqrt as root

from lastmove import Heaps, Tree, divisors, is_prime, prime_factors

TABLE = [i * i % 7 for i in range(12)]


def mixed(values):
    total = 0
    for value in values:
        total = (total * 31 + value % 1009) % 1000003
    return total % 2 == 0


# law
def wins(a, b):
    return mixed([a % 7, a // 7, a % -5, a // -3, a % (abs(b) + 1), a // (b or 1), a % 4 == 0, -a, ~b, a - b, a + b])


# law
def wins(a, b):
    near = a & 7 == b & 7 or a ^ b > 3 and not a | 1 < 0
    shifted = [a >> 3, a >> b % 200, 1 << b % 100, a << 2, a & b, (a + 1) & a, 10**18 * 5, 2**70, -(2**63)]
    return mixed(shifted + [near, min(a, 3), max(a, b, 0), a.bit_length(), bin(b).count("1"), -3 < a <= b < 100])


# law
def wins(a, b):
    big = 5 * (a - b) ** 2
    wide = [
        big // 7,
        root(big),
        -big % 1000,
        big >> 100,
        big & a,
        a * b * a,
        a * b * b // (abs(a) + 3),
        big.bit_count(),
    ]
    return mixed(wide + [TABLE[big % 12], math.gcd(big, 360), int(str(big)[0]), sum(i for i in range(a % 5, 9, 2))])


# law
def wins(n):
    return mixed([is_prime(n), is_prime(n // 2), len(divisors(n)), sum(prime_factors(n)), pow(n, 77, 1000003)])


# law
def wins(a, b):
    ranges = [a in range(b), a in range(-7, b, 3), a not in range(9, -9, -2), len(str(a))]
    return mixed(ranges + [pow(a % 1008 + 1, b, 1009), mixed(a // d for d in (2, 3))])


# law
def wins(long, default: bool):
    left, low, high, count, seen = abs(long), 1, 2, 0, []
    while high <= left:
        seen.append(low)
        low, high = high, low + high
    for part in reversed(seen):
        if part > left:
            continue
        elif part % 2:
            last = part
            count += last % 3
        else:
            count -= 1
        left -= part
    for step in range(count % 4, -1, -1):
        step += 1
        count += step
    return mixed([left, count, high, TABLE[count % 24 - 12], long % 12 in TABLE]) != default


# law
INPUT = "{len(heaps)} {k}\n{heaps}"


def wins(heaps: Heaps, k):
    folds = [
        functools.reduce(operator.xor, heaps, 0),
        functools.reduce(lambda x, y: (x * 3 + y) % 101, heaps),
        sum(h % 4 for h in heaps if h > 0),
        sum(x < y + k for x in heaps for y in heaps[1:]),
        max((h for h in heaps if h % 2), default=-1) + min(heaps),
        math.gcd(*heaps),
        any(x + y == 0 for x in heaps for y in heaps) or all(h > k for h in heaps),
        next((i for i, h in enumerate(heaps, 1) if h > 0), 0),
    ]
    parts = [
        sum(heaps[::2]),
        sum(heaps[-2:]),
        sum(heaps[k % 5 :: -2]),
        heaps[-1],
        heaps[len(heaps) // 2],
        heaps.count(k),
    ]
    return mixed(folds + parts + [len(set(heaps)), sorted(map(abs, heaps), reverse=True)[0], k not in heaps])


# law
INPUT = "{len(s)}\n{s}"


def wins(s: str):
    pairs = sum(a != b for a, b in zip(s, s[1:]))
    digits = sum(int(c) for c in s if c in "0123456789")
    return mixed(
        [pairs, digits, s == s[::-1], s[0] == s[-1], s.count("\\"), "ab" in s, ord(max(s)), len(set(s)), s < "b"]
    )


# law
def wins(rows: tuple[tuple[int, int], ...], marks: frozenset[int], grid: tuple[tuple[int, ...], ...]):
    sums = [x % 5 + y // 3 for x, y in rows] + [len(row) + row[0] for row in grid]
    return mixed(sums + [sum(marks), 3 in marks, max(rows)[1], (0, 0) < rows[0], len({m % 3 for m in marks})])


# law
def value(tree, v):
    return functools.reduce(operator.xor, (value(tree, c) + 1 for c in tree.children(v)), 0)


def wins(tree: Tree):
    def height(v):
        return max([0] + [height(c) + 1 for c in tree.children(v)])

    depths = sum(tree.depth(v) * tree.degree(v) for v in tree.nodes())
    forks = sum(tree.degree(tree.parent(v)) for _, v in tree.edges())
    return mixed([value(tree, tree.root), height(tree.root), depths, forks, len(tree.leaves()), len(tree)])


# law
def wins(tree: Tree):
    value, lengths = {v: 0 for v in tree.nodes()}, [0]
    for parent, child in reversed(tree.edges()):
        value[parent] ^= value[child] + 1
        lengths[-1] += child in value
    return mixed([value[tree.root], lengths[0], sum(len(tree.subtree(v)) ** 2 for v in tree.nodes())])


# law
INPUT = "{len(tree)}\n{tree.parents}"


def wins(tree: Tree):
    return mixed([len(tree), tree.degree(tree.root)])
