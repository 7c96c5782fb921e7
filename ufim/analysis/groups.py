"""Itemsets' shares, group by group. docs/statistics.md gives the method."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ufim.analysis.counting import Given, can_occur, counted_in
from ufim.analysis.grouping import Columns, check_unweighted, clusters_of, group_by, interval_width
from ufim.analysis.p_values import q_values
from ufim.analysis.shares import Sums, difference_p_values
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.pearson import ROUNDING
from ufim.model.progress import Progress, silent
from ufim.model.query import DEFAULT_LIMIT
from ufim.model.words import counted


@dataclass(frozen=True, eq=False, repr=False)
class GroupShares(Itemsets):
    """A row for each itemset and group. The supports are those within the group."""

    _ROW = "row"

    @property
    def support(self) -> Floats:
        return self.expected_support / self.extra["transactions"]

    def _preview(self) -> dict[str, Any]:
        return {"group": self["group"], "transactions": self["transactions"], "support": self.support, **self.extra}


def compare(
    db: Database, found: Given, *, by: Columns, cluster: Columns = None, progress: Progress = silent
) -> GroupShares:
    """Each itemset's share of each group's transactions, and whether that differs from the rest by more than chance.

    The columns are `group`, its `transactions`, the 95% interval from `support_low` to `support_high`, the share's
    `ratio` to that of all other groups together, `p_value` and `q_value`.

    Args:
        by: Columns of `db.info`, or hour, weekday, date, week or month.
        cluster: The same kind of names. Transactions that agree in these are not independent of each other.
    """
    from ufim.engine import group_sums

    result = counted_in(db, found, progress)
    check_unweighted(db)
    groups, clusters = group_by(db, by), clusters_of(db, cluster)
    if not groups.columns:
        raise UfimError("Name a column to compare by, such as a site or a month.")
    if (count := len(groups.sizes)) < 2:
        raise UfimError(f"All transactions have the same {groups.title}, so there is nothing to compare.")
    if len(result) * count > DEFAULT_LIMIT:
        raise UfimError(
            f"{counted(len(result), 'itemset')} in {count:,} groups make more than {DEFAULT_LIMIT:,} rows. "
            "Compare fewer itemsets, or by a column of fewer values."
        )
    blocks, answers = _Blocks(groups.codes, clusters.codes if clusters else None), np.zeros((5, len(result), count))
    is_possible = can_occur(db, result)

    def take(positions: Ints, sums: Floats) -> None:
        answers[:, positions] = blocks.measure(sums * is_possible[positions, None, None])

    group_sums(db, result, blocks.codes, take, progress)
    total, low, high, ratio, p_value = answers.reshape(5, -1)
    rows = result.take(np.repeat(np.arange(len(result)), count))
    dealt = f"whole clusters of one {clusters.title} were" if clusters else "transactions were"
    note = f"Each {groups.title} is compared with all others. Chance here means that {dealt} dealt to them at random."
    return GroupShares(rows.task, rows.offsets, rows.item_ids, total, rows.algorithm, notes=(note,)).with_columns(
        group=np.tile(np.array(groups.labels, object), len(result)),
        transactions=np.tile(groups.sizes, len(result)),
        support_low=low,
        support_high=high,
        ratio=ratio,
        p_value=p_value,
        q_value=q_values(p_value),
    )


class _Blocks:
    """A block is the transactions that one cluster has in one group, or a whole group if there are no clusters."""

    def __init__(self, groups: Ints, clusters: Ints | None) -> None:
        self.has_clusters, n_clusters = clusters is not None, 1 if clusters is None else clusters.max() + 1
        keys, self.codes = np.unique(groups * n_clusters + (0 if clusters is None else clusters), return_inverse=True)
        self.groups, self.clusters = np.divmod(keys, n_clusters)
        self.sizes, self.group_sizes = np.bincount(self.codes).astype(float), np.bincount(groups).astype(float)

    def measure(self, sums: Floats) -> tuple[Floats, ...]:
        """From sums by itemset, power and block: support, interval, ratio and p-value, by itemset and group."""
        n, by_group = self.group_sizes, self._by_group(sums).swapaxes(0, 1)
        inside = Sums(n, *by_group)
        rest = Sums(n.sum() - n, *(by_group.sum(axis=2, keepdims=True) - by_group))
        share, spread = inside.total / n, inside.squares - inside.total**2 / n
        units, design_effect = n, np.ones(share.shape)
        if self.has_clusters:
            units = np.bincount(self.groups).astype(float)
            between = self._by_group((sums[:, 0] - self.sizes * share[:, self.groups]) ** 2)
            spread = np.maximum(spread, between * units / np.maximum(units - 1, 1))
            design_effect = self._design_effect(sums[:, 0], inside)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = share / (rest.total / rest.transactions)
        low, high = _interval(share, spread, n, units)
        return inside.total, low, high, ratio, difference_p_values(inside, rest, design_effect)

    def _by_group(self, by_block: Floats) -> Floats:
        return np.add.reduceat(by_block, np.searchsorted(self.groups, np.arange(len(self.group_sizes))), axis=-1)

    def _design_effect(self, totals: Floats, inside: Sums) -> Floats:
        """d for r = (in the group or not, less the group's part of the data) × (chance, less its mean)."""
        from scipy.sparse import csr_array

        n, part = self.group_sizes, self.group_sizes / self.group_sizes.sum()
        mean = inside.total.sum(axis=1, keepdims=True) / n.sum()
        excess = totals - self.sizes * mean
        cluster_excess = excess @ csr_array((np.ones(len(self.sizes)), (np.arange(len(self.sizes)), self.clusters)))
        cluster_sizes = np.bincount(self.clusters, self.sizes)
        mean_r = self._by_group(excess) / n.sum()

        # A cluster's sum of r is its excess in the group, less a part of all its excess, less its share of the mean.
        outside = part[self.groups] * cluster_excess[:, self.clusters]
        outside += mean_r[:, self.groups] * cluster_sizes[self.clusters]
        together = (
            self._by_group(excess * (excess - 2 * outside))
            + part**2 * (cluster_excess**2).sum(axis=1, keepdims=True)
            + 2 * part * mean_r * (cluster_excess @ cluster_sizes)[:, None]
            + mean_r**2 * (cluster_sizes**2).sum()
        )
        deviations = inside.squares - 2 * mean * inside.total + n * mean**2
        apart = (1 - 2 * part) * deviations + part**2 * deviations.sum(axis=1, keepdims=True) - n.sum() * mean_r**2
        varies = apart > ROUNDING * inside.squares
        return np.divide(together, apart, out=np.ones(apart.shape), where=varies).clip(1)


def _interval(share: Floats, spread: Floats, n: Floats, units: Floats) -> tuple[Floats, Floats]:
    """Wilson's interval, for as many certain and independent transactions as would vary as much as these.

    One more unit that surely holds the itemset enters that count, so that a group where it never occurs has one too.
    """
    share = share.clip(0, 1)
    size = n * (n * share * (1 - share) + 1) / (spread.clip(0) + n / units)
    ratio = interval_width(units) ** 2 / size
    middle, reach = share + ratio / 2, np.sqrt(ratio * share * (1 - share) + ratio**2 / 4)
    low, high = ((middle + sign * reach) / (1 + ratio) for sign in (-1, 1))
    return np.where(units > 1, low, 0).clip(0, share), np.where(units > 1, high, 1).clip(share, 1)
