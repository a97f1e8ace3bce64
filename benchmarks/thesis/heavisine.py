"""The Heavisine rows of Tables 7.1, 7.11 and 7.12: each segmentation's loss as a multiple of the oracle's."""

import numpy as np

from benchmarks.measure import print_table
from benchmarks.thesis.trials import beside, with_error
from segfold.core import segment
from segfold.core.segmentation.search.fit import best_partitions

N, MAX_SEGMENTS = 100, 50
T = np.arange(1, N + 1) / N
SIGNAL = 4 * np.sin(4 * np.pi * T) - np.sign(T - 0.3) - np.sign(0.72 - T)
SINE = np.sin(np.pi * T / 4)
FIRST_THIRD = T <= 1 / 3

_STEP_2 = {
    "1Emp2VF₅": {"selection": "vf"},
    "1Emp2BM": {"selection": "bm"},
    "1Emp2BM+": {"selection": "bm", "max_segments": 25},
    "1Emp2Cp": {"selection": "cp"},
}
_TABLE_7_1 = {
    "5": (5, (3.81, 5.14, 5.62, 5.69, 11), (3.66, 3.37, 2.65, None, 14.8)),
    "6, then 1": (np.where(FIRST_THIRD, 6, 1), (5.78, 8.48, 19.8, 12.8, 16.6), (4.04, 4.61, 22.6, None, 22.7)),
    "8 sin(πt/4)": (8 * SINE, (4.6, 6.17, 7.55, 8.49, 15.5), (2.66, 2.93, 3.44, None, 16.6)),
}

_STEP_1 = {
    "1Emp": {"criterion": "emp"},
    "1Loo": {"criterion": "loo"},
    **{f"1Lpo {p}": {"criterion": "lpo", "p": p} for p in (20, 50)},
    **{f"1penRad {constant}": {"criterion": "penrad", "overpenalization": constant} for constant in (1, 1.25, 1.5)},
}
_TABLE_7_11 = {
    0.5: (2.18, 2.22, 2.17, 2.14, 2.17, 2.17, 2.17),
    0.75: (2.9, 2.76, 2.77, 2.81, 2.8, 2.79, 2.77),
    1: (3.75, 3.45, 3.49, 3.57, 3.55, 3.52, 3.49),
    1.25: (4.37, 3.98, 4, 4.1, 4.09, 4.05, 4.03),
    2: (6.12, 5.46, 5.49, 5.6, 5.68, 5.62, 5.57),
    3: (6.68, 6.32, 6.38, 6.48, 6.39, 6.36, 6.34),
    4: (6.52, 6.21, 6.39, 6.53, 6.43, 6.4, 6.39),
    6: (7.02, 7.04, 7.21, 7.41, 7.24, 7.26, 7.33),
}
_TABLE_7_12 = {
    0.05: (1.4, 1.64, 1.48, 1.4, 1.44, 1.46, 1.47),
    0.1: (1.59, 1.8, 1.69, 1.6, 1.65, 1.66, 1.67),
    0.25: (2.6, 2.49, 2.51, 2.54, 2.51, 2.52, 2.51),
    0.33: (3.21, 2.91, 2.97, 3.05, 3.02, 2.99, 2.98),
    0.5: (4.6, 4.02, 4.08, 4.3, 4.23, 4.17, 4.11),
    1: (6.61, 6.12, 6.16, 6.2, 6.32, 6.23, 6.19),
}


def table_7_1(n_trials, rng):
    """The mean of loss / oracle loss, then the mean number of segments"""
    ratio_rows, size_rows = [], []
    for name, (sd, published_ratios, published_sizes) in _TABLE_7_1.items():
        ratios, sizes = [], []
        for values in rng.normal(SIGNAL, sd, (n_trials, N)):
            losses = segment_losses(values)
            path = best_partitions(values, criterion="emp", max_segments=MAX_SEGMENTS)
            ideal = min(path, key=lambda cuts, losses=losses: loss(losses, cuts))
            chosen = [ideal, *(_cuts(values, criterion="emp", **settings) for settings in _STEP_2.values())]
            ratios.append(np.array([loss(losses, cuts) for cuts in chosen]) / oracle_loss(losses, shortest=1))
            sizes.append([len(cuts) + 1 for cuts in chosen])
        ratio_rows.append(
            (name, *map(beside, (with_error(each, 1, 2) for each in np.transpose(ratios)), published_ratios))
        )
        size_rows.append((name, *map(beside, (f"{size:.1f}" for size in np.mean(sizes, axis=0)), published_sizes)))
    for rows in (ratio_rows, size_rows):
        print_table(("σ", "1Emp2Id", *_STEP_2), rows)


def table_7_11(n_trials, rng):
    """Mean loss / mean oracle loss after 2VF₅; σ = a·sin(πt/4)"""
    _compare_criteria(_TABLE_7_11, SINE, n_trials, rng)


def table_7_12(n_trials, rng):
    """Mean loss / mean oracle loss after 2VF₅; σ = 4a over the first third, then a"""
    _compare_criteria(_TABLE_7_12, np.where(FIRST_THIRD, 4, 1), n_trials, rng)


def _compare_criteria(published, noise_shape, n_trials, rng):
    """As in section 7.4.2, every segment has at least two points, for Emp and the oracle too."""
    rows = []
    for amplitude, figures in published.items():
        totals, oracle = np.zeros(len(_STEP_1)), 0
        for values in rng.normal(SIGNAL, amplitude * noise_shape, (n_trials, N)):
            losses = segment_losses(values)
            totals += [loss(losses, _cuts(values, min_probes=2, **settings)) for settings in _STEP_1.values()]
            oracle += oracle_loss(losses, shortest=2)
        rows.append((amplitude, *map(beside, (f"{total / oracle:.2f}" for total in totals), figures)))
    print_table(("a", *_STEP_1), rows)


def _cuts(values, max_segments=MAX_SEGMENTS, **settings):
    fit = segment(values, confirm=False, center="none", max_segments=max_segments, threads=1, **settings)
    return np.cumsum([each.n_probes for each in fit.segments])[:-1].tolist()


def segment_losses(values):
    """Item [start, stop] is the squared distance from the signal of the mean of those values."""
    prefixes = np.pad(np.cumsum([np.ones(N), values, SIGNAL, SIGNAL**2], axis=1), ((0, 0), (1, 0)))
    length, total, signal, signal_squares = prefixes[:, None, :] - prefixes[:, :, None]
    return np.where(length > 0, signal_squares + total * (total - 2 * signal) / length.clip(1), np.inf)


def loss(losses, cuts):
    return losses[[0, *cuts], [*cuts, N]].sum()


def oracle_loss(losses, shortest):
    """The least loss of any partition, which takes knowing the signal."""
    allowed = np.where(np.tri(N + 1, k=shortest - 1, dtype=bool), np.inf, losses)
    best = allowed[0]
    for _ in range(MAX_SEGMENTS - 1):
        best = np.minimum(best, (best[:, None] + allowed).min(axis=0))
    return best[N]
