"""The slow waves of a real array, and the uncertainty that they add to a segment's mean.

A table of waves has a row for each window of 1, 2, 4, … probes. It holds the variance that waves give to the window's
mean, and half the variance that they give to the difference between adjacent windows (the Allan variance).
"""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import kernel
from segfold.core.segmentation.sums import mean_of, weight_of

OF_MEAN, OF_CONTRAST = range(2)
_FIRST_OCTAVE = 2
_MOST_PAIRS = 2000
_FEWEST_PAIRS = 12
_CLIP = 2.5**2
_CLIPPED_CHI_SQUARE_MEAN = 0.9776


@kernel
def wave_variance(waves: Floats, length: int, column: int) -> float:
    octave = math.log2(length)
    row = int(octave)
    variance: float = waves[row, column] + (octave - row) * (waves[row + 1, column] - waves[row, column])
    return variance


@kernel
def jump_evidence(sums: Floats, start: int, cut: int, stop: int, waves: Floats) -> float:
    """The squared difference between two adjacent segments' means, over its variance from noise and waves."""
    variance = 1 / weight_of(sums, start, cut) + 1 / weight_of(sums, cut, stop)
    if len(waves):
        short, long = min(cut - start, stop - cut), max(cut - start, stop - cut)
        # Waves that are longer than both segments move them together.
        variance += wave_variance(waves, short, OF_MEAN) - wave_variance(waves, long, OF_MEAN)
        variance += 2 * wave_variance(waves, long, OF_CONTRAST)
    return (mean_of(sums, cut, stop) - mean_of(sums, start, cut)) ** 2 / variance


@kernel
def _window_contrasts(sums: Floats, edges: Integers, width: int) -> Floats:
    """Half the squared difference, and its expectation under noise alone, for pairs of windows inside segments."""
    stride = max(width, len(sums) // _MOST_PAIRS)
    pairs = np.empty((len(sums) // stride + len(edges), 2))
    count = 0
    for at in range(len(edges) - 1):
        for cut in range(edges[at] + width, edges[at + 1] - width + 1, stride):
            pairs[count, 0] = (mean_of(sums, cut, cut + width) - mean_of(sums, cut - width, cut)) ** 2 / 2
            pairs[count, 1] = (1 / weight_of(sums, cut, cut + width) + 1 / weight_of(sums, cut - width, cut)) / 2
            count += 1
    return pairs[:count]


@kernel
def _excess_variance(pairs: Floats, guess: float) -> tuple[float, float]:
    """The variance beyond the noise's, and its standard error, by a clipped likelihood that missed events barely move."""
    excess, information = guess, 0.0
    for _ in range(6):
        score = information = 0.0
        for i in range(len(pairs)):
            precision = 1 / (pairs[i, 1] + excess)
            score += precision * (min(pairs[i, 0] * precision, _CLIP) / _CLIPPED_CHI_SQUARE_MEAN - 1)
            information += precision * precision
        excess = max(excess + score / information, 0.0)
    return excess, math.sqrt(2.5 / information)


@kernel
def measure_waves(sums: Floats, edges: Integers) -> Floats:
    """The table of waves for a whole sample, from within its segments, so that true events do not count as waves."""
    octaves = int(math.log2(len(sums))) + 2
    waves = np.zeros((octaves, 2))
    for octave in range(_FIRST_OCTAVE, octaves):
        finer = waves[octave - 1, OF_CONTRAST]
        pairs = _window_contrasts(sums, edges, 2**octave)
        excess = finer * 0.7
        if len(pairs) >= _FEWEST_PAIRS:
            excess, error = _excess_variance(pairs, finer)
            excess -= error
        # Averaging over twice as many probes can at best halve a variance.
        waves[octave, OF_CONTRAST] = max(excess, finer / 2)
    total = 0.0
    for octave in range(octaves - 1, -1, -1):
        total += waves[octave, OF_CONTRAST] / 2
        waves[octave, OF_MEAN] = total
    return waves
