"""A source and its files, whatever site they belong to."""
