"""Why a call has no result."""


class Error(Exception):
    """Any of lastmove's errors."""


class InputError(Error, ValueError):
    """A name, a position, a range or an option is wrong."""


class LimitError(Error):
    """Time or memory ran out, so the answer is unknown. The game can still be used."""


class RulesError(Error):
    """The rules were refused, or failed as they ran, at this `line` of this `file` if there is one place."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.file = file
        self.line = line
