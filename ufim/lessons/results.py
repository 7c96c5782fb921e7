"""Itemsets as every lesson writes them, and the panel in which its results gather."""

from collections.abc import Sequence
from html import escape

from ufim.lessons.frames import Panel
from ufim.lessons.markup import remark
from ufim.model.words import braces, number
from ufim.textbook.steps import Found

_RESULT_LETTERS = 260
_NAME_LETTERS = 22


def written(itemset: Sequence[str]) -> str:
    """An itemset in a sentence or a table, with long names cut short."""
    return braces(name if len(name) <= _NAME_LETTERS else f"{name[: _NAME_LETTERS - 1]}…" for name in sorted(itemset))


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
