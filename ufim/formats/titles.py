"""Whether a line above transactions is a title, or a basket of items that no other line holds.

Being rare makes no line a title. It takes a title's wording, or a look that none of the items below has.
"""

import re
from collections.abc import Sequence

from ufim.formats.dialects import find_dialect
from ufim.formats.leads import DATE, MONTH
from ufim.formats.names import PADDING

_WORD = re.compile(r"[^\W\d_]{3,}")  # shorter ones are codes, like a and i7
_CAPTION = re.compile(r"(?i)(table|example|exercise|figure|fig|sheet|data ?set)\.? ?\d")
_DATED = re.compile(rf"{DATE}|\b{MONTH} \d{{4}}")
_UNDERLINE = re.compile(r"[-=_*~ ]{3,}")
_NAMES_OF_DATA = re.compile(
    "baskets|transactions?|items|itemsets|purchases|orders|receipts|sales|groceries|data|dataset|database|values"
)
_TITLE_WORDS = re.compile(
    f"{_NAMES_OF_DATA.pattern}|report|export|exported|generated|source|list|shop|store|market|supermarket|shopping"
    "|customers?|daily|weekly|monthly|week"
)
_WORDS_IN_A_SENTENCE, _WORDS_IN_A_NAME = 4, 5
_LINES_FOR_THE_DIALECT = 40


def may_be_title(line: str) -> bool:
    """A quick first test: it is short, has a word, and has no probability."""
    has_word = bool(_WORD.search(line) or _UNDERLINE.match(line))
    return len(_bare(line)) < 300 and has_word and not re.search(r"[:(] ?[01]?[.,]\d|\w[:(](?:1|\d+%)(?![\w:])", line)


class Transactions:
    """The first lines of a file's data, which a line above them is compared with."""

    def __init__(self, lines: Sequence[str], shape: str | None) -> None:
        self.lines = [line.strip() for line in lines]
        self.dialect = dialect = find_dialect(self.lines[:_LINES_FOR_THE_DIALECT], shape)
        tokens = {token for line in self.lines for token in dialect.tokens(dialect.without_lead(line) or line)}
        self.items = {(token.partition(dialect.mark)[0] if dialect.mark else token).strip("\"'") for token in tokens}
        self.items -= set(PADDING)
        self.words = set(_WORD.findall(" ".join(self.items).casefold()))

    def have_title(self, line: str, set_apart: bool) -> bool:
        """`set_apart` says that a blank line follows, where the transactions have none between them."""
        title = _bare(line)
        if _UNDERLINE.fullmatch(title) or self._introduces(title):
            return True
        if not self.is_stranger(line):
            return False
        if self.dialect.mark and self.dialect.mark in title:  # perhaps a mistyped probability, which must be told
            return self._is_worded_as_title(title) and not re.search(r"[^\W\d][:(]\S", title)
        if self._is_worded_as_title(title) or self._is_words_above_codes(title) or self._is_sentence(title):
            return True
        # A line without probabilities, above lines that have them, is no transaction anyway.
        has_probabilities = self.dialect.shape != "baskets"
        return (set_apart and has_probabilities) or ((set_apart or has_probabilities) and self._looks_different(title))

    def is_stranger(self, line: str) -> bool:
        """Whether the line starts like no transaction, and shares no item with them but for a stray "a" or "1"."""
        dialect = self.dialect
        if dialect.shape == "baskets" and dialect.lead and re.match(dialect.lead, line.strip()):
            return False
        cells = self._cells(line)
        shared = [cell for cell in cells if cell in self.items]
        return 2 * len(shared) <= len(cells) and not any(map(_WORD.search, shared))

    def is_one_phrase(self, line: str) -> bool:
        return self.dialect.separator == " " or len(self._cells(line)) == 1

    def _cells(self, line: str) -> list[str]:
        return [token.strip('"') for token in self.dialect.tokens(_bare(line))]

    def _introduces(self, title: str) -> bool:
        """Like "Table 1" or "Baskets:", and unlike "t1:" or "bread:", which only lack what should follow."""
        if (caption := _CAPTION.match(title)) and not any(map(_CAPTION.match, self.lines)):
            return caption[1].casefold() not in self.words
        is_cut_off = title[:-1] in self.items or re.fullmatch(r"\S*\d:|.*:.*:", title)
        return title.endswith(":") and not is_cut_off and not any(line.endswith(":") for line in self.lines)

    def _is_worded_as_title(self, title: str) -> bool:
        """Like "Groceries", "Weekly Sales" or "Till 2, 2024-01-31", and unlike "data cable"."""
        if _DATED.search(title) and not any(map(_DATED.search, self.lines)):
            return True
        words = _WORD.findall(title.casefold())
        telling = [word for word in words if _TITLE_WORDS.fullmatch(word) and word not in self.words]
        if self.dialect.separator != " " and len(self._cells(title)) > 2:
            return False
        if len(words) == 1 and title.isalpha():
            return bool(telling and _NAMES_OF_DATA.fullmatch(words[0])) or words == ["basket"]
        return 2 * len(telling) > max(len(words), 2) or (bool(telling) and self._alone_has_capital(title))

    def _is_words_above_codes(self, title: str) -> bool:
        """Any word stands out above numbers. Above letters it takes a capital too."""
        if self.words or not self.is_one_phrase(title) or not _WORD.search(title):
            return False
        all_numbers = all(item.isdigit() for item in self.items)
        return all_numbers or any(word.istitle() for word in _WORD.findall(title))

    def _is_sentence(self, title: str) -> bool:
        length = len(title.split())
        if length < _WORDS_IN_A_SENTENCE:
            return False
        if title.endswith(".") and not any(item.endswith(".") for item in self.items):
            return length > 2 * self._most_words() or self._alone_has_capital(title)
        return self._alone_has_capital(title) and length > max(_WORDS_IN_A_NAME, 2 * self._most_words())

    def _looks_different(self, title: str) -> bool:
        """Too little to go by alone, since "Red Bull 250" may be an item."""
        is_longer = self.dialect.separator != " " and len(title.split()) > self._most_words()
        has_digits = any(map(str.isdigit, title)) and not any(map(str.isdigit, "".join(self.items)))
        is_telling = any(map(_TITLE_WORDS.fullmatch, _WORD.findall(title.casefold())))
        stands_out = is_longer or has_digits or is_telling or not self.words or self._alone_has_capital(title)
        return stands_out and (self.is_one_phrase(title) or is_telling)

    def _alone_has_capital(self, title: str) -> bool:
        return title[:1].isupper() and not any(item[:1].isupper() and _WORD.match(item) for item in self.items)

    def _most_words(self) -> int:
        return max((len(item.split()) for item in self.items), default=1)


def _bare(line: str) -> str:
    """Without a spreadsheet's padding and quotes, which a title shares with a basket of one item."""
    return line.strip(' \t,;"')
