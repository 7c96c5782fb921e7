"""The worked examples of Hao 2010 and Li 2019, and two synthetic data sets.

>>> sample = SAMPLES["example-3.1"]
>>> sample.load(), sample.keywords
(<Database: 6 transactions, 6 items, 20 cells>, {'min_count': 1})
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ufim.formats import read
from ufim.model.database import Database

_PACKAGE = Path(__file__).resolve().parent
_IN_A_WHEEL = _PACKAGE / "_app" / "sample_data"
FOLDER = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _PACKAGE.parent / "sample_data"


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    story: str
    keywords: Mapping[str, Any]
    """For `ufim.mine`."""
    batch_size: int | None = None
    period: str | None = None
    window: int | None = None
    pre_min_count: float | None = None
    errata: tuple[str, ...] = ()
    """The wrong values that the paper prints for this example."""
    synthetic: bool = False

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.key}.{'csv' if self.synthetic else 'txt'}"

    @property
    def attributes_path(self) -> Path | None:
        path = FOLDER / f"{self.key}-attributes.csv"
        return path if path.exists() else None

    @property
    def checked_path(self) -> Path | None:
        path = FOLDER / f"{self.key}-checked.csv"
        return path if path.exists() else None

    def load(self) -> Database:
        return replace(read(self.path, attributes=self.attributes_path), notes=())


_SUPPORT_OF_C = "The thesis gives c an expected support of 1.4. It is 2.2, and the result is the same."

SAMPLES = {
    sample.key: sample
    for sample in (
        Sample(
            "example-2.1",
            "Example 2.1: FP-growth",
            "Four certain transactions. With every probability at 1, the UF-tree is the FP-tree.",
            {"min_count": 3},
        ),
        Sample(
            "example-2.2",
            "Example 2.2: mandatory items",
            "Certain transactions with prices. An itemset must hold an item that costs 60 or less.",
            {"min_count": 3, "where": "min(Price) <= 60"},
        ),
        Sample(
            "example-2.3",
            "Example 2.3: the DSTree",
            "A certain stream of three batches, seen through a window of two.",
            {"min_count": 3},
            batch_size=3,
            window=2,
        ),
        Sample(
            "example-3.1",
            "Example 3.1: building a UF-tree",
            "Six uncertain transactions. They share a node only where both item and probability agree.",
            {"min_count": 1},
        ),
        Sample(
            "example-3.2",
            "Example 3.2: mining a UF-tree",
            "The transactions of Example 3.1, whose projected trees give nine frequent itemsets.",
            {"min_count": 1},
        ),
        Sample(
            "example-4.1",
            "Example 4.1: an anti-monotone constraint",
            "Every item of an itemset must cost less than 60, so one dear item spoils all its supersets.",
            {"min_count": 1, "where": "max(Price) < 60"},
            errata=(_SUPPORT_OF_C,),
        ),
        Sample(
            "example-4.2",
            "Example 4.2: a monotone constraint",
            "Some item of an itemset must weigh 60 or less, so one light item makes all its supersets valid.",
            {"min_count": 1, "where": "min(Weight) <= 60"},
            errata=(_SUPPORT_OF_C,),
        ),
        Sample(
            "example-4.3",
            "Example 4.3: an average",
            "The mean temperature must be −10 or more. Taken from warm to cold, items can only lower it.",
            {"min_count": 1, "where": "avg(Temperature) >= -10"},
        ),
        Sample(
            "example-4.4",
            "Example 4.4: a sum of positive values",
            "The rainfall must add up to 100 or more. Once it does, no further item can undo that.",
            {"min_count": 1, "where": "sum(Rainfall) >= 100"},
            errata=(
                "The thesis leaves {b, d} out of its result. It belongs there: its expected support is 1.4 and its "
                "rainfall 155.",
                "The thesis gives the node a:0.8 below b:0.7 a count of 2. It is 3, as its arithmetic then assumes.",
            ),
        ),
        Sample(
            "example-4.5",
            "Example 4.5: a sum of negative values",
            "Diving depths are negative and must add up to −200 or more, so each further item makes it harder.",
            {"min_count": 1, "where": "sum(Diving) >= -200"},
        ),
        Sample(
            "example-5.1",
            "Example 5.1: UF-streaming",
            "An uncertain stream of three batches. Each is mined on arrival, and only its itemsets are kept.",
            {"min_count": 0.9},
            batch_size=3,
            window=2,
            pre_min_count=0.8,
            errata=(
                "Summing up the first batch, the thesis gives {b} an expected support of 1.8. It is 1.9.",
                "In the second batch, the thesis ends the path a:0.8, d:0.8 with e:0.6. The transaction has e:0.9, "
                "which its arithmetic uses.",
            ),
        ),
        Sample(
            "example-5.2",
            "Example 5.2: SUF-growth",
            "The stream of Example 5.1, kept whole in one tree and mined exactly, on demand.",
            {"min_count": 0.9},
            batch_size=3,
            window=2,
            errata=(
                "The thesis names c as frequent in the last window, where it does not occur. Its final list is right.",
                "The thesis leaves b:0.6 out of the third path above e, which is a:0.3, b:0.6, d:0.4. The result is "
                "the same, as {b, e} reaches only 0.36.",
            ),
        ),
        Sample(
            "li-figure-1",
            "Li, Figure 1: probabilistic support",
            "Two transactions: few enough to list every possible world.",
            {"min_count": 1, "min_probability": 0.1, "maximal": True},
        ),
        Sample(
            "li-figure-3",
            "Li, Figure 3: the PMFIT",
            "Six transactions with thirteen probabilistic frequent itemsets, of which three are maximal.",
            {"min_count": 3, "min_probability": 0.1, "maximal": True},
        ),
        Sample(
            "garage",
            "Garage diagnoses (synthetic)",
            "600 cars come into a garage. For each, the mechanic lists the faults that it may have, and how likely "
            "each is. Every repair has a price, its hours and a system. Which faults come together?",
            {"min_support": 0.03},
            synthetic=True,
        ),
        Sample(
            "wildlife",
            "Wildlife recordings (synthetic)",
            "Microphones by a pond, a meadow and a wood take turns to record for four weeks of spring, and a "
            "classifier scores the species that it hears. Winter thrushes leave, frogs and toads spawn, and summer "
            "migrants arrive. Robin and wren sing together; mallard and moorhen only share the pond.",
            {"min_support": 0.15},
            batch_size=48,
            period="day",
            window=3,
            synthetic=True,
        ),
    )
}
