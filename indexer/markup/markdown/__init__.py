"""Markdown and MDX, with the dialects of site generators, as a document tree."""
