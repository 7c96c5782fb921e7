"""Keeping a spreadsheet from computing the text in a CSV file, and reading such text back.

An apostrophe goes wherever a cell could begin with a formula. That is at the start of the text, and also after a
semicolon or a line break: where Excel splits at semicolons, the quotes of a comma-separated file protect nothing.
"""

import re

import polars as pl

_FORMULA = r"(?:[=+@\t\r]|-[^0-9]|-.*[^0-9.])"
_AT_START, _INSIDE = rf"(?='*{_FORMULA})", rf"(?=['\"]*{_FORMULA})"
_NEEDS_APOSTROPHE = re.compile(rf"^{_AT_START}|(?<=[;\n\r]){_INSIDE}")
_ADDED_APOSTROPHE = re.compile(rf"^'{_AT_START}|(?<=[;\n\r])'{_INSIDE}")
# Polars has no look-around, so it only picks out the few texts that Python then has to look at.
_MAY_BE_FORMULA = r"""(?:^|[;\n\r])['"]*[-=+@\t\r]"""


def defused(texts: pl.Series) -> pl.Series:
    """
    >>> defused(pl.Series(["=1+1", "a;=1+1", "a;b", "-2"])).to_list()
    ["'=1+1", "a;'=1+1", 'a;b', '-2']
    """
    return _substituted(texts, _NEEDS_APOSTROPHE, "'")


def restored(texts: pl.Series) -> pl.Series:
    """The inverse of `defused`."""
    return _substituted(texts, _ADDED_APOSTROPHE, "")


def defused_json(text: str) -> str:
    """The same JSON, with an escape for each semicolon that a formula follows."""
    return re.sub(r";(?=[-=+@])", r"\\u003b", text)


def _substituted(texts: pl.Series, pattern: re.Pattern[str], replacement: str) -> pl.Series:
    suspects = texts.filter(texts.str.contains(_MAY_BE_FORMULA)).unique().to_list()
    return texts.replace(suspects, [pattern.sub(replacement, text) for text in suspects]) if suspects else texts
