"""What CPython 3.8 lacks, in parts that are copied where a program names them."""

# Each part is copied alone, so it has its own imports.
# ruff: noqa: E402, F811, I001

# part: cache
import functools

functools.cache = functools.lru_cache(None)

# part: lcm
import functools
import math

math.lcm = lambda *numbers: functools.reduce(lambda a, b: abs(a * b) // (math.gcd(a, b) or 1), numbers, 1)

# part: pairwise
import itertools

itertools.pairwise = lambda items: (lambda a, b: zip(a, itertools.islice(b, 1, None)))(*itertools.tee(items))
