"""Running sums, which give any segment's weight, mean and sum of squares in constant time.

Everywhere in the engine a segment is the half-open range [start, stop) of indexes, a cut is the index at which a
segment starts, and a partition is held as its edges: the first start, each cut, and the last stop.
"""

import numpy as np

from segfold.core.arrays import Floats
from segfold.core.kernel import kernel, subroutine


@kernel
def running_sums(values: Floats, weights: Floats, origin: float) -> Floats:
    """Row i holds Σw, Σw·y and Σw·y² over the first i values, measured from `origin` to keep their digits."""
    sums = np.empty((len(values) + 1, 3))
    weight = total = squares = 0.0
    sums[0, 0] = sums[0, 1] = sums[0, 2] = 0.0
    for i in range(len(values)):
        value = values[i] - origin
        weight += weights[i]
        total += weights[i] * value
        squares += weights[i] * value * value
        sums[i + 1, 0] = weight
        sums[i + 1, 1] = total
        sums[i + 1, 2] = squares
    return sums


@subroutine
def _sum_of(sums: Floats, start: int, stop: int, power: int) -> float:
    # Unsigned indexes spare the hottest loops a test for negative ones.
    total: float = sums[np.uint64(stop), np.uint64(power)] - sums[np.uint64(start), np.uint64(power)]
    return total


@subroutine
def weight_of(sums: Floats, start: int, stop: int) -> float:
    return _sum_of(sums, start, stop, 0)


@subroutine
def total_of(sums: Floats, start: int, stop: int) -> float:
    return _sum_of(sums, start, stop, 1)


@subroutine
def mean_of(sums: Floats, start: int, stop: int) -> float:
    return total_of(sums, start, stop) / weight_of(sums, start, stop)


@subroutine
def squares_about(sums: Floats, start: int, stop: int, level: float) -> float:
    """The weighted sum of squared distances from `level`."""
    cross = level * (2 * total_of(sums, start, stop) - level * weight_of(sums, start, stop))
    return max(_sum_of(sums, start, stop, 2) - cross, 0.0)


@subroutine
def squares_within(sums: Floats, start: int, stop: int) -> float:
    """The weighted sum of squares about the segment's own mean; 0 if it is empty."""
    return squares_about(sums, start, stop, mean_of(sums, start, stop)) if start < stop else 0.0


@subroutine
def usual_variance(sums: Floats) -> float:
    """A probe's variance, if the weights are precisions: their harmonic mean."""
    return (len(sums) - 1) / weight_of(sums, 0, len(sums) - 1)


@subroutine
def split_gain(sums: Floats, start: int, cut: int, stop: int) -> float:
    """By how much a cut lowers the sum of squares: the jump's z², if the weights are precisions."""
    left, right = weight_of(sums, start, cut), weight_of(sums, cut, stop)
    contrast = total_of(sums, cut, stop) * left - total_of(sums, start, cut) * right
    return contrast * contrast / (left * right * (left + right))
