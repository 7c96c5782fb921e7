"""The worked examples of Hao 2010, chapters 2 to 4, node for node. A node is written as its path and its count."""

import pytest

import ufim
from ufim.samples import SAMPLES
from ufim.textbook import trace
from ufim.textbook.steps import Found, Projecting, TreeStarted, Verdict

TREE_3_1 = {
    "a.3": 1, "a.3 b.2": 1, "a.9": 3, "a.9 b.8": 1, "a.9 b.8 c.7": 1, "a.9 b.8 c.7 d.6": 1, "a.9 c.7": 2,
    "a.9 c.7 d.6": 2, "b.9": 2, "b.9 c.5": 1,
}  # fmt: skip
RESULT_3_1 = {"a": 3, "b": 2.8, "c": 2.6, "d": 1.8, "ac": 1.89, "ad": 1.62, "bc": 1.01, "cd": 1.26, "acd": 1.134}

# For each: the algorithm, the order from root to leaf, the global tree and the result.
EXAMPLES = {
    "2.1": (
        "uf-growth", "acbd",
        {"a1": 4, "a1 c1": 4, "a1 c1 b1": 3, "a1 c1 b1 d1": 2, "a1 c1 d1": 1},
        {"a": 4, "b": 3, "c": 4, "d": 3, "ab": 3, "ac": 4, "ad": 3, "bc": 3, "cd": 3, "abc": 3, "acd": 3},
    ),
    "2.2": (
        "u-fps", "acbe",
        {"a1": 4, "a1 c1": 4, "a1 c1 b1": 3, "a1 c1 b1 e1": 2, "a1 c1 e1": 1},
        {"b": 3, "e": 3, "ab": 3, "ae": 3, "bc": 3, "ce": 3, "abc": 3, "ace": 3},
    ),
    "3.1": ("uf-growth", "abcd", TREE_3_1, RESULT_3_1),
    "3.2": ("uf-growth", "abcd", TREE_3_1, RESULT_3_1),
    "4.1": (
        "acuf-growth", "badce",
        {
            "a.7": 2, "a.7 d1": 1, "a.7 d1 c.6": 1, "b.7": 3, "b.7 a.8": 3, "b.7 a.8 c.8": 1, "b.7 a.8 c.8 e.9": 1,
            "b.7 a.8 d1": 2, "b.7 a.8 d1 c.8": 1, "b.7 a.8 d1 c.8 e.5": 1,
        },
        {"a": 3.8, "b": 2.1, "d": 3, "ab": 1.68, "ad": 2.3, "bd": 1.4, "abd": 1.12},
    ),
    "4.2": (
        "acuf-growth", "bacde",
        {
            "a.7": 2, "a.7 c.6": 1, "a.7 c.6 d1": 1, "b.7": 3, "b.7 a.8": 3, "b.7 a.8 c.8": 2, "b.7 a.8 c.8 d1": 1,
            "b.7 a.8 c.8 d1 e.5": 1, "b.7 a.8 c.8 e.9": 1, "b.7 a.8 d1": 1,
        },
        {"d": 3, "e": 1.4, "ad": 2.3, "ae": 1.12, "bd": 1.4, "cd": 1.4, "ce": 1.12, "abd": 1.12, "acd": 1.06},
    ),
    "4.3": (
        "acuf-growth", "badc",
        {
            "a.7": 1, "a.7 d.9": 1, "a.7 d.9 c.6": 1, "b.7": 3, "b.7 a.8": 3, "b.7 a.8 c.8": 1, "b.7 a.8 d1": 2,
            "b.7 a.8 d1 c.8": 1,
        },
        {"c": 2.2, "d": 2.9, "ac": 1.7, "cd": 1.34, "acd": 1.018},
    ),
    "4.4": (
        "acuf-growth", "bacd",
        {
            "a.7": 1, "a.7 c.6": 1, "a.7 c.6 d.9": 1, "b.7": 3, "b.7 a.8": 3, "b.7 a.8 c.8": 2, "b.7 a.8 c.8 d1": 1,
            "b.7 a.8 d1": 1,
        },
        {"c": 2.2, "d": 2.9, "ab": 1.68, "ac": 1.7, "ad": 2.23, "bc": 1.12, "bd": 1.4, "cd": 1.34, "abd": 1.12,
         "acd": 1.018},
    ),
    "4.5": (
        "acuf-growth", "abdc",
        {
            "a.7": 1, "a.7 d.9": 1, "a.7 d.9 c.6": 1, "a.8": 3, "a.8 b.7": 3, "a.8 b.7 c.8": 1, "a.8 b.7 d1": 2,
            "a.8 b.7 d1 c.8": 1,
        },
        {"c": 2.2, "d": 2.9, "cd": 1.34},
    ),
}  # fmt: skip


def steps_of(number, kind):
    sample = SAMPLES[f"example-{number}"]
    steps = trace(sample.load(), algorithm=EXAMPLES[number][0], **sample.keywords)
    return [step for step in steps if isinstance(step, kind)]


def nodes(tree):
    def written(node):
        return node.item + f"{node.probability:g}".removeprefix("0")

    return {" ".join(map(written, node.lineage())): node.count for node in tree}


def names(steps):
    return " ".join("".join(step.itemset) for step in steps)


@pytest.mark.parametrize("number", EXAMPLES)
def test_order_and_global_tree(number):
    _, order, tree, _ = EXAMPLES[number]
    started = steps_of(number, TreeStarted)[0]
    assert "".join(started.order) == order
    assert nodes(started.tree) == tree
    assert len(started.tree) == len(tree)


@pytest.mark.parametrize("number", EXAMPLES)
def test_result_by_every_algorithm_that_can_answer(number):
    sample, result = SAMPLES[f"example-{number}"], EXAMPLES[number][3]
    checkers = ["acuf-growth", "cbs-checking", "cbs-computing"] if "where" in sample.keywords else []
    for algorithm in {EXAMPLES[number][0], "uf-growth", "u-apriori", *checkers}:
        found = ufim.mine(sample.load(), algorithm=algorithm, **sample.keywords)
        assert found.to_dict() == pytest.approx({frozenset(itemset): value for itemset, value in result.items()})


def test_projected_trees_keep_the_probability_of_their_itemset():
    trees = {"".join(step.tree.itemset): str(step.tree) for step in steps_of("3.2", TreeStarted)[1:]}
    assert trees == {
        "d": "0.6 × (a:0.9):3\n  (c:0.7):3",
        "dc": "0.42 × (a:0.9):3",
        "c": "0.7 × (a:0.9):3\n  (b:0.8):1\n0.5 × (b:0.9):1",
    }


@pytest.mark.parametrize(
    ("number", "projected"), [("2.1", "d dc b bc c"), ("2.2", "e ec b bc"), ("4.1", "d da a"), ("4.5", "c cd d")]
)
def test_projections(number, projected):
    assert names(steps_of(number, Projecting)) == projected


@pytest.mark.parametrize(
    ("number", "checked"),
    [
        ("2.2", "a b c d e"),
        ("4.1", "e c d"),
        ("4.2", "e d c"),
        ("4.3", "c cd cda ca cb d da a"),
        ("4.4", "d c a ab"),
        ("4.5", "c cd cda cb d db b"),
    ],
)
def test_only_these_itemsets_are_checked(number, checked):
    assert names(step for step in steps_of(number, Verdict) if step.checked) == checked


def test_itemsets_come_in_the_order_of_the_thesis():
    assert names(steps_of("4.1", Found)) == "d da dab db a ab b"
    assert names(steps_of("4.3", Found)) == "c cd cda ca d"


def test_the_strategies_differ_in_work_alone():
    sample = SAMPLES["example-4.1"]
    naive, checking, computing, fps, acuf = (
        ufim.mine(sample.load(), algorithm=algorithm, **sample.keywords).work
        for algorithm in ("uf-growth", "cbs-checking", "cbs-computing", "u-fps", "acuf-growth")
    )
    assert naive["checks"] == len(ufim.mine(sample.load(), min_count=1, algorithm="uf-growth"))
    assert checking["checks"] == checking["supports computed"] == naive["supports computed"]
    assert computing["supports computed"] < checking["supports computed"]
    assert acuf["checks"] == 3 and fps["checks"] == 6
    assert acuf["trees built"] == 4 < naive["trees built"]


def test_u_apriori_counts_its_candidates():
    work = ufim.mine(SAMPLES["example-3.1"].load(), min_count=1, algorithm="u-apriori").work
    assert work["candidates"] == 6 + 6 + 1 and work["trees built"] == 0
