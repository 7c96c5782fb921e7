"""An endless synthetic stream, and how long each kind of window takes to notice that a pattern starts or stops.

Only the patterns' supports in each batch are kept, so memory stays flat, also for the landmark window.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.model.tolerances import least_reaching
from ufim.synthetic import SHOP_PATTERNS, shop_batch

KINDS = ("Sliding", "Landmark", "Fading")
SHOWN, MOST_WINDOW, MOST_DECAY = 40, 30, 0.95
_KEPT = 600  # beyond this age, a batch weighs under 1e-12 at any decay
_BEFORE_THE_START = 20


class Windows(NamedTuple):
    size: int
    decay: float
    min_support: float


@dataclass
class Switch:
    """A pattern was started or stopped after this batch."""

    pattern: str
    is_on: bool
    batch: int
    delays: dict[str, int] = field(default_factory=dict)
    """For each kind of window that has noticed, after how many batches. 0 if it had never seen it otherwise."""


class EndlessStream:
    def __init__(self, seed: int = 0) -> None:
        self._rng, self.number = np.random.default_rng(seed), 0
        self.running = {next(iter(SHOP_PATTERNS))}
        self.switches: deque[Switch] = deque(maxlen=SHOWN)
        self._shares: deque[Floats] = deque(maxlen=_KEPT)
        self._total = np.zeros(len(SHOP_PATTERNS))
        for _ in range(_BEFORE_THE_START):
            self._draw()

    def advance(self, windows: Windows) -> Database:
        batch = self._draw()
        self._note(windows)
        return batch

    def switch(self, pattern: str, windows: Windows) -> None:
        self.running ^= {pattern}
        self.switches.append(Switch(pattern, pattern in self.running, self.number))
        self._note(windows)

    def shares(self, windows: Windows) -> dict[str, Floats]:
        """For each kind of window, the patterns' supports as shares: a row for each of the latest batches."""
        kept = np.array(self._shares)
        ages = np.arange(len(kept))[-SHOWN:, None] - np.arange(len(kept))
        sliding, fading = (ages >= 0) & (ages < windows.size), (ages >= 0) * windows.decay ** ages.clip(0)
        landmark = (self._total - (ages < 0) @ kept) / (self.number - (ages < 0).sum(axis=1, keepdims=True))
        means = [weights @ kept / weights.sum(axis=1, keepdims=True) for weights in (sliding, fading)]
        return dict(zip(KINDS, (means[0], landmark, means[1]), strict=True))

    def _draw(self) -> Database:
        batch = shop_batch(self._rng, self.running)
        supports = [batch.chances_of(batch.ids_of(items))[1].sum() for items in SHOP_PATTERNS.values()]
        self._shares.append(np.array(supports) / len(batch))
        self._total += self._shares[-1]
        self.number += 1
        return batch

    def _note(self, windows: Windows) -> None:
        shares = self.shares(windows)
        for pattern, switch in {each.pattern: each for each in self.switches}.items():
            for kind in KINDS:
                share = shares[kind][-1, list(SHOP_PATTERNS).index(pattern)]
                if (share >= least_reaching(windows.min_support)) == switch.is_on:
                    switch.delays.setdefault(kind, self.number - switch.batch)
