"""The commands that go on from a result to findings: `compare`, `summarise` and `supports`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import ufim
from ufim.cli.inout import chosen_format, deliver, deliver_report, load, source_of
from ufim.cli.messages import Reporter
from ufim.cli.options import (
    Calibrate,
    Cluster,
    File,
    Files,
    Highest,
    MaxQ,
    Output,
    Question,
    Reading,
    Shown,
    Testing,
    text_option,
)
from ufim.model.errors import UfimError
from ufim.model.words import counted


def compare(
    files: Files,
    *,
    by: Annotated[list[str], text_option("COLUMN", "The groups: a column, or hour, weekday, date, week or month.")],
    cluster: Cluster = None,
    max_q: MaxQ = None,
    highest: Highest = None,
    question: Question,
    shown: Shown,
    calibrate: Calibrate = None,
    reading: Reading,
    output: Output,
) -> None:
    """Compare itemsets between groups of transactions.

    Mines as `ufim mine` does, and writes a row for each itemset and group: its share there, with a 95% interval, the
    ratio to the other groups, and a q-value.
    """
    report, keywords = Reporter(output.quiet), question.checked()
    format = chosen_format(output, [*reading.inputs(file := source_of(files)), calibrate], reports=True)
    db = load(file, reading, report, calibrate)
    found = shown.of(ufim.mine(db, progress=report, **keywords))
    rows = ufim.compare(db, found, by=by, cluster=cluster, progress=report)
    rows = rows if max_q is None else rows[rows["q_value"] <= max_q]
    report.tell([f"{counted(len(rows), 'row')} for {counted(len(found), 'itemset')}.", *found.notes, *rows.notes])
    rows = rows.sort(highest) if highest else rows
    if format == "html":
        flags = keywords | asdict(shown) | {"by": by, "cluster": cluster, "max_q": max_q, "highest": highest}
        deliver_report(rows, "compare", file, reading, flags, output, calibrate)
    else:
        deliver(rows, format, output)


def summarise(
    files: Files,
    *,
    k: Annotated[int, Option("-k", "--k", metavar="N", help="How many itemsets.")] = 30,
    question: Question,
    testing: Testing,
    shown: Shown,
    calibrate: Calibrate = None,
    reading: Reading,
    output: Output,
) -> None:
    """Choose the few itemsets that together explain most.

    Mines as `ufim mine` does. An itemset's gain is the cells that it explains and those before it do not.
    """
    report, keywords = Reporter(output.quiet), question.checked()
    format = chosen_format(output, [*reading.inputs(file := source_of(files)), calibrate], reports=True)
    db = load(file, reading, report, calibrate)
    found = shown.of(testing.of(ufim.mine(db, progress=report, **keywords), report))
    summary = ufim.summarise(db, found, k, progress=report)
    report.tell([f"{len(summary):,} of {counted(len(found), 'itemset')}.", *summary.notes])
    if format == "html":
        flags = keywords | asdict(testing) | asdict(shown) | {"k": k}
        deliver_report(summary, "summarise", file, reading, flags, output, calibrate)
    else:
        deliver(summary, format, output)


def supports(
    file: File,
    names: Annotated[list[str] | None, Argument(metavar="ITEM...", help="One itemset.", show_default=False)] = None,
    *,
    itemsets: Annotated[str | None, text_option("FILE", "Itemsets: a saved result, or one on each line.")] = None,
    testing: Testing,
    calibrate: Calibrate = None,
    reading: Reading,
    output: Output,
) -> None:
    """Count given itemsets, frequent or not.

    They may come from other data, such as last year's. An item that this data lacks gives a support of 0.
    """
    from ufim.analysis.counting import counted_in
    from ufim.formats.results import read_itemsets

    report, format = Reporter(output.quiet), chosen_format(output, [*reading.inputs(file), itemsets, calibrate])
    if not names and not itemsets:
        raise UfimError("Name the items of one itemset, or give a file of itemsets with --itemsets.")
    listed = [*([names] if names else []), *(read_itemsets(itemsets) if itemsets else [])]
    db = load(file, reading, report, calibrate)
    found = testing.of(counted_in(db, listed, report), report)
    lacking = sorted(set(found.items) - set(db.items))
    absent = [f'Items that the data lacks: {len(lacking):,}, such as "{lacking[0]}".'] if lacking else []
    report.tell([*absent, *found.notes])
    deliver(found, format, output)
