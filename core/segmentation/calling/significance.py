"""q-values for segments, which allow for their having been searched for."""

import math
from statistics import NormalDist

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.segmentation.calling.measured import MeasuredSegments

# Student's degrees of freedom for a segment of k probes are 10 + 5k²: real noise has heavy tails, which fade quickly as
# probes are averaged.
_LEAST_FREEDOM, _FREEDOM_PER_SQUARED_PROBE = 10, 5
# Windows of all lengths together make about this many distinct tries a probe, at the z of a marginal call.
_TRIES_PER_PROBE = 4
# At q = 0.05, one normal genome in 20 would get a call. The first calls of a sample are held to a higher standard,
# which makes that one in 100 even with heavy tails, and fades as calls become common.
_FIRST_CALLS = 9


def z_scores(changes: Floats, measured: MeasuredSegments) -> Floats:
    """How far each segment is from neutral: by its level, or if that says more, by its height above its neighbours.

    Neighbours share their waves, so a short event's height is known better than its level. It counts for at most twice
    the segment's own change, or a normal stretch between two losses would be a gain.
    """
    height = np.clip(measured.height * np.sign(changes), 0, 2 * np.abs(changes))
    z: Floats = np.maximum(np.abs(changes) / np.sqrt(measured.variance), height / np.sqrt(measured.height_variance))
    return z


def q_values(z: Floats, sizes: Integers, free_ends: Integers, n_pieces: int) -> Floats:
    """False discovery rates for "this segment is not neutral".

    A segment whose ends the search chose is the best of many. Its p-value is multiplied by the number of distinct
    tries, which gives how many segments as extreme a normal genome would show; that number over the segment's rank
    is the false discovery rate. A scan makes about z²/2 distinct tries per end and window, and at most one per probe.
    """
    n = sizes.sum()
    freedom = _freedom(sizes, n - n_pieces)
    z = np.sqrt(freedom * np.log1p(z**2 / freedom))
    p = np.array([math.erfc(value) for value in (z / math.sqrt(2)).tolist()])
    per_end = np.maximum(sizes * z**2 / (2 * sizes + z**2), 1)
    places = np.where(free_ends == 2, n / sizes, n_pieces)
    lengths = np.where(free_ends > 0, max(math.log(n / n_pieces), 1), 1)
    expected = p * np.minimum(places * lengths * per_end**free_ends, _TRIES_PER_PROBE * n)
    order = np.argsort(expected, kind="stable")
    q = np.empty(len(z))
    ranks = np.arange(1, len(z) + 1)
    q[order] = np.minimum.accumulate((expected[order] / ranks * (1 + _FIRST_CALLS / ranks))[::-1])[::-1]
    return np.minimum(q, 1.0)


def z_for_a_first_call(n: int, sizes: Integers, max_q: float) -> Floats:
    """The z at which a short event, alone in a sample of n sites, gets the q-value `max_q`."""
    p = max(max_q / (1 + _FIRST_CALLS) / (_TRIES_PER_PROBE * n), 1e-30)
    freedom = _freedom(sizes, n)
    z: Floats = np.sqrt(freedom * np.expm1(NormalDist().inv_cdf(p / 2) ** 2 / freedom))
    return z


def _freedom(sizes: Integers, n_differences: int) -> Floats:
    freedom: Floats = np.minimum(max(n_differences / 2, 1), _LEAST_FREEDOM + _FREEDOM_PER_SQUARED_PROBE * sizes**2.0)
    return freedom
