"""From π₀ to the error rates of each test."""

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.monitor import Monitor
from segfold.core.pi0.distribution import allow_for_rounding
from segfold.core.pi0.ranking import Ranking, blocks
from segfold.core.pi0.results import ErrorRates, Pi0Fit
from segfold.core.threads import map_in_threads

_N_KNOTS = 200


def error_rates(ranking: Ranking, m: int, fit: Pi0Fit, monitor: Monitor) -> ErrorRates:
    """q-values are the plug-in procedure of Definition 5.4.1: Benjamini–Hochberg with π₀·m tests in place of m."""
    bh_values = _benjamini_hochberg(ranking, m, 0.0, monitor)
    if fit.rounding_step:
        q_values = _benjamini_hochberg(ranking, m, fit.rounding_step, monitor)
        q_values *= fit.pi0
    else:
        q_values = bh_values * fit.pi0
    return ErrorRates(q_values=q_values, bh_values=bh_values, local_fdr=_local_fdr(ranking, m, fit, monitor))


def _benjamini_hochberg(ranking: Ranking, m: int, rounding_step: float, monitor: Monitor) -> Floats:
    """For each p-value, the least of 1 and m·p/rank over itself and all larger ones."""
    pieces, adjusted = blocks(ranking.values.size), _blank(ranking)

    def ratios(block: slice) -> Floats:
        monitor.check()
        values = allow_for_rounding(ranking.values[block], rounding_step)
        return m / np.arange(block.start + 1.0, block.stop + 1.0) * values

    least = map_in_threads(lambda block: ratios(block).min(), pieces[1:])
    least_later = np.minimum.accumulate([1.0, *reversed(least)])[::-1]

    def adjust(at: int) -> None:
        values = ratios(pieces[at])
        values[-1] = min(values[-1], least_later[at])
        # The bits order as the numbers do, and a running minimum of integers is four times as fast.
        descending = values.view(np.int64)[::-1]
        np.minimum.accumulate(descending, out=descending)
        adjusted[ranking.rows[pieces[at]]] = values

    map_in_threads(adjust, range(len(pieces)))
    return adjusted


def _local_fdr(ranking: Ranking, m: int, fit: Pi0Fit, monitor: Monitor) -> Floats:
    """π₀ over the density of the p-values. Right of a free wide bin lies no evidence against the null, so it is 1."""
    n = ranking.values.size
    n_left = int(ranking.values.searchsorted(fit.mu, "right")) if fit.shape == "free" and fit.mu else n
    ranks, gaps = _decreasing_density(ranking.values[:n_left], fit.rounding_step)
    rates = np.append(np.minimum(fit.pi0 * m * gaps, 1.0), 1.0)
    ranks, local = np.append(ranks, n), _blank(ranking)

    def fill(block: slice) -> None:
        monitor.check()
        local[ranking.rows[block]] = np.repeat(rates, np.diff(ranks.clip(block.start, block.stop)))

    map_in_threads(fill, blocks(n))
    return local


def _decreasing_density(values: Floats, rounding_step: float) -> tuple[Integers, Floats]:
    """Grenander's estimator on a few hundred knots: the ranks where it steps, and the mean gap between values there."""
    if not values.size:
        return np.zeros(1, np.int64), np.zeros(0)
    spaced = np.append(np.geomspace(1, values.size, _N_KNOTS), np.linspace(1, values.size, _N_KNOTS))
    knots = np.unique(values[np.rint(spaced).astype(int) - 1])
    points = zip(values.searchsorted(knots, "right").tolist(), allow_for_rounding(knots, rounding_step), strict=True)
    hull = [(0, 0.0)]
    for point in points:
        while len(hull) > 1 and _mean_gap(hull[-2], hull[-1]) >= _mean_gap(hull[-1], point):
            hull.pop()
        hull.append(point)
    ranks, ends = map(np.array, zip(*hull, strict=True))
    return ranks, np.diff(ends) / np.diff(ranks)


def _mean_gap(left: tuple[int, float], right: tuple[int, float]) -> float:
    return (right[1] - left[1]) / (right[0] - left[0])


def _blank(ranking: Ranking) -> Floats:
    complete = ranking.values.size == ranking.n_rows
    return np.empty(ranking.n_rows) if complete else np.full(ranking.n_rows, np.nan)
