"""The stage: frames, what they are drawn with, and the one player. Nothing here knows an algorithm."""
