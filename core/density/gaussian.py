"""The Gaussian kernel estimator, with its bandwidth chosen by Lpo on binned values."""

from dataclasses import dataclass

import numpy as np

from segfold.core.arrays import Floats
from segfold.core.monitor import Monitor

# In bandwidths: beyond this a kernel, or its convolution with itself, counts for nothing.
_REACH = 9
_MAX_CELLS = 1 << 19
_CELLS_IN_WIDEST = 4096
_CELLS_IN_NARROWEST = 8
_N_POINTS = 512
_PART_SIZE = 500
_MOST_PARTS = 15


@dataclass(frozen=True)
class PairDistances:
    """`counts[k]` ordered pairs of the n values lie `distances[k]` apart. The distances ascend."""

    n: int
    distances: Floats
    counts: Floats

    def lpo_risk(self, bandwidth: float, p: int) -> float:
        """Lemma 4.3.3."""
        n, near = self.n, slice(self.distances.searchsorted(_REACH * bandwidth))
        convolved = np.exp(-0.25 * (self.distances[near] / bandwidth) ** 2)
        weighted = self.counts[near] * convolved / (n * (n - 1))
        norm = (1 + (n - p - 1) * weighted.sum()) / (2 * np.sqrt(np.pi) * (n - p))
        return float((norm - np.sqrt(2 / np.pi) * (weighted * convolved).sum()) / bandwidth)


def bandwidth_risks(sorted_values: Floats, p: int, least: float, monitor: Monitor) -> tuple[Floats, Floats]:
    """Ascending bandwidths, none under `least`, and their Lpo risks: a wide scan, and a fine one about its minimum."""
    quartiles = np.diff(sorted_values[[sorted_values.size // 4, 3 * sorted_values.size // 4]])[0]
    scale = min(sorted_values.std(), quartiles / 1.349 if quartiles > 1e-9 else np.inf)
    # Four times what suits a normal density, which is about the smoothest there is.
    widest = max(4.25 * scale * (sorted_values.size - p) ** -0.2, 4 * least)
    pairs = binned_pairs(sorted_values, widest)
    monitor.check()
    scan = np.geomspace(np.clip(_CELLS_IN_NARROWEST * pairs.distances[1], least, widest / 4), widest, 64)
    risks = {bandwidth: pairs.lpo_risk(bandwidth, p) for bandwidth in scan}
    best = int(np.argmin(list(risks.values())))
    for bandwidth in np.geomspace(scan[max(best - 1, 0)], scan[min(best + 1, scan.size - 1)], 20)[1:-1]:
        risks[bandwidth] = pairs.lpo_risk(bandwidth, p)
    bandwidths, in_order = np.array(sorted(risks.items())).T
    return bandwidths, in_order


def partitioned_bandwidth(values: Floats, least: float, monitor: Monitor) -> float:
    """The median of the bandwidths that suit small random parts of the values, scaled to their whole number.

    Values that repeat exactly tend also to repeat nearly, and a small part seldom holds two of one clump.
    """
    n = values.size
    size = min(n, _PART_SIZE)
    parts = np.random.default_rng(0).choice(values, (min(n // size, _MOST_PARTS), size), replace=False)
    curves = (bandwidth_risks(np.sort(part), 1, least, monitor) for part in parts)
    return float(np.median([bandwidths[risks.argmin()] for bandwidths, risks in curves]) * (size / n) ** 0.2)


def binned_pairs(sorted_values: Floats, widest: float) -> PairDistances:
    """The distances that matter to bandwidths up to `widest`, from the autocorrelation of the counts in fine cells."""
    # Closing the gaps that no kernel spans keeps outliers from making the cells coarse.
    positions = np.diff(sorted_values, prepend=sorted_values[0]).clip(max=(_REACH + 1) * widest).cumsum()
    cell = max(widest / _CELLS_IN_WIDEST, positions[-1] / _MAX_CELLS)
    counts = np.bincount((positions / cell).astype(np.int64))
    n_lags = int(_REACH * widest / cell) + 2
    size = 1 << (counts.size + n_lags).bit_length()
    pairs = 2 * np.fft.irfft(np.abs(np.fft.rfft(counts, size)) ** 2, size)[:n_lags]
    pairs[0] = pairs[0] / 2 - sorted_values.size
    return PairDistances(sorted_values.size, cell * np.arange(n_lags, dtype=float), pairs)


def kernel_curve(sorted_values: Floats, bandwidth: float) -> tuple[Floats, Floats]:
    """Enough points to draw the estimate, and its density there."""
    x = np.linspace(sorted_values[0] - 4 * bandwidth, sorted_values[-1] + 4 * bandwidth, _N_POINTS)
    if x[1] - x[0] > bandwidth / 2:
        # Even steps are too coarse, so more points go where the values are, and to the feet of their kernels.
        quantiles = sorted_values[np.linspace(0, sorted_values.size - 1, _N_POINTS).astype(int)]
        near = (quantiles[:, None] / bandwidth + np.arange(-4, 4.5, 0.5)).ravel()
        x = np.union1d(x, np.unique(np.rint(2 * near)) * bandwidth / 2)

    # The values in a sixteenth of a bandwidth act as one, at their mean.
    firsts = np.flatnonzero(np.diff(np.floor(sorted_values * (16 / bandwidth)), prepend=-np.inf))
    counts = np.diff(firsts, append=sorted_values.size)
    centres = np.add.reduceat(sorted_values, firsts) / counts
    groups = centres.searchsorted(x - 6 * bandwidth)[:, None] + np.arange(12 * 16 + 1)
    z = (x[:, None] - centres.take(groups, mode="clip")) / bandwidth
    weights = np.append(counts, 0).take(groups, mode="clip") / sorted_values.size
    return x, (weights * np.exp(-z * z / 2)).sum(axis=1) / (bandwidth * np.sqrt(2 * np.pi))
