"""Documentation sites: which a source holds, which pages they publish, and at which addresses."""
