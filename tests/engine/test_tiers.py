"""Plain Python for small questions, machine code for the rest, and a cache that may be unusable."""

import os
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import strategies
from ufim.engine import tiers
from ufim.engine.dfs import explore
from ufim.samples import SAMPLES

# Compiles one small kernel, and says whether it came from the cache.
ONE_KERNEL = """
import numpy as np
from ufim.engine import decode_results, native
keys = decode_results._keys(np.array([1.0, 2.0]), np.array([1, 1]))
assert keys[1] < keys[0]
print(len(native.compiled(decode_results._fill_keys.__wrapped__).stats.cache_hits))
"""


def python(script, **environment):
    environment = os.environ | {"NUMBA_DISABLE_JIT": "0"} | {name: str(value) for name, value in environment.items()}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


@settings(max_examples=60)
@given(st.data(), strategies.transactions, strategies.attributes, strategies.constraints())
def test_plain_python_against_the_oracle(data, rows, attributes, constraints):
    query = data.draw(strategies.questions) | data.draw(strategies.conditions(rows))
    with tiers.forced(interpreted=True):
        strategies.check_against_oracle(rows, attributes=attributes, constraints=constraints, **query)


@pytest.mark.parametrize(
    ("db", "min_count"),
    [
        (SAMPLES["garage"].load(), 52),
        (ufim.generate(150, items=900, seed=1), 2),
        (ufim.Database.from_transactions(map(np.flatnonzero, np.random.default_rng(0).random((150, 9)) < 0.7)), 30),
    ],
    ids=["dense", "sparse", "certain"],
)
def test_both_tiers_agree(db, min_count):
    def answers():
        for query in ({"maximal": True}, {"min_probability": 0.7}, {}):
            found = ufim.mine(db, min_count=min_count, **query)
            yield list(found), found.frequent_probability if "min_probability" in query else found.expected_support
        rules = ufim.rules(db, found, min_confidence=0.3)
        yield len(rules), rules.confidence

    with tiers.forced(interpreted=True):
        interpreted = list(answers())
    for (ours, our_numbers), (theirs, their_numbers) in zip(interpreted, answers(), strict=True):
        assert ours == theirs
        np.testing.assert_allclose(our_numbers, their_numbers, rtol=1e-10)


def test_a_small_question_does_not_import_numba():
    script = """
import sys, ufim
from ufim.samples import SAMPLES
db = SAMPLES["example-3.1"].load()
found = ufim.mine(db, min_count=1, min_probability=0.5)
assert len(found.frequent_probability) and len(ufim.rules(db, found, min_confidence=0.1))
print("numba" in sys.modules)
"""
    assert python(script) == "False"


def test_small_data_with_a_large_answer_starts_again_compiled(monkeypatch):
    monkeypatch.setattr(tiers, "_interpreted_seconds", defaultdict(float))
    with tiers.forced(interpreted=None):
        assert len(ufim.mine(ufim.Database.from_transactions([range(20)]), min_count=1)) == 2**20 - 1
    assert tiers._interpreted_seconds[explore] == np.inf


def test_no_folder_for_the_cache(tmp_path):
    (tmp_path / "file").touch()
    only_there = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
    assert python(ONE_KERNEL, NUMBA_CACHE_DIR=tmp_path / "file" / "cache", **only_there) == "0"


def test_no_room_for_the_cache(tmp_path):
    small_files = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert python(small_files + ONE_KERNEL, NUMBA_CACHE_DIR=tmp_path, PYTHONDONTWRITEBYTECODE=1) == "0"


def test_a_damaged_cache_is_written_anew(tmp_path):
    assert python(ONE_KERNEL, NUMBA_CACHE_DIR=tmp_path) == "0"
    for pattern in ("*.nbi", "*.nbc"):
        [file] = tmp_path.rglob(pattern)
        file.write_bytes(b"")
        assert python(ONE_KERNEL, NUMBA_CACHE_DIR=tmp_path) == "0"
    assert python(ONE_KERNEL, NUMBA_CACHE_DIR=tmp_path) == "1"
