"""Keep lone extreme probes from making events, without blunting the edges of real ones."""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import kernel

_CLIP = 2.5
OUTLIER = 4.0
_CHANCE_PAIRS = 0.02


@kernel
def _median_of_three(a: float, b: float, c: float) -> float:
    return max(min(a, b), min(max(a, b), c))


@kernel
def _median_of_five(a: float, b: float, c: float, d: float, e: float) -> float:
    return _median_of_three(max(min(a, b), min(c, d)), min(max(a, b), max(c, d)), e)


@kernel
def clip_to_neighbours(values: Floats, precision: Floats, clipped: Floats) -> None:
    """Pull each of a chromosome's values to within 2.5 standard deviations of the median of the five around it."""
    n = len(values)
    for i in range(n):
        centre = values[i]
        if n >= 5:
            at = min(max(i, 2), n - 3)
            centre = _median_of_five(values[at - 2], values[at - 1], values[at], values[at + 1], values[at + 2])
        elif n >= 3:
            at = min(max(i, 1), n - 2)
            centre = _median_of_three(values[at - 1], values[at], values[at + 1])
        reach = _CLIP / math.sqrt(precision[i])
        clipped[i] = min(max(values[i], centre - reach), centre + reach)


def spare_short_events(values: Floats, precision: Floats, clipped: Floats, bounds: Integers, shortest: int) -> int:
    """Undo the clipping of events too short for a median of five, and return the number of outliers left.

    Two adjacent probes are an event if they are so extreme, among this sample's outliers, that chance would rarely
    put two such side by side.
    """
    at = np.flatnonzero(clipped != values)
    excess = (values[at] - clipped[at]) * np.sqrt(precision[at])
    extreme = np.abs(excess) > OUTLIER - _CLIP
    at, excess = at[extreme], excess[extreme]
    if shortest == 1:
        clipped[at] = values[at]
        return 0
    paired = (at[1:] == at[:-1] + 1) & (excess[1:] * excess[:-1] > 0)
    if not paired.any():
        return len(at)
    paired &= bounds[np.searchsorted(bounds, at[1:])] != at[1:]
    size = np.abs(excess)
    lone = np.sort(size[~(np.append(paired, False) | np.append(False, paired))])
    as_extreme = len(lone) - np.searchsorted(lone, np.minimum(size[1:], size[:-1]))
    first = at[:-1][paired & (as_extreme**2 / (2 * len(values)) <= _CHANCE_PAIRS)]
    spared = np.union1d(first, first + 1)
    clipped[spared] = values[spared]
    return len(at) - len(spared)
