from itertools import product

import numpy as np
from scipy.optimize import linprog

from ufim.model.conditions import Budget
from ufim.model.constraints import Constraint
from ufim.model.feasibility import contradict

ITEMSETS = np.array(list(product([0, 1], repeat=7)))[1:]


def test_conditions_that_some_itemset_meets_are_never_called_contradictory():
    rng, contradictions = np.random.default_rng(0), 0
    for _ in range(600):
        step = rng.choice([1, 0.1, 0.07, 1 / 3])
        attributes = {name: rng.integers(rng.choice([-4, 0]), 6, 7) * step for name in "vw"}
        budgets = [
            Constraint(
                rng.choice(["sum", "sum", "avg", "min"]),
                rng.choice(["v", "w"]),
                rng.choice(["<", "<=", ">", ">="]),
                rng.integers(-2, 9) * step,
            ).budget(attributes)
            for _ in range(rng.integers(1, 4))
        ]
        if contradict(budgets, np.arange(7)):
            contradictions += 1
            assert not np.all([ITEMSETS @ each.costs <= each.limit for each in budgets], axis=0).any()
    assert contradictions > 100


def test_it_agrees_with_linear_programming():
    rng = np.random.default_rng(1)
    for _ in range(60):
        costs = rng.normal(size=(rng.integers(2, 7), 30))
        limits = rng.uniform(-9, -1, len(costs))
        is_infeasible = linprog(np.zeros(30), costs, limits, bounds=(0, 1)).status == 2
        assert contradict(list(map(Budget, costs, limits)), np.arange(30)) == is_infeasible
