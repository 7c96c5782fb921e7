"""What a header's words say about its columns."""

import re
from collections.abc import Sequence

_ID = "(id|no|nr|num|number|code|key|name)?"
_WORDS = {  # for each part, from the surest words to the least sure
    "transaction": (
        f"(tid|transactions?|trans|txn?|invoice|basket|order|receipt|ticket|bill|cart){_ID}",
        f"(image|img|photo|frame|visit|recording|record|session|document|doc|file|sample|case|encounter){_ID}",
        "id|index|unnamed0|",
    ),
    "item": (
        "(items?|products?|species|labels?|fault|article|contents?|itemsets?)(name|description)?|commonname",
        f"(item|product|species|label|fault|article|stock|sku|class|tag|object|diagnosis|symptom|term|word){_ID}",
        "scientificname|description|category|event|name",
    ),
    "probability": (
        "(existential|item)?(probability|probabilities|proba?)|p",
        r"\w*(confidence|probability)(score|level|pct|percent)?|conf|likelihood|certainty|chance|belief",
        "score",
    ),
    "batch": (f"batch{_ID}", r"\w*(timestamp|datetime)|time|date|ts", "day|week|period"),
}
_ANY_WORD = re.compile("|".join(f"(?P<{part}>{'|'.join(words)})" for part, words in _WORDS.items()))
_LISTS = "items|products|labels|contents?|itemsets?"
_ASIDE = re.compile(r"\((?![\d.,]+%?\)).*\)|\[.*\]")  # a unit or a range, as in "Confidence (0-1)", but not in "p(0.5)"


def word_of(column: str) -> str:
    """A header as it is looked up. One that has no letter or digit stays as it is.

    >>> word_of("Invoice No."), word_of("Confidence (0-1)"), word_of("#")
    ('invoiceno', 'confidence', '#')
    """
    return re.sub(r"[\W_]+", "", _ASIDE.sub("", column[:100]).casefold()) or column.strip()


def part_of(column: str) -> str | None:
    """The part that a header word suggests."""
    match = None if column[:1].isdigit() else _ANY_WORD.fullmatch(word_of(column))
    return match.lastgroup if match else None


def candidates(part: str, columns: Sequence[str]) -> list[str]:
    """The columns with the surest header words for this part."""
    columns = [name for name in columns if part_of(name)]
    for words in _WORDS[part]:
        if found := [name for name in columns if re.fullmatch(words, word_of(name))]:
            return found
    return []


def lists_items(column: str) -> bool:
    """Whether this header suggests several items in each cell."""
    return bool(re.fullmatch(_LISTS, word_of(column)))
