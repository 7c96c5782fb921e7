"""Random data with sites and repeated visits."""

from dataclasses import replace
from string import ascii_lowercase
from typing import Any

import numpy as np
import polars as pl

import ufim
from ufim.model.arrays import Floats, Mask


def scores(rng: np.random.Generator, present: Mask) -> Floats:
    return present * (0.1 + 0.9 * rng.random(present.shape) ** 2)


def database(chances: Floats, **info: Any) -> ufim.Database:
    count = chances.shape[1]
    names = list(ascii_lowercase[:count]) if count <= 26 else [f"{at:04}" for at in range(count)]
    rows, codes = chances.nonzero()
    db = ufim.Database.from_cells(len(chances), names, rows, codes, chances[rows, codes])
    return replace(db, transaction_info=pl.DataFrame(info) if info else None)


def survey(seed: int, sites: int = 1, visits: int = 0, rate: float = 0.15, certain: bool = False) -> ufim.Database:
    """Items that take no notice of each other. Each has its own rate at each site, and mostly stays for a visit."""
    rng, size, items = np.random.default_rng(seed), 1000, 12
    visit = np.arange(size) * (visits or size) // size
    site = visit % sites
    rates = rate * rng.uniform(0.2, 2, (sites, 1)) * rng.uniform(0.5, 1.5, (sites, items))
    present = (rng.random((size, items)) < rates[np.arange(size) % sites])[visit]
    if visits:
        present &= rng.random((size, items)) < 0.8
    return database(present * 1.0 if certain else scores(rng, present), site=site, visit=visit, team=visit % 5)
