"""Find the few places on a long chromosome where a cut is worth trying."""

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import subroutine
from segfold.core.segmentation.primitives.pruning import marked, prune, refit
from segfold.core.segmentation.primitives.sums import split_gain


@subroutine
def haar_peaks(sums: Floats, threshold: float, finest: int) -> Integers:
    """Edges at the local maxima of the contrast between adjacent windows, for windows of every dyadic width.

    Windows advance by a quarter of their width, so all the widths together take linear time.
    """
    n = len(sums) - 1
    is_peak = np.zeros(n + 1, dtype=np.bool_)
    width = finest
    while width < n:
        stride = max(width // 4, 1)
        two_back = one_back = 0.0
        for cut in range(stride, n + stride, stride):
            gain = split_gain(sums, max(cut - width, 0), cut, min(cut + width, n)) if cut < n else 0.0
            if one_back > threshold and one_back > two_back and one_back >= gain:
                is_peak[_climb(sums, cut - stride, width, stride // 2)] = True
            two_back, one_back = one_back, gain
        width *= 2
    return marked(is_peak, 0, n)


@subroutine
def _climb(sums: Floats, peak: int, width: int, stride: int) -> int:
    """Sharpen a peak found on a coarse grid, at strides that halve."""
    n = len(sums) - 1
    while stride:
        best, around = -1.0, peak
        for cut in range(around - stride, min(around + stride + 1, n), stride):
            gain = split_gain(sums, max(cut - width, 0), cut, min(cut + width, n))
            if gain > best:
                best, peak = gain, cut
        stride //= 2
    return peak


@subroutine
def screen(sums: Floats, threshold: float, finest: int, shortest: int) -> Integers:
    """Edges whose cuts each lower the sum of squares by about `threshold` or more."""
    no_waves = np.zeros((0, 2))
    # A window that does not match the segment's length sees only part of the gain.
    edges, _ = prune(sums, haar_peaks(sums, 0.8 * threshold, finest), no_waves, threshold, shortest)
    refit(sums, edges, shortest)
    return edges
