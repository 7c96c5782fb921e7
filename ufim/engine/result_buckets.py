"""Dividing the results, while they are still in the logs, into buckets: stretches of result order of about one size.

An itemset's position in that order is judged by two numbers. Its key is its negated rank key, or zero for a log entry
that is no result. Its name key, made from its lowest ids, orders itemsets of equal key.

In the kernels, `ids` is each item number's id, and `name_keys` is room for the name key of each prefix of the path.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufim.engine.jit import entry, inlined, signed, unsigned
from ufim.engine.records import LogEntry, Records
from ufim.engine.results import rank_key
from ufim.engine.root import Root
from ufim.engine.state import paged
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Ids, Ints

LARGE = 1 << 20
"""Log entries, from which a result's memory matters."""
LISTING = "Listing the itemsets"

Labels = NDArray[np.int16]

_BUCKET_SIZE, _MAX_BUCKETS, _SAMPLES_PER_BUCKET = 1 << 14, 129, 32
_LOW_BITS, _NO_IDS = (1 << 32) - 1, (1 << 63) - 1


class Buckets(NamedTuple):
    labels: list[Labels]
    """For each log, each entry's bucket, or −1 if it is no result."""
    sizes: Ints
    """`sizes[log, bucket]`: how many itemsets, and how many items in all."""


def assign_buckets(logs: list[Records], cutoff: int, root: Root, pool: WorkerPool) -> Buckets:
    """The buckets of the itemsets that reach the cutoff."""
    entries = sum(map(len, logs))
    n_buckets = min(entries // _BUCKET_SIZE + 1, _MAX_BUCKETS)
    step = entries // (n_buckets * _SAMPLES_PER_BUCKET) | 1  # odd, since logs repeat patterns in powers of two

    def positions(log: Records) -> Ints:
        both_keys = np.empty((2, len(log)), np.int64)
        _fill_positions(log, root.ids, np.full(root.longest + 2, _NO_IDS), both_keys)
        return both_keys

    def cuts_from(samples: list[Ints]) -> Ints:
        sample = np.concatenate(samples, axis=1)
        sample = sample[:, sample[0] <= -max(cutoff, 1)]
        ranks = np.arange(1, n_buckets if sample.size else 0) * sample.shape[1] // n_buckets
        return np.ascontiguousarray(sample[:, np.lexsort(sample[::-1])[ranks]])

    # A sample of entries has the right keys. Name keys depend on the entries in between, so they take a full pass,
    # which is needed only if two cuts have the same key.
    cuts = cuts_from([positions(log[::step].copy()) for log in logs])
    if len(set(cuts[0])) < cuts.shape[1]:
        cuts = cuts_from(pool.map(lambda log: positions(log)[:, ::step].copy(), logs, LISTING))
    labels = [paged(len(log), np.int16, entries > LARGE) for log in logs]
    sizes = np.zeros((len(logs), cuts.shape[1] + 1, 2), np.int64)

    def label(at: int) -> None:
        _label(logs[at], cutoff, root.ids, np.full(root.longest + 2, _NO_IDS), cuts, labels[at], sizes[at])

    pool.map(label, range(len(logs)), LISTING)
    return Buckets(labels, sizes)


@entry
def _fill_positions(log: Records, ids: Ids, name_keys: Ints, positions: Ints) -> None:
    """Write each entry's key into the first row of `positions`, and its name key into the second."""
    for at, logged in enumerate(log):
        positions[0, at], positions[1, at] = _position(logged, ids, name_keys)


@entry
def _label(log: Records, cutoff: int, ids: Ids, name_keys: Ints, cuts: Ints, labels: Labels, sizes: Ints) -> None:
    """Write each entry's bucket into `labels`, or −1 if it is no result or below the `cutoff`, and add it to `sizes`.

    Each column of `cuts` is the position at which a bucket begins.
    """
    cut_keys, cut_name_keys = cuts[0], cuts[1]
    for at, logged in enumerate(log):
        (key, name_key), bucket = _position(logged, ids, name_keys), 0
        for cut in range(len(cut_keys)):  # in vector registers, this beats a binary search
            bucket += cut_keys[cut] < key
        while (
            bucket < len(cut_keys) and cut_keys[unsigned(bucket)] == key and cut_name_keys[unsigned(bucket)] <= name_key
        ):
            bucket += 1
        kept = key <= -max(cutoff, 1)
        labels[at] = bucket if kept else -1
        sizes[unsigned(bucket), 0] += kept
        sizes[unsigned(bucket), 1] += kept * (logged.level + 1)


@inlined
def _position(logged: LogEntry, ids: Ids, name_keys: Ints) -> tuple[int, int]:
    """The key and the name key of the path after this entry of the log."""
    name_key = _with_id(name_keys[unsigned(logged.level)], signed(ids[unsigned(logged.number)]))
    name_keys[unsigned(logged.level + 1)] = name_key
    return -rank_key(logged.support, logged.level + 1) * (logged.support > 0), name_key


@inlined
def _with_id(name_key: int, item: int) -> int:
    """An itemset's name key, with one more id. Among itemsets of one length, it never falls as their names rise.

    The high half is the lowest id. The low half has a bit for that id and each of the next 31, set if the id is absent.
    """
    least, held = name_key >> 32, ~name_key & _LOW_BITS
    lowest = min(least, item)
    held = held >> min(least - lowest, 32) | 1 << 31 >> min(item - lowest, 32)
    return lowest << 32 | ~held & _LOW_BITS
