import pkgutil

import pytest

import ufim
from ufim.samples import SAMPLES
from ufim.textbook import trace
from ufim.textbook.registry import ALGORITHMS, Algorithm, Family, with_lessons
from ufim.textbook.uf_growth import uf_growth

DB = SAMPLES["example-3.1"].load()


@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=ALGORITHMS)
def test_every_entry_leads_to_its_code_and_its_lesson(algorithm):
    assert (algorithm.window_tree is not None) == (algorithm.family is Family.STREAM)
    assert (algorithm.generator is None) == (algorithm.family in (Family.STREAM, Family.ENGINE))
    assert algorithm.family is Family.ENGINE or pkgutil.resolve_name(algorithm.lesson)


def test_one_entry_is_enough_to_add_an_algorithm(monkeypatch):
    def by_name(task):
        return uf_growth(task, sorted)

    added = Algorithm("ByName", "by-name", Family.EXPECTED_SUPPORT, "", generator=by_name, lesson="its:lesson")
    monkeypatch.setitem(ALGORITHMS, added.name, added)
    found = ufim.mine(DB, min_count=1, algorithm="by-name")
    assert (len(found), found.algorithm) == (9, "by-name")
    assert added in with_lessons(Family.EXPECTED_SUPPORT)
    with pytest.raises(ufim.UfimError, match=r"These can answer: .*by-name"):
        ufim.mine(DB, min_count=1, algorithm="pmfim")


def test_an_algorithm_in_the_wrong_place_says_where_it_runs():
    with pytest.raises(ufim.UfimError, match="suf-growth runs only on a stream"):
        ufim.mine(DB, min_count=1, algorithm="suf-growth")
    with pytest.raises(ufim.UfimError, match="A window runs one of these: auto, suf-growth, uf-streaming"):
        ufim.Window(2, algorithm="uf-growth")
    with pytest.raises(ufim.UfimError, match="The compiled engine has no steps to show"):
        trace(DB, min_count=1, algorithm="auto")
