"""What is left of `math` beside its primitives."""

from collections.abc import Iterable
from math import gcd
from operator import index
from typing import Any

from ._primitives import _fail

inf = 1e999
pi = 3.141592653589793
e = 2.718281828459045


def lcm(*integers: int) -> int:
    multiple = 1
    for n in integers:
        multiple = abs(multiple // gcd(multiple, n) * n) if index(n) and multiple else 0
    return multiple


def prod(iterable: Iterable[Any], *, start: Any = 1) -> Any:
    product = start
    for item in iterable:
        product = product * item
    return product


def factorial(n: int) -> int:
    return perm(n, n)


def perm(n: int, k: int | None = None) -> int:
    count = n if k is None else k
    if index(n) < 0 or index(count) < 0:
        _fail("cannot count the arrangements of a negative number of things")
    return int(count <= n and prod(range(n - count + 1, n + 1)))


def comb(n: int, k: int) -> int:
    if index(n) < 0 or index(k) < 0:
        _fail("comb() of a negative number")
    ways = int(k <= n)
    for i in range(min(k, n - k)):
        ways = ways * (n - i) // (i + 1)
    return ways


def trunc(x: float) -> int:
    return int(+x)


def fabs(x: float) -> float:
    return abs(float(+x))


def pow(x: float, y: float) -> Any:
    return float(+x) ** float(+y)


def copysign(x: float, y: float) -> float:
    return -fabs(x) if str(float(+y)).startswith("-") else fabs(x)


def isinf(x: float) -> bool:
    return abs(x) == inf


def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    return a == b or not isinf(a - b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)
