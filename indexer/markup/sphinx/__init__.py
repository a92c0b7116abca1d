"""reStructuredText and MyST, which share their directives and roles."""
