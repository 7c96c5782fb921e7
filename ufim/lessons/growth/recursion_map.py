"""The map of the recursion: a row for each tree on the stack, with the items that its loop takes in turn."""

from collections.abc import Callable, Collection, Sequence
from html import escape

from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.nodes import shortened
from ufim.lessons.trees import TreePicture
from ufim.lessons.wording import written
from ufim.textbook.steps import Itemset


def recursion_map(
    stack: Sequence[TreePicture], current: Itemset, cut: Collection[Itemset], stop_of: Callable[[Itemset], str]
) -> Picture:
    """`current` is the itemset in hand. A click on an item leads to the stop that `stop_of` names for its itemset."""
    rows = []
    for depth, picture in enumerate(stack):
        prefix, items = picture.tree.itemset, picture.header.items[::-1]
        here = items.index(current[depth]) if depth < len(current) else -1
        buttons = [f'<button class="name" disabled>{escape(written(prefix)) if prefix else "all"}</button>']
        for at, item in enumerate(items):
            state = "focus" if at == here else "ghost" if (*prefix, item) in cut else "done" * (at < here)
            stop = escape(stop_of((*prefix, item)))
            buttons.append(f'<button class="{state}" data-stop="{stop}">{escape(shortened(item, 12))}</button>')
        rows.append(f'<div class="map" style="--indent:{depth}">{"".join(buttons)}</div>')
    return Picture("map", "Where we are", tuple(rows))
