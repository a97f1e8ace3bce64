"""Find the level at which a sample's copy number is neutral."""

import numpy as np

from segfold.core.arrays import Floats, Integers

# Half the smallest change that is called by default.
_BANDWIDTH = 0.075
_RIVAL_PEAK = 0.6


def median_level(levels: Floats, sizes: Integers) -> float:
    order = np.argsort(levels, kind="stable")
    reached = np.cumsum(sizes[order])
    return float(levels[order[np.searchsorted(reached, reached[-1] / 2)]])


def modal_level(levels: Floats, sizes: Integers) -> float:
    """The level that most probes share.

    When gains or losses cover about as much, the peak nearest the median wins: neutral lies between the two.
    """
    order = np.argsort(levels, kind="stable")
    ranked, counts = levels[order], sizes[order]
    reached = np.append(0, np.cumsum(counts))
    low, high = np.searchsorted(ranked, ranked - _BANDWIDTH), np.searchsorted(ranked, ranked + _BANDWIDTH, "right")
    mass = reached[high] - reached[low]
    rivals = np.flatnonzero(mass >= _RIVAL_PEAK * mass.max())
    at = int(rivals[np.abs(ranked[rivals] - median_level(levels, sizes)).argmin()])
    while mass[higher := int(low[at] + mass[low[at] : high[at]].argmax())] > mass[at]:
        at = higher
    return float(np.average(ranked[low[at] : high[at]], weights=counts[low[at] : high[at]]))
