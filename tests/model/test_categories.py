import math

import pytest
from hypothesis import given

import ufim
from tests import strategies

make = ufim.Database.from_transactions
SHOP = make(
    [{"10": 0.9, "20": 0.5, "30": 1, "40": 1}, {"10": 1, "20": 0.5}],
    attributes={"text": {"10": "Teacup", "20": "Bag", "30": "Bag"}, "price": {"10": 3, "20": 2, "30": 2, "40": 9}},
)


@given(strategies.transactions, strategies.attributes, strategies.exclusive_groups)
def test_a_category_is_present_when_any_of_its_items_is(rows, attributes, groups):
    rows, family = strategies.within_groups([*rows, {"a": 1}], groups), attributes["family"]
    events = [*groups, *(item for item in strategies.ITEMS if not any(item in group for group in groups))]
    for row, rolled in zip(rows, make(rows, attributes=attributes, exclusive=groups).rollup("family"), strict=True):
        for category in {family.get(item, item) for item in row} | set(rolled):
            own = {item: p for item, p in row.items() if family.get(item, item) == category}
            absent = math.prod(1 - sum(own.get(item, 0) for item in event) for event in events)
            assert rolled[category] == pytest.approx(1 - absent)


def test_categories_keep_what_their_items_share():
    rolled = SHOP.rollup("text")
    assert (rolled.items, rolled.attributes["price"].tolist()) == (("40", "Bag", "Teacup"), [9, 2, 3])
    assert rolled.notes[-1] == "1 item without one stayed as it was."
    kinds = {"kind": {"cat": "pet", "dog": "pet", "fox": "wild"}, "legs": {"cat": 4, "dog": 3}}
    rolled = make([{"cat": 0.3, "dog": 0.3, "fox": 0.4}], attributes=kinds, exclusive="all").rollup("kind")
    assert (list(ufim.mine(rolled, min_count=0.1)), list(rolled.attributes)) == ([("pet",), ("wild",)], ["kind"])


def test_items_shown_by_another_column_answer_the_same_question():
    question = {
        "min_count": 0.4,
        "min_probability": 0.3,
        "include": "20",
        "where": "none(item == '40') and min(price) < 3",
    }
    found, named = ufim.mine(SHOP, **question), SHOP.named_by("text")
    assert named.items == ("40", "Bag (20)", "Bag (30)", "Teacup")
    assert found.named_by("text").to_dict() == ufim.mine(named, **question).to_dict()
    assert found.named_by("text")[1] == ("Bag (20)", "Teacup")
    assert found.named_by("text").frequent_probability.tolist() == found.frequent_probability.tolist()
    assert list(named.named_by("price").named_by("item")) == list(SHOP)


def test_a_value_that_is_another_items_name_merges_nothing():
    db = make([["a", "b", "c"]], attributes={"text": {"a": "b", "c": "b (a)"}})
    assert len(db.named_by("text").items) == 3
