"""Itemsets read back from a saved result, or from a list of them."""

import codecs
import re
from typing import Any

import polars as pl

from ufim.formats.options import Options
from ufim.formats.reading import read
from ufim.formats.sources import load
from ufim.model.errors import UfimError

_NAMES = pl.List(pl.String)


def read_itemsets(source: Any) -> list[list[str]]:
    """A result in any format that ufim writes, or a file in which each transaction is an itemset."""
    body = load(source, Options()).body
    if isinstance(body, pl.DataFrame):
        listed = [body[name] for name in ("itemsets", "items") if body.schema.get(name) == _NAMES]
        return listed[0].to_list() if listed else _transactions(source)
    if not body.removeprefix(codecs.BOM_UTF8).startswith(b"itemsets,"):
        return _transactions(re.sub(rb" #SUP: .*", b"", body))
    try:
        return pl.read_csv(body, columns=["itemsets"]).to_series().str.json_decode(_NAMES).to_list()
    except pl.exceptions.PolarsError:
        raise UfimError('In a result, each cell of the column "itemsets" is a list like ["a","b"].') from None


def _transactions(source: Any) -> list[list[str]]:
    return [list(each) for each in read(source) if each]
