"""Markdown, its dialects and HTML, turned into sections of clean pieces."""
