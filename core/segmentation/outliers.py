"""Keep lone extreme probes from making events, without blunting the edges of real ones."""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import subroutine

# In standard deviations from the median of a probe's neighbourhood.
_CLIP = 2.5
OUTLIER = 4.0
USUAL_WINDOW = 5
_WIDEST_WINDOW = 9
# How many events of each kind outliers may be expected to fake in a sample.
_CHANCE_PAIRS = 0.01
_CHANCE_MAJORITIES = 0.05


@subroutine
def _median_of_five(a: float, b: float, c: float, d: float, e: float) -> float:
    low, high = max(min(a, b), min(c, d)), min(max(a, b), max(c, d))
    return max(min(low, high), min(max(low, high), e))


@subroutine
def _median_of_few(values: Floats, start: int, count: int) -> float:
    """The highest value with at most half of the others below it."""
    median = -np.inf
    for i in range(start, start + count):
        below = 0
        for j in range(start, start + count):
            below += values[j] < values[i]
        median = max(median, values[i] if below <= count // 2 else -np.inf)
    return median


@subroutine
def clip_to_neighbours(values: Floats, precision: Floats, window: int, clipped: Floats) -> None:
    """Pull each of a chromosome's values to within 2.5 standard deviations of the median of the window around it."""
    n = len(values)
    window = min(window, n - 1 + n % 2)
    for i in range(n):
        at = min(max(i - window // 2, 0), n - window)
        if window == 5:
            centre = _median_of_five(values[at], values[at + 1], values[at + 2], values[at + 3], values[at + 4])
        else:
            centre = _median_of_few(values, at, window) if window > 1 else values[i]
        reach = _CLIP / math.sqrt(precision[i])
        clipped[i] = min(max(values[i], centre - reach), centre + reach)


def find_outliers(values: Floats, precision: Floats, clipped: Floats) -> tuple[Integers, Floats]:
    """Their indexes, and by how many standard deviations each was clipped."""
    at = np.flatnonzero(clipped != values)
    excess = (values[at] - clipped[at]) * np.sqrt(precision[at])
    extreme = np.abs(excess) > OUTLIER - _CLIP
    return at[extreme], excess[extreme]


def window_for(excess: Floats, n: int) -> int:
    """The narrowest window in which outliers, as common as this sample's, would rarely be the majority."""
    rate = max((excess > 0).sum(), (excess < 0).sum()) / n
    for window in range(USUAL_WINDOW, _WIDEST_WINDOW, 2):
        if n * math.comb(window - 1, window // 2) * rate ** (window // 2 + 1) <= _CHANCE_MAJORITIES:
            return window
    return _WIDEST_WINDOW


def in_short_events(at: Integers, excess: Floats, bounds: Integers) -> Integers:
    """Outliers that lie side by side and are so extreme, among the lone ones, that chance would rarely do that."""
    paired = (at[1:] == at[:-1] + 1) & (excess[1:] * excess[:-1] > 0)
    if not paired.any():
        return at[:0]
    paired &= bounds[np.searchsorted(bounds, at[1:])] != at[1:]
    size = np.abs(excess)
    lone = np.sort(size[~(np.append(paired, False) | np.append(False, paired))])
    as_extreme = len(lone) - np.searchsorted(lone, np.minimum(size[1:], size[:-1]))
    first = at[:-1][paired & (as_extreme**2 / (2 * bounds[-1]) <= _CHANCE_PAIRS)]
    return np.union1d(first, first + 1)
