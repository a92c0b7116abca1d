"""The syntax that only one generator reads. Each module gives a `Flavour`, which `markup/page.py` lists."""
