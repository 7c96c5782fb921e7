"""Make the two synthetic samples, garage and wildlife: `python scripts/make_samples.py [FOLDER]`."""

import csv
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

# fault: (repair price, hours of work, the system of the car, whether it cannot wait)
REPAIRS = {
    "alternator": (420, 2.5, "electrics", "yes"),
    "battery": (140, 0.5, "electrics", "no"),
    "drive belt": (90, 1.0, "engine", "no"),
    "starter motor": (330, 2.0, "electrics", "no"),
    "brake pads": (150, 1.0, "brakes", "yes"),
    "brake discs": (280, 1.5, "brakes", "yes"),
    "brake fluid": (70, 0.5, "brakes", "yes"),
    "spark plugs": (80, 1.0, "engine", "no"),
    "ignition coil": (160, 1.0, "engine", "no"),
    "oxygen sensor": (190, 1.0, "exhaust", "no"),
    "catalytic converter": (950, 2.5, "exhaust", "no"),
    "coolant leak": (120, 1.5, "cooling", "yes"),
    "thermostat": (170, 1.5, "cooling", "no"),
    "water pump": (460, 3.5, "cooling", "yes"),
    "head gasket": (1400, 9.0, "engine", "yes"),
    "tyres": (360, 1.0, "wheels", "yes"),
    "wheel alignment": (85, 1.0, "wheels", "no"),
    "shock absorbers": (520, 3.0, "wheels", "no"),
    "air filter": (30, 0.25, "engine", "no"),
    "wiper blades": (25, 0.25, "body", "no"),
}

# Why a car comes in: (how common that is, {fault: how often it is then suspected})
COMPLAINTS = [
    (26, {"brake pads": 0.95, "brake discs": 0.75, "brake fluid": 0.5}),
    (22, {"battery": 0.9, "alternator": 0.7, "drive belt": 0.55, "starter motor": 0.35}),
    (19, {"spark plugs": 0.9, "ignition coil": 0.75, "oxygen sensor": 0.5, "catalytic converter": 0.3}),
    (17, {"tyres": 0.9, "wheel alignment": 0.85, "shock absorbers": 0.45}),
    (16, {"coolant leak": 0.9, "thermostat": 0.65, "water pump": 0.6, "head gasket": 0.35}),
]
WEAR = {"air filter": 0.25, "wiper blades": 0.2, "tyres": 0.1, "brake pads": 0.08}

# species: (rough mass in grams, rough pitch of its call in kHz, group, whether it is here for one season only)
ANIMALS = {
    "robin": (18, 4.5, "songbird", "no"),
    "wren": (9, 6.0, "songbird", "no"),
    "blackbird": (100, 2.5, "songbird", "no"),
    "redwing": (63, 7.0, "songbird", "yes"),
    "fieldfare": (105, 4.0, "songbird", "yes"),
    "common frog": (23, 0.5, "amphibian", "no"),
    "common toad": (45, 1.2, "amphibian", "no"),
    "grey heron": (1500, 1.0, "waterbird", "no"),
    "cuckoo": (115, 0.6, "other bird", "yes"),
    "reed warbler": (13, 4.0, "songbird", "yes"),
    "sedge warbler": (12, 5.0, "songbird", "yes"),
    "tawny owl": (470, 0.9, "other bird", "no"),
    "red fox": (6000, 1.1, "mammal", "no"),
    "mallard": (1100, 1.4, "waterbird", "no"),
    "moorhen": (340, 2.0, "waterbird", "no"),
}

SITES = ("pond", "meadow", "wood")

# These share the pond, but take no notice of each other: {species: share of the recordings at each site}
RESIDENTS = {"mallard": (0.9, 0.06, 0.02), "moorhen": (0.88, 0.04, 0.02)}

# Who calls together, at any site: (species, first day, last day, share of the recordings at the height of it)
GATHERINGS = [
    (("robin", "wren", "blackbird"), -40, 70, 0.45),
    (("redwing", "fieldfare"), -10, 11, 0.7),
    (("common frog", "common toad", "grey heron"), 6, 21, 0.75),
    (("cuckoo", "reed warbler", "sedge warbler"), 16, 38, 0.75),
    (("tawny owl", "red fox"), 1, 8, 0.5),
    (("tawny owl", "red fox"), 20, 27, 0.5),
]


def garage(rng: random.Random) -> Iterator[tuple[str, str, float]]:
    for visit in range(1, 601):
        suspected = dict(WEAR)
        for _, faults in rng.choices(COMPLAINTS, [share for share, _ in COMPLAINTS], k=1 + (rng.random() < 0.25)):
            suspected |= faults
        beliefs = {
            fault: rng.choice([0.6, 0.7, 0.8, 0.9, 0.9, 1.0] if share > 0.5 else [0.3, 0.5, 0.6, 0.7, 0.9])
            for fault, share in suspected.items()
            if rng.random() < share
        }
        beliefs.setdefault(rng.choice(list(REPAIRS)), rng.choice([0.1, 0.2, 0.3]))
        yield from ((f"V{visit:03}", fault, belief) for fault, belief in beliefs.items())


def wildlife(rng: random.Random) -> Iterator[tuple[str, str, str, str, float, bool]]:
    """Detections, each with whether the species was really there."""
    for number in range(28 * 48):
        day, site = number / 48, number % len(SITES)
        calling = [name for name, shares in RESIDENTS.items() if rng.random() < shares[site]]
        for species, first, last, height in GATHERINGS:
            if rng.random() < height * 4 * (day - first) * (last - day) / (last - first) ** 2:
                calling += [name for name in species if rng.random() < 0.9]
        scores = {rng.choice(list(ANIMALS)): 0.1 + 0.9 * rng.betavariate(1, 5)}  # a classifier's false alarm
        scores |= {name: 0.1 + 0.9 * rng.betavariate(3.5, 1) for name in calling}
        time = f"{datetime(2025, 3, 31) + timedelta(minutes=30 * number):%Y-%m-%d %H:%M}"
        for name, score in scores.items():
            yield f"R{number + 1:04}", time, SITES[site], name, round(score, 2), name in calling


def write(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def main(folder: Path) -> None:
    write(folder / "garage.csv", "visit fault probability", garage(random.Random(1)))
    write(
        folder / "garage-attributes.csv",
        "fault price hours system urgent",
        ((name, *row) for name, row in REPAIRS.items()),
    )
    detections = list(wildlife(random.Random(2)))
    write(folder / "wildlife.csv", "recording time site species confidence", (row[:-1] for row in detections))
    checked = ((name, score, "yes" if is_right else "no") for *_, name, score, is_right in detections[::10])
    write(folder / "wildlife-checked.csv", "species confidence correct", checked)
    write(
        folder / "wildlife-attributes.csv",
        "species mass_g pitch_khz group migrant",
        ((name, *row) for name, row in ANIMALS.items()),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent / "sample_data")
