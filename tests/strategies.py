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
attributes = st.fixed_dictionaries({"price": _columns, "weight": _columns})


def constraints(aggregates=("min", "max", "avg", "sum"), min_size=0):
    one = st.tuples(
        st.sampled_from(aggregates),
        st.sampled_from(["price", "weight"]),
        st.sampled_from(list(oracle.COMPARE)),
        st.sampled_from(_mixed),
    )
    return st.lists(one, min_size=min_size, max_size=2)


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
