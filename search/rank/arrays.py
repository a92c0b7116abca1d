"""Runs of consecutive items in flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.index.snapshot import Integers

Floats = NDArray[np.float64]


def ranges(starts: Integers, counts: Integers) -> Integers:
    """`range(start, start + count)` for each pair, end to end."""
    ends = counts.cumsum()
    numbers: Integers = (starts - ends + counts).repeat(counts) + np.arange(ends[-1])
    return numbers


def runs(values: NDArray[Any]) -> tuple[Integers, Integers]:
    """Where each run of equal values starts, and the run that each value belongs to."""
    changes = np.empty(len(values), bool)
    changes[0], changes[1:] = True, values[1:] != values[:-1]
    return changes.nonzero()[0], changes.cumsum() - 1
