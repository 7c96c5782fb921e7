import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import ufim
from tests import oracle
from ufim.formats import write
from ufim.model.progress import silent
from ufim.partitions.workers import connect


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
        {"min_count": 1e6, "maximal": True},
        {"min_count": 30, "where": "range(price) < 3 or count(item in ('i1', 'i7', 'i8')) == 2", "maximal": True},
        {"top": 40, "where": "distinct(price) > 3 and not (any(price > 9) or avg(price) < 0)"},
        {"top": 1},
        {"top": 300},
        {"top": 40, "min_len": 4, "where": "avg(price) > 3"},
        {"top": 50, "min_len": 11},
        {"top": 500, "max_len": 2},
        {"min_count": 60, "min_probability": 0.9},
        {"min_count": 60, "min_probability": 0.02, "where": "sum(price) >= 9"},
        {"min_count": 60, "min_probability": 0.8, "maximal": True},
        {"min_count": 9, "min_probability": 0.1, "max_len": 3},
    ],
)
def test_a_folder_gives_the_answer_of_one_file(whole, folder, keywords):
    found, expected = ufim.mine_folder(folder, attributes=PRICES, **keywords), ufim.mine(whole, **keywords)
    oracle.assert_same(found, expected.to_dict())
    assert found.support == pytest.approx(expected.support)
    assert found.notes[0].startswith("Read as") and set(expected.notes) <= set(found.notes)


def test_tiny_and_skewed_files_do_not_flood_the_candidates(folder):
    found = ufim.mine_folder(folder, min_support=0.05)
    assert found.work["partitions"] >= 4
    assert found.work["candidates"] < 1.6 * len(found)
    unshuffled = {each for path in folder.glob("part*") for each in ufim.mine(ufim.read(path), min_support=0.05)}
    assert len(unshuffled) > 3 * len(found)


def split_into_files(db, folder, files):
    for number in range(files):
        write(db.take(range(number, len(db), files)), folder / f"{number}.parquet")


@pytest.mark.parametrize("seed", range(8))
def test_random_questions_on_data_full_of_ties(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("ufim.partitions.folder.LEAST_CELLS", 1)
    rng = np.random.default_rng(seed)
    kinds = [{f"i{item}": rng.choice([1, 1, 0.5 ** (seed % 2)]) for item in rng.choice(11, 9)} for _ in range(14)]
    db = ufim.Database.from_transactions(rng.choice(kinds, 300), attributes=PRICES)
    split_into_files(db, tmp_path, 3)
    where = rng.choice(["", "sum(price) <= 2", "avg(price) > 0.5", "max(price) >= 4"])
    for question in (
        {"top": int(rng.integers(1, 200))},
        {"min_count": rng.integers(25, 60), "maximal": True},
        {"min_count": rng.integers(40, 60), "maximal": seed < 4, "min_probability": rng.choice([0.05, 0.9])},
    ):
        found = ufim.mine_folder(tmp_path, attributes=PRICES, where=where, **question)
        assert found.work["partitions"] > 1
        oracle.assert_same(found, ufim.mine(db, where=where, **question).to_dict())


def test_long_itemsets_are_found_without_listing_their_subsets(tmp_path, monkeypatch):
    monkeypatch.setattr("ufim.partitions.folder.LEAST_CELLS", 1)
    db = ufim.Database.from_transactions([range(60)] * 100 + [range(30, 90)] * 79)
    split_into_files(db, tmp_path, 4)
    for question in ({"min_count": 80, "maximal": True}, {"top": 70}):
        found = ufim.mine_folder(tmp_path, **question)
        assert found.work["partitions"] >= 4
        oracle.assert_same(found, ufim.mine(db, **question).to_dict())


def test_probabilities_come_from_the_files_as_they_were_mined(whole, folder, monkeypatch):
    monkeypatch.setattr("ufim.partitions.database.CHANCES_AT_ONCE", 30_000)
    question = {"min_count": 70, "min_probability": 0.3}
    found, expected = ufim.mine_folder(folder, **question), ufim.mine(whole, **question)
    assert found.frequent_probability == pytest.approx(expected.frequent_probability)
    assert np.array_equal(found.probabilistic_support, expected.probabilistic_support)
    (folder / "part3.txt").write_text("i1:0.5\n")
    with pytest.raises(ufim.UfimError, match="have changed"):
        found[:5].to_pandas(probabilities=True)


def test_a_bad_file_is_named(folder):
    (folder / "part9.txt").write_text("a:0.5\nb:7\n")
    with pytest.raises(ufim.UfimError, match=r"part9.txt: Line 2"):
        ufim.mine_folder(folder, min_count=5)


def test_a_stray_file_is_not_mined_as_baskets(folder):
    (folder / "todo.txt").write_text("ask about last week\n")
    with pytest.raises(ufim.UfimError, match=r"todo.txt: Line 1"):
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


@pytest.fixture
def idle_cluster():
    options = {"n_workers": 0, "processes": False, "protocol": "tcp://", "host": "127.0.0.1"}
    with LocalCluster(dashboard_address="127.0.0.1:0", **options) as cluster:
        yield cluster


def test_a_cluster_without_workers_says_so(folder, idle_cluster, monkeypatch):
    monkeypatch.setattr("ufim.partitions.workers.WORKERLESS_SECONDS", 0.3)
    said = set()
    with pytest.raises(ufim.UfimError, match="has no workers"):
        ufim.mine_folder(
            folder, scheduler=idle_cluster.scheduler_address, min_count=9, progress=lambda _, doing: said.add(doing)
        )
    assert said == {"Waiting for the cluster to get a worker"}


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_other_accounts_can_write_shards_but_cannot_find_them(tmp_path, idle_cluster):
    with connect(idle_cluster.scheduler_address, tmp_path, silent) as workers:
        assert workers.scratch.stat().st_mode & 0o077 == 0o077
        assert workers.scratch.parent.stat().st_mode & 0o077 == 0o011
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("keywords", [{"top": 90}, {"min_count": 20, "min_probability": 0.5, "maximal": True}])
def test_exclusive_groups_hold_in_a_folder(tmp_path, monkeypatch, keywords):
    monkeypatch.setattr("ufim.partitions.folder.LEAST_CELLS", 1)
    scores = np.hstack(np.random.default_rng(0).dirichlet(np.ones(3), (3, 600))).round(3)
    given = {"attributes": {"head": {item: item // 3 for item in range(9)}}, "exclusive": "head"}
    whole = ufim.Database.from_matrix(scores, **given)
    for number, part in enumerate(whole.batches(size=200)):
        write(part, tmp_path / f"{number}.txt")
    found, expected = ufim.mine_folder(tmp_path, **given, **keywords), ufim.mine(whole, **keywords)
    oracle.assert_same(found, expected.to_dict())
    assert found.lengths.max() == 3
    (tmp_path / "bad.txt").write_text("0:0.9 1:0.9")
    with pytest.raises(ufim.UfimError, match=r"add up to 1\.8"):
        ufim.mine_folder(tmp_path, **given, **keywords)
