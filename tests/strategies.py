"""Small random databases and queries, rich in ties."""

from hypothesis import strategies as st

import ufim
from tests import oracle

ITEMS = "abcdefg"
probabilities = st.sampled_from([0.1, 0.2, 0.25, 0.5, 0.7, 0.9, 1, 1])
transactions = st.lists(st.dictionaries(st.sampled_from(ITEMS), probabilities), max_size=10)
min_counts = st.sampled_from([0.05, 0.2, 0.5, 0.7, 1, 1.5, 2, 3])
min_probabilities = st.sampled_from([1e-12, 0.01, 0.1, 0.25, 0.5, 0.7, 0.9, 0.999])
questions = st.fixed_dictionaries({"top": st.integers(1, 40)}) | st.fixed_dictionaries(
    {"min_count": min_counts, "maximal": st.booleans()}, optional={"min_probability": min_probabilities}
)

_mixed = [-3, -1, -0.1, 0, 0.1, 0.2, 0.3, 1, 2, 3]
_columns = st.sampled_from([_mixed, _mixed[3:], _mixed[:4]]).flatmap(
    lambda values: st.dictionaries(st.sampled_from(ITEMS), st.sampled_from(values), min_size=len(ITEMS) - 1)
)
_families = st.dictionaries(st.sampled_from(ITEMS), st.sampled_from("xyz"), min_size=len(ITEMS) - 1)
attributes = st.fixed_dictionaries({"price": _columns, "weight": _columns, "family": _families})


def constraints(aggregates=("min", "max", "avg", "sum"), min_size=0):
    one = st.tuples(
        st.sampled_from(aggregates),
        st.sampled_from(["price", "weight"]),
        st.sampled_from(list(oracle.COMPARE)),
        st.sampled_from(_mixed),
    )
    return st.lists(one, min_size=min_size, max_size=2)


def _with_logic(leaves, max_leaves):
    def logic(parts):
        joined = st.builds(
            lambda word, some: (word, *some), st.sampled_from(["or", "and"]), st.lists(parts, min_size=2, max_size=3)
        )
        return joined | st.tuples(st.just("not"), parts)

    return st.recursive(leaves, logic, max_leaves=max_leaves)


_signs, _numbers = st.sampled_from([*oracle.COMPARE, *oracle.EQUATE]), st.sampled_from(_mixed)
_numeric, _counts = st.sampled_from(["price", "weight"]), st.sampled_from([0, 1, 1.5, 2, 3])
_predicates = _with_logic(
    st.tuples(_numeric, _signs, _numbers)
    | st.tuples(st.just("family"), _signs, st.sampled_from("xyz"))
    | st.tuples(st.just("item"), st.sampled_from(["in", "not in"]), st.lists(st.sampled_from(ITEMS + "z"))),
    max_leaves=2,
)
formulas = st.lists(
    _with_logic(
        st.tuples(st.sampled_from(["min", "max", "avg", "sum"]), _numeric, _signs, _numbers)
        | st.tuples(st.just("range"), _numeric, _signs, st.sampled_from([0, 0.1, 0.2, 1, 2.9, 4]))
        | st.tuples(st.just("distinct"), st.sampled_from(["family", "price"]), _signs, _counts)
        | st.tuples(st.just("count"), _predicates, _signs, _counts)
        | st.tuples(st.sampled_from(list(oracle.QUANTIFY)), _predicates),
        max_leaves=5,
    ),
    min_size=1,
    max_size=2,
)
"""Anything that the language can say, as `constraints`."""

exclusive_groups = st.sampled_from([[], [], [["a", "b"]], [["a", "c", "e"], ["b", "g"]], [list(ITEMS)]])


def within_groups(rows, groups):
    """The transactions without those items that would take a group's probabilities past 1."""
    rows = [dict(row) for row in rows]
    for row in rows:
        for group in groups:
            while sum(oracle.exact(row.get(item, 0)) for item in group) > 1:
                del row[max(set(row) & set(group), key=lambda item: (row[item], item))]
    return rows


@st.composite
def conditions(draw, rows):
    """`include`, `exclude` and length limits that these transactions allow."""
    present = draw(st.permutations(sorted({item for row in rows for item in row})))
    n_included, n_excluded = draw(st.sampled_from([0, 0, 0, 1, 2])), draw(st.sampled_from([0, 0, 1]))
    min_len = draw(st.sampled_from([1, 1, 2, 3]))
    return {
        "include": present[:n_included],
        "exclude": present[n_included : n_included + n_excluded],
        "min_len": min_len,
        "max_len": draw(st.sampled_from([None, None, min_len, min_len + 1])),
    }


def check_against_oracle(rows, *, algorithm="auto", attributes=None, constraints=(), **query):
    db = ufim.Database.from_transactions(rows, attributes=attributes)
    found = ufim.mine(db, algorithm=algorithm, where=oracle.where_text(constraints), **query)
    oracle.assert_same(found, oracle.mine(rows, attributes=attributes, constraints=constraints, **query))
    return found
