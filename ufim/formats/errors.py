"""What can be wrong with a file."""

from ufim.model.errors import UfimError


class LineError(UfimError):
    """A mistake on one line of a file, counted from 1."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(line, problem)
        self.line, self.problem = int(line), problem

    def __str__(self) -> str:
        return f"Line {self.line}: {self.problem}"


class NoTransactions(UfimError):
    def __str__(self) -> str:
        return "The data holds no transactions. Each needs a line, such as a:0.9 b:0.8, or rows below a header."
