"""The records of a search: elements of NumPy's structured arrays, whose fields kernels use as attributes."""

from operator import itemgetter, setitem
from typing import Annotated, Any, ClassVar

import numpy as np

Records = Any
"""An array of one of the classes below."""

Int32 = Annotated[int, "i4"]

_FORMATS: dict[Any, str] = {int: "i8", bool: "i8", float: "f8", Int32: "i4"}
_Void: Any = np.void  # its type stubs forbid subclasses, though NumPy's own `record` is one


def _field(name: str) -> property:
    return property(itemgetter(name), lambda record, value: setitem(record, name, value))


class Record(_Void):
    """Each annotation of a subclass becomes a field."""

    DTYPE: ClassVar[np.dtype]

    def __init_subclass__(cls) -> None:
        fields = [(name, _FORMATS[kind]) for name, kind in cls.__annotations__.items()]
        cls.DTYPE = np.dtype((cls, fields))
        for name, _ in fields:  # plain Python needs these; Numba reads the dtype
            setattr(cls, name, _field(name))

    @classmethod
    def zeros(cls, size: int) -> Records:
        return np.zeros(size, cls.DTYPE)


class Settings(Record):
    """The question, in the form that kernels read."""

    reject_below: float
    """An itemset of lower expected support is infrequent."""
    accept_from: float
    """An itemset of this expected support or more is frequent. Between the two, its distribution decides."""
    whole_count: int
    """λ: the number of transactions that such an itemset must reach."""
    min_probability: float
    """τ: the probability with which it must reach them. Zero when mining by expected support."""
    maximal: bool
    """Whether only maximal itemsets are wanted."""
    certain: bool
    """Whether every probability is 1, so that equal rows can be merged."""
    limit: int
    """A worker gives up when it has found more itemsets than this."""
    spare_columns: int
    """A worker makes large copies of columns only while its table stays within this many numbers."""
    top: int
    """How many itemsets of highest support are wanted, or zero for all."""
    narrows: bool
    """Whether the top's cutoff also removes candidates from nodes. It always ends branches."""
    max_ties: int
    """A worker pauses when its `Status.ties` passes this, so that Python can update `last_key`."""
    last_key: int
    """The rank key of `Job.last_itemset`, or zero before the first pause."""


class Node(Record):
    """A node of the search tree: a prefix, the candidates that may extend it, and its projected database.

    The prefix is the start of `Worker.path`. A candidate is extended only by the candidates before it.
    """

    length: int
    """The number of items in the prefix."""
    support: float
    """The prefix's expected support."""
    first: int
    """Where its candidates start in `Worker.candidates`."""
    n_candidates: int
    """How many candidates it has."""
    paired: int
    """Only so many of them, from the first on, can be in a frequent pair."""
    cursor: int
    """How many turns this worker has taken among the children."""
    child: int
    """The place, among the candidates, of the child that is being opened, or −1."""
    joined: bool
    """In the root: another worker opened the current child first, and has reported it."""
    all_meet: bool
    """Whether the prefix meets the formula with each candidate. Otherwise each has its `prospect`."""
    is_dense: bool
    """Whether the projected database is columns. Otherwise it is spans."""
    in_root: bool
    """Whether those lie in `Job.root`. Otherwise they lie in `Worker.table`."""
    rows: int
    """If dense: the length of each column."""
    weights: int
    """If dense: where the prefix's chance in each row starts, in the worker's `columns`."""
    pairs: int
    """If dense: where the matrix of pair supports starts there. In any node, −1 until it has been examined."""
    cells_end: int
    """This node and its ancestors use the worker's cells and spans up to here."""
    columns_end: int
    """They use the worker's `columns` up to here."""
    supersets: int
    """Where the maximal itemsets that hold the prefix start in `MaximalIndex.supersets`."""
    supersets_end: int
    """Where they end."""
    first_new_set: int
    """The number of maximal itemsets when the node opened. All later ones were found below it."""


class Candidate(Record):
    """An item that may extend a node's prefix."""

    number: int
    """The item's number: its place among the root's candidates."""
    support: float
    """The expected support of the prefix with this item. Zero if its distribution showed it to be infrequent."""
    at: int
    """Where its column starts, or its first span."""
    end: int
    """In a sparse node: one past its last span."""
    prospect: int
    """Whether the prefix with this item meets the formula, might with earlier candidates too, or cannot."""


class Term(Record):
    """One `Budget` or `Limit` of the formula."""

    place: int
    """Its place among the terms."""
    measure: int
    sign: int
    limit: float
    lean: float
    """These four are as in a `Limit`."""
    if_met: int
    """The place of the term to try next. One past the last means that the formula is met, and two that it is not."""
    if_unmet: int


class Status(Record):
    """How far a worker has come. Each `wanted_` field is the length that its next step needs of an array."""

    depth: int
    """The place of the current node in `Worker.nodes`, or −1 when the search is over."""
    found: int
    """How many itemsets it has reported."""
    logged: int
    """How many entries of `Worker.log` are written."""
    logged_length: int
    """How many items at the start of the path the log already has."""
    heap_size: int
    """How many keys `Worker.heap` holds."""
    top_cutoff: int
    """The rank key that an itemset must reach to be in the top. Zero until the heap is full."""
    ties: int
    """How many reported itemsets only equalled the cutoff."""
    sets: int
    """How many of `MaximalIndex.sets` are in use."""
    members: int
    """How many of `MaximalIndex.members` are in use."""
    wanted_cells: int
    wanted_columns: int
    wanted_candidates: int
    wanted_log: int
    wanted_supersets: int


class LogEntry(Record):
    """One change of a worker's path."""

    level: Int32
    """The place in the path that changed. The path now ends there."""
    number: Int32
    """The item that now stands there."""
    support: float
    """If above zero, the path is a result with this expected support."""


class MaximalSet(Record):
    """A maximal itemset that has been found."""

    signature: int
    """A bit for each of its items. Items share bits, so a set bit means only "maybe"."""
    first: int
    """Where its items start in `MaximalIndex.members`, by rising number."""
    end: int
    """Where they end."""


class Member(Record):
    """One item of a maximal itemset."""

    number: Int32
    """The item."""
    owner: Int32
    """The itemset's place in `MaximalIndex.sets`."""
    previous: int
    """The place of the previous member with the same item, or −1."""
