"""Games that between them use each solver, and each part of the C++ runtime."""

# Each game is cut out as a file of its own, so they share their names.
# ruff: noqa: F811

import bisect
import heapq
import math
from collections import Counter, defaultdict, deque
from copy import deepcopy
from functools import cache
from itertools import accumulate, combinations, count, product

from lastmove import DRAW, END, LOSE, WIN, Tree, gain, solve, split


# game
def result(n):
    return {11: WIN, 17: DRAW, 5: LOSE}.get(n)


def moves(n):
    if n % 7 == 3:
        yield n * n % 23
    elif n % 13 == 12:
        yield END
    else:
        yield from (n - k for k in (1, 4) if k <= n)


def answer(n):
    game = solve()
    return game.outcome, game.wins, game.remoteness, game.grundy


# game
def start(n):
    return split(n % 9, n // 9, 2)


def moves(n):
    if n == 7:
        yield 8
    yield from (split(left, n - 1 - left) for left in range(0, n if n < 7 else 0, 2))
    yield from [7] * (n == 8)


def answer(n):
    yield solve().outcome, solve().grundy
    yield [solve(split(n % 5, k)).remoteness for k in range(3)]


# game
MISERE = True


def start(n):
    return n % 12


def moves(n):
    return [split(left, n - k - left) for k in (1, 2) for left in range(n - k + 1)]


# game
row, rounds = [3], 0


@cache
def worth(i):
    return 0 if i < 0 else row[i] - worth(i - 1)


def start(n):
    global rounds
    rounds += n % 3
    row.extend(k * n % 11 - 4 for k in range(n % 7))
    return [[i, i % 2] for i in range(len(row))], {(n % 2, "a")}


def result(cards, marks):
    if len(marks) > 2 + rounds:
        return gain(len(cards))


def moves(cards: list[list[int]], marks: set[tuple[int, str]]):
    if cards:
        i, odd = cards.pop()
        marks.add((i, "ab"[odd]))
        yield gain(worth(i), (cards, marks))
        yield gain(row[i]) if odd else (cards[1:], marks)


# game
def moves(tree: Tree):
    for _, child in tree.edges():
        yield tree.remove(child)
        yield tree.subtree(child)


def answer(tree):
    return solve().grundy, [tree.depth(v) for v in tree.leaves()]


# game
def moves(n):
    return range(n % 3)


def partitions(n, most):
    if n == 0:
        yield ()
    for first in range(min(n, most), 0, -1):
        for rest in partitions(n - first, first):
            yield (first, *rest)


def answer(n):
    a = [(n * k * k - 20) % 13 - 5 for k in range(n % 6 + 2)]
    b, groups, queue, heap = a, defaultdict(list), deque(a), list(a)
    b += [n]
    b[1:2] = [7, 8]
    del b[-2]
    b.insert(-1, n // -4)
    for i, x in enumerate(a):
        groups[x % 3].append(i)
    queue.rotate(n)
    queue.appendleft(queue.pop() + queue[-1])
    heapq.heapify(heap)
    grid = [[0] * 2] * 2
    copy = deepcopy(grid)
    copy[0][1] = n
    yield solve().wins, a, a[::-2], a[-9:3], grid, copy, list(groups.items()), list(queue), heapq.heappop(heap)
    yield (
        Counter(a).most_common(2),
        sorted(a, key=abs, reverse=True),
        bisect.bisect(sorted(a), 1),
        a.index(n),
        a.count(7),
    )
    yield sorted(set(a) ^ {1, 7}), sorted(set(a) & {0, 8}), set(a) <= set(b), max(zip(a, a[1:])), list(accumulate(a))
    yield list(combinations(a[:3], 2)), list(product(a[:2], "xy"))
    yield list(partitions(n % 6, 3)), list(range(n, -3, -2)[1:4]), math.gcd(*a), min(math.inf, n), a[0] > 0 or a[1]
    text = f" {n:05b}-{-n:>4}-{n:#x} " + "ab" * (n % 3)
    yield (
        text.split("-"),
        text.split(),
        text.strip().upper(),
        text.replace("0", "zz"),
        text.rfind("1"),
        text.count("00"),
    )
    yield int(text[1:6], 2), text.endswith(("b", "x")), text[1:3].isdigit(), chr(97 + n % 26), int(n**0.5), round(n / 4)
    yield pow(n + 1, -1, 101), n.bit_count(), math.ceil(-n / 3), divmod(-n, 7), n >> 70, isinstance(a[0] > 0, int)


# game
def moves(n):
    nearest = 10**20
    for k in range(2, n):
        nearest = min(nearest, n % k + k)
    options = [n - 1, n - nearest] if nearest < n else []
    options.append(next(k for k in count() if k not in options))
    options.append(next((k // 2 for k in options if k % 3 == 2), n))
    return [option for option in options if option < n]


def answer(n):
    return solve().grundy, moves(n)
