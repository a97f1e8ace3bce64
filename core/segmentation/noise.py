"""How noisy each probe is, from the differences between neighbours."""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import subroutine
from segfold.core.segmentation.screening import screen
from segfold.core.segmentation.sums import mean_of, running_sums, squares_about

_MOST_DIFFERENCES = 20_000
_MEDIAN_ABSOLUTE_NORMAL = 0.6745
_NOISE_FREE = 1e-4
_STRAY_SPIKES = 0.005
_CLIP = 3.0
_CLIPPED_NORMAL_SQUARE = 0.995
# Gains from which a change of noise is believed: z² = 14, and more because adjacent differences share a probe.
_CHANGE_OF_NOISE = 14 * 1.2
# The variance of |d| / (|d| + σ) for normal noise.
_NORMAL_SCATTER = 0.04
_BORROWED_PROBES = 15
_LEAST_DOUBT = 16


def _neighbours(bounds: Integers) -> Integers:
    """An even sample of the indexes whose predecessor is on the same chromosome."""
    # An odd stride does not fall into step with bins of two alternating kinds.
    at = np.arange(1, bounds[-1], bounds[-1] // _MOST_DIFFERENCES | 1)
    inside: Integers = at[bounds[np.searchsorted(bounds, at)] != at]
    return inside


def _median_spread(steps: Floats) -> float:
    return float(np.partition(steps, len(steps) // 2)[len(steps) // 2]) / _MEDIAN_ABSOLUTE_NORMAL if len(steps) else 0.0


def derivative_spread(values: Floats, bounds: Integers) -> float:
    """The DLRS: a robust standard deviation of the differences between neighbours, over √2."""
    at = _neighbours(bounds)
    return _median_spread(np.abs(values[at] - values[at - 1])) / math.sqrt(2)


def typical_noise(values: Floats, weights: Floats, bounds: Integers) -> float:
    """The sample's noise at weight 1. It is never 0, so that noise-free steps have finite, overwhelming evidence."""
    at = _neighbours(bounds)
    steps = np.abs(values[at] - values[at - 1]) / np.sqrt(1 / weights[at] + 1 / weights[at - 1])
    floor = _NOISE_FREE * float(values.max() - values.min()) or _NOISE_FREE
    spread = _median_spread(steps)
    if spread > 1e-6 * floor or not len(steps):
        return spread or floor
    # Most neighbours are equal. Coarse rounding makes probes that differ from both neighbours; clean steps do not.
    spikes = np.minimum(steps, np.abs(values[np.minimum(at + 1, len(values) - 1)] - values[at]))
    if np.count_nonzero(spikes > 1e-6 * floor) <= 1 + _STRAY_SPIKES * len(spikes):
        return floor
    return max(math.sqrt(2 * np.mean(spikes**2)), floor)


@subroutine
def _clipped_spread(steps: Floats, spread: float) -> float:
    for _ in range(3):
        total = 0.0
        for step in steps:
            total += min(step, _CLIP * spread) ** 2
        spread = math.sqrt(total / (len(steps) * _CLIPPED_NORMAL_SQUARE))
    return spread


@subroutine
def _doubt(sums: Floats, start: int, stop: int, level: float, threshold: float) -> int:
    """How many probes of the neighbouring stretch [start, stop) may belong to the one at `level`."""
    return int(min(_LEAST_DOUBT + threshold / (mean_of(sums, start, stop) - level) ** 2, stop - start))


@subroutine
def local_precision(values: Floats, weights: Floats, typical: float, precision: Floats) -> None:
    """Fill in 1 / variance for one chromosome.

    The noise is itself segmented. A moving window would be off by a tenth everywhere, which at the five standard
    errors that a breakpoint needs multiplies the false ones.
    """
    n = len(values)
    steps, bounded, ones = np.empty(n - 1), np.empty(n - 1), np.empty(n - 1)
    for i in range(n - 1):
        steps[i] = abs(values[i + 1] - values[i]) / math.sqrt(1 / weights[i] + 1 / weights[i + 1])
        bounded[i], ones[i] = steps[i] / (steps[i] + typical), 1.0
    for i in range(n):
        precision[i] = np.inf if n > 1 else weights[i] / typical**2
    if n == 1:
        return
    sums = running_sums(bounded, ones, 0.0)
    threshold = _CHANGE_OF_NOISE * max(squares_about(sums, 0, n - 1, mean_of(sums, 0, n - 1)) / n, _NORMAL_SCATTER)
    edges = screen(sums, threshold, 16, 8)
    for at in range(len(edges) - 1):
        start, stop = edges[at], edges[at + 1]
        level = mean_of(sums, start, stop)
        variance = _clipped_spread(steps[start:stop], typical * max(1.5 * level / (1 - level + 1e-9), 1.0)) ** 2
        # A short stretch that looks quiet may be lucky, so it borrows from the sample.
        borrowed = ((stop - start) * variance + _BORROWED_PROBES * typical**2) / (stop - start + _BORROWED_PROBES)
        inverse = 1 / max(variance, borrowed, (typical / 10) ** 2)
        # Where the noise changes is uncertain, and the probes in doubt take the noisier side's.
        first = start - _doubt(sums, edges[at - 1], start, level, threshold) if at else 0
        last = stop + _doubt(sums, stop, edges[at + 2], level, threshold) if stop < n - 1 else stop
        for i in range(first, last + 1):
            precision[i] = min(precision[i], weights[i] * inverse)
