"""Turn segment levels into calls, with q-values that allow for the segments having been searched for."""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.segmentation.results import Call
from segfold.core.segmentation.settings import Settings

_LOCAL_FREEDOM = 30


def q_values(z: Floats, sizes: Integers, free_ends: Integers, n_pieces: int) -> Floats:
    """False discovery rates for "this segment is not neutral".

    A segment whose ends the search chose is the best of many. Its p-value is multiplied by the number of distinct
    tries, which gives how many segments as extreme a normal genome would show; that number over the segment's rank
    is the false discovery rate. A scan makes about z²/2 distinct tries per end and window, and at most one per probe.
    """
    n = sizes.sum()
    # Student's correction: the noise of a few probes is known only roughly, and its tails are heavy.
    freedom = np.minimum(max((n - n_pieces) / 2, 1), _LOCAL_FREEDOM + 10 * sizes)
    z = np.sqrt(freedom * np.log1p(z**2 / freedom))
    p = np.array([math.erfc(value) for value in (z / math.sqrt(2)).tolist()])
    per_end = np.clip(z**2 / 2, 1, sizes)
    places = np.where(free_ends == 2, n / sizes, n_pieces)
    lengths = np.where(free_ends > 0, max(math.log(n / n_pieces), 1), 1)
    expected = p * places * lengths * per_end**free_ends
    order = np.argsort(expected, kind="stable")
    q = np.empty(len(z))
    q[order] = np.minimum.accumulate((expected[order] / np.arange(1, len(z) + 1))[::-1])[::-1]
    return np.minimum(q, 1.0)


def call_of(change: float, q_value: float, settings: Settings) -> Call:
    if q_value > settings.max_q or settings.loss_threshold < change < settings.gain_threshold:
        return "neutral"
    if change < 0:
        return "deep_loss" if change <= settings.deep_loss_threshold else "loss"
    return "amplification" if change >= settings.amplification_threshold else "gain"
