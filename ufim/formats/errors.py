"""What can be wrong with a file."""

from typing import Any

from ufim.model.errors import Choice, UfimError, WithChoices


class LineError(WithChoices):
    """A mistake on one line of a file, or in one row of a frame, counted from 1."""

    def __init__(self, line: int, problem: str, *choices: Choice, unit: str = "Line") -> None:
        super().__init__(f"{unit} {line}: {problem}", *choices)
        self.line = int(line)


class Ambiguous(WithChoices):
    """Several readings fit the data, and the user must pick one."""

    detected: Any = None
    """The `Options` as far as they are clear."""


class NoTransactions(UfimError):
    def __str__(self) -> str:
        return "The data holds no transactions. Each needs a line, such as a:0.9 b:0.8, or rows below a header."
