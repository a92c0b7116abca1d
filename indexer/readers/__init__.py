"""One reader for each input format. `formats.py` lists them."""
