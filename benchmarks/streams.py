"""Time windows on synthetic streams: `python benchmarks/streams.py [sliding] [textbook] [flat]`."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import numpy as np

import ufim
from ufim.engine import warm_up

WINDOW, MIN_SUPPORT = 5, 0.001


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """Seconds of processor time, over all threads, and the result."""
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def add_and_mine(window: ufim.Window, batch: ufim.Database, **keywords: Any) -> ufim.Itemsets:
    window.add(batch)
    return window.mine(**keywords)


def sliding(rounds: int = 3) -> None:
    """Adding a batch and mining, beside mining the same transactions from a ready `Database`."""
    batches = list(ufim.generate(1_000_000).batches(size=100_000))
    window = ufim.Window(WINDOW)
    for batch in batches[-WINDOW:]:
        window.add(batch)
    times = []
    for at in range(rounds * len(batches)):
        ready = ufim.Database.concat([batches[each % len(batches)] for each in range(at + 1 - WINDOW, at + 1)])
        ufim.mine(ready, min_support=MIN_SUPPORT)  # Whatever a database caches, the ready one has cached.
        slid, found = timed(partial(add_and_mine, window, batches[at % len(batches)], min_support=MIN_SUPPORT))
        afresh, expected = timed(partial(ufim.mine, ready, min_support=MIN_SUPPORT))
        assert list(found) == list(expected)
        times.append((slid, afresh))
    slid, afresh = np.mean(times, axis=0)
    print(f"1,000,000 transactions in batches of 100,000, w = {WINDOW}, mean of {len(times)} slides:")
    print(f"  add and mine {slid:.3f} s, ready database {afresh:.3f} s: {slid / afresh:.2f}x")


def textbook() -> None:
    """The engine beside SUF-growth, for one slide of a full window at a fifth of that size."""
    batches = ufim.generate(200_000).batches(size=20_000)
    seconds, results = {}, {}
    for algorithm in ("auto", "suf-growth"):
        window = ufim.Window(WINDOW, algorithm=algorithm)
        for batch in batches[:WINDOW]:
            window.add(batch)
        slide = partial(add_and_mine, window, batches[WINDOW], min_support=MIN_SUPPORT)
        seconds[algorithm], results[algorithm] = timed(slide)
    assert list(results["auto"]) == list(results["suf-growth"])
    fast, slow = seconds.values()
    print(f"200,000 transactions in batches of 20,000, w = {WINDOW}, one slide:")
    print(f"  auto {fast:.3f} s, suf-growth {slow:.1f} s: {slow / fast:.0f}x")


def changing_batches(count: int) -> Iterator[ufim.Database]:
    """Batches of ten transactions over twelve names, of which each batch replaces three."""
    rng = np.random.default_rng(0)
    for number in range(count):
        rows = zip(rng.integers(12, size=(10, 4)) + 3 * number, rng.integers(1, 11, (10, 4)) / 10, strict=True)
        yield ufim.Database.from_transactions(dict(zip(map(str, names), ps, strict=True)) for names, ps in rows)


def flat(count: int = 10_000) -> None:
    """Time for a batch, and the interpreter's blocks of memory, early and late in a long stream."""
    print(f"{count:,} batches with changing names, w = {WINDOW}, the second tenth against the last:")
    for algorithm, pre_min_count in (("auto", None), ("suf-growth", None), ("uf-streaming", 0.4)):
        window = ufim.Window(WINDOW, algorithm=algorithm, pre_min_count=pre_min_count)
        seconds, blocks = np.zeros(count), []
        for at, batch in enumerate(changing_batches(count)):
            seconds[at] = timed(partial(add_and_mine, window, batch, min_count=2))[0]
            if at + 1 in (count // 5, count):
                gc.collect()
                blocks.append(sys.getallocatedblocks())
        tenths = [1000 * median(part) for part in np.array_split(seconds, 10)]
        print(f"  {algorithm}: {tenths[1]:.2f} and {tenths[-1]:.2f} ms; {blocks[0]:,} and {blocks[1]:,} blocks")


if __name__ == "__main__":
    PARTS: dict[str, Callable[[], None]] = {"sliding": sliding, "textbook": textbook, "flat": flat}
    warm_up()
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
