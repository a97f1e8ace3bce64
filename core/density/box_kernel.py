"""The Lpo risk of regression by the mean of the points within a bandwidth (Proposition 3.3.3)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from segfold.core.density.sample import check_left_out, finite_columns
from segfold.core.errors import InputError


def box_kernel_risk(x: ArrayLike, y: ArrayLike, bandwidth: float, p: int) -> float:
    """Each point's squared error, averaged over the test sets that hold it and leave it a neighbour to be fitted from.

    It is infinite if some point has no neighbour. The thesis divides by the chance that the point's window keeps
    any training point, itself included; that is the same whenever every point has at least p neighbours.
    """
    points, responses = finite_columns(x=x, y=y)
    n = check_left_out(p, points.size)
    if not bandwidth > 0:
        raise InputError("`bandwidth` must be above 0.", field="bandwidth")
    order = points.argsort(kind="stable")
    points, responses = points[order], responses[order] - responses.mean()
    first, stop = points.searchsorted(points - bandwidth), points.searchsorted(points + bandwidth, "right")
    n_neighbours = stop - first - 1
    if not n_neighbours.all():
        return math.inf

    powers = np.stack([responses, responses**2])
    totals = np.pad(powers.cumsum(axis=1), ((0, 0), (1, 0)))
    mean, mean_square = (totals[:, stop] - totals[:, first] - powers) / n_neighbours
    # A fit from r of k neighbours is their mean plus sampling noise, of variance (1/r − 1/k) times theirs.
    variance = (mean_square - mean**2) * n_neighbours / np.maximum(n_neighbours - 1, 1)
    sizes, which = np.unique(n_neighbours, return_inverse=True)
    noise = np.array([_mean_inverse(size, n - 1, n - p) - 1 / size for size in sizes.tolist()])
    return float(((responses - mean) ** 2 + variance * noise[which]).mean())


def _mean_inverse(n_neighbours: int, n_others: int, n_training: int) -> float:
    """The mean of 1/r, where r ≥ 1 is the hypergeometric number of neighbours in the training set."""
    r = np.arange(max(1, n_neighbours + n_training - n_others), min(n_neighbours, n_training) + 1.0)
    next_over_this = (n_neighbours - r) * (n_training - r) / ((r + 1) * (n_others - n_neighbours - n_training + r + 1))
    log_chances = np.append(0.0, np.log(next_over_this[:-1]).cumsum())
    return float(np.average(1 / r, weights=np.exp(log_chances - log_chances.max())))
