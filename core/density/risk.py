"""The leave-p-out risk of a histogram, with its exact bias and variance and the p that balances them.

The risk is the L² loss less the constant ‖s‖². Every function takes one histogram or an array of them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from segfold.core.arrays import Floats


class BinSums(NamedTuple):
    """The thesis's s_ij: the sum over the bins of probability**i / width**j."""

    s11: Floats
    s12: Floats
    s21: Floats
    s22: Floats
    s32: Floats


def bin_terms(probabilities: Floats, widths: Floats) -> Floats:
    """What each bin adds to the `BinSums`, along a new first axis."""
    heights = probabilities / widths
    squares = heights * heights
    return np.stack([heights, heights / widths, probabilities * heights, squares, probabilities * squares])


def bin_sums(probabilities: ArrayLike, widths: ArrayLike) -> BinSums:
    """From the bins' true probabilities, or from the shares of a sample that they hold."""
    return BinSums(*bin_terms(np.asarray(probabilities, float), np.asarray(widths, float)).sum(axis=-1))


def lpo_risk(sums: BinSums, n: float, p: Floats | float) -> Floats:
    """Equations 4.12 and 5.4, for the shares of a sample of n."""
    return ((2 * n - p) * sums.s11 - n * (n - p + 1) * sums.s21) / ((n - 1) * (n - p))


def lpo_bias(sums: BinSums, n: float, p: Floats | float) -> Floats:
    """Equation 5.5: how far `lpo_risk` lies above the histogram's risk, on average over samples of n."""
    return p * (sums.s11 - sums.s21) / (n * (n - p))


def lpo_variance(sums: BinSums, n: float, p: Floats | float) -> Floats:
    """Equation 5.6: the variance of `lpo_risk` over samples of n."""
    constant, linear, square = _variance_coefficients(sums, n)
    return (constant + p * (linear + p * square)) / (n * (n - 1) * (n - p) ** 2)


def adaptive_p(sums: BinSums, n: float) -> Floats:
    """Equation 5.8: the p at which `lpo_risk` has the least mean square error, or 1 if that is out of range."""
    constant, linear, square = _variance_coefficients(sums, n)
    square = square + (n - 1) / n * (sums.s11 - sums.s21) ** 2
    with np.errstate(divide="ignore", invalid="ignore"):
        best = -(n * linear + 2 * constant) / (2 * n * square + linear)
    return np.where((best >= 1) & (best <= n - 1), np.rint(best), 1.0)


def score(sums: BinSums, n: float, p: int | None) -> tuple[Floats, Floats]:
    """Each histogram's risk and the p it was taken at. With `p=None` each has its own (section 4.4.3)."""
    chosen = adaptive_p(sums, n) if p is None else np.full(np.shape(sums.s11), float(p))
    return lpo_risk(sums, n, chosen), chosen


def _variance_coefficients(sums: BinSums, n: float) -> tuple[Floats, Floats, Floats]:
    """φ₀, φ₁ and φ₂ of equation 5.6, over n(n − 1). Those printed in equation 4.15 are wrong."""
    s11, s12, s21, s22, s32 = sums
    n = float(n)
    shared = 4 * (n - 2) * s32 - (4 * n - 6) * s21 * s21
    cross = 4 * (n - 1) * s11 * s21
    constant = (n - 1) * (s12 - s11 * s11) - 2 * (n + 1) * (n - 3) * s22 + (n + 1) * cross + (n + 1) ** 2 * shared
    return constant, -8 * s22 - cross - 2 * (n + 1) * shared, 2 * s22 + shared
