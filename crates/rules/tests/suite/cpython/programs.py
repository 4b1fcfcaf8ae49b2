"""Seeded random programs over the accepted language. Each yields the text of the values that it computes."""

import random
import re
from pathlib import Path

HEADER = """\
import bisect, heapq, math, operator, string
from collections import Counter, OrderedDict, defaultdict, deque
from functools import cache, cmp_to_key, lru_cache, partial, reduce
from itertools import *
from lastmove import divisors, is_prime, prime_factors

TABLE = [i * i % 7 for i in range(10)]
PAIRS = ((1, 2), (3, -1), (0, 5))
MEMO = {}

def twice(v, times=2, *, swap=False):
    return (v * times)[::-1] if swap else v * times

def countdown(k):
    if k > 0:
        yield k
        yield from countdown(k - 2)

@cache
def fibonacci(k):
    return k if k < 2 else fibonacci(k - 1) + fibonacci(k - 2)

def remembered(k):
    if k not in MEMO:
        MEMO[k] = (str(k), [k] * 2)
    return MEMO[k]

def first(items, test, default=None):
    for item in items:
        if test(item):
            return item
    return default

def adder(k):
    return lambda v, w=0: v + k + w

def moves(n, s: str, t: tuple[int, ...]):
    a, b, c, word, row, xs, ys, seen, counts = n, 2, -n, s, t, list(t), [3, n], set(t), {1: n}
    def bump(by=1):
        nonlocal c
        c += by
        return c
"""

MODULE_HEADER = """\
import math as m
from functools import cache, partial
K, notes, kept, late = 1, [], [], iter(())
def step(a, b): return 0
"""

# Most modules begin with each of these, so that few fail for want of a name. The others end with it.
BINDINGS = ["def f(a, b): return 1", "g = lambda a, b: 2", "from math import gcd", "from operator import add"]

GRAMMAR = Path(__file__).with_name("grammar.txt").read_text(encoding="utf-8")
SECTIONS = [section.splitlines() for section in GRAMMAR.split("\n== ")[1:]]
CHOICES = {kind: [[choice.strip() for choice in line.split(";")] for line in lines] for kind, *lines in SECTIONS}


def expression(rng, kind, depth):
    lines = CHOICES[kind] if depth > 0 and rng.random() < 0.85 else CHOICES[kind][:1]
    template = rng.choice([choice for line in lines[1:] or lines for choice in line])

    def fill(hole):
        if hole[1] == "block":
            return hole[0]
        filled = expression(rng, hole[1], depth - 1)
        return filled if hole[1] in ("bound", "step") or filled.isidentifier() else f"({filled})"

    return re.sub(r"<(\w+)>", fill, template)


def statements(rng, kind, count, indent, depth):
    lines = []
    for _ in range(count):
        level = indent
        for mark, text in re.findall(r"(^|[¶→←])\s*([^¶→←]+)", expression(rng, kind, rng.randint(1, 3))):
            level += {"→": 1, "←": -1}.get(mark, 0)
            if text.strip() != "<block>":
                lines.append("    " * level + text.strip())
            else:
                inner = statements(rng, kind, rng.randint(1, 2), level, depth - 1) if depth else []
                lines += inner or ["    " * level + "pass"]
    return lines


def program(seed):
    rng = random.Random(seed)
    ending = "    yield n, repr((a, b, c, word, row, xs, ys, sorted(map(int, seen)), counts)), t\n"
    return HEADER + "\n".join(statements(rng, "statement", 6, 1, 2)) + "\n" + ending


def answering(seed):
    """A program that prints its values as a contest's answer, in ASCII."""
    answer = """
from lastmove import solve

def moves(n, s: str, t: tuple[int, ...]):
    return []

def answer(n, s, t):
    yield solve().wins
    for _, text, _ in computed(n, s, t):
        yield text
"""
    computed = program(seed).replace("def moves(", "def computed(").replace("é", "e")
    return computed.replace(", counts)), t", ", list(counts.items()))), t") + answer


def module(seed):
    """A program whose own statements bind, rebind and delete the names that it and its rules use."""
    rng = random.Random(seed)
    calls = ", ".join(expression(rng, "call", 2) for _ in range(3))
    moves = [
        "def moves(n, s: str, t: tuple[int, ...]):",
        f"    yield n, repr((notes, [h() for h in kept], {calls})), t",
    ]
    before, after = (statements(rng, "top", 5, 0, 2) for _ in range(2))
    late = [line for line in BINDINGS if rng.random() < 0.05]
    early = [line for line in BINDINGS if line not in late]
    return MODULE_HEADER + "\n".join(early + before + moves + after + late) + "\n"


QUESTIONS = ["0, '', ()", "3, 'abba', (2, 0, 1)", "-2, 'b a1', (5, 5, -1, 300)", "6, 'é', (4,)"]
