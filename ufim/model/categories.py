"""A database under other item names, taken from an attribute: a category for several items, or a name for each."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from ufim.model.arrays import Values, as_texts, codes_of, is_missing, row_of_cell
from ufim.model.database import ORIGINAL_NAME, Database
from ufim.model.errors import UfimError, suggestion
from ufim.model.words import counted, shown


def rollup(db: Database, attribute: str) -> Database:
    values = _texts_of(db, attribute)
    names = [value or item for item, value in zip(db.items, values, strict=True)]
    # Items of one exclusive group are disjoint events, so their probabilities add up. The sums are independent.
    events, event_of = np.unique(
        np.c_[codes_of(np.array(names, object)), db.exclusive_codes], axis=0, return_inverse=True
    )
    rows, codes, chances = row_of_cell(db.offsets), event_of.ravel()[db.item_ids], db.probabilities
    if db.exclusive:
        keys, places = np.unique(rows * len(events) + codes, return_inverse=True)
        (rows, codes), chances = np.divmod(keys, len(events)), np.bincount(places, chances).clip(max=1)
    rolled = Database.from_cells(len(db), sorted(set(names)), rows, events[codes, 0], chances, noisy_or=True)

    is_one_event = np.bincount(events[:, 0]) == 1
    groups = defaultdict(list)
    for category, group in events.tolist():
        groups[group].append(category)
    exclusive = (rolled.names_of(each for each in group if is_one_event[each]) for group in groups.values())
    notes = [f"Items were replaced by their {shown(attribute)}."]
    if lacking := int(is_missing(values).sum()):
        notes.append(f"{counted(lacking, 'item')} without one stayed as {'it was' if lacking == 1 else 'they were'}.")
    if any(len(group) > 1 and not is_one_event[group].all() for group in groups.values()):
        notes.append(
            "Some categories share an exclusive group but hold other items too. They are treated as independent, "
            "which overstates how often they occur together."
        )
    shared = {name: _shared(column, events[event_of.ravel(), 0]) for name, column in db.attributes.items()}
    return replace(
        _with_cells_of(db, rolled),
        attributes={name: column for name, column in shared.items() if column is not None and name != ORIGINAL_NAME},
        exclusive=tuple(group for group in exclusive if len(group) > 1),
        options={},
    ).with_notes(*notes)


def named_by(db: Database, attribute: str) -> Database:
    names = names_by(db, attribute)
    renamed = Database.from_cells(len(db), names, row_of_cell(db.offsets), db.item_ids, db.probabilities)
    order, name_of = sorted(range(len(names)), key=names.__getitem__), dict(zip(db.items, names, strict=True))
    attributes = {**db.attributes, ORIGINAL_NAME: _original_names(db)}
    return replace(
        _with_cells_of(db, renamed),
        attributes={name: column[order] for name, column in attributes.items()},
        exclusive=tuple(tuple(name_of[item] for item in group if item in name_of) for group in db.exclusive),
    )


def names_by(db: Database, attribute: str) -> list[str]:
    """Each item's value, with its original name after it where items share one. An item without one keeps its name."""
    originals = _original_names(db).tolist()
    names = [value or item for item, value in zip(originals, _texts_of(db, attribute), strict=True)]
    while len(counts := Counter(names)) < len(names):
        names = [
            f"{name} ({item})" if counts[name] > 1 and name != item else name
            for name, item in zip(names, originals, strict=True)
        ]
    return names


def _original_names(db: Database) -> Values:
    return as_texts(db.attributes.get(ORIGINAL_NAME, np.array(db.items, object)))


def _texts_of(db: Database, attribute: str) -> Values:
    if attribute not in db.item_columns:
        known = f" The attributes are: {', '.join(db.attributes)}." if db.attributes else " The data has none."
        raise UfimError(f"There is no attribute {shown(attribute)}.{suggestion(str(attribute), db.attributes)}{known}")
    return as_texts(db.item_columns[attribute])


def _shared(column: Values, category_of: Values) -> Values | None:
    """The column for the categories, if the items of each have one value between them."""
    first, codes = np.unique(category_of, return_index=True)[1], codes_of(column)
    return column[first] if (codes == codes[first][category_of]).all() else None


def _with_cells_of(db: Database, other: Database) -> Database:
    return replace(
        db, items=other.items, offsets=other.offsets, item_ids=other.item_ids, probabilities=other.probabilities
    )
