"""Lessons on probabilistic support and maximal itemsets."""
