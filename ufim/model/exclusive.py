"""Groups of items that never occur together, as the classes of one classifier."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from ufim.model import tolerances
from ufim.model.arrays import as_texts, row_of_cell
from ufim.model.errors import UfimError, suggestion
from ufim.model.words import shown

if TYPE_CHECKING:
    from ufim.model.database import Database

ALL_ITEMS = "all"
_NAMES_SHOWN = 4

Groups = tuple[tuple[str, ...], ...]


def checked_exclusive(given: Any) -> bool | str | Groups:
    """What a user gave as `exclusive=`: False, the name of an attribute, "all", or groups of names."""
    if isinstance(given, bool | str):
        return ALL_ITEMS if given is True else given or False
    groups = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(group, Iterable) and not isinstance(group, str | bytes) for group in groups):
        raise UfimError(
            f'exclusive= takes the name of an attribute, "{ALL_ITEMS}", False, or a list of groups such as '
            '[["cat", "dog"], ["day", "night"]].'
        )
    named = tuple(tuple(sorted(set(map(str, group)))) for group in groups)
    for name, count in Counter(name for group in named for name in group).most_common(1):
        if count > 1:
            raise UfimError(f"{shown(name)} is in two exclusive groups. An item can be in only one.")
    return named


def groups_in(db: Database, given: bool | str | Groups) -> Groups:
    """The groups that a checked `exclusive=` means in this data."""
    if not isinstance(given, str):
        return given if isinstance(given, tuple) else ()
    if given not in db.attributes:
        if given == ALL_ITEMS:
            return (db.items,)
        known = f" The attributes are: {', '.join(db.attributes)}." if db.attributes else " The data has none."
        raise UfimError(f"exclusive= names no attribute: {shown(given)}.{suggestion(given, db.attributes)}{known}")
    members = defaultdict(list)
    for item, value in zip(db.items, as_texts(db.attributes[given]), strict=True):
        members[value].append(item)
    return tuple(tuple(group) for value, group in members.items() if value is not None)


def merged(groups: Iterable[tuple[str, ...]]) -> Groups:
    """The groups of several parts of the data. Those that share an item are one group."""
    group_of: dict[str, tuple[str, ...]] = {}
    for group in dict.fromkeys(groups):
        overlapping = {id(known): known for name in group if (known := group_of.get(name))}
        united = tuple(sorted(set(group).union(*overlapping.values())))
        group_of |= dict.fromkeys(united, united)
    return tuple(sorted({id(group): group for group in group_of.values()}.values()))


def check_sums(db: Database) -> None:
    """Refuse a group whose probabilities add up to more than 1 in a transaction, beyond what rounding explains."""
    groups = db.exclusive_codes[db.item_ids]
    cells = np.flatnonzero(groups < len(db.exclusive))
    keys = row_of_cell(db.offsets)[cells] * len(db.exclusive) + groups[cells]
    if len(db) * len(db.exclusive) > 4 * len(cells):
        keys = np.unique(keys, return_inverse=True)[1]
    sums, sizes = np.bincount(keys, db.probabilities[cells]), np.bincount(keys)
    allowance = np.minimum(tolerances.ROUNDED_PROBABILITY * sizes, tolerances.ROUNDED_SUM) + tolerances.SUPPORT
    for key in np.flatnonzero(sums > 1 + allowance)[:1]:
        own = cells[keys == key]
        likeliest = own[np.argsort(-db.probabilities[own], kind="stable")[:_NAMES_SHOWN]]
        terms = [f"{shown(db.items[db.item_ids[cell]])} {db.probabilities[cell]:g}" for cell in likeliest]
        transaction = db.label(int(np.searchsorted(db.offsets, own[0], "right")) - 1)
        raise UfimError(
            f"In transaction {shown(transaction)}, the probabilities of one exclusive group add up to {sums[key]:.6g}, "
            f"which is over 1: {', '.join(terms)}{', …' * (len(own) > _NAMES_SHOWN)}. Such items can occur together."
        )
