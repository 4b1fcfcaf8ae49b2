"""Nim in which a move takes stones from up to K heaps at once.

Source: Moore, 1910.
"""

from itertools import combinations, product

from lastmove import Heaps

K = 2


def valid(heaps: Heaps) -> bool:
    return all(heap >= 0 for heap in heaps)


def moves(heaps: Heaps):
    for count in range(1, K + 1):
        for chosen in combinations(range(len(heaps)), count):
            kept = tuple(heap for i, heap in enumerate(heaps) if i not in chosen)
            for left in product(*[range(heaps[i]) for i in chosen]):
                yield kept + left


def wins(heaps: Heaps) -> bool:
    bits = max(heaps, default=0).bit_length()
    return any(sum(heap >> bit & 1 for heap in heaps) % (K + 1) != 0 for bit in range(bits))
