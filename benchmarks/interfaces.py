"""Time what surrounds mining: readers, writers, conversions, rules, explanations and the shell.

python benchmarks/interfaces.py [TRANSACTIONS]
"""

import gzip
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from workloads import timed

import ufim
from ufim.formats import FORMATS, to_bytes

SMALL = 1_000


def long_table(db: ufim.Database) -> pl.DataFrame:
    """The cells, with each transaction's items in no order."""
    rows = np.repeat(np.arange(len(db)), db.lengths)
    frame = pl.DataFrame({"transaction": rows, "item": db.item_ids, "probability": db.probabilities})
    return frame[np.argsort(rows + np.random.default_rng(0).random(len(rows)))]


def shapes(size: int) -> Iterator[tuple[str, str, str]]:
    """Each text shape's name, a text in it, and the same cells as a long CSV."""
    cells = long_table(ufim.generate(size))
    long = cells.write_csv()

    def lines(template: str, *tokens: pl.Expr, separator: str = " ") -> str:
        parts = {f"part {at}": token.cast(pl.String).str.join(separator) for at, token in enumerate(tokens)}
        rows = cells.group_by("transaction", maintain_order=True).agg(**parts)
        line = pl.format(template, *rows.columns[-template.count("{}") :])
        return rows.select(line.str.replace_many(["<", ">"], ["{", "}"]).str.join("\n")).item()

    item, chance = pl.col("item"), pl.col("probability")
    colon, bracket = pl.format("{}:{}", item, chance), pl.format("{}({})", item, chance)
    yield "long", long, long
    yield "long, decimal commas", cells.write_csv(separator=";", decimal_comma=True), long
    yield "long, rows shuffled", cells.sample(fraction=1, shuffle=True, seed=0).write_csv(), long
    yield "`a:0.9`", lines("{}", colon), long
    yield "`a(0.9)`", lines("{}", bracket), long
    yield "`7 a(0.9)`, with tabs", lines("{}\t{}", bracket, separator="\t"), long
    yield "`t7 {a:0.9, b:0.8}`", lines("t{} <{}>", colon, separator=", "), long
    yield "`a b:0.9 0.8`", lines("{}:{}", item, chance), long
    yield "baskets", lines("{}", item), long
    dense = long_table(ufim.generate(size // 2, items=40, mean_length=20))
    wide = dense.with_columns(item=pl.format("c{}", item)).pivot("item", index="transaction").fill_null(0)
    yield "wide", wide.write_csv(), dense.write_csv()


def features(size: int, folder: Path) -> Iterator[tuple[str, Callable[[], Any]]]:
    db, share = ufim.generate(size), max(1 / size, 0.0001)
    found, cells = ufim.mine(db, min_support=share), long_table(db)
    text = to_bytes(db, "csv")
    (folder / "data.csv").write_bytes(text)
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
    command = [Path(sys.executable).with_name("ufim"), "mine", folder / "data.csv", f"--min-support={share}"]
    yield "`ufim mine`, whole process", partial(subprocess.run, command, check=True, capture_output=True)


def main(large: int = 1_000_000) -> None:
    with tempfile.TemporaryDirectory() as name:
        file, reference = Path(name, "shape.txt"), Path(name, "long.csv")
        for size, rounds in ((large // 10, 15), (large, 3)):
            print(f"| {size:,} transactions | `ufim.read` | `read_csv` | Ratio |\n|---|--:|--:|--:|")
            for shape, text, long in shapes(size):
                file.write_text(text)
                reference.write_text(long)
                ours, theirs = timed(ufim.read, file, rounds=rounds)[0], timed(pl.read_csv, reference, rounds=rounds)[0]
                print(f"| {shape} | {ours * 1e3:,.0f} ms | {theirs * 1e3:,.0f} ms | {ours / theirs:.1f}x |", flush=True)
            print()
        small, big = ({what: timed(work)[0] for what, work in features(size, Path(name))} for size in (SMALL, large))
    print(f"| | {SMALL:,} transactions | {large:,} transactions |\n|---|--:|--:|")
    for what, seconds in small.items():
        print(f"| {what} | {seconds * 1e3:,.1f} ms | {big[what] * 1e3:,.1f} ms |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
