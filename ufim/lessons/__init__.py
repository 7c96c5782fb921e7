"""Lessons: each topic turns an algorithm's steps into frames, which `stage/` plays."""
