from lastmove import divisors, prime_factors


def _count_factors(given: list[int]) -> int:
    return sum(len(prime_factors(divisor)) == 1 for divisor in divisors(given[0]))


def _count_blocks(given: list[str]) -> int:
    items = given[0]
    return sum(i == 0 or items[i - 1] != items[i] for i in range(len(items)))


def _count_runs(given: list[str]) -> int:
    items, wanted = given
    return sum(items[i] == wanted and (i == 0 or items[i - 1] != wanted) for i in range(len(items)))


def _count_windows(given: tuple[str, str, int]) -> int:
    """The reach is 1 or 2."""
    items, wanted, reach = given
    return sum(items[i] == items[i + 1] == items[i + reach] == wanted for i in range(len(items) - reach))
