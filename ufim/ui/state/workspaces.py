"""The state as a workspace, and back."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ufim.formats.workspace import Workspace
from ufim.model.progress import Progress
from ufim.samples import SAMPLES
from ufim.ui.server import browsers
from ufim.ui.state.datasets import Dataset, key_of, new_dataset, sample_dataset
from ufim.ui.state.fields import FIRST_SAMPLE, DataChoices, Part, State
from ufim.ui.state.tab import Tab

_FIRST_PAGE = "itemsets"


def data_to_save(tab: Tab) -> Dataset:
    """The visitor's own data, or else the example on show."""
    loaded, shown = tab.state.loaded, tab.state.shown.get(tab.page, "")
    key = shown if loaded == FIRST_SAMPLE and shown in SAMPLES else loaded
    return browsers.held(tab.browser).get(key) or sample_dataset(key if key in SAMPLES else FIRST_SAMPLE)


def workspace_of(tab: Tab) -> Workspace:
    """One data set, and everything that was chosen, but for other uploads, which it does not so much as name."""
    data, state = data_to_save(tab), tab.state.model_copy(deep=True)
    state.datasets = {key: each for key, each in state.datasets.items() if key == data.key or "~" not in key}
    state.shown = {}
    question = state.datasets.get(data.key, data.choices).question.keywords()
    explorer = {
        "title": data.title,
        "key": data.key,
        "page": tab.page,
        "state": state.model_dump(exclude_defaults=True),
    }
    return Workspace(data.db, question, explorer)


def opened(work: Workspace, title: str, progress: Progress) -> tuple[Dataset, State, str, list[str]]:
    """A workspace's data, state and page, and whatever of it could not be used."""
    saved, state, unusable = work.explorer, State(), list[str]()
    _fill(state, saved.get("state", {}), unusable)
    key = str(saved.get("key"))
    if key in SAMPLES and key_of(work.db, "") == key_of(sample_dataset(key).db, ""):
        data = sample_dataset(key)
    else:
        data = new_dataset(work.db, str(saved.get("title", title)), progress)
    choices = state.datasets.pop(key, None) or data.choices.model_copy(deep=True)
    _fill(choices.question, work.question, unusable)
    for each_key, each in {**state.datasets, data.key: choices}.items():
        if not (each.question.min_count or each.question.min_support):
            each.question.min_count = data.min_count() if each_key == data.key else 1
    state.datasets[data.key] = choices
    if not data.sample or state.loaded not in SAMPLES:
        state.loaded = data.key
    page = saved.get("page")
    is_page = isinstance(page, str) and isinstance(getattr(state, page, None), Part)
    return replace(data, choices=choices), state, str(page) if is_page else _FIRST_PAGE, unusable


def _fill(part: Part, values: Any, unusable: list[str]) -> None:
    """Set each field that can be set. One from another release costs that field alone."""
    for name, value in values.items() if isinstance(values, Mapping) else ():
        known = name in type(part).model_fields
        if known and isinstance(inner := getattr(part, name), Part):
            _fill(inner, value, unusable)
        elif known and name in ("datasets", "excerpts") and isinstance(value, Mapping):
            for key, each in value.items():
                _fill(getattr(part, name).setdefault(key, DataChoices()), each, unusable)
        elif not (known and _is_set(part, name, value)):
            unusable.append(f"{name} = {value}")


def _is_set(part: Part, name: str, value: Any) -> bool:
    with suppress(ValueError):
        setattr(part, name, value)
        return True
    return False
