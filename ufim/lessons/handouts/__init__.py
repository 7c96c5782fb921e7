"""On paper: worked solutions, blank worksheets and homework."""
