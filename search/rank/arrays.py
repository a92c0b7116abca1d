"""Runs of consecutive items in flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.index.tables import Integers

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def runs(values: NDArray[Any]) -> tuple[Integers, Integers]:
    """Where each run of equal values starts, and the run that each value belongs to."""
    opens_run = np.append(True, values[1:] != values[:-1])
    return np.flatnonzero(opens_run), opens_run.cumsum() - 1
