"""API objects from source code, of which nothing is imported or run. Each language is one folder."""
