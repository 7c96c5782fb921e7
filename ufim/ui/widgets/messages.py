"""The library's messages on a page, where they name controls and not Python's keywords."""

from collections.abc import Iterator
from contextlib import contextmanager

from ufim.model.errors import TooManyItemsets, UfimError, reworded
from ufim.ui.widgets.text import say

LABELS = {
    "min_count": "Minimum count",
    "min_support": "Share, %",
    "top": "Top k",
    "min_probability": "Frequent by probability",
    "maximal": "Maximal itemsets only",
    "where": "Constraint",
    "include": "Include",
    "exclude": "Exclude",
    "min_len": "Fewest items",
    "max_len": "Most items",
    "min_confidence": "Minimum confidence",
    "min_lift": "Minimum lift",
    "min_improvement": "Minimum improvement",
    "pre_min_count": "preMinsup",
    "pre_min_support": "preMinsup",
    "decay": "Decay",
    "format": "Shape",
    "encoding": "Encoding",
    "separator": "Separator",
    "item_separator": "Lists in a cell",
    "skip": "Lines to skip",
    "header": "Header",
    "comment": "Comment mark",
    "sheet": "Sheet",
    "id_columns": "Leading ids",
    "empty_rows": "Empty rows",
    "percent": "Probabilities",
    "exclusive": "Rows that add up to 1",
    "day_first": "Dates",
    "decimal": "Decimal mark",
    "every": "A transaction for each",
    "repeats": "Repeats of an item",
    "rows": "Keep only rows where",
    "ids": "An id in two files is",
    "quantity": "Quantity",
    "item_columns": "Attribute",
    "info_columns": "Other",
    "transaction": "Transaction",
    "item": "Item",
    "probability": "Probability",
    "batch": "Time",
    "batches": "Batches",
    "drift": "Drift",
}


class Cancelled(Exception):
    """Ends the part of a page that waits for work which the visitor has cancelled."""


def with_labels(message: str) -> str:
    """
    >>> with_labels('Raise max_len, or use format="wide". "top" is no column for item=, nor for probability="".')
    'Raise “Most items”, or use “Shape” set to wide. "top" is no column for “Item”, nor for “Probability” set to none.'
    """

    def label(keyword: str, value: str | None) -> str | None:
        setting = f" set to {value[1:-1] or 'none'}" if value else ""
        return f"“{LABELS[keyword]}”{setting}" if keyword in LABELS else None

    return reworded(message, label)


@contextmanager
def plain_errors(fewer: str = "Raise the threshold.") -> Iterator[None]:
    """Show a user's mistake as its message, and go on after the block. Every page already runs inside one.

    `fewer` says how the controls at hand give fewer itemsets.
    """
    try:
        yield
    except TooManyItemsets as error:
        say(f"{error.problem} That is the explorer's limit. {with_labels(fewer)}", "error")
    except UfimError as error:
        say(with_labels(str(error)), "error")
    except Cancelled:
        pass
