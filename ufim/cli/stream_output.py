"""Each window of `ufim stream` as a table, CSV or JSON."""

import json
from collections.abc import Iterable, Sequence

import polars as pl

from ufim.analysis.shifts import Shift, window_rows
from ufim.cli.messages import printable
from ufim.cli.tables import itemset_text, table
from ufim.formats.writing import csv_bytes, json_objects
from ufim.model.itemsets import Itemsets
from ufim.model.words import counted
from ufim.window import Slide


def as_json(slide: Slide, shifts: Sequence[Shift]) -> bytes:
    def listed(found: Itemsets) -> str:
        return f"[{json_objects(found.to_polars()).str.join(', ').item()}]"

    parts = {
        "batch": str(slide.number),
        "name": json.dumps(slide.batch.name, ensure_ascii=False),
        "itemsets": listed(slide.found),
        "entered": listed(slide.entered),
        "left": listed(slide.left),
        "approximate": json.dumps(slide.found.approximate),
    }
    if slide.found.undecided is not None:
        parts["undecided"] = listed(slide.found.undecided)
    keys = ("items", *Shift._fields[1:], "shift")
    marked = [dict(zip(keys, (*each, each.direction), strict=True)) for each in shifts]
    parts["shifts"] = json.dumps(marked, ensure_ascii=False)
    return ("{" + ", ".join(f'"{key}": {value}' for key, value in parts.items()) + "}\n").encode()


def as_csv(slide: Slide, shifts: Sequence[Shift], header: bool) -> bytes:
    rows = window_rows(slide, shifts)
    frame = rows.select(pl.lit(slide.number).alias("batch"), pl.lit(slide.batch.name).alias("name"), pl.all())
    return csv_bytes(frame, header=header)


def as_table(slide: Slide, shifts: Sequence[Shift], most: int | None) -> bytes:
    found, left, name = slide.found, slide.left, slide.batch.name
    title = f"Batch {slide.number}" + f" ({printable(name)})" * (name != str(slide.number))
    counts = f"{counted(len(found), 'itemset')}{' (approximate)' * found.approximate}"
    heading = (
        f"{title}: {counts} in a window of {counted(len(found.task.db), 'transaction')}; "
        f"{len(slide.entered):,} entered (+), {len(left):,} left (-)\n"
    )
    text = heading + table(found, most, [" +"[new] for new in slide.is_new[:most].tolist()])
    lists: dict[str, Iterable[str]] = {
        "-": map(itemset_text, left),
        "undecided:": map(itemset_text, found.undecided or ()),
    }
    for direction in ("rose", "fell"):
        lists[f"{direction} by more than chance:"] = (
            f"{itemset_text(each.itemset)} {each.support_before:.2%} → {each.support:.2%}"
            for each in shifts
            if each.direction == direction
        )
    for mark, entries in lists.items():
        if listed := list(entries):
            text += f"{mark} {' '.join(listed[:most])}{' …' * (len(listed[:most]) < len(listed))}\n"
    return (text + "\n").encode()
