"""A sample as confirmation and calling see it: outliers clipped, and each site weighted by its precision."""

from dataclasses import replace

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import kernel
from segfold.core.segmentation.noise import local_precision, typical_noise
from segfold.core.segmentation.outliers import (
    USUAL_WINDOW,
    clip_to_neighbours,
    find_outliers,
    in_short_events,
    window_for,
)
from segfold.core.segmentation.schedule import Schedule
from segfold.core.segmentation.sites import Track

_OUTLIER_WEIGHT = 0.2


def clean(sites: Track, shortest: int, schedule: Schedule) -> tuple[Track, int]:
    """The cleaned track, and the number of outliers in it. If a segment may be one probe, none is an outlier."""
    values, bounds = sites.values, sites.bounds
    noise = typical_noise(values, sites.weights, bounds)
    precision, clipped = np.empty_like(values), np.empty_like(values)

    def clip(window: int, share: float) -> tuple[Integers, Floats]:
        schedule.over_pieces(
            lambda batch: _clean_pieces(values, sites.weights, batch, noise, window, precision, clipped), bounds, share
        )
        return find_outliers(values, precision, clipped)

    outliers, excess = clip(USUAL_WINDOW, 0.1)
    if (window := window_for(excess, len(values))) > USUAL_WINDOW:
        outliers, excess = clip(window, 0.0)
    spared = outliers if shortest == 1 else in_short_events(outliers, excess, bounds)
    clipped[spared] = values[spared]
    outliers = outliers[clipped[outliers] != values[outliers]]
    precision[outliers] *= _OUTLIER_WEIGHT
    return replace(sites, values=clipped, weights=precision), len(outliers)


@kernel
def _clean_pieces(
    values: Floats, weights: Floats, bounds: Integers, noise: float, window: int, precision: Floats, clipped: Floats
) -> None:
    for piece in range(len(bounds) - 1):
        start, stop = bounds[piece], bounds[piece + 1]
        if window == USUAL_WINDOW:
            local_precision(values[start:stop], weights[start:stop], noise, precision[start:stop])
        clip_to_neighbours(values[start:stop], precision[start:stop], window, clipped[start:stop])
