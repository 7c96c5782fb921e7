"""How lines with probabilities are written: the format, the separator and a leading id."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from ufim.formats.lines import PAIR, QUOTED, SWALLOWED_PAIR, TIME, Syntax
from ufim.formats.options import Options

# Only a little of the text is judged, so that no line, however long or odd, makes that slow.
_LINES_TRIED, _TOKENS_TRIED, _LONGEST_TOKEN, _LONGEST_LINE = 40, 12, 300, 100_000
_NUMBER = re.compile(r" *(?:[-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)? ?%?|-?inf|nan|NaN) *")
_MARKED_FRACTION = re.compile(r"\S[:(] ?[01]?\.\d+(?:$|[\s,;)}])")


def uncertain_syntax(lines: Sequence[str], given: Options) -> Syntax | None:
    """The first of the candidates that fit most lines, or None if the lines hold no probabilities."""
    lines = [line.strip() for line in lines if line.strip() not in ("{}", "@EMPTY")][:_LINES_TRIED]
    best, most = None, -1
    for syntax in _candidates(lines, given):
        if (fitting := sum(fits(syntax, line) for line in lines)) > most:
            best, most = syntax, fitting
        if fitting == len(lines):
            break
    # One sure probability is enough: a bad line is then refused, where baskets would take it for items.
    is_sure = given.format or 2 * most >= len(lines) or any(map(_MARKED_FRACTION.search, lines))
    return best if is_sure else None


def list_format(cells: pl.Series, separator: str) -> str:
    """For cells that list items with their probabilities."""
    syntax = uncertain_syntax(
        cells.head(_LINES_TRIED).drop_nulls().to_list(), Options(separator=separator, id_columns=0)
    )
    return syntax.format if syntax else "pairs"


def items_text(syntax: Syntax, line: str) -> str:
    """The line without its id and its brackets."""
    line = line.strip()[:_LONGEST_LINE]
    if syntax.id_columns and (start := re.match(syntax.id_pattern, line)):
        line = line[len(start[0].rstrip("{[")) :]
    return inside[1] if (inside := re.fullmatch(r"[{\[](.*)[}\]],?", line)) else line


def tokens(syntax: Syntax, text: str) -> list[str]:
    found = re.findall(syntax.token_pattern, text if text.count('"') < 1000 else text[:1000])
    return [token.strip() for token in found if token.strip(' "')]


def fits(syntax: Syntax, line: str) -> bool:
    if re.match(TIME, line) and not syntax.id_columns:
        return False
    text = items_text(syntax, line)
    if syntax.format == "pairs":
        some = tokens(syntax, text)[:_TOKENS_TRIED]
        return all(map(_is_pair, some)) and (bool(some) or line.endswith("}"))
    items, *numbers = text.split(":", 3)
    if len(numbers) not in (1, 2):
        return False
    totals, chances = numbers[:-1], tokens(syntax, numbers[-1])
    return len(tokens(syntax, items)) == len(chances) > 0 and all(map(_is_number, chances[:_TOKENS_TRIED] + totals))


def _candidates(lines: list[str], given: Options) -> Iterator[Syntax]:
    """From the likeliest reading to the least likely."""
    text = "\n".join(lines)
    if lines and not given.format and not re.search("[:(]", text):
        return
    # Lines of one item each, like "whole milk:0.9", show no separator.
    separators = [given.separator] if given.separator else [*(each for each in ";,| \t" if each in text + " "), ","]
    has_counter = all(re.match(r"[A-Za-z_]*[0-9]+:?[\s,;]", line) for line in lines)
    counts = [given.id_columns] if given.id_columns is not None else [1, 0, 2] if has_counter and lines else [0, 1, 2]
    for id_columns in counts:
        for separator in separators:
            for shape in [given.format] if given.format else ["pairs", "split"]:
                yield Syntax(shape, separator, id_columns)


def _is_pair(token: str) -> bool:
    if len(token) > _LONGEST_TOKEN or not (match := re.match(PAIR, token)):
        return False
    name, number = (group for group in match.groups() if group is not None)
    return _is_number(number) and bool(re.fullmatch(QUOTED, name) or not re.search(SWALLOWED_PAIR, name))


def _is_number(text: str) -> bool:
    return len(text) < _LONGEST_TOKEN and bool(_NUMBER.fullmatch(text))
