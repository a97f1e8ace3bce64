"""How far π₀ may be from its estimate, allowing for nearby rows that are alike, as tests along a genome are."""

import math

import numpy as np

from segfold.core.arrays import Floats

_Z_95 = 1.959964
# Longer tables are first summed in runs, so that only one pass goes over every row.
_MOST_SUMS = 1 << 14
_NARROWEST_WINDOW = 4
_MEDIAN_OF_CHI_SQUARE = 0.4549


def confidence_interval(height: float, width: float, m: float) -> tuple[float, float]:
    """Wilson's 95% interval for the share of m independent p-values in a bin, on the scale of the bin's height."""
    share, prior = height * width, _Z_95**2 / m
    centre = share + prior / 2
    reach = math.sqrt(prior * share * (1 - share) + prior**2 / 4)
    low, high = (centre - reach) / (1 + prior) / width, (centre + reach) / (1 + prior) / width
    return min(max(low, 0.0), height), max(min(high, 1.0), height)


def design_effect(p_values: Floats) -> float:
    """How many rows are worth one independent test: exactly 1, unless neighbours are clearly alike.

    This is the method of batch means: the variance of a sum over a window of rows, divided by what it would be for
    independent rows. It grows until the window is wider than the dependence, so the largest over the widths is taken.
    No p-value may be missing.
    """
    n = p_values.size
    run = math.ceil(n / _MOST_SUMS)
    variance = float(p_values[::run].var())
    totals = np.append(0.0, p_values[: n - n % run].reshape(-1, run).sum(axis=1).cumsum())
    effect = 1.0
    # In wider windows, the curve of a sorted table would pass for dependence.
    width = int(n ** (2 / 3) / 2 / run)
    while width * run >= _NARROWEST_WINDOW and variance > 1e-9:
        ratio = _variance_of_sums(totals, width) / (width * run * variance)
        # The fewer windows fit the table, the noisier the ratio. Independent tests pass this in under 1% of tables.
        if ratio > 1.5 + 7 * math.sqrt(width * run / n):
            effect = max(effect, ratio)
        width //= 2
    return effect


def _variance_of_sums(totals: Floats, width: int) -> float:
    """From each window's contrast with its two neighbours, which a trend leaves alone, as the median does a jump.

    Tables are often sorted by p-value or by effect, or have one kind of test first, and that is no dependence.
    """
    sums = totals[width:] - totals[:-width]
    contrasts = sums[2 * width :] - 2 * sums[width:-width] + sums[: -2 * width]
    return float(np.median(contrasts**2)) / (6 * _MEDIAN_OF_CHI_SQUARE)
