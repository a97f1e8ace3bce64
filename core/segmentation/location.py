"""Where each breakpoint lies, and how surely."""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import kernel
from segfold.core.segmentation.sums import split_gain, weight_of
from segfold.core.segmentation.waves import OF_CONTRAST, wave_variance

_TAIL = 0.025
_NEGLIGIBLE = 30.0


@kernel
def locate(sums: Floats, edges: Integers, waves: Floats, shortest: int, move: bool) -> Integers:
    """Each edge's first and last likely place, a 95% credible interval. With `move`, each cut goes to the median.

    Where noise leaves several places about equally good, the median is on average nearer the truth than the best.
    """
    spans = np.zeros((len(edges), 2), dtype=np.int64)
    for i in range(1, len(edges) - 1):
        start, stop = edges[i - 1], edges[i + 1]
        peak = split_gain(sums, start, edges[i], stop)
        # Waves blur a cut as extra noise would, at the scale over which its place is in doubt.
        doubt = min(max(8 * (edges[i] - start) * (stop - edges[i]) / (stop - start) / (peak + 1e-300), 1), stop - start)
        temperature = 2 * (
            1 + weight_of(sums, start, stop) / (stop - start) * doubt * wave_variance(waves, int(doubt), OF_CONTRAST)
        )
        chance = np.empty(stop - start)
        for cut in range(start + 1, stop):
            chance[cut - start] = split_gain(sums, start, cut, stop)
            peak = max(peak, chance[cut - start])
        total = chance[0] = 0.0
        for at in range(1, stop - start):
            shortfall = (peak - chance[at]) / temperature
            total += math.exp(-shortfall) if shortfall < _NEGLIGIBLE else 0.0
            chance[at] = total
        if move:
            edges[i] = min(max(start + _first_above(chance, 0.5 * total), start + shortest), stop - shortest)
        spans[i, 0] = min(start + _first_above(chance, _TAIL * total), edges[i])
        spans[i, 1] = max(start + _first_above(chance, (1 - _TAIL) * total), edges[i])
    return spans


@kernel
def _first_above(cumulative: Floats, level: float) -> int:
    at = 1
    while cumulative[at] < level:
        at += 1
    return at
