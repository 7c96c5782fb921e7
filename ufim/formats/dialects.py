"""How a file with a transaction on each line is written: its marks, separators and leading ids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ufim.formats import leads

# A dialect is judged on a little of the text, so that no line, however long or odd, makes that slow.
_LINES_TRIED, _TOKENS_TRIED, _LONGEST_TOKEN, _MOST_QUOTES = 40, 12, 300, 1000
_NUMBER = re.compile(r" *(?:[-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)? ?%?|-?inf|nan|NaN) *")
_MARKED_FRACTION = re.compile(r"\S[:(] ?[01]?\.\d")
_BRACKETS = {"{": "}", "[": "]", '"': '"'}

EMPTY = "{}"
"""A line for a transaction without items."""

SUSPECT_NAME = {
    ":": re.compile(
        r"^[01]?\.\d+(?:$|\s)"  # 0.5 a
        r"|^[tT]\d+:"  # t1:a
        r"|^(?:\d+|\w)\s+(?:\d+|\w)(?:$|\s)"  # 1 2 3
        r"|: *(?:\d*[.,]\d|\d\d?%?(?:$|[\s,;]))"  # a:0.5,b
        r"|:[^:\s]*\s"  # a:abc b
    ),
    "(": re.compile(
        r"\( *(?:\d*[.,]\d+|\d\d?)%?(?:\)|$|\s)"  # a(0.5),b
        r"|\)\s+\S"  # a(abc) b
    ),
    "": re.compile(
        r"(?:^|[^\w.])[01]?[.,]\d+[)\]}]*$"  # 0.5, 22-0.9
        r"|(?:^|[:(=])\d+%\)?$"  # a=85%
        r"|[:(][01](?:\)?$|\.\d)|[:(]\.\d"  # a:1, a(0.5)[2]
        r"|^[\[{]['\"]"  # ["a"
    ),
}
"""For each mark, a name that has swallowed a probability: a sign of another format, or of mixed separators."""


@dataclass(frozen=True)
class Dialect:
    shape: str
    """`pairs`, `split` or `baskets`."""
    separator: str = " "
    """A space stands for any run of spaces and tabs."""
    mark: str = ""
    """What stands between items and probabilities."""
    lead: str | None = None
    """A pattern from `leads`, for what starts each line."""
    closing: str = ""
    """The bracket that ends each line's items. Its partner ends the lead."""
    timed: bool = False
    """Whether the lead is a time."""

    @property
    def token(self) -> str:
        """One item, which may be in quotes."""
        rest = f"[^{self.separator}]"
        return rf'{" *" * (self.separator != " ")}"(?:[^"\\]|\\.|"")*"{rest}*|{rest}+'

    @property
    def loose_mark(self) -> str:
        """A mark with a space, as in `a: 0.9` or `a (0.9)`, which is closed up where spaces also separate items."""
        return r": +([0-9.])" if self.mark == ":" else r" \(([0-9.])"

    def without_lead(self, line: str) -> str | None:
        """The line without its lead and brackets, or None if it lacks the lead."""
        if self.lead is None:
            return line
        lead = re.match(self.lead, line)
        return lead and line[lead.end() :].removesuffix("," * bool(self.closing)).removesuffix(self.closing)

    def tokens(self, text: str) -> list[str]:
        """The items in a part of a line, each as it was typed."""
        text = text.replace("\t", " ") if self.separator == " " else text
        quoted = 0 < text.count('"') < _MOST_QUOTES
        tokens = re.findall(self.token, text) if quoted else text.split(self.separator)
        return [token.strip() for token in tokens if token.strip()]


def find_dialect(lines: Sequence[str], shape: str | None = None, lead: str | None = None) -> Dialect:
    """The dialect that fits most of these lines, of this shape if one is given. Baskets can be given their lead.

    >>> find_dialect(["a(0.9);whole milk(0.8)"])
    Dialect(shape='pairs', separator=';', mark='(', lead=None, closing='', timed=False)
    """
    lines = [line.strip() for line in lines if line.strip() != EMPTY]
    plain = Dialect("baskets", lead=lead) if lead else _bracketed(lines)
    uncertain = None if shape == "baskets" else _with_probabilities(plain, lines[:_LINES_TRIED], shape)
    dialect = uncertain or _baskets(plain, lines)
    first = re.match(dialect.lead, lines[0]) if dialect.lead and lines else None
    return replace(dialect, timed=first is not None and leads.is_time(first[1]))


def _bracketed(lines: list[str]) -> Dialect:
    """Baskets, whose items stand in braces, brackets or quotes if most lines have them so."""
    for opening, closing in _BRACKETS.items():
        before = r"[^{]{0,200}" if opening == "{" else rf"(?:(?:{leads.TIME}|[A-Za-z_]*[0-9]+)[\s,;:]+)?"
        lead = rf"^({before}){re.escape(opening)}"
        whole = re.compile(rf"{lead}[^{re.escape(opening)}]*{re.escape(closing)},?")
        bracketed = [line for line in lines if whole.fullmatch(line)]
        if opening == '"' and not _quotes_whole_lines(bracketed, lines):
            continue
        if bracketed and 2 * len(bracketed) >= len(lines):
            return Dialect("baskets", lead=lead, closing=closing)
    return Dialect("baskets")


def _quotes_whole_lines(quoted: list[str], lines: list[str]) -> bool:
    """Whether the quotes are a spreadsheet's, around each transaction, and not around one item's name."""
    return len(quoted) == len(lines) > 1 and bool(re.search("[,:(]", quoted[0][-200:]))


def _baskets(plain: Dialect, lines: list[str]) -> Dialect:
    """The separator is the one that most lines hold outside quotes, and a space only if they hold no other."""
    dialect = replace(plain, lead=plain.lead or leads.basket_lead(lines))
    bodies = [re.sub(r'"[^"]*"', "q", dialect.without_lead(line) or "") for line in lines]
    holding = {each: sum(each in body for body in bodies) for each in "\t;,"}
    separator = max(holding, key=holding.__getitem__)
    return replace(dialect, separator=separator if holding[separator] else " ")


def _with_probabilities(plain: Dialect, lines: list[str], shape: str | None) -> Dialect | None:
    """The first of the candidates that fit most lines, or None if the lines are certain baskets."""
    best, most = None, -1
    for dialect in _candidates(plain, "\n".join(lines), shape):
        if (fitting := sum(_fits(dialect, line) for line in lines)) > most:
            best, most = dialect, fitting
        if fitting == len(lines):
            break
    if best is None:
        return None
    # One sure probability is enough: a bad line is then refused, where baskets would take it for items.
    if not (shape or 2 * most >= len(lines) or any(map(_MARKED_FRACTION.search, lines))):
        return None
    return best if most else replace(plain, shape=best.shape, mark=best.mark)


def _candidates(plain: Dialect, text: str, shape: str | None) -> Iterator[Dialect]:
    """From the likeliest reading to the least likely."""
    separators = [each for each in ";, \t" if each == " " or each in text]
    marks = sorted((mark for mark in ":(" if mark in text), key=text.count, reverse=True)
    if shape and not marks:
        marks = [":"]
    for lead in [plain.lead] if plain.lead else leads.BEFORE_PROBABILITIES:
        # Lines of one item each, like "whole milk:0.9", show no separator.
        unseen = [","] if lead == plain.lead and "," not in separators else []
        for separator in separators + unseen:
            if shape in (None, "pairs"):
                yield from (replace(plain, shape="pairs", separator=separator, mark=mark, lead=lead) for mark in marks)
            if shape == "split" or (shape is None and ":" in marks):
                yield replace(plain, shape="split", separator=separator, mark=":", lead=lead)


def _fits(dialect: Dialect, line: str) -> bool:
    if not (text := dialect.without_lead(line)):
        return False
    return _fits_split(dialect, text) if dialect.shape == "split" else _fits_pairs(dialect, text)


def _fits_split(dialect: Dialect, text: str) -> bool:
    """Items, perhaps PAMI's total, and a probability for each item."""
    items, *numbers = text.split(":", 3)
    if len(numbers) not in (1, 2):
        return False
    totals, chances = numbers[:-1], dialect.tokens(numbers[-1])
    return len(dialect.tokens(items)) == len(chances) > 0 and all(map(_is_number, chances[:_TOKENS_TRIED] + totals))


def _fits_pairs(dialect: Dialect, text: str) -> bool:
    if dialect.separator == " ":
        text = re.sub(dialect.loose_mark, rf"{dialect.mark}\1", text)
    return all(_is_pair(token, dialect.mark) for token in dialect.tokens(text)[:_TOKENS_TRIED])


def _is_pair(token: str, mark: str) -> bool:
    token = token.rstrip(",;")
    name, _, number = (token.strip('"') if token.endswith('"') else token).rpartition(mark)
    if not 0 < len(name) < _LONGEST_TOKEN or (mark == "(" and not number.endswith(")")):
        return False
    return _is_number(number.removesuffix(")")) and (name[0] == '"' or not SUSPECT_NAME[mark].search(name))


def _is_number(text: str) -> bool:
    return len(text) < _LONGEST_TOKEN and bool(_NUMBER.fullmatch(text))
