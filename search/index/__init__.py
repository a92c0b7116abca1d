"""The stored index: its entries, its files, and how they are written and read."""
