"""The views of the Itemsets page."""
