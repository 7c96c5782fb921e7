"""UF-growth under another item order. The stream algorithms use it, and so can an experiment with orders."""

from collections.abc import Mapping
from dataclasses import dataclass

from ufim.model.task import Task
from ufim.textbook.projection import add_up, by_descending_support
from ufim.textbook.steps import Steps
from ufim.textbook.tree import Tree
from ufim.textbook.uf_growth import mine_tree, uf_growth


class Policy:
    """An item order. This is UF-growth's own; a subclass gives another."""

    def arrange(self, supports: Mapping[str, float]) -> list[str]:
        """The frequent items, from the root of the global tree to its leaves."""
        return by_descending_support(supports)


class ByName(Policy):
    """The canonical order of the stream algorithms, which no new batch can change."""

    def arrange(self, supports: Mapping[str, float]) -> list[str]:
        return sorted(supports)


@dataclass(frozen=True)
class Growth:
    task: Task
    policy: Policy

    def steps(self) -> Steps:
        """Build the tree of the task's data in the policy's order, and mine it."""
        return uf_growth(self.task, self.policy.arrange)

    def steps_from(self, tree: Tree) -> Steps:
        """Mine a tree that is already built in the policy's order, and that may hold infrequent items."""
        supports = {}
        for item in sorted(tree.links):
            if support := tree.support(item):
                yield (counted := add_up(self.task, (item,), [support]))
                if counted.frequent:
                    supports[item] = support
        yield from mine_tree(self.task, tree, self.policy.arrange(supports), supports)
