"""A game, and all that can be asked of it."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from . import _native, _notation
from ._errors import InputError
from ._functions import Place, game_file, is_recursive, literal
from ._notation import Range
from ._results import Finding, Judgement, Picture, Summary, Verdict
from ._table import Columns, Table

# The functions that lastmove calls, beside `moves`.
_ENTRIES = ("result", "start", "valid", "answer", "wins", "grundy", "score", "show")


def load(
    game: str | os.PathLike[str] | Callable[..., object],
    /,
    *,
    misere: bool = False,
    search: bool = False,
    trust: bool = False,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    **settings: object,
) -> Game:
    """Compiles a game.

    `game` is the name of a built-in game, a code such as "0.77", a path, the text of a game file, the function `moves`,
    or a recursive function that says who wins. Each of the `settings` replaces a constant, as in `K=5`. With a function
    they can also be the game's other functions, as in `valid=lambda n: n >= 1`.

    The options are those of the command line, but `time` limits each call, in seconds.
    """
    places: list[Place] = []
    if isinstance(game, os.PathLike):
        name, text = _native.read_file(game)
    elif isinstance(game, str):
        is_text = "\n" in game or game.startswith("def ") or "= lambda " in game
        name, text = ("<text>", game) if is_text else _native.open_game(game)
    elif callable(game):
        name = getattr(game, "__name__", "")
        main = name if is_recursive(game) and name.isidentifier() else "moves"
        others = {entry: settings.pop(entry) for entry in _ENTRIES if callable(settings.get(entry))}
        if main in others:
            raise InputError(f"`{main}` is given twice")
        text, places = game_file({main: game, **others})
    else:
        raise InputError(f"a game is a name, a path, text or a function, and not a {type(game).__name__}")
    try:
        constants = [(constant, literal(value)) for constant, value in settings.items()]
    except TypeError as error:
        raise InputError(f"in the settings: {error}") from None
    size = None if memory is None else str(memory)
    return Game(Recipe(name, text, places, constants, misere, search, trust, time, size, threads))


@dataclass(frozen=True)
class Recipe:
    """All that it takes to compile a game again, on any machine."""

    name: str
    text: str
    places: list[Place]
    constants: list[tuple[str, str]]
    misere: bool
    search: bool
    trust: bool
    time: float | None
    memory: str | None
    threads: int | None


class Game:
    """A compiled game, which `load` gives. It keeps what it learns, and threads can share it.

    A range is a `range`, one number, or text as on the command line. It goes to the fields in order, or by name.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.name = recipe.name
        self._recipe = recipe
        self._compiled: tuple[int, _native.Game] | None = None
        self.fields = dict(self._native.fields)
        """The fields of a question, each with its type."""

    @property
    def _native(self) -> _native.Game:
        # A process that was forked has none of the engine's threads.
        if self._compiled is None or self._compiled[0] != os.getpid():
            self._compiled = os.getpid(), _native.Game(self._recipe)
        return self._compiled[1]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_compiled": None}

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}: {kind}" for name, kind in self.fields.items())
        constants = "".join(f", {name}={value}" for name, value in self._recipe.constants)
        return f"<the game {self.name}({fields}){constants}>"

    @property
    def source(self) -> str:
        """The game file that was compiled."""
        return self._native.source

    @property
    def notes(self) -> list[str]:
        """What there is to say about how the file was read."""
        return self._native.notes

    def solve(self, /, *position: object, **fields: object) -> Verdict:
        """Says who wins. The position is given whole, or field by field. Several heaps, or a `split`, are a sum."""
        return Verdict(self, _notation.question(self.fields, position, fields))

    def table(
        self, /, *ranges: Range, size: int | None = None, grundy: bool = False, remoteness: bool = False, **named: Range
    ) -> Table:
        """Solves every question within the ranges. `size` bounds whatever they leave open."""
        columns = self._native.table(
            _extent(ranges, named, size), _goal(grundy=grundy, remoteness=remoteness) or "wins"
        )
        return Table(self.fields, Columns(**columns))

    def summary(
        self, /, *ranges: Range, size: int | None = None, grundy: bool = False, remoteness: bool = False, **named: Range
    ) -> Summary:
        """The counts of that table, without its rows. At a limit it gives what has been counted, and says so."""
        goal = _goal(grundy=grundy, remoteness=remoteness) or "wins"
        return Summary(**self._native.summary(_extent(ranges, named, size), goal))

    def plot(
        self,
        /,
        *ranges: Range,
        size: int | None = None,
        grundy: bool = False,
        remoteness: bool = False,
        wrap: int | bool = False,
        format: Literal["png", "svg"] = "png",
        **named: Range,
    ) -> Picture:
        """Draws that table. `wrap` draws one field as a strip of that width or, if it is True, at its period."""
        if format not in ("png", "svg") or wrap < 0:
            raise InputError("`format` is 'png' or 'svg', and `wrap` is a width or True")
        goal = _goal(grundy=grundy, remoteness=remoteness) or "wins"
        width = 0 if wrap is True else wrap or None
        return Picture(format, self._native.plot(_extent(ranges, named, size), goal, width, format == "svg"))

    def find(self, /, *ranges: Range, grundy: bool = False, wins: bool = False, **named: Range) -> Finding:
        """Looks for a law, and tries to prove it. With `wins` it says who wins, and not the score or the answer."""
        return Finding(**self._native.find(_notation.ranges(ranges, named), _goal(grundy=grundy, wins=wins)))

    def prove(
        self, claim: str | None = None, /, *ranges: Range, grundy: bool = False, wins: bool = False, **named: Range
    ) -> Judgement:
        """Proves or refutes a Python expression over the fields or, without one, the file's own law."""
        return Judgement(**self._native.prove(claim, _notation.ranges(ranges, named), _goal(grundy=grundy, wins=wins)))


def _goal(**switches: bool) -> str | None:
    chosen = [name for name, is_on in switches.items() if is_on]
    if len(chosen) > 1:
        raise InputError(f"choose one of {' and '.join(chosen)}")
    return chosen[0] if chosen else None


def _extent(ranges: tuple[Range, ...], named: dict[str, Range], size: int | None) -> tuple[list[str], int | None]:
    if size is not None and not 0 <= size < 2**63:
        raise InputError("`size` must be from 0 to 2**63 - 1")
    return _notation.ranges(ranges, named), size
