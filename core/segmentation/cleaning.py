"""A sample as confirmation and calling see it: outliers clipped, and each site weighted by its precision."""

from dataclasses import replace

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import kernel
from segfold.core.segmentation.noise import local_precision, typical_noise
from segfold.core.segmentation.outliers import clip_to_neighbours, spare_short_events
from segfold.core.segmentation.schedule import Schedule
from segfold.core.segmentation.sites import Track


def clean(sites: Track, shortest: int, schedule: Schedule) -> tuple[Track, int]:
    """The cleaned track, and the number of outliers in it."""
    noise = typical_noise(sites.values, sites.weights, sites.bounds)
    precision, clipped = np.empty_like(sites.values), np.empty_like(sites.values)
    schedule.over_pieces(
        lambda bounds: _clean_pieces(sites.values, sites.weights, bounds, noise, precision, clipped), sites.bounds, 0.2
    )
    n_outliers = spare_short_events(sites.values, precision, clipped, sites.bounds, shortest)
    return replace(sites, values=clipped, weights=precision), n_outliers


@kernel
def _clean_pieces(
    values: Floats, weights: Floats, bounds: Integers, noise: float, precision: Floats, clipped: Floats
) -> None:
    for piece in range(len(bounds) - 1):
        start, stop = bounds[piece], bounds[piece + 1]
        local_precision(values[start:stop], weights[start:stop], noise, precision[start:stop])
        clip_to_neighbours(values[start:stop], precision[start:stop], clipped[start:stop])
