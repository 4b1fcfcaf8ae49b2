#!/usr/bin/env python3
"""Times lastmove beside hand-written C++ on the same work, and prints a Markdown table.

Each folder here holds the C++ for one game and the game file that is all lastmove gets. Both run as whole processes,
in alternation, and must give the same answer. It needs a Unix system and a C++ compiler: `c++`, or that in CXX.
"""

from __future__ import annotations

import argparse
import filecmp
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
BY_SEARCH = ["--search", "--format", "json"]


@dataclass(frozen=True)
class Workload:
    name: str
    work: str
    folder: str
    baseline: list[str]
    lastmove: list[str]
    stdin: Callable[[], Iterable[str]] = tuple


class Run(NamedTuple):
    seconds: float
    megabytes: float


def game(folder: str) -> str:
    return str(HERE / folder / "game.py")


def table(name: str, work: str, size: int, *arguments: str) -> Workload:
    return Workload(name, work, name, [str(size)], ["table", game(name), *arguments, "--summary", *BY_SEARCH])


def search(name: str, work: str, size: int, position: str) -> Workload:
    command = ["solve", game(name), "--positions", "-", "--grundy", *BY_SEARCH]
    return Workload(name, work, name, [str(size)], command, lambda: [position + "\n"])


def judge(name: str, work: str, stdin: Callable[[], Iterable[str]]) -> Workload:
    return Workload(name, work, name, [], ["judge", game(name), "--search"], stdin)


def heaps(code: str, bits: int) -> Workload:
    top = 2**bits - 1
    rules, title = (game("heap_values"), "Grundy's game") if code == "grundy" else (code, f"Octal game {code}")
    command = ["table", rules, f"0..{top}", "--grundy", "--summary", *BY_SEARCH]
    return Workload(f"heap_values_{code}", f"{title}, 2^{bits} values", "heap_values", [code, str(top)], command)


def trees() -> Iterator[str]:
    rng = random.Random(1)
    sizes = range(901, 1001)
    edges = {n: "".join(f"{v} {rng.randrange(1, v)}\n" for v in rng.sample(range(2, n + 1), n - 1)) for n in sizes}
    yield "30000\n"
    for n in rng.choices(sizes, k=30000):
        yield f"{n} {rng.randint(1, n)}\n{edges[n]}"


def numbers() -> Iterator[str]:
    rng = random.Random(1)
    yield f"{10**7}\n"
    for _ in range(1000):
        yield "".join(f"{rng.getrandbits(29) + 1}\n" for _ in range(10**4))


def rows_of_stones() -> Iterator[str]:
    rng = random.Random(1)
    yield "180\n"
    for _ in range(180):
        n = rng.randint(2500, 3000)
        yield f"{n}\n{' '.join(str(rng.randint(1, 10**9)) for _ in range(n))}\n"


def arrows() -> Iterator[str]:
    """Where each vertex's arrows lead. No arrow leaves a core of scattered vertices, which makes the draws."""
    rng, vertices = random.Random(4), range(1, 1_620_001)
    core = rng.sample(vertices, 100_000)
    in_core = set(core)
    yield f"{len(vertices)}\n"
    for vertex in vertices:
        [degree] = rng.choices(range(7), weights=[8, 18, 22, 20, 14, 10, 8])
        heads = rng.choices(core, k=3) if vertex in in_core else rng.choices(vertices, k=degree)
        yield " ".join(map(str, [len(heads), *heads])) + "\n"


BINARY_TREE = f"Tree({[(v, v // 2) for v in range(2, 49)]}, root=1)"

# Games that no kernel or key was made for.
ORDINARY = [
    table("bit_count_values", "Subtract a count of bits, 3·10^8 values", 300_000_000, "0..300000000", "--grundy"),
    table("burnt_rope_values", "Cut a rope and burn a part, 6·10^4 values", 60_000, "0..60000", "--grundy"),
    table("digit_values", "Subtract a digit or halve, 5·10^7 values", 50_000_000, "0..50000000", "--grundy"),
    table("remainder_values", "Subtract a remainder, 7.5·10^5 values", 750_000, "0..750000", "--grundy"),
    table("triangular_values", "Subtract a triangular number, 1.5·10^6 values", 1_500_000, "0..1500000", "--grundy"),
    table("chocolate_values", "A chocolate bar, 151^3 values", 150, "x=0..150", "y=0..150", "z=0..150", "--grundy"),
    table("halving_grid", "Take up to half of two heaps, 1201^2 values", 1200, "a=0..1200", "b=0..1200", "--grundy"),
    table("toll_outcomes", "Two heaps with a toll, 1151^2 outcomes", 1150, "a=0..1150", "b=0..1150"),
    table("cat_maze_outcomes", "A chase in a maze, 1.3·10^8 outcomes", 90, "mouse=0..8099", "cat=0..8099", "turn=0..1"),
    judge("leftover_judge", "Judge 180 rows of 2,750 stones, for points", rows_of_stones),
    judge("loop_token_judge", "Judge a token on each of 1.6·10^6 vertices", arrows),
    search("cross_out_search", "Value of crossing out 1 to 31", 31, repr(set(range(1, 32)))),
    search("flip_search", "Value of flipping a row of 26 signs", 26, repr("+" * 26)),
    search("peg_grid_search", "Value of pegs on 5 × 5", 25, repr(("ooooo", "ooooo", "oo.oo", "ooooo", "ooooo"))),
    search("reversal_search", "Value of reversals of 10 numbers", 10, repr((7, 6, 5, 4, 4, 3, 2, 1, 0, 0))),
    search("staircase_search", "Value of a staircase of 7 steps", 4, repr((4,) * 7)),
]
TUNED = [
    Workload("leaves_judge", "Judge 30,000 trees of 950 nodes", "leaves_judge", [], ["judge", "leaves"], trees),
    Workload("divisor_judge", "Judge 10^7 numbers", "divisor_judge", [], ["judge", "divisor"], numbers),
    table("divisor_values", "Subtract a divisor, 5·10^6 values", 5_000_000, "1..5000000", "--grundy"),
    table("square_values", "Subtract a square, 2·10^6 values", 2_000_000, "0..2000000", "--grundy"),
    table("square_outcomes", "Subtract a square, 10^8 outcomes", 10**8, "0..100000000"),
    table("wythoff_values", "Wythoff's game, 1001 × 1001 values", 1000, "a=0..1000", "b=0..1000", "--grundy"),
    table("fraction_values", "Take at most half, 10^5 values", 100_000, "0..100000", "--grundy"),
    table("stride_values", "Take 1, 4, 7, ... up to half, 1.5·10^5 values", 150_000, "0..150000", "--grundy"),
    table("loopy_outcomes", "A game with loops, 2·10^7 outcomes", 20_000_000, "0..20000000"),
    search("chomp_search", "Value of Chomp 11 × 11", 11, repr((11,) * 11)),
    search("heaps_search", "Value of take-or-merge on heaps 1 to 10", 10, repr(tuple(range(1, 11)))),
    search("leaves_search", "Value of a tree of 48 nodes", 48, BINARY_TREE),
]
TAKE_AND_BREAK = [
    heaps("0.16", 24),
    heaps("0.376", 20),
    heaps("0.354", 23),
    heaps("0.6", 20),
    heaps("0.007", 17),
    heaps("grundy", 20),
]
GROUPS = [ORDINARY, TUNED, TAKE_AND_BREAK]


def timed(command: list[str], source: Path, answer: Path) -> Run:
    with source.open("rb") as stdin, answer.open("wb") as stdout:
        began = time.perf_counter()
        child = subprocess.Popen(command, stdin=stdin, stdout=stdout)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
    if child.returncode:
        sys.exit(f"failed: {shlex.join(command)}")
    # The peak is in bytes on macOS, and in kilobytes elsewhere.
    return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def agree(workload: Workload, theirs: Path, ours: Path) -> bool:
    if workload.lastmove[0] == "judge":
        return filecmp.cmp(theirs, ours, shallow=False)
    return bool(json.loads(theirs.read_text()).items() <= json.loads(ours.read_text()).items())


def race(workload: Workload, lastmove: list[str], rounds: int, scratch: Path) -> tuple[Run, Run]:
    """The baseline's fastest run, and lastmove's."""
    program, source, theirs, ours = (scratch / name for name in (workload.folder, "input", "theirs", "ours"))
    if not program.exists():
        compiler = [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++17", "-O3", "-march=native"]
        subprocess.run([*compiler, "-o", program, HERE / workload.folder / "baseline.cpp"], check=True)
    with source.open("w") as stdin:
        stdin.writelines(workload.stdin())
    their_runs, our_runs = [], []
    for _ in range(rounds):
        their_runs.append(timed([str(program), *workload.baseline], source, theirs))
        our_runs.append(timed(lastmove, source, ours))
        if not agree(workload, theirs, ours):
            sys.exit(f"{workload.name}: the answers differ")
    return min(their_runs), min(our_runs)


def report(workloads: list[Workload], binary: str, options: list[str], rounds: int) -> None:
    print("| Workload | Work | C++ | lastmove | Speed-up | C++ memory | lastmove memory |")
    print("|---|---|--:|--:|--:|--:|--:|")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for workload in workloads:
            theirs, ours = race(workload, [binary, *workload.lastmove, *options], rounds, Path(scratch))
            ratios.append(theirs.seconds / ours.seconds)
            times = f"{theirs.seconds:.2f} s | {ours.seconds:.2f} s | {ratios[-1]:.1f}×"
            peaks = f"{theirs.megabytes:.0f} MB | {ours.megabytes:.0f} MB"
            print(f"| `{workload.name}` | {workload.work} | {times} | {peaks} |", flush=True)
    print(f"| Geometric mean | | | | {geometric_mean(ratios):.1f}× | | |\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help="run only those whose names start like this")
    parser.add_argument("--binary", help="the lastmove to time (default: a fresh release build)")
    parser.add_argument("--rounds", type=int, choices=range(1, 100), default=3, metavar="N", help="default: 3")
    parser.add_argument("--threads", type=int, metavar="N", help="lastmove's threads (default: one for each core)")
    arguments = parser.parse_args()

    starts = tuple(arguments.names) or ("",)
    groups = [[each for each in group if each.name.startswith(starts)] for group in GROUPS]
    if not any(groups):
        parser.error("the workloads are " + ", ".join(each.name for group in GROUPS for each in group))
    if not arguments.binary:
        subprocess.run(["cargo", "build", "--release", "--bin", "lastmove"], cwd=HERE.parent, check=True)
    binary = arguments.binary or str(HERE.parent / os.environ.get("CARGO_TARGET_DIR", "target") / "release/lastmove")
    options = [] if arguments.threads is None else ["--threads", str(arguments.threads)]
    for group in filter(None, groups):
        report(group, binary, options, arguments.rounds)


if __name__ == "__main__":
    main()
