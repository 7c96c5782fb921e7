"""Item attributes, lined up with a database's items."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ufim.model.arrays import Floats


def attribute_columns(attributes: Any, items: Sequence[str]) -> dict[str, Floats]:
    """For each attribute, a value for each item; NaN where it has none."""
    return {name: np.array([values.get(item, np.nan) for item in items], float) for name, values in attributes.items()}
