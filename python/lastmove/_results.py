"""What a game's methods return, but for tables. Each pickles, and displays in a notebook."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from ._errors import InputError

if TYPE_CHECKING:
    from ._game import Game

Outcome = Literal["win", "loss", "draw"]
Basis = Literal["search", "proof", "trusted"]

_FROM_SUREST: list[Basis] = ["search", "proof", "trusted"]


class Verdict:
    """How play goes from one question, for the player to move.

    The outcome or the score is known at once, or the `answer` if the file has one. Any other part is computed when it
    is first read.
    """

    def __init__(self, game: Game, question: str) -> None:
        self.game = game
        self.question = question
        """The question, as the command line takes it."""
        self.basis: Basis = "search"
        """The least sure thing on which any part so far rests."""
        self._solved: dict[str, tuple[Outcome, int | None]] = {}
        if game._native.has_answer:
            _ = self.answer
        else:
            self._solve("wins")

    @property
    def outcome(self) -> Outcome:
        """WIN, LOSE or DRAW."""
        return self._solve("wins")[0]

    @property
    def wins(self) -> bool:
        """Whether the player to move wins."""
        return self._solve("wins")[0] == "win"

    @property
    def grundy(self) -> int | None:
        """The Grundy value, or None where there is none."""
        return self._solve("grundy")[1]

    @property
    def remoteness(self) -> int | None:
        """How many moves play lasts when the winner hurries and the loser delays; None for a draw."""
        return self._solve("remoteness")[1]

    @property
    def score(self) -> int:
        """In a game for points, those of the player to move less the opponent's."""
        return self._solve("score")[1] or 0

    @cached_property
    def answer(self) -> str:
        """What the file's `answer` prints."""
        if not self.game._native.has_answer:
            raise InputError("the game has no `answer`")
        lines, basis = self.game._native.answer(self.question)
        self._rest_on(basis)
        return "\n".join(lines)

    @property
    def winning_moves(self) -> list[Any]:
        """The positions to which winning moves lead. Of very many moves, only the first thousand are judged."""
        return self._moves[0]

    @property
    def has_all_winning_moves(self) -> bool:
        """Whether no other move wins."""
        return self._moves[1]

    @cached_property
    def _moves(self) -> tuple[list[Any], bool]:
        moves, are_all, basis = self.game._native.winning_moves(self.question)
        self._rest_on(basis)
        return list(dict.fromkeys(moves)), are_all

    def _solve(self, goal: str) -> tuple[Outcome, int | None]:
        if goal not in self._solved:
            outcome, number, basis = self.game._native.solve(self.question, goal)
            self._solved[goal] = outcome, number
            self._rest_on(basis)
        return self._solved[goal]

    def _rest_on(self, basis: Basis) -> None:
        if _FROM_SUREST.index(basis) > _FROM_SUREST.index(self.basis):
            self.basis = basis

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict is neither true nor false: read its `wins`")

    def __repr__(self) -> str:
        question = self.question if len(self.question) <= 72 else self.question[:69] + "..."
        if "answer" in vars(self):
            return f"<{question} has the answer {self.answer!r} (basis: {self.basis})>"
        outcome, score = self._solve("wins")
        points = "" if score is None else f", with a score of {score}"
        return f"<{question} is a {outcome} for the player to move{points} (basis: {self.basis})>"


@dataclass(frozen=True, kw_only=True)
class Summary:
    """What a table comes to. A sum, a least or a greatest value is None unless the table has such values."""

    positions: int
    wins: int
    losses: int
    draws: int
    basis: Basis
    stopped: str | None
    """The limit that has left all but the first rows uncounted."""
    grundy_sum: int | None = None
    grundy_max: int | None = None
    score_sum: int | None = None
    score_min: int | None = None
    score_max: int | None = None
    remoteness_sum: int | None = None
    remoteness_max: int | None = None

    def __repr__(self) -> str:
        return f"Summary({', '.join(f'{name}={value!r}' for name, value in vars(self).items() if value is not None)})"


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A game's law, or the lack of one."""

    status: Literal["proved", "checked", "none"]
    scope: str
    """The questions that the law covers, or what was tried."""
    steps: Sequence[str]
    """The proof, or how the law was checked, or clues."""
    stopped: str | None
    """The limit that came before a law was found, or before it was proved."""
    lead: str | None = None
    """The words that the formula follows."""
    formula: str | None = None
    source: str | None = None
    """The law as a Python function, with its imports."""
    period: int | None = None
    preperiod: int | None = None
    saltus: int | None = None
    """How much greater a value is one period on."""

    def __repr__(self) -> str:
        return f"<{self.formula}: {self.scope}>" if self.formula else "<no law found>"

    def _repr_html_(self) -> str:
        law = f"<p>{escape(self.lead or '')}</p><pre>{escape(self.formula)}</pre>" if self.formula else ""
        return (law or "<p>No law found.</p>") + _evidence(self.scope, self.steps)


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """What has become of a claim."""

    status: Literal["proved", "checked", "refuted"]
    scope: str
    steps: Sequence[str]
    """The proof, or how the claim was checked, or why it is wrong."""
    counterexample: Any = None

    def __bool__(self) -> NoReturn:
        raise TypeError("a judgement is neither true nor false: read its `status`")

    def __repr__(self) -> str:
        return f"<{self.scope}>"

    def _repr_html_(self) -> str:
        return _evidence(self.scope, self.steps)


def _evidence(scope: str, steps: Sequence[str]) -> str:
    items = "".join(f'<li style="white-space: pre-wrap">{_with_code(step)}</li>' for step in steps)
    return f"<p><b>{escape(scope[:1].upper() + scope[1:].rstrip('.'))}.</b></p><ul>{items}</ul>"


def _with_code(text: str) -> str:
    return "".join(f"<code>{piece}</code>" if at % 2 else piece for at, piece in enumerate(escape(text).split("`")))


@dataclass(frozen=True)
class Picture:
    """A plot of a table."""

    format: Literal["png", "svg"]
    data: bytes

    def save(self, path: str | PathLike[str]) -> None:
        if Path(path).suffix.lower() != f".{self.format}":
            raise InputError(f"the name must end in .{self.format}; the `format` of `plot` chooses another")
        Path(path).write_bytes(self.data)

    def __repr__(self) -> str:
        return f"<a picture in {self.format.upper()}>"

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None
