"""Find the level at which a sample's copy number is neutral."""

import numpy as np

from segfold.core.arrays import Floats, Integers

# Half the smallest change that is called by default.
_BANDWIDTH = 0.075
_RIVAL_PEAK = 0.6
_NEARLY_AS_MANY = 0.8


def median_level(levels: Floats, sizes: Integers) -> float:
    order = np.argsort(levels, kind="stable")
    reached = np.cumsum(sizes[order])
    return float(levels[order[np.searchsorted(reached, reached[-1] / 2)]])


def modal_level(levels: Floats, sizes: Integers) -> float:
    """The level that most probes share.

    When gains or losses cover about as much, the peak nearest the median wins: neutral lies between the two.
    """
    ranked, counts, low, high, mass = _neighbourhoods(levels, sizes)
    rivals = np.flatnonzero(mass >= _RIVAL_PEAK * mass.max())
    at = int(rivals[np.abs(ranked[rivals] - median_level(levels, sizes)).argmin()])
    while mass[higher := int(low[at] + mass[low[at] : high[at]].argmax())] > mass[at]:
        at = higher
    return float(np.average(ranked[low[at] : high[at]], weights=counts[low[at] : high[at]]))


def rival_level(levels: Floats, sizes: Integers, centre: float) -> float | None:
    """Another level that nearly as many probes share as share `centre`, if there is one."""
    ranked, _, _, _, mass = _neighbourhoods(levels, sizes)
    elsewhere = mass * (np.abs(ranked - centre) >= 2 * _BANDWIDTH)
    return float(ranked[elsewhere.argmax()]) if elsewhere.max() >= _NEARLY_AS_MANY * mass.max() else None


def _neighbourhoods(levels: Floats, sizes: Integers) -> tuple[Floats, Integers, Integers, Integers, Integers]:
    """The levels and sizes in order; for each, the range of those within the bandwidth, and their probes."""
    order = np.argsort(levels, kind="stable")
    ranked, counts = levels[order], sizes[order]
    reached = np.append(0, np.cumsum(counts))
    low, high = np.searchsorted(ranked, ranked - _BANDWIDTH), np.searchsorted(ranked, ranked + _BANDWIDTH, "right")
    return ranked, counts, low, high, reached[high] - reached[low]
