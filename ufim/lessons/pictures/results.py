"""The itemsets that a lesson has found so far."""

from html import escape

from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.shapes import key
from ufim.model.words import braces, number
from ufim.textbook.steps import Found, Itemset

_IN_A_PIECE = 16


class Results:
    def __init__(self, title: str = "Frequent itemsets", legend: str = "Each with its expected support.") -> None:
        self.title, self.legend = title, legend
        self.found: list[Found] = []
        self._chips: dict[Itemset, str] = {}
        self._pieces: list[str] = []

    def __len__(self) -> int:
        return len(self.found)

    def add(self, step: Found, origin: str, figure: str = "") -> None:
        """It flies in from the thing with the key `origin`. A `figure` is shown in place of its support."""
        self.found.append(step)
        self._chips[step.itemset] = (
            f'<span class="result" data-key="{result_key(step.itemset)}" data-from="{origin}">'
            f"{escape(braces(sorted(step.itemset)))} <b>{escape(figure or number(step.support))}</b></span>"
        )
        if len(self) % _IN_A_PIECE == 1:
            self._pieces.append("")
        self._pieces[-1] += self._chips[step.itemset]

    def so_far(self, fresh: bool = False) -> list[Picture]:
        """For a frame's `aside`: nothing while there is none. If `fresh`, the last one is in focus."""
        pieces = list(self._pieces)
        if fresh:
            pieces[-1] = 'class="result focus"'.join(pieces[-1].rsplit('class="result"', 1))
        return [Picture("results", f"{self.title}: {len(self)}", tuple(pieces))] if pieces else []

    def whole(self) -> Picture:
        """All of them, by length and then by name."""
        ordered = sorted(self._chips, key=lambda itemset: (len(itemset), sorted(itemset)))
        lengths = dict.fromkeys(map(len, ordered))
        groups = ("".join(self._chips[each] for each in ordered if len(each) == length) for length in lengths)
        body = tuple(f'<div class="results">{group}</div>' for group in groups)
        return Picture("all-results", f"{self.title}: {len(self)}", body, self.legend)


def result_key(itemset: Itemset) -> str:
    return key("result", *sorted(itemset))
