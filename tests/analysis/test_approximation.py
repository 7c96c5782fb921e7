import ufim
from ufim.analysis.approximation import Accuracy, losses, running_costs
from ufim.model.query import Query
from ufim.samples import SAMPLES

THESIS = tuple(SAMPLES["example-5.1"].load().batches(size=3))


def test_what_example_5_1_loses():
    def accuracies(pre_min_count):
        lost = losses(THESIS[:2], 2, Query(min_count=0.9), {"pre_min_count": pre_min_count})
        return {
            accuracy: {"".join(x) for x, its in zip(lost.truth, lost.accuracies, strict=True) if its is accuracy}
            for accuracy in Accuracy
        }

    assert accuracies(0.8)[Accuracy.MISSED] == {"ad", "be", "ade"}
    assert accuracies(0.8)[Accuracy.UNDER_COUNTED] == {"ab", "bd", "de"}
    assert not accuracies(0.45)[Accuracy.MISSED]


def test_delayed_mining_computes_no_support_until_it_is_asked():
    def supports(**options):
        return running_costs(THESIS, ufim.Window(2, **options), Query(min_count=0.9), 3)["supports computed"]

    first, second, third = supports(algorithm="uf-streaming", pre_min_count=0.8)
    assert 0 < first < second < third
    assert supports(algorithm="suf-growth")[:2] == [0, 0] < supports(algorithm="suf-growth")[2:]
