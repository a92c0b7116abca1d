"""The document tree that every page format becomes, and its rendering into pieces."""
