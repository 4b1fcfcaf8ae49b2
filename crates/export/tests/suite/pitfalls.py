"""Laws that are easy to export wrongly. Each must be refused where its heading says, and be right elsewhere."""

# Each law is cut out as a file of its own, so they share their names and have their own imports.
# ruff: noqa: B007, E402, F811, I001

import functools
import math

from lastmove import Heaps, Tree, divisors


# refused in neither
def wins(a, b):
    for k in {a % 5 + 8, b % 3 + 1, 16}:
        return k % 2 == 0
    return False


# refused in Python: rebinds `isqrt`
def isqrt(n):
    return n


from math import isqrt


def wins(a, b):
    return isqrt(abs(a)) % 2 == b % 2


# refused in neither
STEPS = [2]
STEPS.append(3)
print(STEPS, input())


def wins(a, b):
    return (a + b) % sum(STEPS) == 0


# refused in neither
def wins(heaps: Heaps):
    return heaps == sorted(heaps) or len(heaps) % 2 == 0


# refused in neither
def wins(heaps: Heaps):
    return list(heaps[:1]) in [heaps[:1]] or len(heaps) % 2 == 0


# refused in neither
def wins(a, b):
    return len(str([a > b, a][b % 2])) % 2 == 0


# refused in neither
def wins(a, b):
    return len(str(max(a > b, b % 2))) % 2 == 0


# refused in neither
def wins(a, b):
    return len(max({a % 3, 5}, {b % 3 + 1})) == 2 and a % 2 == 0


# refused in neither
def wins(heaps: Heaps):
    ones = (1 for h in heaps)
    return (sum(ones) + sum(ones)) % 2 == 0


# refused in neither
def twice(values):
    return sum(values) + sum(values)


def wins(heaps: Heaps):
    return twice(1 for h in heaps) % 2 == 0


# refused in neither
def wins(heaps: Heaps):
    a = [h % 5 for h in heaps] + [0]
    for i, x in enumerate(a):
        if i + 1 < len(a):
            a[i + 1] += x
    return a[-1] % 2 == 0


# refused in neither
def same(a):
    return a


def wins(n):
    a = [0] * (n % 2)
    b = same(a)
    a.append(1)
    return len(b) % 2 == 0


# refused in neither
def wins(n):
    seen = [n % 2]

    def visit():
        seen.append(1)
        return 0

    return (visit() + sum(seen)) % 2 == 0


# refused in neither
def wins(grid: tuple[tuple[int, ...], ...]):
    return len(set(map(max, [[len(row) % 2, 1 - len(row) % 2] for row in grid]))) == len(grid)


# refused in C++: `pow` as a value
def wins(heaps: Heaps):
    return sum(map(pow, [2, 3], [len(heaps), 1])) % 2 == 0


# refused in neither
def wins(n):
    return n in range(0, 10**18, 2)


# refused in neither
def wins(n):
    return math.pow(3, n % 10 + 40) % 2 == 0 and n % 2 == 0


# refused in neither
def is_odd(n):
    while True:
        if n % 2:
            return True
        break


def wins(n):
    return not is_odd(n)


# refused in neither
i = 0


def last(n):
    for i in range(n % 2 + 1):
        pass
    return i


def wins(n):
    return last(n) == i


# refused in neither
NONE = ()


def wins(n):
    return n % 2 == 0 and all(n % d for d in NONE)


# refused in neither
def wins(tree: Tree):
    shapes = [tree.subtree(v) for v in tree.nodes()]
    return len(set(shapes)) % 2 == 0


# refused in neither
TABLE = [0] * 20000


def mark():
    TABLE[1] = 1
    return 1


MARKED = mark()


def wins(n):
    return TABLE[n % 2] == 0


# refused in neither
def even(n):
    return n == 0 or odd(n - 1)


def odd(n):
    return n > 0 and even(n - 1)


def wins(n):
    return even(n % 2 + 2000)


# refused in neither
from lastmove import WIN


def wins(n):
    return ("win" if n % 2 else "loss") == WIN


# refused in Python: `is_prime`
def is_prime(n):
    return n < 10


def wins(n):
    return is_prime(len(divisors(n % 1000)) * 2)


# refused in Python: `sorted`
def sorted(heaps):
    return heaps[::-1]


def wins(heaps: Heaps):
    return sorted(heaps)[0] % 2 == 0


# refused in neither
import lastmove as lm
from lastmove import is_prime as prime


def wins(n):
    return (len(lm.divisors(n % 100)) + prime(n % 100) + len("lastmove.")) % 2 == 0


# refused in neither
def wins(tree: Tree):
    depths = [tree.depth(v) for v in tree.nodes()] + [tree.depth(v) for v in tree.leaves()]
    depths += [tree.depth(v) for _, v in tree.edges()]
    depths += [tree.degree(v) for u in tree.nodes() for v in tree.children(u)]
    return functools.reduce(lambda x, y: (x * 31 + y) % 1009, depths) % 2 == 0


# refused in neither
def move(a):
    return [x + 1 for x in a]


def wins(n):
    a = [n % 10]
    return move(a)[0] % 2 == 0


# refused in neither
def wins(a, b):
    total = 0
    for x in sorted([[a % 5, 1], [b % 5, 2]])[0]:
        total += x
    for x in max([a % 7], [b % 7]):
        total += x
    return total % 2 == 0


# refused in neither
def wins(n):
    a, b = n % 3, n % 5

    def first():
        return a

    a, b = b, first()
    return (a + 2 * b) % 3 == 0


# refused in neither
def wins(n):
    return functools.reduce(math.gcd, [n % 5 - 2]) < 0


# refused in neither
def wins(heaps: Heaps):
    a = [h % 5 for h in heaps]
    for x in list(a):
        a.append(x + 1)
    return sum(a) % 3 == 0


# refused in neither
K = 3
Row = tuple[int, ...]


def shifted(n, K=K):
    return n + K


def wins(row: Row):
    return shifted(row[0], 2) % 2 == 0


# refused in neither
def wins(s: str):
    total = 0
    for c in s:
        c = c + "ab"
        total += c.count("a")
    return total % 2 == 0


# refused in neither
INPUT = "{n}\n{a:n}"


def wins(n, a: tuple[int, ...]):
    return a[0] * a[-1] * a[0] % 7 < 2


# refused in Python: `pop` from a set
def wins(a, b):
    return {a % 5 + 6, b % 3 + 15}.pop() % 2 == 0
