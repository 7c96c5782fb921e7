"""The threshold, shown both as a share and as a count."""

from typing import Any

import streamlit as st

from ufim.model.words import number
from ufim.ui.state import Dataset

_STEPS_IN_A_DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
_COUNT_HELP = (
    "The papers' minsup. An itemset is frequent when its expected support reaches this. Expected support is the number "
    "of transactions that hold the itemset on average: the sum, over transactions, of the product of its probabilities."
)
_SHARE_HELP = "The same threshold as a percentage of all transactions. Changing either box changes the other."


def threshold_control(data: Dataset, *, total: float | None = None, slider: bool = False) -> dict[str, float]:
    """Linked boxes for the count and the share. Returns `min_count` or `min_support`, whichever was set last.

    `total` is the number of transactions that the share refers to, where that is not all of the data.
    """
    settings, total, count = data.settings, total or data.total, data.min_count(total)

    def binding(name: str, widget: str, value: float, scale: float = 1) -> dict[str, Any]:
        key = f"threshold-{widget}-{data.key}"
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: _set(settings, name, st.session_state[key] / scale)}

    if slider:
        st.select_slider(
            "Threshold (minsup)",
            _stops(float(data.db.item_supports.max(initial=1)), count),
            format_func="{:,.6g}".format,
            help="Slide left for more and rarer itemsets, right for fewer. The boxes below take any value.",
            **binding("min_count", "slider", count),
        )
    with st.container(horizontal=True, wrap=False):
        count_box = binding("min_count", "count", count)
        st.number_input("Minimum count", 0.0, step=_step(count), format="%g", help=_COUNT_HELP, **count_box)
        percent = float(f"{100 * count / total:.4g}")
        share_box = binding("min_support", "share", percent, 100)
        st.number_input("Share, %", 0.0, step=_step(percent), format="%g", help=_SHARE_HELP, **share_box)
    return {"min_support": settings["min_support"]} if settings.get("min_support") else {"min_count": count}


def minsup(data: Dataset, toolbar: Any) -> float:
    """The threshold in transactions. Its control is in a popover, to save height."""
    help = "The threshold: an itemset is frequent when its expected support reaches this many transactions."
    with toolbar.popover(f"minsup = {number(data.min_count())}", key="lesson-threshold", help=help):
        threshold_control(data, slider=True)
    return data.min_count()


def _set(settings: dict[str, Any], name: str, value: float) -> None:
    """Store a threshold. An invalid one is ignored, with a message."""
    if value <= 0:
        st.toast("A threshold must be above 0, or every itemset would be frequent.")
    elif name == "min_support" and value > 1:
        st.toast("A share is at most 100%. For a number of transactions, use “Minimum count”.")
    else:
        settings.pop("min_count", None)
        settings.pop("min_support", None)
        settings[name] = float(f"{value:.12g}")


def _step(value: float) -> float:
    """A tenth of the value's leading power of ten, so that the buttons suit 0.9 and 90,000 alike."""
    return 10.0 ** (int(f"{value:e}".partition("e")[2]) - (value >= 1))


def _stops(highest: float, current: float) -> list[float]:
    """Round counts, evenly spread in ratio, from just above the commonest item down through up to three decades."""
    lowest = max(highest / 1000, min(highest / 10, 0.1))
    top = int(f"{highest:e}".partition("e")[2])
    stops = [float(f"{step}e{power}") for power in range(top - 3, top + 2) for step in _STEPS_IN_A_DECADE]
    return sorted({current, *(stop for stop in stops if lowest <= stop <= highest * 1.25)})
