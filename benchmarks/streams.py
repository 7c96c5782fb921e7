"""Time windows on synthetic streams: `python benchmarks/streams.py [sliding] [exact] [landmark] [textbook] [flat]`."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean, median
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


def sliding() -> None:
    """Adding a batch and mining, beside mining the same transactions from a ready `Database`."""
    print("Batches in the window, their size, min_support; then the mean of 100 slides against mining again:")
    for size, rows, share in ((100, 10_000, 0.001), (100, 10_000, 0.01)):
        batches = list(ufim.generate((size + 100) * rows, batches=size + 100, drift=0.02).batches())
        window = ufim.Window(size)
        for batch in batches[:size]:
            window.add(batch)
        window.mine(min_support=share)
        slid, afresh = [], []
        for at, batch in enumerate(batches[size:]):
            seconds, found = timed(partial(add_and_mine, window, batch, min_support=share))
            slid.append(seconds)
            if at % 10 == 0:
                ready = ufim.Database.concat(batches[at + 1 : at + 1 + size])
                seconds, expected = timed(partial(ufim.mine, ready, min_support=share))
                assert list(found) == list(expected)
                afresh.append(seconds)
        print(
            f"  {size}, {rows:,}, {share}: {1000 * mean(slid):.1f} ms against {1000 * mean(afresh):.1f} ms, "
            f"{mean(afresh) / mean(slid):.1f}x; mined {window.work['window mined'] - 1} times"
        )


def exact(count: int = 2000) -> None:
    """Every slide of a long stream with drift, against mining the same transactions."""
    window, worst = ufim.Window(100), 0.0
    for batch in ufim.generate(count * 500, mean_length=5, items=100, batches=count, drift=0.02).batches():
        found = add_and_mine(window, batch, min_support=0.005)
        expected = ufim.mine(window.database, min_support=0.005)
        assert list(found) == list(expected)
        worst = max(worst, np.abs(found.expected_support / expected.expected_support - 1).max())
    print(f"{count:,} slides, of which {window.work['window updated']:,} without mining: supports within {worst:.0e}")


def landmark() -> None:
    """Adding batches with ever new names to a window that never forgets, and mining it once."""
    for count in (600, 1200, 2400, 4800):
        window, batches = ufim.Window(None), list(changing_batches(count))
        adding, _ = timed(partial(list, map(window.add, batches)))
        mining, _ = timed(partial(window.mine, min_count=2))
        print(f"A landmark window of {count:,} batches: adding {adding:.3f} s, mining {mining:.3f} s")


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
    PARTS: dict[str, Callable[[], None]] = {each.__name__: each for each in (sliding, exact, landmark, textbook, flat)}
    warm_up()
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
