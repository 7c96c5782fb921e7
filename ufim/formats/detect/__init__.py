"""Fills in the options that a user left open.

The evidence is structure: separators, widths, types, and ids that count the rows. Of words, only a column's header
counts (`words`). `layout` (for text) and `columns` (for tables) guess from the first rows, and `checks` holds the
guess against all the data. Where two readings fit, they raise `Ambiguous`.
"""
