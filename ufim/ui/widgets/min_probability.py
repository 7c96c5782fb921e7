"""The minimum probability, τ, alone or beside minsup."""

from typing import Any

import streamlit as st

from ufim.ui.state import Dataset, bind
from ufim.ui.widgets.threshold import minsup

_HELP = "An itemset is frequent when its true support reaches λ, which is minsup rounded up, with this probability."
_TAUS = (0.001, 0.01, *(step / 20 for step in range(1, 20)), 0.99, 0.999)


def tau_slider(data: Dataset, width: Any = "stretch") -> float:
    taus = sorted({*_TAUS, data.settings.get("min_probability", 0.9)})
    binding = bind(data.settings, "min_probability", 0.9, f"tau-{data.key}")
    return st.select_slider(
        "Minimum probability, τ", taus, format_func="{:g}".format, width=width, help=_HELP, **binding
    )


def minsup_and_tau(data: Dataset, toolbar: Any) -> dict[str, Any]:
    count = minsup(data, toolbar)
    with toolbar.popover(f"τ = {data.settings.get('min_probability', 0.9):g}", key="maximal-tau", help=_HELP):
        return {"min_count": count, "min_probability": tau_slider(data, width=320)}
