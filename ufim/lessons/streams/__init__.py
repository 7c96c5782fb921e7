"""Lessons on streams: the timeline, SUF-growth and UF-streaming."""
