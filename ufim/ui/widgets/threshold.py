"""The threshold, shown both as a share and as a count."""

from typing import Any

import streamlit as st

from ufim.model.words import number
from ufim.samples import SAMPLES
from ufim.ui.state import Dataset, bind
from ufim.ui.state.datasets import original
from ufim.ui.state.fields import Question

_STEPS_IN_A_DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
_COUNT_HELP = (
    "The papers' minsup. An itemset is frequent when its expected support reaches this. Expected support is the number "
    "of transactions that hold the itemset on average: the sum, over transactions, of the product of its probabilities."
)


def threshold_control(
    data: Dataset, question: Question | None = None, *, total: float | None = None, slider: bool = False
) -> None:
    """Linked boxes for the count and the share, of the data's own question or of another.

    `total` is the number of transactions that the share refers to, where that is not all of the data.
    """
    asked, total = question or data.question, total or data.total
    count = float(asked.count(total))
    percent = float(f"{100 * count / total:.4g}")

    def binding(name: str, widget: str, value: float, scale: float = 1) -> dict[str, Any]:
        return bind(asked, name, shown=value, store=lambda typed: _set(asked, name, typed / scale), widget=widget)

    if slider:
        stops = _stops(float(data.db.item_supports.max(initial=1)), count)
        st.select_slider(
            "Threshold (minsup)",
            stops,
            format_func="{:,.6g}".format,
            help=_COUNT_HELP,
            **binding("min_count", "slider", count),
        )
    with st.container(horizontal=True, wrap=False):
        st.number_input("Minimum count", 0.0, step=_step(count), format="%g", **binding("min_count", "box", count))
        st.number_input(
            "Share, %", 0.0, step=_step(percent), format="%g", **binding("min_support", "box", percent, 100)
        )


def minsup(data: Dataset, toolbar: Any) -> float:
    """The threshold in transactions. Its control is in a popover, to save height."""
    with toolbar.popover(f"minsup = {number(data.min_count())}", key="lesson-threshold"):
        threshold_control(data, slider=True)
    return data.min_count()


def reset_button(data: Dataset, toolbar: Any) -> None:
    """The way back to a sample's own question. It is there only once that has been changed."""
    sample = original(data.key) if data.key in SAMPLES else None
    if sample and (data.question.model_dump() != sample.question.model_dump() or data.choices.maximal.tau):
        help = "Go back to this example's own threshold and conditions."
        if toolbar.button("Reset", icon=":material/undo:", type="tertiary", help=help):
            data.choices.question, data.choices.maximal.tau = sample.question.model_copy(deep=True), None
            st.rerun()


def _set(question: Question, name: str, value: float) -> None:
    """Store a threshold. An invalid one is ignored, with a message."""
    if value <= 0:
        st.toast("A threshold must be above 0, or every itemset would be frequent.")
    elif name == "min_support" and value > 1:
        st.toast("A share is at most 100%. For a number of transactions, use “Minimum count”.")
    else:
        setattr(question, name, float(f"{value:.12g}"))


def _step(value: float) -> float:
    """A tenth of the value's leading power of ten, so that the buttons suit 0.9 and 90,000 alike."""
    return 10.0 ** (int(f"{value:e}".partition("e")[2]) - (value >= 1))


def _stops(highest: float, current: float) -> list[float]:
    """Round counts, evenly spread in ratio, from just above the commonest item down through up to three decades."""
    lowest = max(highest / 1000, min(highest / 10, 0.1))
    top = int(f"{highest:e}".partition("e")[2])
    stops = [float(f"{step}e{power}") for power in range(top - 3, top + 2) for step in _STEPS_IN_A_DECADE]
    return sorted({current, *(stop for stop in stops if lowest <= stop <= highest * 1.25)})
