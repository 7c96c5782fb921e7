"""Time `ufim.read` on each text shape, beside Polars's `read_csv` of the same cells as a long CSV.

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

    def lines(template: str, *tokens: pl.Expr, separator: str = " ") -> str:
        parts = {f"part {at}": token.cast(pl.String).str.join(separator) for at, token in enumerate(tokens)}
        rows = cells.group_by("transaction", maintain_order=True).agg(**parts)
        line = pl.format(template, *rows.columns[-template.count("{}") :])
        return rows.select(line.str.replace_many(["<", ">"], ["{", "}"]).str.join("\n")).item()

    item, chance = pl.col("item"), pl.col("probability")
    colon, bracket = pl.format("{}:{}", item, chance), pl.format("{}({})", item, chance)
    yield "long", long, long
    yield "long, decimal commas", cells.write_csv(separator=";", decimal_comma=True), long
    yield "long, CRLF", cells.write_csv(line_terminator="\r\n"), long
    yield "long, every cell in quotes", cells.write_csv(quote_style="always"), long
    yield "long, no probabilities", (text := cells.drop("probability").write_csv()), text
    worded = cells.with_columns(transaction=pl.format("INV-{}", "transaction"), item=pl.format("Crème brûlée {}", item))
    yield "long, worded names", (text := worded.write_csv()), text
    time = pl.from_epoch(pl.col("transaction") * 7 + 1_700_000_000).dt.to_string("%F %T")
    yield "long, with times", (text := cells.with_columns(time=time).write_csv()), text
    yield "long, rows shuffled", cells.sample(fraction=1, shuffle=True, seed=0).write_csv(), long
    yield "long, worded names, shuffled", (text := worded.sample(fraction=1, shuffle=True, seed=0).write_csv()), text
    many = long_table(ufim.generate(size, items=50_000))
    yield "long, 50,000 item numbers to draw from", (text := many.write_csv()), text
    many = many.with_columns(item=pl.format("item {}", "item"))
    yield "long, 50,000 item names to draw from", (text := many.write_csv()), text
    header, *rows = long.splitlines(keepends=True)
    parts = ["".join(rows[at : at + 10_000]) for at in range(0, len(rows), 10_000)]
    yield "long, a comment in 10,000 rows", header + "# more\n".join(parts), long
    yield "long, the header again in 10,000 rows", header + header.join(parts), long
    remark = pl.when(pl.row_index() % 5000 == 0).then(pl.lit("two\nlines")).otherwise(pl.lit("one"))
    yield "long, cells of two lines", (text := cells.with_columns(remark=remark).write_csv()), text
    yield "`a:0.9`", lines("{}", colon), long
    yield "`a(0.9)`", lines("{}", bracket), long
    yield "`7 a(0.9)`, with tabs", lines("{}\t{}", bracket, separator="\t"), long
    yield "`t7 {a:0.9, b:0.8}`", lines("t{} <{}>", colon, separator=", "), long
    yield "`a b:0.9 0.8`", lines("{}:{}", item, chance), long
    yield "baskets", lines("{}", item), long
    dense = long_table(ufim.generate(size // 2, items=40, mean_length=20))
    wide = dense.with_columns(item=pl.format("c{}", item)).pivot("item", index="transaction").fill_null(0)
    yield "wide", wide.write_csv(), dense.write_csv()
    yield "wide, true and false", wide.select(pl.exclude("transaction") > 0).write_csv(), dense.write_csv()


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
