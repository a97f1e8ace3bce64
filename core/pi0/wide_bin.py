"""The histograms of section 5.3.3: N equal bins, of which one run is merged into a wide bin [λ, μ]."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.density.risk import BinSums, bin_terms, score

MAX_BINS = 100
_BLOCK = 8192

# The edges of every grid, end to end: 0, 1; 0, 1/2, 1; 0, 1/3, ...
_GRID_SIZE = np.repeat(np.arange(1, MAX_BINS + 1), np.arange(2, MAX_BINS + 2))
_FIRST_EDGE = (_GRID_SIZE - 1) * (_GRID_SIZE + 2) // 2
_LAST_EDGE = _FIRST_EDGE + _GRID_SIZE
_EDGES = (np.arange(_GRID_SIZE.size) - _FIRST_EDGE) / _GRID_SIZE


@dataclass(frozen=True)
class WideBin:
    """One histogram: its wide bin, the share of the p-values in that bin, and its risk at its own p."""

    start: float
    end: float
    share: float
    n_bins: int
    p: int
    risk: float

    @property
    def height(self) -> float:
        return self.share / (self.end - self.start)


def best_of_each_grid(
    share_below: Callable[[Floats], Floats],
    m: int,
    *,
    pinned: bool,
    p: int | None = None,
    min_width: float = 0.0,
    max_end: float = 1.0,
) -> list[WideBin]:
    """For each N, the histogram of least Lpo risk. `share_below` is the distribution function of the m p-values."""
    starts, ends = _candidates(pinned)
    allowed = (_EDGES[ends] - _EDGES[starts] >= min_width - 1e-12) & (_EDGES[ends] <= max_end + 1e-12)
    starts, ends = starts[allowed], ends[allowed]

    below = np.where(_EDGES == 0, 0.0, np.where(_EDGES == 1, 1.0, share_below(_EDGES)))
    thin_shares = np.where(_EDGES == 0, 0.0, np.diff(below, prepend=0.0))
    before, after = _thin_bin_sums(bin_terms(thin_shares, 1 / _GRID_SIZE))

    risks, chosen_p = np.empty((2, starts.size))
    for at in range(0, starts.size, _BLOCK):
        block = slice(at, at + _BLOCK)
        start, end = starts[block], ends[block]
        wide = bin_terms(below[end] - below[start], _EDGES[end] - _EDGES[start])
        risks[block], chosen_p[block] = score(BinSums(*before.take(start, 1) + wide + after.take(end, 1)), m, p)

    firsts = np.flatnonzero(np.diff(_GRID_SIZE[starts], prepend=0)).tolist()
    best = [first + risks[first:stop].argmin() for first, stop in zip(firsts, [*firsts[1:], None], strict=True)]
    start, end = starts[best], ends[best]
    fields = _EDGES[start], _EDGES[end], below[end] - below[start], _GRID_SIZE[start], chosen_p[best].astype(int)
    return [WideBin(*row) for row in zip(*(column.tolist() for column in (*fields, risks[best])), strict=True)]


def _thin_bin_sums(terms: Floats) -> tuple[Floats, Floats]:
    """For each edge, the sums over its grid's bins to the left of it, and to the right."""
    rows, columns = _GRID_SIZE - 1, np.arange(_EDGES.size) - _FIRST_EDGE
    # A row for each grid, so that rounding errors do not run on from one grid to the next.
    table = np.zeros((len(terms), MAX_BINS, MAX_BINS + 1))
    table[:, rows, columns] = terms
    before = np.ascontiguousarray(table.cumsum(axis=2)[:, rows, columns])
    return before, before.take(_LAST_EDGE, 1) - before


@cache
def _candidates(pinned: bool) -> tuple[Integers, Integers]:
    """The edges at which each wide bin starts and ends, grid by grid."""
    if pinned:
        starts = np.flatnonzero(_EDGES < 1)
        return starts, _LAST_EDGE[starts]
    pairs = [np.add(np.triu_indices(size + 1, 1), first) for size, first in enumerate(np.unique(_FIRST_EDGE), 1)]
    starts, ends = np.concatenate(pairs, axis=1)
    return starts, ends
