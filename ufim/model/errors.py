"""The errors that users see."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from json import dumps
from typing import Any, NamedTuple

_KEYWORD = re.compile(
    r'"[^"\n]*"|(?:columns|attributes) are:.*|attribute value:.*|\n.*'  # the user's own words stay as they are
    r"|\b(?P<set>transaction|item|probability|quantity|batch|batches|format|encoding|attributes|scheduler|to|every|rows"
    r"|sheet|skip|header|comment|(?:item_)?separator|(?:id|item|info)_columns|percent|exclusive|empty_rows|day_first"
    r"|decimal|repeats|ids)="
    r'(?P<value>"[^"\n]*")?'
    r"|(?<![-\w])(?P<bare>(?:pre_)?m(?:in|ax)_(?:support|count|probability|len|confidence|lift|improvement)|mean_length|top|limit"
    r"|maximal(?! itemset)|include|exclude|decay|drift|(?<=in )where|where(?=,)"
    r"|^(?:size|items|seed|batches|probabilities|mean|variance|values|decimals)(?= must))\b"
)


class UfimError(ValueError):
    """A mistake in the data or the question. The message says what to change."""


class Choice(NamedTuple):
    meaning: str
    options: Mapping[str, Any]
    """The keywords that say so."""


class WithChoices(UfimError):
    """A problem, and the options that would each settle it, ready to paste."""

    def __init__(self, problem: str, *choices: Choice) -> None:
        super().__init__(problem, *choices)

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses take other arguments than they keep, and workers send errors by pickle.
        return WithChoices, self.args

    @property
    def problem(self) -> str:
        return self.args[0]

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.args[1:]

    def __str__(self) -> str:
        return self.worded(self.problem, as_keywords)

    def worded(self, problem: str, spelled: Callable[[Mapping[str, Any]], str]) -> str:
        return "\n".join([problem, *(f"  {choice.meaning}: {spelled(choice.options)}" for choice in self.choices)])


def as_keywords(options: Mapping[str, Any]) -> str:
    """
    >>> print(as_keywords({"transaction": ["video", "frame"], "percent": True}))
    transaction=["video", "frame"], percent=True
    """
    return ", ".join(
        f"{name}={value if isinstance(value, bool) else dumps(value, ensure_ascii=False)}"
        for name, value in options.items()
    )


def as_flags(options: Mapping[str, Any]) -> list[str]:
    """The same as words of a command line.

    >>> as_flags({"transaction": ["video", "frame"], "day_first": False, "probability": "-1"})
    ['--transaction', 'video', '--transaction', 'frame', '--no-day-first', '--probability', '-1']
    """
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        for each in (value or [""]) if isinstance(value, list | tuple) else [value]:
            text = dumps(each, ensure_ascii=False) if isinstance(each, list | tuple) else str(each)
            words += [f"--{'no-' * (not each)}{flag}"] if isinstance(each, bool) else [f"--{flag}", text]
    return words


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
