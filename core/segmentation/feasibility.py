"""Refuse, before it is queued, a segmentation that cannot succeed or would take hours."""

import numpy as np
from numpy.typing import NDArray

from segfold.core.arrays import Floats
from segfold.core.errors import InputError, LimitError
from segfold.core.segmentation.search.selection import resampling_for
from segfold.core.segmentation.settings import Settings

# Updates of the dynamic programme's table; a core makes about a thousand million a second.
_MOST_UPDATES = 2e12
_UPDATES_PER_FOLD_SUM = 10


def check_feasible(values: Floats, chromosomes: NDArray[np.int32], weights: Floats | None, settings: Settings) -> None:
    """`values` has a row for each sample, and `chromosomes` holds each probe's index of its chromosome."""
    if weights is not None and not ((weights > 0) & ~np.isnan(values)).any():
        raise InputError("No value has a weight above 0. Set `use_weights=false` to use them.", field="use_weights")
    if not settings.exact:
        return
    lengths = np.bincount(chromosomes).astype(np.float64)
    dimensions = np.minimum(lengths, settings.max_segments or 50 + lengths / 200)
    cost_of_segment = _UPDATES_PER_FOLD_SUM * (settings.folds if settings.criterion in ("vf", "penvf") else 1)
    fits = len(values) * (1 + resampling_for(settings).draws)
    if fits * np.sum(lengths**2 / 2 * (dimensions + cost_of_segment)) > _MOST_UPDATES:
        raise LimitError(
            f"The exact search would take too long on chromosomes of up to {int(lengths.max()):,} probes. "
            "Leave `exact` off, or segment fewer samples at a time.",
            field="exact",
        )
