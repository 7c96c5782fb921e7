import ufim
from ufim.analysis.comparisons import apply_cutoff, compare


def test_a_cut_invents_and_loses_itemsets():
    db = ufim.Database.from_transactions([{"a": 0.5, "b": 0.5, "c": 0.4}] * 10)
    cut = compare(ufim.mine(apply_cutoff(db), min_count=4), ufim.mine(db, min_count=4))
    assert (list(cut.only_left), list(cut.only_right), len(cut.shared)) == ([("a", "b")], [("c",)], 2)
    assert cut.precision == cut.recall == 2 / 3
