"""Take 1, 4, 7 or any other number that is one more than a multiple of 3, up to half of the heap."""


def moves(n: int):
    for k in range(1, n // 2 + 1, 3):
        yield n - k
