"""The minimum probability, τ, alone or beside minsup."""

from typing import Any

import streamlit as st

from ufim.ui.state import Dataset, bind
from ufim.ui.widgets.threshold import minsup

USUAL_TAU = 0.9
_HELP = "An itemset is frequent when its true support reaches λ, which is minsup rounded up, with this probability."
_TAUS = (0.001, 0.01, *(step / 20 for step in range(1, 20)), 0.99, 0.999)


def tau_slider(data: Dataset, width: Any = "stretch") -> float:
    tau = _tau(data)
    binding = bind(data.choices.maximal, "tau", tau)
    return st.select_slider(
        "Minimum probability, τ", sorted({*_TAUS, tau}), format_func="{:g}".format, width=width, help=_HELP, **binding
    )


def minsup_and_tau(data: Dataset, toolbar: Any) -> dict[str, Any]:
    count = minsup(data, toolbar)
    with toolbar.popover(f"τ = {_tau(data):g}", key="maximal-tau"):
        return {"min_count": count, "min_probability": tau_slider(data, width=320)}


def _tau(data: Dataset) -> float:
    return data.choices.maximal.tau or data.question.min_probability or USUAL_TAU
