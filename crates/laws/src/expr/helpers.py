"""The functions that a printed law may call. Each is printed with the laws that need it."""

from math import gcd, isqrt

from lastmove import Tree


def is_fibonacci(n: int) -> bool:
    return any(isqrt(x) ** 2 == x for x in (5 * n * n + 4, 5 * n * n - 4))


def xor_below(n: int) -> int:
    """The xor of 0, 1, ..., n - 1."""
    return (0, n - 1, 1, n)[n % 4]


def digits_of(n: int, base: int) -> list[int]:
    """The digits of n, least significant first."""
    digits = []
    while n > 0:
        digits.append(n % base)
        n //= base
    return digits


def zeckendorf(n: int) -> list[int]:
    """The Fibonacci numbers that add up to n with no two neighbours, descending."""
    low, high = 1, 2
    while high <= n:
        low, high = high, low + high
    parts = []
    while n > 0:
        if low <= n:
            parts.append(low)
            n -= low
        low, high = high - low, low
    return parts


def factors_of(n: int) -> list[int]:
    """The primes of n with their repeats, ascending."""
    factors = []
    p = 2
    while p * p <= n:
        while n % p == 0:
            factors.append(p)
            n //= p
        p += 1
    if n > 1:
        factors.append(n)
    return factors


def run_lengths(items: list[int] | str, wanted: int | str) -> list[int]:
    """The length of each run of the wanted item."""
    lengths = []
    length = 0
    for i in range(len(items)):
        length = length + 1 if items[i] == wanted else 0
        if length > 0 and (i + 1 == len(items) or items[i + 1] != wanted):
            lengths.append(length)
    return lengths


def block_lengths(items: list[int] | str) -> list[int]:
    """The length of each run of equal items."""
    lengths = []
    length = 0
    for i in range(len(items)):
        length += 1
        if i + 1 == len(items) or items[i + 1] != items[i]:
            lengths.append(length)
            length = 0
    return lengths


def cancelled(items: list[int] | str) -> list[int] | list[str]:
    """What is left when equal neighbours are removed in pairs."""
    left = []
    for item in items:
        if len(left) > 0 and left[-1] == item:
            left.pop()
        else:
            left.append(item)
    return left


def gaps_of(numbers: list[int], start: int) -> list[int]:
    """Each number less the one before it, and the first less start."""
    return [numbers[i] - (numbers[i - 1] if i > 0 else start) for i in range(len(numbers))]


def prefix_sums(numbers: list[int]) -> list[int]:
    found = []
    for number in numbers:
        found.append(found[-1] + number if len(found) > 0 else number)
    return found


def prefix_maxima(numbers: list[int]) -> list[int]:
    found = []
    for number in numbers:
        found.append(max(found[-1], number) if len(found) > 0 else number)
    return found


def prefix_minima(numbers: list[int]) -> list[int]:
    found = []
    for number in numbers:
        found.append(min(found[-1], number) if len(found) > 0 else number)
    return found


def divided_by_gcd(numbers: list[int]) -> list[int]:
    divisor = 0
    for number in numbers:
        divisor = gcd(divisor, number)
    return [number // max(divisor, 1) for number in numbers]


def bit_columns(numbers: list[int]) -> list[int]:
    """For each bit from the lowest, how many of the numbers have it."""
    return [sum(number >> bit & 1 for number in numbers) for bit in range(max(numbers, default=0).bit_length())]


def cells_of(rows: list[list[int]] | list[str]) -> list[int] | list[str]:
    """The items of all rows."""
    return [cell for row in rows for cell in row]


def columns_of(rows: list[list[int]] | list[str]) -> list[list[int]] | list[list[str]]:
    return [[row[j] for row in rows] for j in range(min((len(row) for row in rows), default=0))]


def final_state(transitions: tuple[tuple[int, ...], ...], symbols: list[int]) -> int:
    """Runs an automaton from state 0. Each state has a row, which gives the next state for each symbol."""
    state = 0
    for symbol in symbols:
        state = transitions[state][symbol]
    return state


def mex(numbers: list[int]) -> int:
    """The least natural number that is missing."""
    present = set(numbers)
    least = 0
    while least in present:
        least += 1
    return least


def diameter(tree: Tree) -> int:
    """The number of edges on the longest path."""
    height = {v: 0 for v in tree.nodes()}
    longest = 0
    for parent, child in reversed(tree.edges()):
        longest = max(longest, height[parent] + height[child] + 1)
        height[parent] = max(height[parent], height[child] + 1)
    return longest


def xor_up(tree: Tree) -> int:
    """The root's value, where a node's is the xor of one more than each child's."""
    value = {v: 0 for v in tree.nodes()}
    for parent, child in reversed(tree.edges()):
        value[parent] ^= value[child] + 1
    return value[tree.root]


def mex_up(tree: Tree) -> int:
    """The root's value, where a node's is the mex of its children's."""
    value = {v: 0 for v in tree.nodes()}
    for v in reversed(tree.nodes()):
        value[v] = mex([value[child] for child in tree.children(v)])
    return value[tree.root]
