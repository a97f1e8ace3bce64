"""Where each breakpoint lies, and how surely."""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import subroutine
from segfold.core.segmentation.sums import split_gain, weight_of
from segfold.core.segmentation.waves import OF_CONTRAST, wave_variance

_TAIL = 0.025
_NEGLIGIBLE = 25.0
_MOST_GAIN_GIVEN_UP = 6.0


@subroutine
def locate(sums: Floats, edges: Integers, waves: Floats, shortest: int, move: bool) -> Integers:
    """Each edge's first and last likely place, a 95% credible interval. With `move`, each cut goes to the median.

    Where noise leaves several places about equally good, the median is on average nearer the truth than the best.
    """
    spans = np.zeros((len(edges), 2), dtype=np.int64)
    for i in range(1, len(edges) - 1):
        start, stop = edges[i - 1], edges[i + 1]
        chance = _cumulative_chance(sums, start, edges[i], stop, waves)
        if move:
            median = min(max(start + _quantile(chance, 0.5), start + shortest), stop - shortest)
            # The median may fall in the valley between two good places.
            if split_gain(sums, start, median, stop) > split_gain(sums, start, edges[i], stop) - _MOST_GAIN_GIVEN_UP:
                edges[i] = median
        spans[i, 0] = min(start + _quantile(chance, _TAIL), edges[i])
        spans[i, 1] = max(start + _quantile(chance, 1 - _TAIL), edges[i])
    return spans


@subroutine
def _cumulative_chance(sums: Floats, start: int, cut: int, stop: int, waves: Floats) -> Floats:
    """The posterior of the cut's place between its neighbours, when segment lengths are even on a log scale."""
    n = stop - start
    peak = split_gain(sums, start, cut, stop)
    # Waves blur a cut as extra noise would, at the scale over which its place is in doubt.
    doubt = min(max(8 * (cut - start) * (stop - cut) / n / (peak + 1e-300), 1.0), n)
    blur = 1 + weight_of(sums, start, stop) / n * doubt * wave_variance(waves, int(doubt), OF_CONTRAST)
    chance = np.empty(n)
    for at in range(1, n):
        chance[at] = split_gain(sums, start, start + at, stop)
        peak = max(peak, chance[at])
    total = chance[0] = 0.0
    for at in range(1, n):
        shortfall = (peak - chance[at]) / (2 * blur)
        if shortfall < _NEGLIGIBLE:
            total += math.exp(-shortfall) / (at * (n - at))
        chance[at] = total
    return chance


@subroutine
def _quantile(cumulative: Floats, share: float) -> int:
    at = 1
    while cumulative[at] < share * cumulative[-1]:
        at += 1
    return at
