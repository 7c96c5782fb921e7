"""The errors that users see."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches

_KEYWORD = re.compile(
    r'"[^"\n]*"|(?:columns|attributes) are:.*|attribute value:.*|\n.*'  # the user's own words stay as they are
    r"|\b(?P<set>transaction|item|probability|batch|batches|format|encoding|attributes|scheduler|to)="
    r'(?P<value>"[^"\n]*")?'
    r"|(?<![-\w])(?P<bare>(?:pre_)?m(?:in|ax)_(?:support|count|probability|len|confidence)|mean_length|top|limit"
    r"|maximal(?! itemset)|include|exclude|decay|drift|(?<=in )where|where(?=,)"
    r"|^(?:size|items|seed|batches|probabilities|mean|variance|values|decimals)(?= must))\b"
)


class UfimError(ValueError):
    """A mistake in the data or the question. The message says what to change."""


class TooManyItemsets(UfimError):
    """The answer would hold more itemsets than its limit. `place` says where, if it is one answer of several."""

    def __init__(self, limit: int, place: str = "") -> None:
        super().__init__(limit, place)
        self.limit = limit
        self.problem = f"There are more than {limit:,} itemsets{place and ' '}{place}."

    def __str__(self) -> str:
        return (
            f"{self.problem} Raise the threshold, add a constraint, or ask for fewer with maximal, top or max_len. "
            "A higher limit allows more."
        )


def reworded(message: str, name: Callable[[str, str | None], str | None]) -> str:
    """A message for someone who does not call Python. `name` gives their word for a keyword, or None to leave it.

    It is also given the quoted value, where the message sets the keyword to one.

    >>> reworded('Raise min_count, or use format="wide" on "top".', lambda keyword, value: f"[{keyword} {value}]")
    'Raise [min_count None], or use [format "wide"] on "top".'
    """

    def word(match: re.Match[str]) -> str:
        keyword = match["set"] or match["bare"]
        return (keyword and name(keyword, match["value"])) or match[0]

    return _KEYWORD.sub(word, message)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to append that names the closest known name, or nothing when none is close."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold()[:200], by_folded, n=1)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""
