"""Prints what CPython makes of game files: one JSON object for each, with the moves from some positions.

usage: cases.py games FOLDER | random FIRST_SEED COUNT | modules FIRST_SEED COUNT
"""

import inspect
import json
import sys
import warnings
from pathlib import Path

import programs

from lastmove import Heaps, Tree, split


def frozen(value):
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


def arguments(function, value):
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    fields = zip([value] if len(parameters) == 1 else value, parameters)
    return tuple(tuple(sorted(field)) if p.annotation is Heaps else frozen(field) for field, p in fields)


def written(fields):
    return repr(fields[0] if len(fields) == 1 else fields)


def listing(names, position):
    """The result, else the moves as lists of parts, or None if Python raises."""
    try:
        if result := names.get("result", lambda *_: None)(*position):
            return result
        moves = names["moves"](*position) or ()
        return [[written(arguments(names["moves"], part)) for part in split(move).parts] for move in moves]
    except Exception:
        return None


def case(name, source, questions):
    names = {"__name__": "game"}
    try:
        exec(source, names)
    except Exception:
        print(json.dumps({"name": name, "source": source, "listings": None}))
        return
    positions = [arguments(names.get("start", names["moves"]), eval(text, {"Tree": Tree})) for text in questions]
    if "start" in names:
        parts = [part for question in positions for part in split(names["start"](*question)).parts]
        positions = [arguments(names["moves"], part) for part in parts]
    listings = [(written(position), listing(names, position)) for position in positions]
    print(json.dumps({"name": name, "source": source, "listings": listings}))


def main(kind, *rest):
    warnings.simplefilter("ignore", SyntaxWarning)
    if write := {"random": programs.program, "modules": programs.module}.get(kind):
        for seed in range(int(rest[0]), int(rest[0]) + int(rest[1])):
            case(f"seed {seed}", write(seed), programs.QUESTIONS)
        return
    for game in sorted(Path(rest[0]).glob("*/*/game.py")):
        rows = game.with_name("expected.jsonl").read_text(encoding="utf-8").splitlines()
        questions = [json.loads(row)["position"] for row in rows[::5]]
        case(game.parent.name, game.read_text(encoding="utf-8"), questions)


if __name__ == "__main__":
    main(*sys.argv[1:])
