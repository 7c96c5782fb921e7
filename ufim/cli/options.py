"""The flags that several commands share."""

import inspect
import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, is_dataclass
from functools import wraps
from typing import Annotated, Any

import typer
from typer import Option

import ufim
from ufim.model.errors import UfimError
from ufim.model.progress import Progress


def share(text: str) -> float:
    number = text.strip().replace(",", ".")
    try:
        return float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a share like 0.05 or 5%.") from None


def switch(name: str, help: str) -> Any:
    return Option(f"--{name}/--no-{name}", help=help, show_default=False)


def text_option(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help, show_default=False)


def share_option(help: str) -> Any:
    return Option(parser=share, metavar="SHARE", help=help)


def _exclusive(texts: list[str] | None) -> Any:
    """One text without a comma is an attribute. A group is its names with commas between them, or a JSON list."""
    if not texts or (len(texts) == 1 and "," not in texts[0] and not texts[0].startswith("[")):
        return texts[0] if texts else None
    try:
        groups = [json.loads(text) if text.startswith("[") else re.split(r"\s*,\s*", text) for text in texts]
    except ValueError:
        raise UfimError('A group of --exclusive is written as cat,dog or as ["cat", "dog"].') from None
    if any("," not in text and not text.startswith("[") for text in texts):
        raise UfimError("--exclusive takes one attribute, or groups of two or more items, like cat,dog.")
    return groups


@dataclass(frozen=True)
class Question:
    """The keywords of `ufim.mine`."""

    min_support: Annotated[float | None, share_option("Threshold as a share of the transactions: 0.05 or 5%.")] = None
    min_count: Annotated[float | None, text_option("NUMBER", "Threshold in transactions, the papers' minsup.")] = None
    top: Annotated[int | None, text_option("K", "No threshold: the K itemsets of highest support.")] = None
    min_probability: Annotated[
        float | None, share_option("Frequent means reaching the threshold with this probability.")
    ] = None
    maximal: Annotated[bool, Option("--maximal", help="Only itemsets without a frequent, valid superset.")] = False
    where: Annotated[str | None, text_option("TEXT", 'Constraints, like "sum(price) < 20 and any(organic)".')] = None
    include: Annotated[list[str] | None, text_option("ITEM", "An item that each itemset holds. Repeatable.")] = None
    exclude: Annotated[list[str] | None, text_option("ITEM", "An item that no itemset holds. Repeatable.")] = None
    min_len: Annotated[int | None, text_option("N", "The fewest items in an itemset.")] = None
    max_len: Annotated[int | None, text_option("N", "The most items in an itemset.")] = None
    limit: Annotated[int | None, text_option("N", "Refuse a result of more rows than this.")] = None

    @property
    def keywords(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None and value is not False}

    def checked(self) -> dict[str, Any]:
        """The keywords, refused now if they are wrong, before a large file is read."""
        from ufim.model.query import Query

        return Query(**self.keywords).keywords()


@dataclass(frozen=True)
class Shown:
    """The explorer's filter. It hides rows after mining, so it does not change what is maximal or among the top."""

    holding: Annotated[list[str] | None, text_option("ITEM", "Show only rows that hold this item. Repeatable.")] = None
    shortest: Annotated[int | None, text_option("N", "Show only rows of at least this many items.")] = None

    def of(self, result: Any) -> Any:
        result = result[result.containing(self.holding)] if self.holding else result
        return result[result.lengths >= self.shortest] if self.shortest else result


Cluster = Annotated[list[str] | None, text_option("COLUMN", "Marks repeated visits, such as a customer. Repeatable.")]
MaxQ = Annotated[float | None, share_option("Show only rows with a q-value up to this, such as 0.05.")]
Highest = Annotated[str | None, text_option("COLUMN", "Order by this column, such as lift.")]
Calibrate = Annotated[str | None, text_option("FILE", "Checked detections, which turn scores into probabilities.")]


@dataclass(frozen=True)
class Testing:
    """The columns that say what to believe. Each of the first four flags asks for `ufim.significance`."""

    significance: Annotated[bool, Option("--significance", help="Add lift, its interval, and p- and q-values.")] = False
    within: Annotated[
        list[str] | None, text_option("COLUMN", "Allow for a column, or hour, weekday, date, week, month. Repeatable.")
    ] = None
    cluster: Cluster = None
    max_q: MaxQ = None
    weak_share: Annotated[bool, Option("--weak-share", help="Add the share that rests on scores under 0.5.")] = False

    def of(self, found: Any, progress: Progress) -> Any:
        db = found.task.db
        if self.significance or self.within or self.cluster or self.max_q is not None:
            found = ufim.significance(db, found, within=self.within, cluster=self.cluster, progress=progress)
        if self.weak_share:
            found = found.with_columns(weak_share=ufim.weak_share(db, found, progress=progress))
        return found if self.max_q is None else found[found["q_value"] <= self.max_q]


@dataclass(frozen=True)
class Reading:
    """The keywords of `ufim.read`."""

    attributes: Annotated[list[str] | None, text_option("FILE", "A table of item attributes. Repeatable.")] = None
    format: Annotated[str | None, text_option("NAME", "pairs, split, baskets, long, wide, counts or categories.")] = (
        None
    )
    transaction: Annotated[list[str] | None, text_option("COLUMN", "Names a row's transaction. Repeatable.")] = None
    item: Annotated[str | None, text_option("COLUMN", "Holds the items of a long table.")] = None
    probability: Annotated[str | None, text_option("COLUMN", 'Holds the probabilities; "" if there are none.')] = None
    quantity: Annotated[str | None, text_option("COLUMN", 'A row with 0 or less is left out; "" for none.')] = None
    batch: Annotated[list[str] | None, text_option("COLUMN", "Holds the batch or time. Twice: date, clock.")] = None
    item_columns: Annotated[list[str] | None, text_option("COLUMN", "An attribute, by its commonest value.")] = None
    info_columns: Annotated[list[str] | None, text_option("COLUMN", "In a wide table, a column that is no item.")] = (
        None
    )
    every: Annotated[str | None, text_option("PERIOD", "A transaction for each 10min, 1h, 1d, 1w, 1mo, ...")] = None
    repeats: Annotated[str | None, text_option("RULE", "How repeats of an item combine: max or noisy-or.")] = None
    rows: Annotated[str | None, text_option("TEXT", 'Keep only some rows, like "confidence >= 0.3".')] = None
    ids: Annotated[str | None, text_option("RULE", "What an id in two files means: shared or per-file.")] = None
    percent: Annotated[bool | None, switch("percent", "Bare probabilities are percentages.")] = None
    exclusive: Annotated[
        list[str] | None,
        text_option("GROUPS", "Items that never occur together: an attribute, all, or a group like a,b. Repeatable."),
    ] = None
    no_exclusive: Annotated[bool, Option("--no-exclusive", help="Rows that add up to 1 are independent items.")] = False
    name_by: Annotated[str | None, text_option("ATTRIBUTE", "Show items by this, such as a description.")] = None
    empty_rows: Annotated[str | None, text_option("RULE", "In a wide table: keep or skip.")] = None
    day_first: Annotated[bool | None, switch("day-first", "Whether 01/02/2024 is in February.")] = None
    decimal: Annotated[str | None, text_option("MARK", 'The decimal mark of attributes: "." or ",".')] = None
    separator: Annotated[str | None, text_option("SIGN", 'Between cells or items, like ";", tab or space.')] = None
    item_separator: Annotated[str | None, text_option("SIGN", "Between the items that one cell lists.")] = None
    skip: Annotated[int | None, text_option("N", "Skip this many lines, such as a title.")] = None
    header: Annotated[bool | None, switch("header", "Whether the first line names the columns.")] = None
    comment: Annotated[list[str] | None, text_option("MARK", 'Starts a comment line; "" for none.')] = None
    id_columns: Annotated[int | None, text_option("N", "How many cells before a line's items name it.")] = None
    sheet: Annotated[str | None, text_option("NAME", "The worksheet. Default: the largest visible one.")] = None
    encoding: Annotated[str | None, text_option("NAME", "For text that is not UTF-8, such as cp1252.")] = None

    @property
    def options(self) -> dict[str, Any]:
        """All but the attribute tables and `name_by`."""
        others = ("attributes", "no_exclusive", "name_by")
        options = {name: value for name, value in asdict(self).items() if name not in others}
        return options | {"exclusive": False if self.no_exclusive else _exclusive(self.exclusive)}

    @property
    def keywords(self) -> dict[str, Any]:
        return {"attributes": self.attributes, "name_by": self.name_by, **self.options}

    def inputs(self, files: str | list[str]) -> list[str]:
        return [*([files] if isinstance(files, str) else files), *(self.attributes or ())]


@dataclass(frozen=True)
class Output:
    to: Annotated[
        str | None, text_option("FORMAT", "table (on a terminal), csv (in a pipe), json, parquet, spmf or html.")
    ] = None
    output: Annotated[str | None, text_option("FILE", "Write here, in the extension's format.", "--output", "-o")] = (
        None
    )
    quiet: Annotated[bool, Option("--quiet", "-q", help="No notes and no progress.")] = False


File = Annotated[
    str,
    typer.Argument(metavar="FILE", help="The transactions: a file, a folder, a quoted glob, or - for standard input."),
]
Port = Annotated[int | None, Option(metavar="N", help="By default, the first free one from 8501.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the address.")]
Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="The transactions: files, folders, or - for standard input.")
]
Algorithm = Annotated[str, Option(metavar="NAME", help="auto for the engine, or uf-growth, pmfim and so on.")]


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """The command with a flag for each field of its dataclass parameters."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in parameters.items() if is_dataclass(each.annotation)
    }

    @wraps(command)
    def flat(**flags: Any) -> None:
        made = {name: group(*(flags.pop(each.name) for each in fields(group))) for name, group in groups.items()}
        command(**made, **flags)

    flags = [
        flag.replace(kind=flag.KEYWORD_ONLY)
        for name, each in parameters.items()
        for flag in (inspect.signature(groups[name]).parameters.values() if name in groups else [each])
    ]
    flat.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    flat.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return flat
