"""Time what surrounds mining: readers, writers, conversions, rules and explanations.

python benchmarks/interfaces.py [TRANSACTIONS]
"""

import gzip
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from workloads import long_table, timed

import ufim
from ufim.engine import warm_up
from ufim.formats import FORMATS, to_bytes

SMALL = 1_000


def features(size: int) -> Iterator[tuple[str, Callable[[], Any]]]:
    db, share = ufim.generate(size), max(1 / size, 0.0001)
    found, cells = ufim.mine(db, min_support=share), long_table(db)
    text = to_bytes(db, "csv")
    yield "generate", partial(ufim.generate, size)
    yield "read CSV", partial(ufim.read, text)
    yield "read gzipped CSV", partial(ufim.read, gzip.compress(text, 1))
    yield "read Parquet", partial(ufim.read, to_bytes(db, "parquet"))
    yield "from_frame, Polars", partial(ufim.Database.from_frame, cells)
    yield "from_frame, pandas", partial(ufim.Database.from_frame, cells.to_pandas())
    yield "mine", partial(ufim.mine, db, min_support=share)
    for format in FORMATS:
        yield f"write the database as {format}", partial(to_bytes, db, format)
    for format in FORMATS:
        yield f"write the itemsets as {format}", partial(to_bytes, found, format)
    for convert in (found.to_pandas, found.to_polars, found.to_dict):
        yield convert.__name__, convert
    yield "rules", partial(ufim.rules, db, found, min_confidence=0.5)
    yield "explain", partial(ufim.explain, db, db.names_of(np.argsort(db.item_supports)[-2:]), min_support=share)


def main(large: int = 1_000_000) -> None:
    warm_up()
    small, big = ({what: timed(work)[0] for what, work in features(size)} for size in (SMALL, large))
    print(f"| | {SMALL:,} transactions | {large:,} transactions |\n|---|--:|--:|")
    for what, seconds in small.items():
        print(f"| {what} | {seconds * 1e3:,.1f} ms | {big[what] * 1e3:,.1f} ms |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
