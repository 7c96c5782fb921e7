import runpy
from pathlib import Path

import pytest

import ufim
from tests import oracle
from ufim.samples import FOLDER, SAMPLES


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_has_an_answer(sample):
    db = sample.load()
    assert len(ufim.mine(db, **sample.keywords)) > 1


def test_example_3_1_has_the_thesis_result():
    found = oracle.mine(list(SAMPLES["example-3.1"].load()), min_count=1)
    assert (len(found), float(found[frozenset("acd")])) == (9, 1.134)


def test_the_synthetic_samples_come_from_their_script(tmp_path):
    runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "make_samples.py"))["main"](tmp_path)
    made = list(tmp_path.iterdir())
    assert len(made) == 5 and all(path.read_text() == (FOLDER / path.name).read_text() for path in made)


def test_wildlife_patterns_come_and_go():
    weeks = SAMPLES["wildlife"].load().batches(period="week")
    best = [ufim.mine(week, top=1, min_len=2)[0] for week in weeks]
    assert best[0] == ("fieldfare", "redwing") and set(best[1]) < {"common frog", "common toad", "grey heron"}
    assert "sedge warbler" in best[3]
