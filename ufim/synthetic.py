"""Synthetic data in the manner of IBM Quest (Agrawal and Srikant 1994), as in chapter 6 of Hao 2010."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np

from ufim.model.arrays import Floats, Ids, Ints, offsets_of, row_of_cell, take_rows
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent

MODELS = ("uniform", "gaussian", "k-valued", "certain")
MAX_CELLS = 300_000_000
MAX_ITEMS = 1_000_000

_MOST_PATTERNS = 10_000
_BLOCK_CELLS = 200_000
_CALIBRATION_CELLS = 40_000
_MAX_DRAWS_PER_ITEM = 20


def generate(
    size: int = 10_000,
    *,
    mean_length: float = 10,
    items: int = 1_000,
    seed: int = 0,
    probabilities: str = "uniform",
    mean: float = 0.5,
    variance: float = 0.04,
    values: int = 5,
    decimals: int | None = None,
    attributes: Mapping[str, tuple[float, float]] | None = None,
    batches: int | None = None,
    drift: float = 0.0,
    progress: Progress = silent,
) -> Database:
    """Generate transactions from overlapping patterns of about four items. The same seed gives the same data.

    Args:
        size: The number of transactions.
        mean_length: The mean number of items in a transaction.
        items: The number of items.
        probabilities: The model. This and the next four are described in `with_random_probabilities`.
        attributes: The range of each item attribute, drawn uniformly. The default is `{"price": (1, 100)}`.
        batches: Mark this many equal batches, for `db.batches()`.
        drift: The share of the patterns whose popularity is drawn anew with each batch.

    >>> db = generate(1000, mean_length=5, items=50, probabilities="k-valued", values=2)
    >>> len(db), len(db.items), sorted(set(db.probabilities.tolist()))
    (1000, 50, [0.25, 0.75])
    """
    _check("size", size, 1, MAX_CELLS, whole=True)
    _check("items", items, 1, MAX_ITEMS, whole=True)
    _check("mean_length", mean_length, 1, items)
    _check("drift", drift, 0, 1)
    _check_model(probabilities, mean, variance, values, decimals, seed)
    if batches is not None:
        _check("batches", batches, 1, size, whole=True)
    if drift and (batches or 1) == 1:
        raise UfimError("drift needs several batches. Say how many with batches=.")
    if size * mean_length > MAX_CELLS:
        raise UfimError(f"That is over {MAX_CELLS:,} cells. Lower size or mean_length.")
    pattern_rng, row_rng, attribute_rng = np.random.default_rng(seed).spawn(3)
    columns = _attributes(attribute_rng, items, {"price": (1, 100)} if attributes is None else attributes)
    patterns = _Patterns.draw(pattern_rng, items, mean_length)
    draws = _draws_for_mean_length(patterns, pattern_rng, mean_length)
    bounds = np.linspace(0, size, (batches or 1) + 1).round().astype(np.int64)
    step = math.ceil(_BLOCK_CELLS / draws)
    blocks = []
    for start, end in pairwise(bounds.tolist()):
        for at in range(start, end, step):
            progress(at / size, "Generating transactions")
            blocks.append(patterns.transactions(row_rng, min(step, end - at), draws))
        patterns = patterns.drifted(pattern_rng, drift)
    lengths, ids = map(np.concatenate, zip(*blocks, strict=True))
    names = tuple(f"i{number:0{len(str(items))}}" for number in range(1, items + 1))
    db = Database(names, offsets_of(lengths), ids, np.ones(len(ids)), columns)
    if batches:
        import polars as pl

        db = replace(db, batch_keys=pl.Series(row_of_cell(bounds) + 1))
    return with_random_probabilities(
        db, probabilities, mean=mean, variance=variance, values=values, decimals=decimals, seed=seed
    )


SHOP_PATTERNS = {"Heatwave": ("ice cream", "sun cream"), "Rain": ("soup", "umbrella"), "Match day": ("crisps", "pizza")}
_STAPLES = {"apples": 0.3, "bread": 0.5, "eggs": 0.25, "milk": 0.45}
_RARELY, _IN_A_PATTERN = 0.08, 0.4


def shop_batch(rng: np.random.Generator, running: Collection[str], size: int = 200) -> Database:
    """One batch of an endless stream of baskets. Each of `SHOP_PATTERNS` that is `running` is in 40% of them.

    >>> len(shop_batch(np.random.default_rng(0), ["Rain"]))
    200
    """
    shares = _STAPLES | {item: _RARELY for items in SHOP_PATTERNS.values() for item in items}
    present = {item: rng.random(size) < share for item, share in shares.items()}
    for name in sorted(running):
        follows = rng.random(size) < _IN_A_PATTERN
        present |= {item: present[item] | follows for item in SHOP_PATTERNS[name]}
    rows, codes = np.nonzero(np.column_stack(list(present.values())))
    return Database.from_cells(size, list(present), rows, codes, rng.uniform(0.7, 1, len(rows)).round(2))


def with_random_probabilities(
    db: Database,
    probabilities: str = "uniform",
    *,
    mean: float = 0.5,
    variance: float = 0.04,
    values: int = 5,
    decimals: int | None = None,
    seed: int = 0,
) -> Database:
    """The same transactions, with each item's probability drawn from a model.

    Args:
        probabilities: `"uniform"` on the widest range within (0, 1] that has this mean; `"k-valued"`, evenly spaced
            over that range; `"gaussian"`, clipped to (0, 1]; or `"certain"`.
        mean: The mean probability; for the Gaussian, before clipping.
        variance: The Gaussian's variance, before clipping.
        values: The k of `"k-valued"`.
        decimals: Probabilities are rounded to this many places. Fewer make smaller UF-trees. By default, uniform and
            Gaussian draws have 2, and the k values stay evenly spaced.
    """
    _check_model(probabilities, mean, variance, values, decimals, seed)
    rng, count, half_width = np.random.default_rng([seed, 1]), len(db.item_ids), min(mean, 1 - mean)
    if probabilities == "certain":
        chances = np.ones(count)
    elif probabilities == "k-valued":
        levels = mean + half_width * ((2 * np.arange(values) + 1) / values - 1)
        chances = rng.choice(_rounded_apart(levels, decimals), count)
    else:
        uniform = probabilities == "uniform"
        chances = (
            rng.uniform(mean - half_width, mean + half_width, count)
            if uniform
            else rng.normal(mean, variance**0.5, count)
        )
        chances = _rounded(chances, decimals or 2)
    return replace(db, probabilities=chances)


def _rounded(chances: Floats, decimals: int) -> Floats:
    """In place, and kept within (0, 1]."""
    return chances.round(decimals, out=chances).clip(1 / 10**decimals, 1, out=chances)


def _rounded_apart(levels: Floats, decimals: int | None) -> Floats:
    """The k values, rounded; or a refusal if that would leave fewer than k."""
    exact = _rounded(levels, 12)
    rounded = exact if decimals is None else _rounded(exact.copy(), decimals)
    if len(np.unique(rounded)) < len(np.unique(exact)):
        raise UfimError(f"decimals must be above {decimals} to keep {len(levels):,} evenly spaced values apart.")
    return rounded


@dataclass(frozen=True)
class _Patterns:
    """Itemsets that transactions are filled with."""

    n_items: int
    offsets: Ints
    item_ids: Ints
    popularity: Floats
    corruption: Floats
    """Quest's corruption level: the chance that an item of the pattern is left out of a transaction."""

    @classmethod
    def draw(cls, rng: np.random.Generator, n_items: int, mean_length: float) -> "_Patterns":
        count = min(2 * n_items, _MOST_PATTERNS)
        offsets = offsets_of(1 + rng.poisson(min(3, mean_length), count))
        weights = rng.exponential(size=n_items) + 0.02
        ids = rng.choice(n_items, offsets[-1], p=weights / weights.sum())
        # Each pattern takes some of its items from the one before, so that patterns overlap.
        for before, start, end in zip(offsets, offsets[1:], offsets[2:], strict=False):
            shared = min(int((end - start) * rng.exponential(0.5)), end - start - 1, start - before)
            ids[start : start + shared] = rng.permutation(ids[before:start])[:shared]
        unused = np.setdiff1d(np.arange(n_items), ids)[: len(ids) // 4]
        ids[rng.permutation(len(ids))[: len(unused)]] = unused
        return cls(n_items, offsets, ids, rng.exponential(size=count), rng.normal(0.2, 0.1, count).clip(0, 0.5))

    def drifted(self, rng: np.random.Generator, share: float) -> "_Patterns":
        count = len(self.popularity)
        return replace(
            self, popularity=np.where(rng.random(count) < share, rng.exponential(size=count), self.popularity)
        )

    def transactions(self, rng: np.random.Generator, count: int, mean_draws: float) -> tuple[Ints, Ids]:
        """Lengths and item ids. One long run of patterns is cut into transactions of Poisson lengths."""
        rows = np.repeat(np.arange(count), 1 + rng.poisson(mean_draws - 1, count))
        shares = self.popularity / self.popularity.sum()
        run = np.zeros(0, np.int64)
        while len(run) < len(rows):
            uses = rng.multinomial((len(rows) - len(run)) // 3 + 4, shares)
            chosen = rng.permutation(np.repeat(np.arange(len(uses)), uses))
            offsets, cells = take_rows(self.offsets, chosen)
            kept = rng.random(len(cells)) >= np.repeat(self.corruption[chosen], np.diff(offsets))
            run = np.r_[run, self.item_ids[cells[kept]]]
        keys = np.sort(rows * self.n_items + run[: len(rows)])
        distinct = np.r_[True, keys[1:] != keys[:-1]]
        return np.bincount(rows[distinct], minlength=count), (keys - rows * self.n_items)[distinct].astype(np.int32)


def _draws_for_mean_length(patterns: _Patterns, rng: np.random.Generator, mean_length: float) -> float:
    """How many items to draw for a transaction so that, without its repeats, it has the mean length."""
    draws = mean_length
    for _ in range(12):
        lengths, _ = patterns.transactions(rng, math.ceil(_CALIBRATION_CELLS / draws), draws)
        ratio = mean_length / lengths.mean()
        draws = min(max(1, draws * ratio**1.5), _MAX_DRAWS_PER_ITEM * mean_length)
        if abs(ratio - 1) < 0.005:
            break
    return draws


def _attributes(rng: np.random.Generator, count: int, ranges: Mapping[str, tuple[float, float]]) -> dict[str, Floats]:
    try:
        return {str(name): rng.uniform(low, high, count).round(2) for name, (low, high) in ranges.items()}
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise UfimError('Give each attribute a range from low to high, such as {"price": (1, 100)}.') from None


def _check_model(model: str, mean: float, variance: float, values: int, decimals: int | None, seed: int) -> None:
    if model not in MODELS:
        raise UfimError(f"probabilities must be one of {', '.join(MODELS)}, not {model!r}.")
    _check("mean", mean, 0.001, 1)
    _check("variance", variance, 0, 100)
    _check("values", values, 1, 1_000_000, whole=True)
    if decimals is not None:
        _check("decimals", decimals, 1, 15, whole=True)
    _check("seed", seed, 0, 2**63, whole=True)


def _check(name: str, value: Any, low: float, high: float, whole: bool = False) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real) or not low <= float(value) <= high:
        raise UfimError(f"{name} must be a {'whole ' * whole}number from {low:,} to {high:,}, not {value!r}.")
