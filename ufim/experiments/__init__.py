"""The experiments of Hao 2010 (chapter 6) and Li et al. 2019 (figures 5 to 11), rerun on this machine.

>>> outcome = run("thesis-6.5-6", size=200)
>>> outcome.findings[-1].verdict
'agrees'
"""

from ufim.experiments.catalogue import EXPERIMENTS
from ufim.experiments.runner import Outcome, run

__all__ = ["EXPERIMENTS", "Outcome", "run"]
