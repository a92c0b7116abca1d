"""Scores an index on labelled questions."""
