"""The speed suite: ratios to the bare libraries, from one run."""
