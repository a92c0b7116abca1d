"""Saves a copy of a site, a spec or a git repository. Nothing else in the package uses the network."""
