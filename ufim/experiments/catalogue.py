"""The papers' experiments, as data. Sizes are smaller than theirs, and the claims are put in our own words."""

from dataclasses import replace

from ufim.experiments import claims, trial
from ufim.experiments.claims import Claim, falls, grows_linearly, rises, stays_flat
from ufim.experiments.design import Axis, Experiment
from ufim.experiments.trial import MEMORY, SECONDS, Setup
from ufim.textbook.steps import CHECKS, NODES, SUPPORTS, TREES

_THRESHOLD = Axis("min_support", "Threshold (minsup)", (0.5, 0.7, 1, 1.4, 2), relative=True, is_share=True)
_SIZE = Axis("size", "Transactions", (0.25, 0.5, 0.75, 1), relative=True)
_DISTINCT = Axis("values", "Distinct probabilities", (1, 2, 3, 5, 10))
_SELECTIVITY = Axis("selectivity", "Selectivity: items that pass alone", (0.1, 0.3, 0.5, 0.7, 0.9), is_share=True)

# With fewer transactions than the thesis has, its 1,000 items would leave almost nothing but single items frequent.
_QUEST = Setup(size=4000, min_support=0.003)
_CONSTRAINED = replace(_QUEST, size=3000, algorithm="acuf-growth")
_STREAM = replace(_QUEST, size=4000, min_support=0.01)
_DENSE = Setup(
    size=2000,
    min_support=0.06,
    items=40,
    mean_length=15,
    probabilities="gaussian",
    mean=0.87,
    variance=0.27,
    min_probability=0.9,
    maximal=True,
)

_UF_GROWTH = {"UF-growth": {"algorithm": "uf-growth"}}
_CLASSES = {name: {"constraint": name} for name in trial.CONSTRAINTS}
_ANTI, _MONOTONE, _CONVERTIBLE_ANTI, _CONVERTIBLE = _CLASSES
_STREAMS = {name: {"algorithm": name.lower()} for name in ("UF-streaming", "SUF-growth")}
_MAXIMAL = {name: {"algorithm": name.lower()} for name in ("PMFIM", "APMFIM", "TODIS-MAX")}
_FOUR_CLASSES = "ACUF-growth under one constraint of each class: max ≤, min ≤, avg ≤ and sum ≥ of a random attribute"
_TEN_BATCHES = "Ten batches pass through a window of five, which is mined once, at the end. preMinsup is minsup / 5"

_THESIS = (
    Experiment(
        "thesis-6.1",
        "Thesis 6.1",
        "UF-growth against U-Apriori",
        "Both algorithms mine the same data at five thresholds.",
        replace(_QUEST, size=5000, items=1000, min_support=0.002),
        _THRESHOLD,
        _UF_GROWTH | {"U-Apriori": {"algorithm": "u-apriori"}},
        (SECONDS, SUPPORTS),
        (
            Claim("Both get faster as the threshold rises.", SECONDS, falls),
            Claim("UF-growth is faster, as it makes no candidates.", SECONDS, claims.lower("UF-growth", "U-Apriori")),
        ),
    ),
    Experiment(
        "thesis-6.2",
        "Thesis 6.2",
        "UF-growth by database size",
        "The threshold stays the same share while the data grows.",
        replace(_QUEST, size=12000),
        _SIZE,
        _UF_GROWTH,
        (SECONDS, NODES),
        (Claim("Time grows linearly with the number of transactions.", SECONDS, grows_linearly),),
    ),
    Experiment(
        "thesis-6.3",
        "Thesis 6.3",
        "UF-growth by mean probability",
        "The same transactions, with probabilities drawn around a higher and higher mean.",
        _QUEST,
        Axis("mean", "Mean probability", (0.2, 0.35, 0.5, 0.65, 0.8)),
        _UF_GROWTH,
        (SECONDS, TREES, trial.ITEMSETS),
        (
            Claim("Higher probabilities make more itemsets frequent.", trial.ITEMSETS, rises),
            Claim("So mining takes longer.", SECONDS, rises),
        ),
    ),
    Experiment(
        "thesis-6.4",
        "Thesis 6.4",
        "UF-growth by distinct probabilities",
        "The mean probability stays 0.5, while the probabilities take more and more distinct values.",
        replace(_QUEST, probabilities="k-valued"),
        _DISTINCT,
        _UF_GROWTH,
        (SECONDS, NODES),
        (
            Claim("With more distinct values, fewer paths are shared and the trees are larger.", NODES, rises),
            Claim("So mining takes longer.", SECONDS, rises),
        ),
    ),
    Experiment(
        "thesis-6.5-6",
        "Thesis 6.5 and 6.6",
        "The size of the UF-tree",
        "The global tree, as the probabilities take more distinct values. A cell is one item of one transaction.",
        replace(_QUEST, size=3000, probabilities="k-valued"),
        _DISTINCT,
        _UF_GROWTH,
        (SECONDS, trial.GLOBAL_NODES, trial.NODES_PER_CELL),
        (
            Claim("More distinct values make a larger tree.", trial.GLOBAL_NODES, rises),
            Claim("The tree never has more nodes than the data has cells.", trial.NODES_PER_CELL, claims.within(0, 1)),
        ),
    ),
    Experiment(
        "thesis-6.7-8",
        "Thesis 6.7 and 6.8",
        "ACUF-growth by selectivity",
        f"{_FOUR_CLASSES}, with a bound that lets more and more items pass.",
        _CONSTRAINED,
        _SELECTIVITY,
        _CLASSES,
        (SECONDS, TREES, CHECKS),
        (
            Claim("Every class takes longer as more items pass.", SECONDS, rises),
            Claim(
                "Anti-monotone is the fastest class.",
                SECONDS,
                claims.lower(_ANTI, _MONOTONE, _CONVERTIBLE_ANTI, _CONVERTIBLE),
            ),
            Claim(
                "Convertible monotone is the slowest.",
                SECONDS,
                claims.higher(_CONVERTIBLE, _ANTI, _MONOTONE, _CONVERTIBLE_ANTI),
            ),
            Claim(
                "The other two cross: convertible anti-monotone is faster only at low selectivity.",
                SECONDS,
                claims.overtakes(_CONVERTIBLE_ANTI, _MONOTONE),
            ),
        ),
    ),
    Experiment(
        "thesis-6.9",
        "Thesis 6.9",
        "ACUF-growth against U-FPS",
        "Both algorithms under an anti-monotone constraint (max ≤) and under a monotone one (min ≤).",
        _CONSTRAINED,
        _SELECTIVITY,
        {
            f"{name}, {aggregate}": {"algorithm": name.lower(), "constraint": constraint}
            for aggregate, constraint in (("max", _ANTI), ("min", _MONOTONE))
            for name in ("ACUF-growth", "U-FPS")
        },
        (SECONDS, CHECKS, NODES),
        (
            Claim("Under max, the two take about as long.", SECONDS, claims.close("ACUF-growth, max", "U-FPS, max")),
            Claim("ACUF-growth makes fewer checks there.", CHECKS, claims.lower("ACUF-growth, max", "U-FPS, max")),
            Claim("Under min, U-FPS is a little faster.", SECONDS, claims.lower("U-FPS, min", "ACUF-growth, min")),
            Claim("That is because its trees are smaller.", NODES, claims.lower("U-FPS, min", "ACUF-growth, min")),
        ),
    ),
    Experiment(
        "thesis-6.10",
        "Thesis 6.10",
        "ACUF-growth by threshold",
        f"{_FOUR_CLASSES}, at a selectivity of 20%.",
        replace(_CONSTRAINED, selectivity=0.2, min_support=0.004),
        _THRESHOLD,
        _CLASSES,
        (SECONDS, TREES),
        (Claim("Every class gets faster as the threshold rises.", SECONDS, falls),),
    ),
    Experiment(
        "thesis-6.11",
        "Thesis 6.11",
        "ACUF-growth by database size",
        f"{_FOUR_CLASSES}, at a selectivity of 50%.",
        replace(_CONSTRAINED, size=4000),
        _SIZE,
        _CLASSES,
        (SECONDS, NODES),
        (Claim("Every class takes longer on more transactions.", SECONDS, rises),),
    ),
    Experiment(
        "thesis-6.12-13",
        "Thesis 6.12 and 6.13",
        "The stream algorithms by threshold",
        f"{_TEN_BATCHES}.",
        _STREAM,
        _THRESHOLD,
        _STREAMS,
        (SECONDS, trial.ANSWER_SECONDS, SUPPORTS),
        (
            Claim("Both get faster as the threshold rises.", SECONDS, falls),
            Claim(
                "UF-streaming answers sooner, having mined each batch on arrival.",
                trial.ANSWER_SECONDS,
                claims.lower("UF-streaming", "SUF-growth"),
            ),
            Claim(
                "SUF-growth costs less in all, when it is seldom asked.",
                SECONDS,
                claims.lower("SUF-growth", "UF-streaming"),
            ),
        ),
    ),
    Experiment(
        "thesis-6.14",
        "Thesis 6.14",
        "The stream algorithms by size",
        f"{_TEN_BATCHES}; the batches grow.",
        replace(_STREAM, size=12000),
        _SIZE,
        _STREAMS,
        (SECONDS, NODES),
        (Claim("Both take time in proportion to the number of transactions.", SECONDS, grows_linearly),),
    ),
)

_LI = (
    Experiment(
        "li-5",
        "Li, Figure 5",
        "Maximal search by database size",
        "The threshold stays the same share while the data grows, at τ = 0.9.",
        replace(_DENSE, size=8000, min_support=0.1),
        _SIZE,
        _MAXIMAL,
        (SECONDS, SUPPORTS, MEMORY),
        (
            Claim("All three take longer on more transactions.", SECONDS, rises),
            Claim("PMFIM is faster than TODIS-MAX.", SECONDS, claims.lower("PMFIM", "TODIS-MAX")),
            Claim("Memory grows linearly.", MEMORY, grows_linearly),
        ),
    ),
    Experiment(
        "li-6-7",
        "Li, Figures 6 and 7",
        "Maximal search by τ",
        "τ is the probability with which an itemset must reach the threshold.",
        replace(_DENSE, size=4000, min_support=0.1),
        Axis("min_probability", "Minimum probability, τ", (0.1, 0.3, 0.5, 0.7, 0.9)),
        _MAXIMAL,
        (SECONDS, SUPPORTS, MEMORY),
        (Claim("τ hardly affects time.", SECONDS, stays_flat), Claim("Nor memory.", MEMORY, stays_flat)),
    ),
    Experiment(
        "li-8-9",
        "Li, Figures 8 and 9",
        "Maximal search by threshold",
        "The three algorithms at five thresholds, at τ = 0.9.",
        replace(_DENSE, min_support=0.12),
        _THRESHOLD,
        _MAXIMAL,
        (SECONDS, SUPPORTS, MEMORY),
        (
            Claim("All three get faster as the threshold rises.", SECONDS, falls),
            Claim("PMFIM is faster than TODIS-MAX.", SECONDS, claims.lower("PMFIM", "TODIS-MAX")),
            Claim("APMFIM is faster still.", SECONDS, claims.lower("APMFIM", "PMFIM")),
            Claim("TODIS-MAX needs the most memory.", MEMORY, claims.higher("TODIS-MAX", "PMFIM", "APMFIM")),
        ),
    ),
    Experiment(
        "li-10",
        "Li, Figure 10",
        "Compression by maximal itemsets",
        "PMFIM's maximal itemsets, as a share of all the probabilistic frequent ones, which pApriori lists.",
        _DENSE,
        _THRESHOLD,
        {"PMFIM": _MAXIMAL["PMFIM"]},
        (SECONDS, SUPPORTS, trial.MAXIMAL_SHARE),
        (
            Claim("Maximal itemsets are fewer by a quarter or more.", trial.MAXIMAL_SHARE, claims.within(0, 0.75)),
            Claim("The saving is greatest at a low threshold.", trial.MAXIMAL_SHARE, rises),
        ),
    ),
    Experiment(
        "li-11",
        "Li, Figure 11",
        "APMFIM's precision and recall",
        "Precision is the share of APMFIM's itemsets that PMFIM confirms; recall, the share of PMFIM's that it finds.",
        _DENSE,
        _THRESHOLD,
        {"APMFIM": _MAXIMAL["APMFIM"]},
        (SECONDS, SUPPORTS, trial.PRECISION, trial.RECALL),
        (
            Claim("Nearly all that it finds is right (here: 99%).", trial.PRECISION, claims.within(0.99, 1)),
            Claim("It finds nearly all that it should (here: 99%).", trial.RECALL, claims.within(0.99, 1)),
        ),
    ),
)

EXPERIMENTS = {experiment.key: experiment for experiment in (*_THESIS, *_LI)}
