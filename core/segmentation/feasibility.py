"""Refuse, before it is queued, a segmentation that cannot succeed or would take hours or gigabytes."""

import numpy as np
from numpy.typing import NDArray

from segfold.core.arrays import Floats
from segfold.core.errors import InputError, LimitError
from segfold.core.segmentation.search.selection import resampling_for
from segfold.core.segmentation.settings import Settings

# Updates of the dynamic programme's table; a core makes about a thousand million a second.
_MOST_UPDATES = 2e12
_UPDATES_PER_FOLD_SUM = 10
# For one chromosome. Its table has two numbers for each probe and dimension, and its partitions and their terms about
# 28 bytes for each pair of dimensions. With the default `max_segments`, the limit on time is reached first.
_MOST_BYTES = 500e6
_BYTES_PER_CELL, _BYTES_PER_PAIR = 16, 28


def check_feasible(values: Floats, chromosomes: NDArray[np.int32], weights: Floats | None, settings: Settings) -> None:
    """`values` has a row for each sample, and `chromosomes` holds each probe's index of its chromosome."""
    if weights is not None and not ((weights > 0) & ~np.isnan(values)).any():
        raise InputError("No value has a weight above 0. Set `use_weights=false` to use them.", field="use_weights")
    if not settings.exact:
        return
    lengths = np.bincount(chromosomes).astype(np.float64)
    dimensions = np.minimum(lengths, settings.max_segments or 50 + lengths / 200)
    n_bytes = np.max(dimensions * (_BYTES_PER_CELL * lengths + _BYTES_PER_PAIR * dimensions))
    if settings.max_segments and n_bytes > _MOST_BYTES:
        raise LimitError(
            f"The exact search would take too much memory for {settings.max_segments:,} segments on chromosomes of "
            f"up to {int(lengths.max()):,} probes. Lower `max_segments`, or leave `exact` off.",
            field="max_segments",
        )
    cost_of_segment = _UPDATES_PER_FOLD_SUM * (settings.folds if settings.criterion in ("vf", "penvf") else 1)
    fits = len(values) * (1 + resampling_for(settings).draws)
    if fits * np.sum(lengths**2 / 2 * (dimensions + cost_of_segment)) > _MOST_UPDATES:
        raise LimitError(
            f"The exact search would take too long on chromosomes of up to {int(lengths.max()):,} probes. "
            "Leave `exact` off, or segment fewer samples at a time.",
            field="exact",
        )
