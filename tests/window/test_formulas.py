from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies


@settings(max_examples=50)
@given(
    st.lists(strategies.transactions.filter(any), min_size=2, max_size=3),
    strategies.attributes,
    strategies.formulas,
    strategies.exclusive_groups,
    st.booleans(),
)
def test_any_formula_and_exclusive_items_in_a_window(stream, attributes, formulas, exclusive, maximal):
    stream = [strategies.within_groups(rows, exclusive) for rows in stream]
    given, question = {"attributes": attributes, "exclusive": exclusive}, {"min_count": 0.2, "maximal": maximal}
    expected = oracle.mine([*stream[-2], *stream[-1]], constraints=formulas, **given, **question)
    for algorithm in ("auto", "suf-growth", "uf-streaming"):
        window = ufim.Window(2, algorithm=algorithm, pre_min_count=1e-9 if algorithm == "uf-streaming" else None)
        for rows in stream:
            window.add(ufim.Database.from_transactions(rows, **given))
        oracle.assert_same(window.mine(where=oracle.where_text(formulas), **question), expected)
