"""`ufim mine`, and the two commands that go on from it: `rules` and `explain`."""

from dataclasses import asdict, replace
from typing import Annotated, Any

from typer import Argument, Option

import ufim
from ufim.cli.inout import chosen_format, deliver, deliver_report, emit, load, source_of
from ufim.cli.messages import Reporter
from ufim.cli.options import (
    Algorithm,
    Calibrate,
    File,
    Files,
    Highest,
    Output,
    Question,
    Reading,
    Shown,
    Testing,
    share_option,
    text_option,
)
from ufim.model.errors import UfimError
from ufim.model.words import counted


def mine(
    files: Files,
    *,
    question: Question,
    algorithm: Algorithm = "auto",
    probabilities: Annotated[
        bool, Option("--probabilities", help="With --min-probability: add P(frequent) and probabilistic support.")
    ] = False,
    scheduler: Annotated[str | None, text_option("ADDRESS", "Mine a folder on this Dask cluster.")] = None,
    testing: Testing,
    highest: Highest = None,
    shown: Shown,
    calibrate: Calibrate = None,
    reading: Reading,
    output: Output,
) -> None:
    """Find the frequent itemsets.

    Give one threshold: --min-support, --min-count or --top. A folder is mined a file at a time, so it need not fit
    in memory.
    """
    from ufim.formats.folders import is_several

    report, keywords = Reporter(output.quiet), question.checked()
    format = chosen_format(output, [*reading.inputs(file := source_of(files)), calibrate], reports=True)
    if probabilities and question.min_probability is None:
        raise UfimError("--probabilities needs --min-probability.")
    needs_transactions = bool(calibrate) or testing != Testing()
    if scheduler and needs_transactions:
        raise UfimError("Tests and calibration need all the data in this machine's memory. Leave out --scheduler.")
    if is_several(file) and not needs_transactions:
        if algorithm != "auto":
            raise UfimError("A folder is mined by the engine. Leave out --algorithm.")
        found = ufim.mine_folder(file, scheduler=scheduler, progress=report, **reading.keywords, **keywords)
    elif scheduler:
        raise UfimError(f'--scheduler is for a folder of files, and "{file}" is not one.')
    else:
        found = ufim.mine(load(file, reading, report, calibrate), algorithm=algorithm, progress=report, **keywords)
    found = shown.of(testing.of(found, report))
    found = found.sort(highest) if highest else found
    summary = f"{counted(len(found), 'itemset')} by {found.algorithm}{' (approximate)' * found.approximate}."
    report.tell([summary, *found.notes])
    if format == "html":
        flags = keywords | asdict(testing) | asdict(shown)
        flags |= {"algorithm": algorithm, "probabilities": probabilities, "highest": highest}
        deliver_report(found, "mine", file, reading, flags, output, calibrate)
    else:
        deliver(found, format, output, probabilities=probabilities)


def rules(
    files: Files,
    *,
    min_confidence: Annotated[float | None, share_option("The lowest confidence of a rule: 0.6 or 60%.")] = None,
    consequent: Annotated[list[str] | None, text_option("ITEM", "An item allowed on the right. Repeatable.")] = None,
    min_lift: Annotated[float | None, text_option("NUMBER", "The lowest lift of a rule.")] = None,
    min_improvement: Annotated[
        float | None, share_option("By how much a rule's confidence must beat that of every simpler one.")
    ] = None,
    highest: Annotated[str | None, text_option("MEASURE", "Order by lift, support, leverage or conviction.")] = None,
    question: Question,
    algorithm: Algorithm = "auto",
    testing: Testing,
    shown: Shown,
    calibrate: Calibrate = None,
    reading: Reading,
    output: Output,
) -> None:
    """Find association rules.

    Mines as `ufim mine` does, and splits each itemset into rules. The measures are ratios of expected supports.
    With --max-q, only the itemsets that beat chance are split.
    """
    report, keywords = Reporter(output.quiet), question.checked()
    format = chosen_format(output, [*reading.inputs(file := source_of(files)), calibrate], reports=True)
    db = load(file, reading, report, calibrate)
    found = testing.of(ufim.mine(db, algorithm=algorithm, progress=report, **keywords), report)
    given: dict[str, Any] = {"min_confidence": min_confidence, "limit": question.limit}
    given |= {"consequent": consequent, "min_lift": min_lift, "min_improvement": min_improvement}
    made = ufim.rules(db, found, progress=report, **{name: value for name, value in given.items() if value is not None})
    made = shown.of(made.sort(highest) if highest else made)
    report.tell([f"{counted(len(made), 'rule')} from {counted(len(found), 'itemset')}.", *found.notes])
    if format == "html":
        flags = {**keywords, **made.asked, **asdict(testing), **asdict(shown), "highest": highest}
        deliver_report(made, "rules", file, reading, flags, output, calibrate)
    else:
        deliver(made, format, output)


def explain(
    file: File,
    names: Annotated[list[str] | None, Argument(metavar="ITEM...", help="The itemset.", show_default=False)] = None,
    *,
    items: Annotated[list[str] | None, text_option("ITEM", "The same as an ITEM argument. Repeatable.")] = None,
    question: Question,
    calibrate: Calibrate = None,
    reading: Reading,
    output: Output,
) -> None:
    """Say why an itemset is in the result, or is not.

    Takes the flags of `ufim mine`, and writes text, or json with --to json.
    """
    from ufim.cli.explanations import as_json, as_text

    report, keywords = Reporter(output.quiet), question.checked()
    named = output if output.to or str(output.output).lower().endswith(".json") else replace(output, to="table")
    format = chosen_format(named, [*reading.inputs(file), calibrate], ["table", "json"])
    why = ufim.explain(
        load(file, reading, report, calibrate), [*(names or []), *(items or [])], progress=report, **keywords
    )
    emit(f"{as_json(why) if format == 'json' else as_text(why)}\n".encode(), output)
