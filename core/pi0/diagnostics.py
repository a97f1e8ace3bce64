"""What the p-values say about whether, and where, π₀ can be read from them."""

from dataclasses import dataclass

import numpy as np

from segfold.core.arrays import Floats
from segfold.core.pi0.distribution import NEARLY_ONE, Distribution
from segfold.core.pi0.truncation import early_end

MIN_TESTS = 100
_IF_FILTERED = ". If larger p-values were left out, the q-values are too small: `n_tests` must count them"

# Over all the pairs of windows compared, uniform p-values pass this in well under 1% of tables.
_CLEAR_Z = 4.2
_LEAST_RISE = 1.1


def _windows(*twentieths: int) -> Floats:
    return np.array([(start / 20, (start + width) / 20) for width in twentieths for start in range(21 - width)])


_VALLEYS = _windows(2, 4, 8)
_PEAKS = np.vstack([_windows(1, 2, 4, 8), [(1 - 10.0**-power, 1.0) for power in range(2, 7)]])


@dataclass(frozen=True)
class Rise:
    """A stretch where the p-values are clearly denser than somewhere to its left."""

    start: float
    end: float

    @property
    def is_right_tail(self) -> bool:
        return self.start >= 0.95


def obstacle(sorted_values: Floats, m: int) -> str | None:
    """Why π₀ cannot be estimated, if it cannot."""
    n, n_below_one = sorted_values.size, int(sorted_values.searchsorted(NEARLY_ONE))
    cutoff = early_end(sorted_values)
    if n < m and (n < MIN_TESTS or cutoff is not None):
        return f"only {n:,} of the {m:,} p-values are listed"
    if n < MIN_TESTS:
        return f"that takes at least {MIN_TESTS} tests, and there are only {n}{_IF_FILTERED * (cutoff is not None)}"
    if cutoff is not None:
        return f"the p-values stop at {cutoff:.3g}, with no flat stretch of nulls{_IF_FILTERED}"
    if not n_below_one or not sorted_values[n_below_one - 1]:
        return "every p-value is 0 or 1"
    return None


def find_rise(distribution: Distribution) -> Rise | None:
    """The clearest rise. Alternatives alone only make the density fall, so one rules out the pinned shape."""
    n_valley, valley_width = _contents(distribution, _VALLEYS[:, None])
    n_peak, peak_width = _contents(distribution, _PEAKS[None])
    rises = (_VALLEYS[:, 1:] <= _PEAKS[:, 0]) & (n_peak * valley_width > _LEAST_RISE * n_valley * peak_width)
    z = np.where(rises, _contrast(n_valley, valley_width, n_peak, peak_width), 0.0)
    return Rise(*_PEAKS[z.max(axis=0).argmax()].tolist()) if z.max() > _CLEAR_Z else None


def lacks_small_values(distribution: Distribution, start: float, end: float) -> bool:
    """Whether the smallest p-values are clearly scarcer than those in [start, end], as no uniform null allows."""
    counts, widths = _contents(distribution, np.array([(0.0, 0.1), (start, end)]))
    scarcer = _LEAST_RISE * counts[0] * widths[1] < counts[1] * widths[0]
    return bool(scarcer and _contrast(counts[0], widths[0], counts[1], widths[1]) > _CLEAR_Z)


def lowest_tenth(sorted_values: Floats, m: int) -> float:
    """The height of the lowest of ten equal bins, with values on an edge put on whichever side makes it higher."""
    edges = np.linspace(0, 1, 11)[1:-1]
    below = [sorted_values.searchsorted(edges, "left"), sorted_values.searchsorted(edges, "right")]
    return float(np.diff(below, prepend=0, append=m).min(axis=1).max() * 10 / m)


def _contents(distribution: Distribution, windows: Floats) -> tuple[Floats, Floats]:
    shares = np.diff(distribution.share_below(windows))[..., 0]
    return shares * distribution.values.size, np.diff(windows)[..., 0]


def _contrast(count: Floats, width: Floats, other_count: Floats, other_width: Floats) -> Floats:
    """The root of the likelihood ratio statistic against two windows having one density: about |N(0, 1)| if they do."""
    pooled = (count + other_count) / (width + other_width)
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = [count * np.log(count / (pooled * width)), other_count * np.log(other_count / (pooled * other_width))]
    return np.asarray(np.sqrt(2 * np.nansum(terms, axis=0).clip(0)))
