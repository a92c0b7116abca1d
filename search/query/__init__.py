"""From what a caller typed to the terms, names and filters that it stands for."""
