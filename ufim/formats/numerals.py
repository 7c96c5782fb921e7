"""Names that are whole numbers. Read as numbers they are far faster to compare, but 007 and +7 are not 7."""

import re
from collections.abc import Sequence

import polars as pl

from ufim.formats.characters import characters_of, is_among

ITEM_NUMBER, KEY_NUMBER = (pl.UInt32(), 6), (pl.UInt64(), 18)
"""A type, and the most digits worth reading as it. An item of so few digits can be its own code."""

_CACHED_BYTES = 1 << 19


def numeral_type(names: Sequence[str], wanted: tuple[pl.DataType, int]) -> pl.DataType:
    """The wanted type if these names lose nothing by it, and otherwise text.

    >>> numeral_type(["0", "70"], ITEM_NUMBER), numeral_type(["0", "07"], ITEM_NUMBER)
    (UInt32, String)
    """
    kind, digits = wanted
    numerals = rf"(?: *(?:0|[1-9][0-9]{{0,{digits - 1}}})\n)++"
    return kind if re.fullmatch(numerals, "\n".join([*names, ""])) else pl.String()


def may_lose_spelling(data: bytes, separator: str, *, among_times: bool) -> bool:
    """Whether any cell may be like 007 or +7. `among_times`, the 09 of a time or a date is not."""
    if b"+" in data or (data[:2].isdigit() and data.startswith(b"0")):
        return True
    characters = characters_of(data)
    for start in range(0, len(characters), _CACHED_BYTES):
        some = characters[start : start + _CACHED_BYTES + 3]
        before, first, second, third = some[:-2], some[1:-1], some[2:], some[3:]
        suspect = before <= ord('"')  # a line feed, a tab, a space or a quote
        suspect |= before == ord(separator)
        suspect &= first == ord("0")
        suspect &= is_among(second, "0", "9")
        if suspect.any():
            if among_times:
                suspect[:-1] &= (third != ord(":")) > is_among(third, "-", "/")
            if suspect[:_CACHED_BYTES].any():
                return True
    return False
