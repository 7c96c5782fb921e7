"""How each kind of tree is written and spoken of. The sentences are templates for `str.format`."""

from ufim.model.database import Database


class UfNotation:
    """A node has an item, a probability and a count: `a:0.9 ×3`."""

    has_probabilities = True
    algorithm, tree = "UF-growth", "UF-tree"
    support, count, heading = "expected support", "count", "support"
    legend = "A node shows item:probability ×count."
    projected_legend = "P is the probability of {name} in that branch."
    paths_legend = "P is the probability of {name} on that path."
    code_add = "add each item's probability to its expected support"
    code_share, code_new = "if a child has this item and probability: count + 1", "else: new child, count 1"
    code_output = "output X + y"
    opening = (
        "Each transaction lists items with the probability that they are really there. An itemset is frequent when "
        "its expected support, the number of transactions that hold it on average, reaches minsup."
    )
    read = "adds each item's probability to that item's expected support."
    first_scan = "The first scan adds up each item's probabilities. Those of {item}"
    shared = "Item and probability both match, so the node is shared and its count goes up."
    links = "{name} is frequent."
    output = "The next item up is {item}. It is frequent in this tree, so {name} is a result."
    paths = (
        "What stands above a node of {item} is a prefix path. Each is lifted out with that node's count, and with "
        "P, the probability of {name} there."
    )
    deeper_paths = (
        "A projected tree is mined just like the first. The prefix paths of {item} are lifted out, and P, now "
        "the probability of {name}, takes in that of {item}."
    )
    sum = "On each path with {item}, multiply P, the probability of {item} and the count. The sum is the"
    sum_gives = "expected support"
    merged = (
        "sharing nodes where P, item and probability all match. Each item in it extends {name} to a frequent itemset."
    )


class FpNotation(UfNotation):
    """Certain data. A node has an item and a count: `a:3`."""

    has_probabilities = False
    algorithm, tree = "FP-growth", "FP-tree"
    support = sum_gives = "support"
    legend = "A node shows item:count."
    projected_legend = "A count says how many transactions hold that path together with {name}."
    paths_legend = "Each path counts as often as the node at its foot."
    code_add = "add 1 to the support of each of its items"
    code_share = "if a child has this item: count + 1"
    opening = (
        "Each transaction is a set of items. An itemset is frequent when its support, the number of transactions that "
        "hold it, reaches minsup."
    )
    read = "adds 1 to the support of each of its items."
    first_scan = "The first scan counts each item's transactions. Those of {item}"
    shared = "So the node is shared, and its count goes up."
    paths = "What stands above a node of {item} is a prefix path. Each is lifted out with that node's count."
    deeper_paths = "A projected tree is mined just like the first. Now the prefix paths of {item} are lifted out of it."
    sum = "Add up the counts of the paths with {item}. The sum is the"
    merged = "sharing nodes where they begin alike. Each item in it extends {name} to a frequent itemset."


class PufNotation(UfNotation):
    """A node has an item and the sum of its caps: `a:1.8`."""

    has_probabilities = False
    algorithm, tree = "PUF-growth", "PUF-tree"
    count, heading, sum_gives = "cap", "bound", "upper bound on the expected support"
    legend = "A node shows an item, and the sum of its caps."
    projected_legend = "The numbers are sums of the caps of the first item projected."
    paths_legend = "Each path has the cap of the node at its foot."
    code_share, code_new = "if a child has this item: add the cap to it", "else: new child, with the cap"
    code_output = "keep X + y for the third scan"
    links = "Now {name} is extended."
    paths = (
        "The prefix paths of {item} are lifted out as in FP-growth, each with the cap of {item} in place of a count."
    )
    deeper_paths = (
        "The prefix paths of {item} are lifted out in turn. The caps stay as they are, so the bound gets looser."
    )
    sum = "Add up the caps of the paths with {item}. The sum is an"
    merged = "sharing nodes where they begin alike. Each item in it extends {name} to a candidate."


Notation = type[UfNotation]


def notation_of(db: Database) -> Notation:
    return FpNotation if (db.probabilities == 1).all() else UfNotation
