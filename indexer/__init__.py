"""Builds docbudget indexes. Its interface is the command line: `python -m indexer --help`."""
