"""Time `ufim.read` on the common text shapes, beside Polars's `read_csv` of the same cells as a long CSV.

python benchmarks/reading.py [TRANSACTIONS ...]
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from workloads import long_table, timed

import ufim

TURNS = 3


def shapes(size: int) -> Iterator[tuple[str, str, str]]:
    """Each text shape's name, a text in it, and the same cells as a long CSV."""
    cells = long_table(ufim.generate(size))
    long = cells.write_csv()

    def lines(token: pl.Expr) -> str:
        rows = cells.group_by("transaction", maintain_order=True).agg(line=token.cast(pl.String).str.join(" "))
        return rows["line"].str.join("\n").item()

    yield "long", long, long
    worded = cells.with_columns(
        transaction=pl.format("INV-{}", "transaction"), item=pl.format("Crème brûlée {}", "item")
    )
    yield "long, worded names, shuffled", (text := worded.sample(fraction=1, shuffle=True, seed=0).write_csv()), text
    yield "`a:0.9`", lines(pl.format("{}:{}", "item", "probability")), long
    yield "baskets", lines(pl.col("item")), long
    dense = long_table(ufim.generate(size // 2, items=40, mean_length=20))
    wide = dense.with_columns(item=pl.format("c{}", "item")).pivot("item", index="transaction").fill_null(0)
    yield "wide", wide.write_csv(), dense.write_csv()


def main(*sizes: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        file, reference = Path(name, "shape.txt"), Path(name, "long.csv")
        for size in sizes or (100_000, 1_000_000):
            print(f"| {size:,} transactions | `ufim.read` | `read_csv` | Ratio |\n|---|--:|--:|--:|")
            for shape, text, long in shapes(size):
                file.write_bytes(text.encode())
                reference.write_bytes(long.encode())
                rounds, sides = max(2, 500_000 // size), ((ufim.read, file), (pl.read_csv, reference))
                # Taking turns spreads the machine's slow moments over both sides.
                ours, theirs = np.min([[timed(*side, rounds=rounds)[0] for side in sides] for _ in range(TURNS)], 0)
                print(f"| {shape} | {ours * 1e3:,.0f} ms | {theirs * 1e3:,.0f} ms | {ours / theirs:.1f}x |", flush=True)
            print()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
