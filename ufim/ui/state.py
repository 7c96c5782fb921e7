"""The data and settings that follow a visitor from page to page. All of it lives in that visitor's own session."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.samples import SAMPLES
from ufim.ui.server.sessions import session_store

FIRST_SAMPLE = "garage"


@dataclass(frozen=True, eq=False)
class Dataset:
    """A database as the pages know it."""

    db: Database
    title: str
    settings: dict[str, Any]
    """The keywords of `ufim.mine` as the visitor last set them for this data. Controls change it in place."""
    sample: str | None = None
    """Its key in `ufim.samples.SAMPLES`, while it is that sample unchanged."""
    source: Mapping[str, Any] | None = None
    """The arguments of `ufim.read` that give it (`path`, `item` and so on), while it is a file unchanged."""
    key: str = field(default_factory=lambda: uuid4().hex[:8])
    """Put this in a widget's key to make the widget start afresh with other data."""
    page_state: dict[str, Any] = field(default_factory=dict)
    """What pages keep for this data alone. It is freed with the data."""

    def min_count(self, total: float | None = None) -> float:
        """The threshold in transactions. A share refers to `total` of them, or else to all."""
        return float(self.settings.get("min_count") or self.settings["min_support"] * (total or self.total))

    def min_support(self) -> float:
        """The threshold as a share of the transactions, to four digits."""
        share = self.settings.get("min_support") or self.settings["min_count"] / self.total
        return min(max(float(f"{share:.4g}"), 1e-8), 1.0)

    @property
    def total(self) -> float:
        return self.db.total_weight or 1


def loaded() -> Dataset:
    """The visitor's data: a sample, until they load their own."""
    if "loaded" not in session_store():
        session_store()["loaded"] = example(FIRST_SAMPLE)
    return session_store()["loaded"]


def load(data: Dataset) -> None:
    """Replace the visitor's data, and free what was computed from the old."""
    session_store()["loaded"] = data
    session_store().pop("memo", None)


def new_dataset(db: Database, title: str, progress: Progress, source: Mapping[str, Any] | None = None) -> Dataset:
    """New data, with a threshold at which it gives a useful result."""
    from ufim.analysis.threshold import useful_min_count

    return Dataset(db, title, {"min_count": useful_min_count(db, progress)}, source=source)


def edited(data: Dataset, db: Database, title: str) -> Dataset:
    """The data after a change. Its settings carry over, but for conditions on names that it no longer has."""
    settings = dict(data.settings)
    for name in ("where", "include", "exclude"):
        try:
            Task(db, Query(min_count=1, **{name: settings.get(name)}))  # type: ignore[arg-type]
        except UfimError:
            del settings[name]
    return Dataset(db, title, settings)


def example(key: str) -> Dataset:
    """A sample with its own settings, which start as its source has them."""
    examples = session_store().setdefault("examples", {})
    if key not in examples:
        sample = SAMPLES[key]
        examples[key] = Dataset(sample.load(), sample.title, dict(sample.keywords), sample=key)
    return examples[key]


def bind(store: dict[str, Any], name: str, default: Any, key: str) -> dict[str, Any]:
    """Keywords that tie a widget to `store[name]`, both ways: `st.toggle("Maximal", **bind(settings, ...))`."""
    # Set on every run: a widget in a closed popover knows only what the latest run sent it.
    st.session_state[key] = store.get(name, default)
    return {"key": key, "on_change": lambda: store.update({name: st.session_state[key]})}


def bind_setting(data: Dataset, name: str, default: Any = None) -> dict[str, Any]:
    """`bind`, for one of the data's settings: `st.toggle("Maximal", **bind_setting(data, "maximal", False))`."""
    return bind(data.settings, name, default, f"{name}-{data.key}")
