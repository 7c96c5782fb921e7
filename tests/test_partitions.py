import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import ufim
from tests import oracle
from ufim.formats import write


@pytest.fixture(scope="module")
def whole():
    """Sorted so that each stretch of it has patterns of its own."""
    rng = np.random.default_rng(5)
    rows = [
        {
            f"i{item}": int(rng.integers(5, 11)) / 10
            for item in range(20)
            if rng.random() < (0.9 if item // 5 == block else 0.2)
        }
        for block in range(4)
        for _ in range(500)
    ]
    return ufim.Database.from_transactions(filter(None, rows), attributes=PRICES)


PRICES = {"price": {f"i{item}": item - 5 for item in range(19)}}


@pytest.fixture
def folder(whole, tmp_path, monkeypatch):
    monkeypatch.setattr("ufim.partitions.folder.LEAST_CELLS", 1)
    cuts = [0, 1, 400, 800, 1200, 1600, len(whole)]
    for number in range(6):
        write(whole.take(range(*cuts[number : number + 2])), tmp_path / f"part{number}.txt")
    (tmp_path / "empty.txt").touch()
    for name in (".DS_Store", "~$part1.xlsx", "old.txt~", "old.txt.bak", "_metadata", "readme.md", "Thumbs.db"):
        (tmp_path / name).write_bytes(b"\xff\x00")
    return tmp_path


@pytest.mark.parametrize(
    "keywords",
    [
        {"min_support": 0.02},
        {"min_count": 40, "maximal": True},
        {"min_count": 30, "where": "sum(price) >= 9 and avg(price) < 8", "exclude": ["i7"], "maximal": True},
        {"min_count": 30, "include": ["i3"], "max_len": 3},
        {"min_count": 1, "max_len": 2},
        {"min_support": 1},
    ],
)
def test_a_folder_gives_the_answer_of_one_file(whole, folder, keywords):
    found, expected = ufim.mine_folder(folder, attributes=PRICES, **keywords), ufim.mine(whole, **keywords)
    oracle.assert_same(found, expected.to_dict())
    assert found.support == pytest.approx(expected.support)
    assert found.notes == expected.notes


def test_tiny_and_skewed_files_do_not_flood_the_candidates(folder):
    found = ufim.mine_folder(folder, min_support=0.05)
    assert found.work["partitions"] >= 4
    assert found.work["candidates"] < 1.6 * len(found)
    unshuffled = {each for path in folder.glob("part*") for each in ufim.mine(ufim.read(path), min_support=0.05)}
    assert len(unshuffled) > 3 * len(found)


@pytest.mark.parametrize("keywords", [{"top": 5}, {"min_count": 5, "min_probability": 0.9}])
def test_what_does_not_add_up_is_refused(folder, keywords):
    with pytest.raises(ufim.UfimError, match=f"cannot be mined with {list(keywords)[-1]}"):
        ufim.mine_folder(folder, **keywords)


def test_a_bad_file_is_named(folder):
    (folder / "part9.txt").write_text("a:0.5\nb:7\n")
    with pytest.raises(ufim.UfimError, match=r"part9.txt: Line 2"):
        ufim.mine_folder(folder, min_count=5)


def test_a_stray_file_is_not_mined_as_baskets(folder):
    (folder / "todo.txt").write_text("ask about last week\n")
    with pytest.raises(ufim.UfimError, match=r"part0.txt as pairs and todo.txt as baskets"):
        ufim.mine_folder(folder, min_count=5)


def test_an_attribute_table_or_a_result_among_long_tables_is_not_mined(tmp_path):
    (tmp_path / "one.csv").write_text("tid,item\n1,a\n1,b\n")
    (tmp_path / "two.csv").write_text("Invoice,Product\n1,a\n")
    (table := tmp_path / "prices.csv").write_text("item,price\na,3\nb,4\n")
    found = ufim.mine_folder(tmp_path, attributes=table, min_count=1, where="sum(price) < 5")
    assert found.to_dict() == {frozenset("a"): 2, frozenset("b"): 1}
    with pytest.raises(ufim.UfimError, match=r"prices\.csv"):
        ufim.mine_folder(tmp_path, min_count=1)
    for name in ("found.csv", "found.parquet", "found.json", "found.txt"):
        write(found, tmp_path / name)
        with pytest.raises(ufim.UfimError, match=name):
            ufim.mine_folder(tmp_path, attributes=table, min_count=1)
        (tmp_path / name).unlink()


def test_a_cluster_survives_the_death_of_a_worker(whole, folder):
    expected, before = ufim.mine(whole, min_support=0.02), sorted(folder.iterdir())
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **options) as cluster,
        Client(cluster) as client,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(share, doing):
            if victims and doing == "Mining partitions":
                os.kill(victims.pop(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)

        found = ufim.mine_folder(folder, scheduler=cluster.scheduler_address, min_support=0.02, progress=kill_one)
    assert not victims
    oracle.assert_same(found, expected.to_dict())
    assert sorted(folder.iterdir()) == before
