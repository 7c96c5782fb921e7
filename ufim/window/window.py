"""The latest batches of a stream."""

import os
from collections import Counter, deque
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from ufim.mining import annotated
from ufim.model.database import Database
from ufim.model.errors import UfimError, suggestion
from ufim.model.exclusive import Groups, check_sums, merged
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.sliding import SlidingDatabase, without_transactions
from ufim.model.task import Task
from ufim.textbook.registry import ALGORITHMS, Family, of_families
from ufim.textbook.sliding_tree import SlidingTree
from ufim.window.tracking import Held, Tracker


class Window:
    """The latest batches of a stream. `add` slides it on, and `mine` takes the keywords of `ufim.mine`.

    Args:
        size: How many batches it holds. `None` makes a landmark window, which never forgets.
        algorithm: `"auto"`, `"suf-growth"` or `"uf-streaming"`.
        pre_min_count: UF-streaming's preMinsup, the threshold within one batch. At `min_count / size` or below,
            every frequent itemset is in the result or in its `undecided`.
        pre_min_support: preMinsup as a share of each batch instead. It is safe at `min_support` or below.
        decay: Makes a batch of age a weigh `decay ** a`, in supports and in the number of transactions.

    >>> window = Window(2)
    >>> for rows in [[{"a": 0.9}], [{"a": 0.5, "b": 1.0}], [{"b": 0.5}]]:
    ...     window.add(Database.from_transactions(rows))
    ...     print(list(window.mine(min_count=1)))
    []
    [('a',), ('b',)]
    [('b',)]
    """

    def __init__(
        self,
        size: int | None,
        *,
        algorithm: str = "auto",
        pre_min_count: float | None = None,
        pre_min_support: float | None = None,
        decay: float | None = None,
    ) -> None:
        self.size, self.algorithm, self.decay = size, str(algorithm).lower(), decay
        self._check_shape()
        self._check_pre_minsup(pre_min_count, pre_min_support)
        numbers = {"pre_min_count": pre_min_count, "pre_min_support": pre_min_support, "decay": decay}
        self.settings: dict[str, Any] = {"size": size and int(size), "algorithm": self.algorithm}
        """The keywords that make a window like it."""
        self.settings |= {name: float(value) for name, value in numbers.items() if value}
        self.work: Counter[str] = Counter()
        """What the algorithm has counted so far, in adding and in mining."""
        self.tree: SlidingTree | None = None
        """The SUF-tree or the UF-stream."""
        if size and (tree_type := ALGORITHMS[self.algorithm].window_tree):
            pre_minsup = {"pre_min_count": pre_min_count, "pre_min_support": pre_min_support}
            self.tree = tree_type(int(size), **{name: value for name, value in pre_minsup.items() if value})
        # The transactions are held for every algorithm, so that a result can be explained and give rules.
        self._held: deque[Held] = deque()  # without the empty ones
        self._newest = 0
        # Batches are joined only when the database is asked for, so that adding one costs the same in any window.
        self._joined = SlidingDatabase.empty()
        self._arrived: list[Database] = []
        self._left = 0
        self._exclusive: Groups = ()
        self.tracker = Tracker(decay)

    @classmethod
    def for_query(cls, query: Query, size: int | None, **options: Any) -> "Window":
        """A window that can answer this query. Unless given one, UF-streaming gets the highest safe preMinsup."""
        given = {name: value for name, value in options.items() if value is not None}
        has_pre_minsup = "pre_min_count" in given or "pre_min_support" in given
        if str(given.get("algorithm")).lower() == "uf-streaming" and not has_pre_minsup:
            given |= safe_pre_minsup(query, size)
        window = cls(size, **given)
        window._check_query(query)
        return window

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Window":
        """A window that `save` wrote, or that of the file which `ufim stream --state` keeps."""
        from ufim.formats import archive
        from ufim.window.saving import KIND, restored_batches

        saved = archive.unpack(path, KIND)
        with archive.damage_refused(path):
            window, batches = cls(**saved.document["window"]), restored_batches(saved)
        for batch in batches[-(window.size or 0) :]:
            window.add(batch)
        return window

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a `.ufim` file. A failure leaves any earlier file as it was."""
        from ufim.formats import archive, writing
        from ufim.window.saving import KIND, stored_window, with_gaps

        if not archive.is_archive(path):
            raise UfimError('Give a path that ends in .ufim, as in window.save("feed.ufim").')
        batches = with_gaps(self._held, self._newest) or [without_transactions(self.database)]
        writing.save(archive.pack(KIND, *stored_window(self.settings, batches, self.database)), path)

    def __repr__(self) -> str:
        return f"<Window: {len(self.database):,} transactions, {self.algorithm}>"

    @property
    def database(self) -> Database:
        """The transactions in the window, oldest first, with their weights if it fades."""
        self._join()
        if self.decay is None or self.decay == 1 or not self._held:
            return self._joined.db
        numbers, sizes = np.array([(number, len(batch)) for number, batch in self._held]).T
        return replace(self._joined.db, weights=np.repeat(float(self.decay) ** (self._newest - numbers), sizes))

    def add(self, batch: Database, *, progress: Progress = silent) -> None:
        """Slide on by one batch, which may be empty. If that fails or is cancelled, the window stays as it was."""
        if not isinstance(batch, Database):
            raise UfimError("A batch is a Database. Cut one with db.batches, or make one with from_transactions.")
        if batch.weights is not None:
            raise UfimError("A batch cannot have weights of its own. To fade older batches, give the window a decay.")
        exclusive = self._groups_with(batch)
        if self.tree is not None:
            self.work.update(self.tree.add_batch(batch, progress))
        self._exclusive = exclusive
        self._newest += batch.span
        self._arrived.append(batch)
        if len(batch):
            self._held.append(Held(self._newest, batch))
        while self.size and self._held and self._held[0].number <= self._newest - self.size:
            self._left += len(self._held.popleft().batch)
        if len(self._arrived) == self.size:
            self._join()

    def mine(self, *, progress: Progress = silent, **keywords: Any) -> Itemsets:
        """The frequent itemsets of the window. UF-streaming's have an `upper_bound` column, and `undecided` ones."""
        if "algorithm" in keywords and str(keywords.pop("algorithm")).lower() != self.algorithm:
            raise UfimError(f"This window runs {self.algorithm}. Choose the algorithm as in Window(2, algorithm=…).")
        query = Query.of(keywords)
        self._check_query(query)
        db = self.database
        named = (*query.include, *query.exclude)
        absent = sorted(set(named).difference(db.items, db.item_columns["item"])) if named else []
        task = Task(db.over(tuple(sorted([*db.items, *absent]))) if absent else db, query)
        if self.tree is None:
            found = self.tracker.answer(task, self._held, self._newest, progress)
        else:
            found = annotated(self.tree.mine_window(task, progress))
        self.work.update(found.work)
        notes = [f'The window holds no item "{name}" just now.' for name in absent]
        return replace(found, notes=(*notes, *found.notes))

    def _groups_with(self, batch: Database) -> Groups:
        """The exclusive groups of the window and the batch, which the transactions of both must respect."""
        if batch.exclusive == self._exclusive:
            return self._exclusive
        groups = merged([*self._exclusive, *batch.exclusive])
        for part in (batch,) if groups == self._exclusive else (batch, self.database):
            check_sums(replace(part, exclusive=groups))
        return groups

    def _join(self) -> None:
        if self._arrived:
            self._joined, self._arrived, self._left = self._joined.slid(self._left, self._arrived), [], 0

    def _check_query(self, query: Query) -> None:
        if query.min_probability is not None and self.decay not in (None, 1):
            raise UfimError("min_probability counts whole transactions, so it cannot go with decay. Leave one out.")
        for keyword in ("top", "min_probability"):
            if getattr(query, keyword) is not None and self.algorithm != "auto":
                raise UfimError(f"{self.algorithm} does not take {keyword}. This can answer: auto.")

    def _check_shape(self) -> None:
        size, algorithm, decay = self.size, self.algorithm, self.decay
        known = of_families(Family.ENGINE, Family.STREAM)
        if algorithm not in known:
            raise UfimError(
                f'There is no stream algorithm "{algorithm}".{suggestion(algorithm, known)} '
                f"A window runs one of these: {', '.join(known)}."
            )
        if size is not None and not (_is_within(size, 2**62) and isinstance(size, Integral)):
            raise UfimError(f"A window's size is a whole number of batches, 1 or more, not {size!r}.")
        if decay is not None and not _is_within(decay, 1):
            raise UfimError(f"decay is a number above 0 and at most 1, not {decay!r}.")
        if algorithm != "auto" and (size is None or decay is not None):
            kind = "landmark window, which never forgets" if size is None else "window with decay"
            raise UfimError(f"{algorithm} needs a plain sliding window. For a {kind}, use the algorithm auto.")

    def _check_pre_minsup(self, count: Any, share: Any) -> None:
        if self.algorithm != "uf-streaming":
            if count is not None or share is not None:
                keyword = "pre_min_support" if count is None else "pre_min_count"
                raise UfimError(f"{keyword} is for uf-streaming alone: {self.algorithm} is exact, and needs none.")
        elif not ((share is None and _is_within(count, 2**62)) or (count is None and _is_within(share, 1))):
            raise UfimError(
                "uf-streaming needs one threshold for single batches: a pre_min_count above 0 (min_count divided by "
                "the window's size is safe), or a pre_min_support above 0 and at most 1 (min_support is safe)."
            )


def _is_within(value: Any, most: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) <= most


def safe_pre_minsup(query: Query, size: int | None) -> dict[str, float]:
    """The highest preMinsup at which UF-streaming stores every frequent itemset, minsup / w, as a `Window`'s keyword.

    >>> safe_pre_minsup(Query(min_count=0.9), 2), safe_pre_minsup(Query(min_support=0.1), 2)
    ({'pre_min_count': 0.45}, {'pre_min_support': 0.1})
    """
    if query.min_support is not None:
        return {"pre_min_support": query.min_support}
    return {"pre_min_count": (query.min_count or 1) / (size or 1)}
