"""The dynamic programme behind irregular histograms."""

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.monitor import Monitor

MAX_IRREGULAR_BINS = 100


def best_partitions(shares: Floats, penalty: float, monitor: Monitor) -> list[Integers]:
    """For 1, 2, 3... bins, the cuts between cells that minimise the sum of share·(penalty − share)/width.

    With no penalty that is the empirical contrast, and with the right one the Lpo risk.
    """
    below, edges = np.append(0.0, shares.cumsum()), np.arange(shares.size + 1)
    share, width = below[:, None] - below, edges[:, None] - edges
    cost = np.divide(share * (penalty - share), width, out=np.full(share.shape, np.inf), where=width > 0)

    least = np.where(edges == 0, 0.0, np.inf)
    last_starts: list[Integers] = []
    partitions = []
    for _ in range(min(shares.size, MAX_IRREGULAR_BINS)):
        monitor.check()
        totals = cost + least
        last_starts.append(totals.argmin(axis=1))
        least = totals[edges, last_starts[-1]]
        cuts = [shares.size]
        for starts in reversed(last_starts):
            cuts.append(starts[cuts[-1]])
        partitions.append(np.array(cuts[::-1]))
    return partitions
