"""A `Database`, with every one of its fields, as the JSON and the tables of an archive."""

from collections.abc import Mapping
from dataclasses import fields
from itertools import pairwise
from typing import Any, get_type_hints

import numpy as np
import polars as pl
from pydantic import TypeAdapter

from ufim.formats.archive import Tables
from ufim.formats.writing import attribute_column
from ufim.model.arrays import offsets_of
from ufim.model.database import Database

_SERIES = ("labels", "batch_keys", "utc_offsets")
_IN_TABLES = ("items", "offsets", "item_ids", "probabilities", "attributes", "weights", "transaction_info", *_SERIES)
_IN_JSON = [each.name for each in fields(Database) if each.init and each.name not in _IN_TABLES]


def stored(db: Database, prefix: str = "") -> tuple[dict[str, Any], Tables]:
    """`prefix` goes before the tables' names, so that one archive can hold several databases."""
    weights = {} if db.weights is None else {"weight": db.weights}
    tables = {
        "items": pl.DataFrame({"name": db.items}, schema={"name": pl.String}),
        "transactions": pl.DataFrame({"length": db.lengths, **weights}),
        "cells": pl.DataFrame({"item": db.item_ids, "probability": db.probabilities}),
        "attributes": pl.DataFrame({name: attribute_column(values) for name, values in db.attributes.items()}),
        "info": db.transaction_info,
        **{name: None if (series := getattr(db, name)) is None else series.to_frame() for name in _SERIES},
    }
    present = {prefix + name: table for name, table in tables.items() if table is not None and table.width}
    return {name: getattr(db, name) for name in _IN_JSON}, present


def restored(details: Mapping[str, Any], tables: Tables, prefix: str = "") -> Database:
    """The inverse of `stored`. Call it inside `archive.damage_refused`."""
    own = {name.removeprefix(prefix): table for name, table in tables.items() if name.startswith(prefix)}
    transactions, cells, types = own["transactions"], own["cells"], get_type_hints(Database, localns={"pl": pl})
    series: dict[str, Any] = {name: own[name].to_series() for name in _SERIES if name in own}
    db = Database(
        items=tuple(own["items"]["name"]),
        offsets=offsets_of(_array(transactions["length"], pl.Int64)),
        item_ids=_array(cells["item"], pl.Int32),
        probabilities=_array(cells["probability"], pl.Float64),
        attributes={column.name: _attribute(column) for column in own.get("attributes", ())},
        weights=_array(transactions["weight"], pl.Float64) if "weight" in transactions else None,
        transaction_info=own.get("info"),
        **series,
        **{name: TypeAdapter(types[name]).validate_python(details[name]) for name in _IN_JSON if name in details},
    )
    if not _is_sound(db):
        raise ValueError("The tables do not fit each other.")
    return db


def _array(column: pl.Series, dtype: Any) -> Any:
    if column.null_count():
        raise ValueError("A value is missing.")
    return column.cast(dtype).to_numpy(writable=True)


def _attribute(column: pl.Series) -> Any:
    if column.dtype == pl.String:
        return np.array(column.to_list(), object)
    return column.cast(pl.Float64).to_numpy(writable=True)


def _is_sound(db: Database) -> bool:
    """The engine does not check its indices, so everything that it relies on is checked here."""
    ids, lengths = db.item_ids, db.lengths
    by_transaction = (db.labels, db.batch_keys, db.utc_offsets, db.transaction_info)
    if not (np.all((lengths >= 0) & (lengths <= len(ids))) and db.offsets[-1] == len(ids)):
        return False
    rising = np.r_[True, ids[1:] > ids[:-1], True]
    rising[db.offsets] = True
    return bool(
        rising.all()
        and np.all((ids >= 0) & (ids < len(db.items)))
        and np.all((db.probabilities > 0) & (db.probabilities <= 1))
        and np.all((db.row_weights >= 0) & np.isfinite(db.row_weights))
        and all(isinstance(name, str) for name in db.items)
        and all(first < second for first, second in pairwise(db.items))
        and all(len(values) == len(db.items) for values in db.attributes.values())
        and all(each is None or len(each) == len(db) for each in by_transaction)
    )
