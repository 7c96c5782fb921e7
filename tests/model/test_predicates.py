"""Predicates, against Python's own logic."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ufim import UfimError
from ufim.model.predicates import rows_meeting

COLUMNS = {
    "unit price": np.array([1, 2.5, np.nan]),
    "kind": np.array(["it's", None, "7"], object),
    "ok": np.array([1.0, 0, 1]),
}
ATOMS = {
    "Unit Price >= 2.5": [False, True, False],
    '"unit price" != 1': [False, True, False],
    "unit price in (1,2.5)": [True, True, False],
    "kind == 'it''s'": [True, False, False],
    "kind not in (\"it's\", 'absent')": [False, False, True],
    "kind = 7": [False, False, True],
    "ok": [True, False, True],
    "ok == false": [False, True, False],
}
FORMULAS = st.recursive(
    st.sampled_from(list(ATOMS)).map(lambda text: (text, np.array(ATOMS[text]))),
    lambda inner: (
        inner.map(lambda a: (f"not ({a[0]})", ~a[1]))
        | st.builds(lambda a, b, c: (f"({a[0]}) or ({b[0]}) AND ({c[0]})", a[1] | b[1] & c[1]), inner, inner, inner)
    ),
    max_leaves=6,
)


@given(FORMULAS)
def test_formulas(formula):
    assert rows_meeting(formula[0], COLUMNS, COLUMNS.get).tolist() == formula[1].tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind == tea", "character 9.*in quotes"),
        ("kind > 3", "holds text"),
        ("kinds", 'Did you mean "kind"'),
        ("(" * 60, "50 levels"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(UfimError, match=message):
        rows_meeting(text, COLUMNS, COLUMNS.get)


@given(
    st.lists(st.sampled_from(["kind", "ok", " ", "(", ")", "not", "in", "or", "<", "==", "'", "1", ","])).map("".join)
)
def test_any_text_gives_rows_or_a_plain_error(text):
    with contextlib.suppress(UfimError):
        assert len(rows_meeting(text, COLUMNS, COLUMNS.get)) == 3
