"""Runs of consecutive items in flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.index.tables import Integers

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def runs(values: NDArray[Any]) -> tuple[Integers, Integers]:
    """Where each run of equal values starts, and the run that each value belongs to."""
    changes = np.empty(len(values), bool)
    changes[0], changes[1:] = True, values[1:] != values[:-1]
    starts = changes.nonzero()[0]
    return starts, starts[1:].searchsorted(np.arange(len(values)), "right")
