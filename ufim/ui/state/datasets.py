"""The data that a state's keys stand for: samples, uploads and typed tables."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ufim.model.calibration import Calibration
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.samples import SAMPLES
from ufim.ui.server import browsers
from ufim.ui.server.sessions import visitor
from ufim.ui.state.fields import FIRST_SAMPLE, DataChoices, ExamplePage, Question
from ufim.ui.state.tab import current, this_tab
from ufim.ui.state.upload import Upload

TYPED = "typed"


@dataclass(frozen=True, eq=False)
class Dataset:
    """A database as the pages know it."""

    db: Database
    title: str
    key: str
    """Its name in the state and the address: a sample's key, or an upload's title and fingerprint."""
    choices: DataChoices
    """Controls change them in place."""
    sample: str | None = None
    """Its key in `ufim.samples.SAMPLES`, while it is that sample unchanged."""
    source: Mapping[str, Any] | None = None
    """The arguments of `ufim.read` that give it (`path`, `item` and so on), while it is a file unchanged."""
    upload: Upload | None = None
    """What it was read from, while its transactions are unchanged."""
    attribute_tables: tuple[Upload, ...] = ()
    calibration: Calibration | None = None
    """What turned its scores into probabilities."""
    earlier_keys: tuple[str, ...] = ()
    """Its keys before it was given attributes or read another way. Addresses in the history still hold them."""

    def as_loaded(self) -> "Dataset":
        """With no choice but its threshold. An address is read against this, so it must be the same for anyone."""
        return replace(self, choices=DataChoices(question=Question(min_count=self.min_count())))

    def has_files_of(self, other: "Dataset") -> bool:
        return bool(self.upload and other.upload and self.upload.files is other.upload.files)

    @property
    def megabytes(self) -> float:
        parts = [*vars(self.db).values(), *self.db.attributes.values()]
        size = sum(
            part.estimated_size() if hasattr(part, "estimated_size") else getattr(part, "nbytes", 0) for part in parts
        )
        files = (file for each in (self.upload, *self.attribute_tables) if each for file in each.files.values())
        return float(size + sum(map(len, files)) + sum(50 + len(name) for name in self.db.items)) / 1e6

    @property
    def name(self) -> str:
        """For the files that are made from it."""
        return self.sample or self.title

    @property
    def question(self) -> Question:
        return self.choices.question

    def min_count(self) -> float:
        """The threshold in transactions."""
        return self.question.count(self.total)

    def min_support(self) -> float:
        """The threshold as a share of the transactions, to four digits."""
        return min(max(float(f"{self.min_count() / self.total:.4g}"), 1e-8), 1.0)

    @property
    def total(self) -> float:
        return self.db.total_weight or 1


def loaded() -> Dataset:
    """The visitor's data: a sample, until they load their own."""
    state = current()
    if original(state.loaded) is None:
        state.loaded = held_key(state.loaded) or FIRST_SAMPLE
    data = _with_choices(state.loaded)
    state.shown[this_tab().page] = data.key
    return data


def load(data: Dataset) -> None:
    """Make this the visitor's data on every page, and free what was computed from the old."""
    tab = this_tab()
    if not data.sample:
        replaced = [each for each in tab.browser.uploads.values() if data.has_files_of(each)]
        earlier = tuple(key for each in replaced for key in (*each.earlier_keys, each.key))
        browsers.hold(tab.browser, replace(data.as_loaded(), earlier_keys=earlier))
    tab.state.datasets[data.key] = data.choices
    use(data.key)


def use(key: str) -> None:
    """Make a sample, or an upload that this browser holds, the loaded data."""
    state = current()
    state.loaded = key
    for _, page in state:
        if isinstance(page, ExamplePage) and page.source != "My data":
            page.source = None
    visitor().cache.clear()


def example(key: str) -> Dataset:
    """A sample with its own question, which starts as its source has it."""
    return _with_choices(key)


def original(key: str) -> Dataset | None:
    """A sample, or an upload that this browser holds, before anything was chosen for it."""
    return sample_dataset(key) if key in SAMPLES else browsers.held(this_tab().browser).get(key)


def held_key(key: str) -> str | None:
    """The key under which this browser holds that upload, perhaps with another title or in a later reading."""
    held = browsers.held(this_tab().browser)
    same = (each.key for each in held.values() if key[-9:] == each.key[-9:] or key in each.earlier_keys)
    return key if key in held else next(same, None)


def new_dataset(db: Database, title: str, progress: Progress, source: Mapping[str, Any] | None = None) -> Dataset:
    """New data, with a threshold at which it gives a useful result."""
    from ufim.analysis.threshold import useful_min_count

    choices = DataChoices(question=Question(min_count=useful_min_count(db, progress)))
    return Dataset(db, title, key_of(db, title), choices, source=source)


def edited(data: Dataset, db: Database, title: str) -> Dataset:
    """The data after a change. What was chosen carries over, but for names that it no longer has."""
    choices = data.choices.model_copy(deep=True, update={"excerpts": {}})
    for _, part in choices:
        for name, value in part if not isinstance(part, dict) else ():
            if value and (name == "dragged" or _names_something_else(db, name, value)):
                setattr(part, name, type(part).model_fields[name].get_default())
    return Dataset(db, title, key_of(db, title), choices)


def key_of(db: Database, title: str) -> str:
    """The title, and eight digits that tell whether a colleague has loaded the same data. They reveal none of it."""
    digest = hashlib.sha256(repr((db.items, [(name, each.tolist()) for name, each in db.attributes.items()])).encode())
    digest.update("".join(map(repr, db.exclusive)).encode())
    for array in (db.offsets, db.item_ids, db.probabilities):
        digest.update(array.data if array.flags.c_contiguous else array.tobytes())
    return f"{title[:100]}~{digest.hexdigest()[:8]}"


def _names_something_else(db: Database, field: str, value: Any) -> bool:
    try:
        if field in ("where", "pinned"):
            Task(db, Query(min_count=1, where=value))
        elif field in (
            "include",
            "exclude",
            "holding",
            "consequent",
            "inspected",
            "lattice",
            "itemset",
            "also_followed",
        ):
            db.ids_of(value)
    except UfimError:
        return True
    return False


def _with_choices(key: str) -> Dataset:
    data = original(key)
    assert data is not None
    return replace(data, choices=current().datasets.setdefault(key, data.choices.model_copy(deep=True)))


@cache
def sample_dataset(key: str) -> Dataset:
    sample = SAMPLES[key]
    return Dataset(sample.load(), sample.title, key, DataChoices(question=Question(**sample.keywords)), sample=key)
