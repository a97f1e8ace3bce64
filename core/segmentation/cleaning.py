"""A sample as confirmation and calling see it: outliers clipped, and each site weighted by its precision."""

from dataclasses import dataclass, replace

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

# A clipped outlier still shows a direction, but is worth a fifth of a sound probe.
_OUTLIER_WEIGHT = 0.2


@dataclass(frozen=True)
class Cleaned:
    """The track's weights are precisions. `outliers` indexes the sites that were clipped and lost most of theirs.

    Where `lag` neighbours share their noise, they also share one probe's precision.
    """

    track: Track
    outliers: Integers
    lag: int

    def noise_at(self, sites: Integers) -> Floats:
        share = np.where(np.isin(sites, self.outliers), _OUTLIER_WEIGHT, 1) / self.lag
        noise: Floats = np.sqrt(share / self.track.weights[sites])
        return noise


def clean(sites: Track, shortest: int, schedule: Schedule) -> Cleaned:
    """If a segment may be one probe, none is an outlier."""
    values, bounds = sites.values, sites.bounds
    noise, lag = typical_noise(values, sites.weights, bounds)
    precision, clipped = np.empty_like(values), np.empty_like(values)

    def clip(window: int, share: float) -> tuple[Integers, Floats]:
        schedule.over_pieces(
            lambda batch: _clean_pieces(values, sites.weights, batch, noise, lag, window, precision, clipped),
            bounds,
            share,
        )
        return find_outliers(values, precision, clipped)

    extreme, z = clip(USUAL_WINDOW, 0.1)
    if (window := window_for(z, len(values))) > USUAL_WINDOW:
        extreme, z = clip(window, 0.0)
    is_spared = in_short_events(extreme, z, bounds) | (shortest == 1)
    spared, outliers = extreme[is_spared], extreme[~is_spared]
    clipped[spared] = values[spared]
    precision[outliers] *= _OUTLIER_WEIGHT
    if lag > 1:
        precision /= lag
    return Cleaned(replace(sites, values=clipped, weights=precision), outliers, lag)


@kernel
def _clean_pieces(
    values: Floats,
    weights: Floats,
    bounds: Integers,
    noise: float,
    lag: int,
    window: int,
    precision: Floats,
    clipped: Floats,
) -> None:
    for piece in range(len(bounds) - 1):
        start, stop = bounds[piece], bounds[piece + 1]
        if window == USUAL_WINDOW:
            local_precision(values[start:stop], weights[start:stop], noise, lag, precision[start:stop])
        clip_to_neighbours(values[start:stop], precision[start:stop], window, clipped[start:stop])
