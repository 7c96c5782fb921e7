"""The errors that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class UfimError(ValueError):
    """A mistake in the data or the question. The message says what to change."""


class TooManyItemsets(UfimError):
    """The answer would hold more itemsets than its limit."""

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self.limit = limit

    def __str__(self) -> str:
        return (
            f"There are more than {self.limit:,} itemsets. Raise the threshold, add a constraint, or ask for "
            "fewer with maximal, top or max_len. Outside the explorer, limit allows more."
        )


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to append that names the closest known name, or nothing when none is close."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold()[:200], by_folded, n=1)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""
