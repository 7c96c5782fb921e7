"""Load data that ufim makes itself: a sample, or synthetic transactions."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress
from ufim.samples import SAMPLES
from ufim.synthetic import generate, with_random_probabilities
from ufim.ui import state
from ufim.ui.jobs import run_job
from ufim.ui.views.data.upload import set_pending
from ufim.ui.widgets.text import say

MOST_CELLS = 30_000_000
_MODELS = {"uniform": "Uniform", "gaussian": "Gaussian", "k-valued": "k distinct values", "certain": "All certain"}


def pick_sample() -> None:
    key = st.selectbox(
        "Sample",
        sorted(SAMPLES, key=lambda key: not SAMPLES[key].synthetic),
        format_func=lambda key: SAMPLES[key].title,
    )
    say(SAMPLES[key].story)
    if st.button("Load sample", type="primary"):
        state.load(state.example(key))
        set_pending(None)


def generator() -> None:
    with st.container(horizontal=True, wrap=False):
        size = st.number_input("Transactions", 1, 10_000_000, 10_000, 10_000)
        length = st.number_input("Mean length", 1, 1000, 10)
        items = st.number_input("Items", 1, 100_000, 1000, 100)
    with st.container(horizontal=True, wrap=False):
        batches = st.number_input("Batches", 1, 10_000, 10)
        drift = st.number_input(
            "Drift", 0.0, 1.0, 0.0, 0.1, help="The share of patterns whose popularity changes with each batch."
        )
        seed = st.number_input("Seed", 0, 1_000_000, 0)
    with st.container(horizontal=True, wrap=False):
        model = _probability_model()
    model["seed"] = seed
    with st.container(horizontal=True):
        make = st.button(
            "Generate",
            type="primary",
            help="Synthetic transactions in the manner of IBM Quest, with a price for each item.",
        )
        overlay = st.button(
            "Only draw probabilities",
            help="Keep the loaded transactions, and draw their probabilities from this model.",
        )
    if make:
        if size * length > MOST_CELLS:
            raise UfimError(f"The explorer makes up to {MOST_CELLS:,} cells. For more, use the command ufim generate.")
        shape: dict[str, Any] = {"mean_length": length, "items": items, "batches": min(batches, size), "drift": drift}
        _load(f"Synthetic data, seed {seed}", lambda progress: generate(size, **shape, **model, progress=progress))
    if overlay:
        data = state.loaded()
        title = data.title.removesuffix(" (synthetic probabilities)") + " (synthetic probabilities)"
        _load(title, lambda progress: with_random_probabilities(data.db, **model))


def _load(title: str, make: Callable[[Progress], Database]) -> None:
    # Each click is a new question, so that one Cancel does not stand for the next.
    state.load(run_job("generate", object(), lambda progress: state.new_dataset(make(progress), title, progress)))
    set_pending(None)


def _probability_model() -> dict[str, Any]:
    name = st.selectbox("Probabilities", _MODELS, format_func=_MODELS.__getitem__)
    model: dict[str, Any] = {"probabilities": name}
    if name != "certain":
        model["mean"] = st.number_input("Mean", 0.01, 1.0, 0.5, 0.05)
    if name == "gaussian":
        model["variance"] = st.number_input("Variance", 0.0, 10.0, 0.04)
    if name == "k-valued":
        model["values"] = st.number_input("Values", 1, 1000, 5)
    return model
