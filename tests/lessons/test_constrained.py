"""The lesson on ACUF-growth."""

import pytest
from hypothesis import given, settings

import ufim
from tests import oracle, strategies
from tests.lessons.examples import example, markup, saying
from tests.lessons.test_growth import final_itemsets
from ufim.lessons.constrained import checking_lesson, computing_lesson, constraint_lesson, u_fps_lesson
from ufim.samples import SAMPLES

PRICES = SAMPLES["example-4.1"].load()


def test_the_saving_is_what_the_constraint_spared():
    lesson = example("acuf-growth")
    assert "3 checks made, 6 skipped and 2 projections never built" in lesson.frames[-1].sentence
    assert "max(Price) = max(84) = 84 ≥ 60" in {frame.arithmetic_text for frame in lesson.frames}
    loose, tight = (
        ufim.mine(PRICES, min_count=1, where=f"max(Price) < {bound}", algorithm="acuf-growth").work["supports computed"]
        for bound in (99, 60)
    )
    assert f"spared {loose - tight} supports" in lesson.frames[-1].sentence
    key_steps = [frame.sentence for frame in lesson.frames if frame.is_key]
    assert "the branch is cut" in key_steps[5]


@pytest.mark.parametrize(
    ("values", "where", "arithmetic"),
    [
        ((1249.99, 1250.49), "max(x) <= 1250", "max(x) = max(1250.49) = 1250.49 > 1250"),
        ((2019, 2020), "avg(x) >= 2019.5", "avg(x) = avg(2020, 2019) = 2019.5 ≥ 2019.5"),
        ((0.1, 0.2), "sum(x) <= 0.3", "sum(x) = sum(0.1, 0.2) = 0.3 ≤ 0.3"),
        ((1, 2, 2), "avg(x) >= 1.66666", "avg(x) = avg(2, 2, 1) = 1.67 ≥ 1.66666"),
    ],
)
def test_values_and_bounds_are_shown_as_entered(values, where, arithmetic):
    attributes = {"x": dict(zip("abc", values, strict=False))}
    db = ufim.Database.from_transactions([list(attributes["x"])], attributes=attributes)
    lesson = constraint_lesson(db, min_count=1, where=where)
    assert arithmetic in {frame.arithmetic_text for frame in lesson.frames}
    assert all(f">{value}<" in markup(lesson.frames[-1]) for value in values)


def test_each_verdict_names_its_constraint():
    lesson = constraint_lesson(PRICES, min_count=1, where="max(Price) < 60 and sum(Price) >= 50")
    inferred, rest = saying(lesson, "without a check"), saying(lesson, "another check")
    assert inferred and all("meets max(Price) < 60" in frame.sentence for frame in inferred)
    assert rest and all("sum(Price) >= 50" in frame.sentence for frame in rest)
    assert all("whether max(Price) < 60 holds" in frame.main.legend for frame in inferred + rest)
    assert (
        "✗"
        not in "".join(saying(lesson, "{a} meets")[0].main.body.markup).partition("header/d")[2].partition("</g>")[0]
    )


@pytest.mark.parametrize("teach", [constraint_lesson, checking_lesson, computing_lesson, u_fps_lesson])
@settings(max_examples=25)
@given(strategies.transactions, strategies.min_counts, strategies.attributes, strategies.constraints(min_size=1))
def test_it_ends_on_the_right_answer(teach, rows, min_count, attributes, constraints):
    if teach is u_fps_lesson:
        constraints = [({"avg": "min", "sum": "max"}.get(kind, kind), *rest) for kind, *rest in constraints]
    db = ufim.Database.from_transactions(rows, attributes=attributes)
    lesson = teach(db, min_count=min_count, where=oracle.where_text(constraints))
    expected = oracle.mine(rows, min_count=min_count, attributes=attributes, constraints=constraints)
    assert final_itemsets(lesson) == set(expected)
    assert expected or "Try a lower minsup" in lesson.frames[-1].sentence


@pytest.mark.parametrize("name", ["cbs-checking", "cbs-computing", "u-fps"])
def test_the_checks_that_it_counts_are_those_that_the_algorithm_makes(name):
    sample = SAMPLES["example-4.2" if name == "u-fps" else "example-4.3"]
    checks = ufim.mine(sample.load(), algorithm=name, **sample.keywords).work["checks"]
    assert f" {checks} checks" in example(name).frames[-1].sentence


def test_the_largest_cut_is_the_key_step():
    prices = {"a": 90, "b": 70, "c": 40, "d": 35, "e": 10}
    db = ufim.Database.from_transactions([list(prices)], attributes={"price": prices})
    cuts = saying(constraint_lesson(db, min_count=1, where="avg(price) <= 30"), "So the branch is cut")
    assert "1 support" in cuts[0].sentence and ["7 supports" in each.sentence for each in cuts if each.is_key] == [True]
