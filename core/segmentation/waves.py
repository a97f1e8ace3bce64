"""The slow waves of a real array, and the uncertainty that they add to a segment's mean.

A table of waves has a row for each window of 1, 2, 4, … probes. It holds the variance that waves give to the window's
mean, and half the variance that they give to the difference between adjacent windows (the Allan variance).
"""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import kernel, subroutine
from segfold.core.segmentation.sums import mean_of, split_gain, weight_of

OF_MEAN, OF_CONTRAST = range(2)
_FIRST_OCTAVE = 2
_MOST_PAIRS = 2000
_FEWEST_PAIRS = 12
_LEAST_COVERAGE = 0.25
_UNMEASURED_DECAY = 0.7
_CLIP = 1.5**2
_CLIPPED_CHI_SQUARE_MEAN = 0.7785


@subroutine
def wave_variance(waves: Floats, length: int, column: int) -> float:
    octave = math.log2(length)
    row = int(octave)
    variance: float = waves[row, column] + (octave - row) * (waves[row + 1, column] - waves[row, column])
    return variance


@subroutine
def jump_evidence(sums: Floats, start: int, cut: int, stop: int, waves: Floats) -> float:
    """The squared difference between the means on either side of a cut, over its variance from noise and waves.

    Where waves are strong, probes far from the cut add more doubt than they remove. The means then stop at the
    distance that gives the least variance, which is how a sharp step stands out from a swell of the same height.
    """
    if not len(waves):
        return split_gain(sums, start, cut, stop)
    least, left, right = _jump_variance(sums, start, cut, stop, waves), start, stop
    reach = 8
    while reach < max(cut - start, stop - cut):
        near, far = max(cut - reach, start), min(cut + reach, stop)
        variance = _jump_variance(sums, near, cut, far, waves)
        if variance < least:
            least, left, right = variance, near, far
        reach *= 2
    return (mean_of(sums, cut, right) - mean_of(sums, left, cut)) ** 2 / least


@subroutine
def _jump_variance(sums: Floats, start: int, cut: int, stop: int, waves: Floats) -> float:
    short, long = min(cut - start, stop - cut), max(cut - start, stop - cut)
    # Waves that are longer than both sides move them together.
    between = wave_variance(waves, short, OF_MEAN) - wave_variance(waves, long, OF_MEAN)
    noise = 1 / weight_of(sums, start, cut) + 1 / weight_of(sums, cut, stop)
    return noise + between + 2 * wave_variance(waves, long, OF_CONTRAST)


@subroutine
def _window_contrasts(sums: Floats, edges: Integers, width: int, stride: int) -> Floats:
    """Half the squared difference, and its expectation under noise alone, for pairs of windows inside segments."""
    pairs = np.empty((len(sums) // stride + len(edges), 2))
    count = 0
    for at in range(len(edges) - 1):
        for cut in range(edges[at] + width, edges[at + 1] - width + 1, stride):
            pairs[count, 0] = (mean_of(sums, cut, cut + width) - mean_of(sums, cut - width, cut)) ** 2 / 2
            pairs[count, 1] = (1 / weight_of(sums, cut, cut + width) + 1 / weight_of(sums, cut - width, cut)) / 2
            count += 1
    return pairs[:count]


@subroutine
def _excess_variance(pairs: Floats, guess: float) -> float:
    """The variance beyond the noise's, by a clipped likelihood that missed events barely move."""
    excess, information = guess, 0.0
    for _ in range(6):
        score = information = 0.0
        for i in range(len(pairs)):
            precision = 1 / (pairs[i, 1] + excess)
            score += precision * (min(pairs[i, 0] * precision, _CLIP) / _CLIPPED_CHI_SQUARE_MEAN - 1)
            information += precision * precision
        excess = max(excess + score / information, 0.0)
    # Half a standard error more: a small array can easily look calmer than it is.
    return excess + 0.5 * math.sqrt(3 / information)


@kernel
def measure_waves(sums: Floats, edges: Integers) -> Floats:
    """The table of waves for a whole sample, from within its segments, so that true events do not count as waves."""
    octaves = int(math.log2(len(sums))) + 2
    waves = np.zeros((octaves, 2))
    for octave in range(_FIRST_OCTAVE, octaves):
        finer = waves[octave - 1, OF_CONTRAST]
        stride = max(2**octave, len(sums) // _MOST_PAIRS)
        pairs = _window_contrasts(sums, edges, 2**octave, stride)
        # If few segments are long enough, they are the ones that hide a missed event.
        measurable = len(pairs) >= max(_FEWEST_PAIRS, _LEAST_COVERAGE * len(sums) / stride)
        excess = _excess_variance(pairs, finer) if measurable else _UNMEASURED_DECAY * finer
        # Averaging over twice as many probes can at best halve a variance.
        waves[octave, OF_CONTRAST] = max(excess, finer / 2)
    total = 0.0
    for octave in range(octaves - 1, -1, -1):
        total += waves[octave, OF_CONTRAST] / 2
        waves[octave, OF_MEAN] = total
    return waves
