"""A database that lies in shards. It can mine them apart, and measure given itemsets in all of them together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ufim import engine
from ufim.model.arrays import Floats, Ints, Mask, offsets_of, spanned
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.partitions.shards import Shards, measure_shard, mine_partition
from ufim.partitions.workers import Workers

CHANCES_AT_ONCE = 1 << 23
_LEAST_SHARE = 8  # transactions; at a lower threshold, chance alone floods a partition with candidates


@dataclass(frozen=True)
class ShardedDatabase:
    shards: Shards
    reject_below: float
    """The expected support below which an itemset is infrequent."""
    accept_from: float
    """The one from which it is frequent. It is higher only with `min_probability`."""
    workers: Workers
    progress: Progress

    @property
    def task(self) -> Task:
        return self.shards.task

    def partitions_for(self, threshold: float) -> int:
        """How many partitions to mine at their shares of this threshold. A partition is one shard, or several."""
        return max(1, min(self.shards.count, int(threshold / _LEAST_SHARE)))

    def mine_each(self, query: Query, partitions: int) -> Iterator[Itemsets]:
        groups = [range(first, self.shards.count, partitions) for first in range(partitions)]
        return self.workers.map(mine_partition, groups, (self.shards, query), "Mining partitions")

    def supports(self, itemsets: Itemsets) -> Floats:
        return reduce(np.add, self._in_each_shard(engine.supports, itemsets, "Counting candidates"))

    def are_frequent(self, counted: Itemsets) -> Mask:
        """`counted` has the expected supports in all the data. Those decide most itemsets."""
        frequent = counted.expected_support >= self.accept_from
        undecided = ~frequent & (counted.expected_support >= self.reject_below)
        if undecided.any():
            frequent[undecided] = self.probabilities(counted.take(undecided))[1] >= self.task.whole_count
        return frequent

    def probabilities(self, itemsets: Itemsets) -> tuple[Floats, Ints]:
        """As `engine.probabilities`. They do not add up over shards, so the chances are gathered, a batch at a time."""
        doing = "Computing probabilities"
        sizes = reduce(np.add, self._in_each_shard(engine.occurrences, itemsets, doing))
        batches = np.cumsum(sizes) // CHANCES_AT_ONCE
        tails, counts = np.empty(len(itemsets)), np.empty(len(itemsets), np.int64)
        for batch in np.unique(batches):
            rows = batches == batch
            chances = _joined(self._in_each_shard(engine.chances, itemsets.take(rows), doing), sizes[rows])
            tails[rows], counts[rows] = engine.probabilities_from(chances, self.task, self.progress)
        return tails, counts

    def _in_each_shard(self, measure: Callable[..., Any], itemsets: Itemsets, doing: str) -> Iterator[Any]:
        return self.workers.map(measure_shard, range(self.shards.count), (self.shards, measure, itemsets), doing)


def _joined(parts: Iterator[engine.Chances], sizes: Ints) -> engine.Chances:
    whole = engine.Chances(offsets_of(sizes), np.empty(sizes.sum()))
    ends = whole.offsets[:-1]
    for part in parts:
        starts, ends = ends, ends + np.diff(part.offsets)
        whole.values[spanned(starts, ends)[1]] = part.values
    return whole
