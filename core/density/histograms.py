"""Choose a histogram of sorted values on [0, 1] by cross-validation."""

from dataclasses import dataclass

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.density.partitions import best_partitions
from segfold.core.density.risk import BinSums, bin_sums, score
from segfold.core.monitor import Monitor


@dataclass(frozen=True)
class Candidates:
    """The best histogram with 1, 2, 3... bins: its edges, its risk, and the p that the risk was taken at."""

    edges: list[Floats]
    risks: Floats
    p: Floats | None


def bin_counts(sorted_values: Floats, edges: Floats) -> Integers:
    """Each bin includes its left edge, and the last one both."""
    return np.diff(sorted_values.searchsorted(edges[:-1]), append=sorted_values.size)


def regular(sorted_values: Floats, max_bins: int, p: int | None) -> Candidates:
    """Section 4.5.2: equal bins."""
    return _scored(sorted_values, [_grid(n_bins) for n_bins in range(1, max_bins + 1)], p)


def irregular(sorted_values: Floats, n_cells: int, p: int | None, monitor: Monitor) -> Candidates:
    """Section 4.5.4: bins that are any runs of `n_cells` equal cells.

    For a given p the risk is a sum over the bins, and the search is exact. An adaptive p belongs to the whole
    histogram, so then the best histograms for a few p compete, each at its own.
    """
    n, grid = sorted_values.size, _grid(n_cells)
    shares = bin_counts(sorted_values, grid) / n
    searches = []
    for trial in [p] if p else sorted({1, n // 4, n // 2, 3 * n // 4} - {0}):
        # The ratio of the two coefficients of `lpo_risk`.
        partitions = best_partitions(shares, (2 * n - trial) / (n * (n - trial + 1)), monitor)
        searches.append(_scored(sorted_values, [grid[cuts] for cuts in partitions], p))
    best = np.argmin([search.risks for search in searches], axis=0)
    return _scored(sorted_values, [searches[which].edges[at] for at, which in enumerate(best)], p)


def two_step(sorted_values: Floats, n_cells: int, n_folds: int, monitor: Monitor) -> Candidates:
    """Algorithm 6.6.1: the closest-fitting irregular histogram of each dimension, and V-fold risks of that search."""
    n, grid = sorted_values.size, _grid(n_cells)
    counts = bin_counts(sorted_values, grid)
    risks = []
    for held_out in fold_counts(counts, n_folds):
        training = (counts - held_out) / (n - held_out.sum())
        testing = held_out / held_out.sum()
        partitions = best_partitions(training, 0.0, monitor)
        risks.append([_held_out_risk(training, testing, cuts) for cuts in partitions])
    edges = [grid[cuts] for cuts in best_partitions(counts / n, 0.0, monitor)]
    return Candidates(edges, np.mean(risks, axis=0), None)


def fold_counts(counts: Integers, n_folds: int) -> Integers:
    """Each fold's count in each cell. A fixed shuffle of the sorted values makes the row order irrelevant.

    Dealing sorted values out in turn would make the folds copies of each other, and hide all overfitting.
    """
    cells = np.repeat(np.arange(counts.size, dtype=np.int16), counts)
    np.random.default_rng(0).shuffle(cells)
    return np.array([np.bincount(cells[fold::n_folds], minlength=counts.size) for fold in range(n_folds)])


def _held_out_risk(training: Floats, testing: Floats, cuts: Integers) -> float:
    fitted, seen = np.add.reduceat(training, cuts[:-1]), np.add.reduceat(testing, cuts[:-1])
    return float((fitted * (fitted - 2 * seen) / np.diff(cuts)).sum() * training.size)


def _scored(sorted_values: Floats, candidates: list[Floats], p: int | None) -> Candidates:
    n = sorted_values.size
    sums = np.array([bin_sums(bin_counts(sorted_values, edges) / n, np.diff(edges)) for edges in candidates])
    return Candidates(candidates, *score(BinSums(*sums.T), n, p))


def _grid(n_bins: int) -> Floats:
    return np.arange(n_bins + 1) / n_bins
