"""`ufim generate`."""

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from ufim.cli.inout import check_destination, chosen_format, deliver, load
from ufim.cli.messages import Reporter
from ufim.cli.options import Output, Reading, share_option, text_option
from ufim.model.errors import UfimError
from ufim.model.words import counted


@dataclass(frozen=True)
class Model:
    probabilities: Annotated[str, Option(metavar="MODEL", help="uniform, gaussian, k-valued or certain.")] = "uniform"
    mean: Annotated[float, Option(metavar="NUMBER", help="The mean probability.")] = 0.5
    variance: Annotated[float, Option(metavar="NUMBER", help="The Gaussian's variance, before clipping.")] = 0.04
    values: Annotated[int, Option(metavar="K", help="The number of distinct probabilities in k-valued.")] = 5
    decimals: Annotated[int | None, text_option("N", "Round to this many places. Default: 2, but not k-valued.")] = None
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same data.")] = 0


def generate(
    *,
    size: Annotated[int, Option(metavar="N", help="The number of transactions.")] = 10_000,
    mean_length: Annotated[float, Option(metavar="NUMBER", help="The mean number of items in each.")] = 10,
    items: Annotated[int, Option(metavar="N", help="The number of items.")] = 1_000,
    model: Model,
    batches: Annotated[int | None, text_option("N", "Add a batch column with this many batches.")] = None,
    drift: Annotated[float | None, share_option("The share of the patterns that change with each batch.")] = None,
    attribute: Annotated[list[str] | None, text_option("NAME=LOW:HIGH", "Repeatable. Default: price=1:100.")] = None,
    attributes: Annotated[str | None, text_option("FILE", "Also write the attribute table, as CSV.")] = None,
    over: Annotated[str | None, text_option("FILE", "Only draw probabilities, for this file's transactions.")] = None,
    output: Output,
) -> None:
    """Make synthetic data.

    Generates transactions in the manner of IBM Quest, and writes them as csv, parquet, json or spmf.
    """
    from ufim import synthetic
    from ufim.formats import FORMATS
    from ufim.formats.writing import attribute_table, save

    report = Reporter(output.quiet)
    format = chosen_format(output if output.to or output.output else replace(output, to="csv"), [over], FORMATS)
    if attribute and not attributes:
        raise UfimError("Say where the attribute table goes, with --attributes FILE.")
    if over and (attributes or batches or drift):
        raise UfimError("--over keeps the file's transactions, so it takes no --attributes, --batches or --drift.")
    if attributes:
        _check_attribute_file(attributes, output)
    if over:
        db = synthetic.with_random_probabilities(load(over, Reading(), report), **asdict(model))
    else:
        db = synthetic.generate(
            size,
            mean_length=mean_length,
            items=items,
            attributes=dict(map(_range, attribute)) if attribute else None,
            batches=batches,
            drift=drift or 0,
            progress=report,
            **asdict(model),
        )
    deliver(db, format, output)
    if attributes:
        save(attribute_table(db), attributes)
    if batches and format not in ("csv", "parquet"):
        report.tell([f"{format} has no batch column. Cut the batches with --batch-size {size // batches}."])
    if format == "spmf" and (empty := int((db.lengths == 0).sum())):
        report.tell([f"SPMF cannot hold an empty transaction, and will skip the {empty:,} written as @EMPTY."])
    report.tell([f"Wrote {counted(len(db), 'transaction')} with synthetic {'probabilities' if over else 'items'}."])


def _check_attribute_file(name: str, output: Output) -> None:
    check_destination(name, [])
    path = Path(name).expanduser()
    if path.suffix.lower() != ".csv":
        raise UfimError(f'The attribute table is CSV, so its file\'s name must end in .csv, unlike "{name}".')
    if output.output and path.resolve() == Path(output.output).expanduser().resolve():
        raise UfimError(f'The transactions and the attribute table cannot both go to "{name}".')


def _range(text: str) -> tuple[str, tuple[float, float]]:
    match = re.fullmatch(r"(.+)=(-?\d+(?:\.\d+)?):(-?\d+(?:\.\d+)?)", text)
    if not match or match[1] == "item" or float(match[2]) > float(match[3]):
        raise UfimError(f'--attribute takes a name and a range from low to high, like price=1:100, not "{text}".')
    return match[1], (float(match[2]), float(match[3]))
