"""The panels that several lessons show: the transactions, and the results so far."""

from collections.abc import Sequence
from html import escape

from ufim.lessons.frames import Panel
from ufim.lessons.markup import Row, chip, remark, table
from ufim.lessons.wording import written
from ufim.model.words import number
from ufim.textbook.steps import Found
from ufim.textbook.tree import Path

_RESULT_LETTERS = 260


def transactions_panel(paths: Sequence[Path], focus: int | None = None, kept: Sequence[str] | None = None) -> Panel:
    """The database, with the items that are not `kept` struck out."""
    most, near = 10 if kept is None else 6, focus or 0
    rows = [Row([])] * len(paths)  # Only those near the focus are shown, so only those are written.
    for row in range(len(paths))[max(0, near - most) : near + most]:
        chips = "".join(chip(*cell, "" if kept is None or cell[0] in kept else "gone") for cell in paths[row].cells)
        rows[row] = Row([f"t{row + 1}", chips], "focus" if row == focus else "")
    return Panel("Transactions", table(["", "item:probability"], rows, most=most, from_top=True))


def results_panel(found: Sequence[Found], *, fresh: bool = False, title: str = "Frequent itemsets") -> Panel:
    """The itemsets so far, or as many of the latest as fit. If `fresh`, the last one is in focus."""
    pieces: list[str] = []
    letters = 0
    for each in reversed(found):
        name = written(each.itemset)
        if pieces and (letters := letters + len(name) + 8) > _RESULT_LETTERS:
            pieces.append(remark(f"{len(found) - len(pieces)} earlier, then:")[0])
            break
        state = "focus" if fresh and not pieces else ""
        pieces.append(f'<span class="result {state}">{escape(name)} <b>{number(each.support)}</b></span>')
    return Panel(f"{title}: {len(found)}", tuple(reversed(pieces)) or remark("None yet."))
