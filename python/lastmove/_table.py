"""A table of a game's small cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import islice, product, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from ._errors import InputError
from ._results import Basis, Outcome

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

_OUTCOMES: dict[int, Outcome] = {1: "win", -1: "loss", 0: "draw"}
# What a notebook shows.
_ROWS_SHOWN = 30
_WIDEST_GRID = 40


class Row(NamedTuple):
    position: Any
    outcome: Outcome | None
    """None in a table of the file's `answer`."""
    value: int | str | None
    """The Grundy value, remoteness, score or answer, if the table has one here."""


@dataclass(frozen=True)
class Columns:
    """A table as the engine gives it. Its questions are in `box`, in `words` or in `positions`."""

    topic: str
    basis: Basis
    box: list[tuple[int, int]]
    """The ends of each field, if every question between them has a row."""
    words: bytes
    positions: list[Any]
    outcomes: bytes
    numbers: bytes
    answers: list[str]


class Table:
    """The rows of a table, in order. `numpy.asarray` gives its values or, where it has none, who wins."""

    def __init__(self, fields: dict[str, str], columns: Columns) -> None:
        self.fields = fields
        self.basis = columns.basis
        """The least sure thing on which any row rests."""
        self._columns = columns

    @property
    def shape(self) -> tuple[int, ...]:
        """That of its arrays: an axis for each field that varies if no question is left out, and else one axis."""
        return tuple(len(values) for _, values in self._axes()) or (len(self),)

    @property
    def outcomes(self) -> NDArray[np.int8]:
        """An array with 1 for a win, -1 for a loss and 0 for a draw."""
        if self._columns.topic == "answer":
            raise InputError("this table holds the file's `answer`, and no outcomes")
        return self._array(self._columns.outcomes, "int8")

    @property
    def positions(self) -> list[Any]:
        return list(self._positions())

    @property
    def losses(self) -> list[Any]:
        """The positions that the player to move loses."""
        return [row.position for row in self if row.outcome == "loss"]

    def __len__(self) -> int:
        return len(self._columns.outcomes) or len(self._columns.answers)

    def __iter__(self) -> Iterator[Row]:
        columns = self._columns
        if columns.topic == "answer":
            return map(Row, self._positions(), repeat(None), columns.answers)
        numbers = memoryview(columns.numbers).cast("q")
        values: Iterable[int | None] = repeat(None)
        if columns.topic != "wins":
            values = numbers if columns.topic == "score" else (None if n < 0 else n for n in numbers)
        return map(Row, self._positions(), map(_OUTCOMES.get, memoryview(columns.outcomes).cast("b")), values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy as np

        if self._columns.topic == "answer":
            array = np.array(self._columns.answers).reshape(self.shape)
        elif self._columns.topic == "wins":
            array = self.outcomes > 0
        else:
            array = self._array(self._columns.numbers, "int64")
        return np.array(array, dtype) if copy else np.asarray(array, dtype)

    def _array(self, data: bytes, dtype: str) -> NDArray[Any]:
        import numpy as np

        return np.frombuffer(data, dtype).reshape(self.shape)

    def _axes(self) -> list[tuple[str, range]]:
        return [(name, range(low, high + 1)) for name, (low, high) in zip(self.fields, self._columns.box) if low < high]

    def _positions(self) -> Iterator[Any]:
        columns, width = self._columns, len(self.fields)
        if columns.positions:
            return iter(columns.positions)
        kinds = [bool if kind == "bool" else int for kind in self.fields.values()]
        if columns.box:
            fields = [map(kind, range(low, high + 1)) for kind, (low, high) in zip(kinds, columns.box)]
            return fields[0] if width == 1 else product(*fields)
        words = memoryview(columns.words).cast("q")
        fields = [map(kind, words[at::width]) for at, kind in enumerate(kinds)]
        return fields[0] if width == 1 else zip(*fields)

    def __repr__(self) -> str:
        return f"<a table of {self._columns.topic} by {', '.join(self.fields)}: {len(self):,} rows>"

    def _repr_html_(self) -> str:
        topic, axes = self._columns.topic, self._axes()
        if len(axes) == 2 and max(self.shape) <= _WIDEST_GRID:
            (down, rows), (across, columns) = axes
            marks = {"win": ".", "loss": "L", "draw": "D", None: ""}
            cells = (marks[row.outcome] if row.value is None else row.value for row in self)
            lines = [_line("th", f"{down}↓ {across}→", *columns)]
            lines += [_line("td", row, *islice(cells, len(columns))) for row in rows]
            note = "For the player to move, L is a loss, D a draw and . a win." if topic == "wins" else topic
        else:
            shown = [topic != "answer", topic != "wins"]
            titles = [title for title, is_shown in zip(["outcome", topic], shown) if is_shown]
            lines = [_line("th", ", ".join(self.fields), *titles)]
            for position, *cells_of_row in islice(self, _ROWS_SHOWN):
                lines.append(_line("td", repr(position), *(cell for cell, it in zip(cells_of_row, shown) if it)))
            note = f"The first {_ROWS_SHOWN} of {len(self):,} rows." if len(self) > _ROWS_SHOWN else ""
        doubt = " It rests on a law that is trusted, not proved." if self.basis == "trusted" else ""
        return f"<table>{''.join(lines)}</table><p>{escape(note)}{doubt}</p>"


def _line(tag: str, head: object, *cells: object) -> str:
    return f"<tr><th>{escape(str(head))}</th>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"
