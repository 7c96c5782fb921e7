"""How a file with a transaction on each line is written: its marks, separators and leading ids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

_LINES_TRIED, _TOKENS_TRIED, _LONGEST_TOKEN = 40, 12, 300
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:Z|[+-][0-9]{2}:?[0-9]{2})?"
_DATE = r"(?:[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}|[0-9]{1,2}[./][0-9]{1,2}[./][0-9]{4})"
_TIME = rf"{_DATE}(?:[T ]{_CLOCK})?|[0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}}"
_NUMBER = re.compile(r" *(?:[-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)? ?%?|-?inf|nan|NaN) *")

# Patterns here are read by both Python and Polars. A lead's one group is the transaction's name.
TIME_LEAD = rf"^({_TIME})(?::?[\s,;|]+|$)"
_ID_LEAD = r"^([^\s,;:()0-9]{0,40}[0-9][^\s,;:()]{0,40})(?::?[\s,;]+|:?$)"
_TIGHT_LEAD = r"^([tT][0-9]+):"
_WORD_LEAD = r"^([^\t,;:()]{1,80})(?::\s+|[\t,;]\s*)"
_LOOSE_LEAD = r"^([^\s:(]+)\s+"
_COLON_LEAD = r"^([^\s,;:]+):(?:\s+|$)"
_COUNTER_LEAD = r"^([A-Za-z_]*[0-9]+)(?:[\s,;]+|$)"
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
    separator: str = " "
    """A space stands for any run of spaces and tabs."""
    mark: str = ""
    """What stands between items and probabilities."""
    lead: str | None = None
    closing: str = ""
    """The bracket that ends each line's items. Its partner ends the lead."""
    timed: bool = False

    @property
    def token(self) -> str:
        """One item, which may be in quotes."""
        rest = f"[^{self.separator}]"
        return rf'{" *" * (self.separator != " ")}"(?:[^"\\]|\\.|"")*"{rest}*|{rest}+'

    @property
    def loose_mark(self) -> str:
        """A mark with a space, as in `a: 0.9` or `a (0.9)`, which is closed up where spaces also separate items."""
        return r": +([0-9.])" if self.mark == ":" else r" \(([0-9.])"


def find_dialect(lines: Sequence[str], shape: str | None = None) -> Dialect:
    """The dialect that fits most of these lines, of this shape if one is given."""
    lines = [line.strip() for line in lines if line.strip() != EMPTY]
    plain = _bracketed(lines)
    if shape != "baskets":
        tried = lines[:_LINES_TRIED]
        best, most = None, -1
        for dialect in _candidates(plain, "\n".join(tried), shape):
            if (fits := sum(_fits(dialect, line) for line in tried)) > most:
                best, most = dialect, fits
            if fits == len(tried):
                break
        if best and not most:
            best = replace(plain, shape=best.shape, mark=best.mark)
        if best and (shape or 2 * most >= len(tried) or any(re.search(r"\S[:(] ?[01]?\.\d", line) for line in tried)):
            return _with_time(best, lines)
    return _with_time(_baskets(plain, lines), lines)


def _bracketed(lines: list[str]) -> Dialect:
    """Baskets, whose items stand in braces, brackets or quotes if most lines have them so."""
    for opening, closing in _BRACKETS.items():
        before = r"[^{]{0,200}" if opening == "{" else rf"(?:(?:{_TIME}|[A-Za-z_]*[0-9]+)[\s,;:]+)?"
        lead = rf"^({before}){re.escape(opening)}"
        whole = re.compile(rf"{lead}[^{re.escape(opening)}]*{re.escape(closing)},?")
        bracketed = [line for line in lines if whole.fullmatch(line)]
        if opening == '"' and (len(bracketed) < max(2, len(lines)) or not re.search("[,:(]", bracketed[0][-200:])):
            continue
        if bracketed and 2 * len(bracketed) >= len(lines):
            return Dialect("baskets", lead=lead, closing=closing)
    return Dialect("baskets")


def _candidates(plain: Dialect, text: str, shape: str | None) -> Iterator[Dialect]:
    """From the likeliest reading to the least likely."""
    separators = dict.fromkeys([*(each for each in ";," if each in text), " ", *("\t" * ("\t" in text))])
    marks = sorted((mark for mark in ":(" if mark in text), key=text.count, reverse=True) or [":"] * bool(shape)
    for lead in [plain.lead] if plain.lead else [TIME_LEAD, _ID_LEAD, None, _TIGHT_LEAD, _WORD_LEAD, _LOOSE_LEAD]:
        for separator in separators | ({",": None} if lead == plain.lead else {}):  # a lone "whole milk:0.9"
            if shape in (None, "pairs"):
                yield from (replace(plain, shape="pairs", separator=separator, mark=mark, lead=lead) for mark in marks)
            if shape == "split" or (shape is None and ":" in marks):
                yield replace(plain, shape="split", separator=separator, mark=":", lead=lead)


def _items_of(dialect: Dialect, line: str) -> str | None:
    """The line without its lead and brackets, or None if it lacks the lead."""
    if dialect.lead is None:
        return line
    lead = re.match(dialect.lead, line)
    return lead and line[lead.end() :].removesuffix("," * bool(dialect.closing)).removesuffix(dialect.closing)


def _tokens(dialect: Dialect, text: str) -> list[str]:
    text = text.replace("\t", " ") if dialect.separator == " " else text
    tokens = re.findall(dialect.token, text) if 0 < text.count('"') < 1000 else text.split(dialect.separator)
    return [token.strip() for token in tokens if token.strip()]


def _fits(dialect: Dialect, line: str) -> bool:
    text = _items_of(dialect, line)
    if not text:
        return False
    if dialect.shape == "split":
        items, *numbers = text.split(":", 3)
        chances = _tokens(dialect, numbers[-1]) if len(numbers) in (1, 2) else []
        tried = [*chances[:_TOKENS_TRIED], *numbers[:-1]]
        return len(_tokens(dialect, items)) == len(chances) > 0 and all(map(_is_number, tried))
    if dialect.separator == " ":
        text = re.sub(dialect.loose_mark, rf"{dialect.mark}\1", text)
    return all(_is_pair(token, dialect.mark) for token in _tokens(dialect, text)[:_TOKENS_TRIED])


def _is_number(text: str) -> bool:
    return len(text) < _LONGEST_TOKEN and bool(_NUMBER.fullmatch(text))


def _is_pair(token: str, mark: str) -> bool:
    token = token.rstrip(",;")
    name, _, number = (token.strip('"') if token.endswith('"') else token).rpartition(mark)
    if not 0 < len(name) < _LONGEST_TOKEN or (mark == "(" and not number.endswith(")")):
        return False
    return _is_number(number.removesuffix(")")) and (name[0] == '"' or not SUSPECT_NAME[mark].search(name))


def _baskets(plain: Dialect, lines: list[str]) -> Dialect:
    leads = [] if plain.lead else [lead for lead in (TIME_LEAD, _COLON_LEAD) if all(re.match(lead, x) for x in lines)]
    dialect = replace(plain, lead=leads[0]) if leads and lines else plain
    if dialect.lead is None and _has_ids(lines):
        dialect = replace(dialect, lead=_COUNTER_LEAD)
    bodies = [re.sub(r'"[^"]*"', "q", _items_of(dialect, line) or "") for line in lines]
    holding = {each: sum(each in body for body in bodies) for each in "\t;,"}
    separator = max(holding, key=holding.__getitem__)
    return replace(dialect, separator=separator if holding[separator] else " ")


def _has_ids(lines: list[str]) -> bool:
    """Whether lines start with a rising counter (t1, t2, …) that is set apart from the items, or unlike them."""
    leads = [re.match(r"([A-Za-z_]{0,20})([0-9]{1,18})(?:[\s,;]+|$)", line) for line in lines]
    counters = [lead for lead in leads if lead]
    if len(counters) < max(2, len(lines)) or len({lead[1] for lead in counters}) > 1:
        return False
    if any(int(later[2]) <= int(earlier[2]) for earlier, later in pairwise(counters)):
        return False
    rests = [lead.string[lead.end() :] for lead in counters]
    if all("\t" in lead[0] for lead in counters) and not any("\t" in rest for rest in rests):
        return any(re.search("[ ,;]", rest) for rest in rests) or not rests[0].isdigit()
    separator = r"[\t,;]" if any(re.search("[,;]", line) for line in lines) else r"\s"
    alike = re.compile(rf"{counters[0][1]}[0-9]+")
    return any(rests) and not any(alike.fullmatch(item.strip()) for rest in rests for item in re.split(separator, rest))


def _with_time(dialect: Dialect, lines: list[str]) -> Dialect:
    lead = re.match(dialect.lead, lines[0]) if dialect.lead and lines else None
    return replace(dialect, timed=bool(lead and re.fullmatch(rf"(?:{_TIME}|1\d{{9}}(?:\d{{3}}|\.\d+)?)\W*", lead[1])))
