"""The figures reported for each segment and breakpoint."""

import math
from typing import NamedTuple

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.kernel import kernel, subroutine
from segfold.core.segmentation.location import locate
from segfold.core.segmentation.outliers import OUTLIER
from segfold.core.segmentation.pruning import marked
from segfold.core.segmentation.schedule import Schedule
from segfold.core.segmentation.sites import Sample
from segfold.core.segmentation.sums import mean_of, squares_about, weight_of
from segfold.core.segmentation.waves import OF_MEAN, jump_evidence, wave_variance

_FLANK = 16


class Measures(NamedTuple):
    """One entry for each segment. `z` and the `spans` are of the cut that starts it. Indexes count sites."""

    edges: Integers
    spans: Integers
    z: Floats
    mean: Floats
    median: Floats
    sd: Floats
    variance: Floats


def measure(
    sample: Sample, sums: Floats, is_cut: Flags, waves: Floats, shortest: int, confirmed: bool, schedule: Schedule
) -> Measures:
    """Unless the cuts were `confirmed`, they stay where they are and every probe counts in its segment's mean."""

    def measure_batch(bounds: Integers) -> tuple[Integers, Floats]:
        places, evidence = _place_cuts(sums, bounds, is_cut, waves, shortest, confirmed)
        edges = sample.probe_edges(np.append(places[:, 0], bounds[-1]))
        reach = OUTLIER * evidence[:, 2] if confirmed else np.full(len(places), np.inf)
        levels = _levels(sample.probes.values, sample.probes.weights, edges, reach)
        return places, np.hstack([evidence[:, :2], levels])

    batches = schedule.over_pieces(measure_batch, sample.sites.bounds, 0.15)
    places = np.concatenate([places for places, _ in batches])
    z, variance, mean, median, sd = np.concatenate([figures for _, figures in batches]).T
    return Measures(np.append(places[:, 0], sample.sites.bounds[-1]), places[:, 1:], z, mean, median, sd, variance)


@kernel
def _place_cuts(
    sums: Floats, bounds: Integers, is_cut: Flags, waves: Floats, shortest: int, move: bool
) -> tuple[Integers, Floats]:
    """For each segment: its start and that start's interval; then its z, its mean's variance and its spread."""
    count = len(marked(is_cut, bounds[0], bounds[-1])) - 1
    places, evidence = np.zeros((count, 3), dtype=np.int64), np.zeros((count, 3))
    row = 0
    for piece in range(len(bounds) - 1):
        edges = marked(is_cut, bounds[piece], bounds[piece + 1])
        spans = locate(sums, edges, waves, shortest, move)
        for i in range(len(edges) - 1):
            start, stop = edges[i], edges[i + 1]
            weight = weight_of(sums, start, stop)
            places[row, 0], places[row, 1], places[row, 2] = start, spans[i, 0], spans[i, 1]
            evidence[row, 0] = math.sqrt(jump_evidence(sums, edges[i - 1], start, stop, waves)) if i else 0.0
            noise = _dispersion(sums, edges, i) / weight
            evidence[row, 1] = noise + wave_variance(waves, stop - start, OF_MEAN)
            evidence[row, 2] = math.sqrt(noise * (stop - start))
            row += 1
    return places, evidence


@subroutine
def _dispersion(sums: Floats, edges: Integers, i: int) -> float:
    """By what factor segment i, with either flank, scatters more than its weights allow; at least 1.

    A noisy stretch too short to be noticed as such is the usual source of a false focal event.
    """
    start, stop = edges[i], edges[i + 1]
    inside, freedom = squares_about(sums, start, stop, mean_of(sums, start, stop)), stop - start - 1
    dispersion = max(inside / (freedom + 1), 1.0)
    for side in (i - 1, i + 1):
        if 0 <= side < len(edges) - 1:
            first, last = max(edges[side], start - _FLANK), min(edges[side + 1], stop + _FLANK)
            flank = squares_about(sums, first, last, mean_of(sums, edges[side], edges[side + 1]))
            dispersion = max(dispersion, (inside + flank) / (freedom + last - first))
    return float(dispersion)


@kernel
def _levels(values: Floats, weights: Floats, edges: Integers, reach: Floats) -> Floats:
    """Each segment's mean, median and sd. The mean and sd leave out probes beyond `reach` of the median."""
    levels = np.empty((len(edges) - 1, 3))
    for at in range(len(edges) - 1):
        median = np.median(values[edges[at] : edges[at + 1]])
        nearest = np.inf
        for i in range(edges[at], edges[at + 1]):
            nearest = min(nearest, abs(values[i] - median))
        count = weight = total = squares = 0.0
        for i in range(edges[at], edges[at + 1]):
            deviation = values[i] - median
            if abs(deviation) <= nearest + reach[at]:
                count += 1
                weight += weights[i]
                total += weights[i] * deviation
                squares += weights[i] * deviation * deviation
        variance = max(squares / weight - (total / weight) ** 2, 0.0) * count / max(count - 1, 1)
        levels[at, 0], levels[at, 1], levels[at, 2] = median + total / weight, median, math.sqrt(variance)
    return levels
