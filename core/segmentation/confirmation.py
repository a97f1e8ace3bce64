"""Step 3: keep the breakpoints that stand out from the noise and the waves, and look again for short events."""

import math

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.kernel import kernel
from segfold.core.segmentation.pruning import marked, prune, refit
from segfold.core.segmentation.sums import weight_of
from segfold.core.segmentation.waves import OF_MEAN, measure_waves, wave_variance


@kernel
def propose_events(sums: Floats, start: int, stop: int, waves: Floats, threshold: float, is_cut: Flags) -> None:
    """Mark the ends of each window whose mean stands out from the rest of its segment."""
    weight, total = weight_of(sums, start, stop), sums[stop, 1] - sums[start, 1]
    level = total / weight
    width = 2
    while 2 * width <= stop - start:
        stride = max(width // 6, 1)
        wave = wave_variance(waves, width, OF_MEAN) - wave_variance(waves, stop - start, OF_MEAN)
        best, best_at = 0.0, stop
        for left in range(start, stop - width + stride, stride):
            left = min(left, stop - width)
            inside = weight_of(sums, left, left + width)
            surplus = sums[left + width, 1] - sums[left, 1] - level * inside
            variance = inside * (1 - inside / weight + inside * wave)
            if surplus * surplus > threshold * variance:
                evidence = surplus * surplus / variance
                if left >= best_at + width:
                    is_cut[best_at] = is_cut[best_at + width] = True
                    best = 0.0
                if evidence > best:
                    best, best_at = evidence, left
        if best:
            is_cut[best_at] = is_cut[best_at + width] = True
        width += max(width // 3, 1)


@kernel
def settle(sums: Floats, edges: Integers, waves: Floats, threshold: float, shortest: int) -> Integers:
    """Prune by stages, refitting between them: a misplaced cut understates its jump."""
    for share in (0.5, 0.8, 1.0):
        edges, _ = prune(sums, edges, waves, share * threshold, shortest)
        refit(sums, edges, shortest)
    edges, _ = prune(sums, edges, waves, threshold, shortest)
    return edges


@kernel
def confirm(
    sums: Floats, start: int, stop: int, is_cut: Flags, waves: Floats, threshold: float, shortest: int
) -> Integers:
    """The confirmed edges of the chromosome [start, stop), from the cuts that steps 1 and 2 marked."""
    edges = settle(sums, marked(is_cut, start, stop), waves, threshold, shortest)
    for _ in range(2):
        for i in range(start + 1, stop):
            is_cut[i] = False
        for at in range(len(edges) - 1):
            is_cut[edges[at]] = True
            propose_events(sums, edges[at], edges[at + 1], waves, 0.75 * threshold, is_cut)
        proposed = marked(is_cut, start, stop)
        if len(proposed) == len(edges):
            break
        edges = settle(sums, proposed, waves, threshold, shortest)
    return edges


def evidence_needed(n_probes: int, n_cuts: int, sensitivity: float) -> float:
    """The z² at which a breakpoint is more likely real than not: the rarer they are in this sample, the higher."""
    return (2 * math.log(n_probes / (n_cuts + K0) + 1) + C0) / sensitivity


K0, C0 = 5, 7.0


def fit_waves(sums: Floats, bounds: Integers, is_cut: Flags, shortest: int) -> tuple[Floats, int]:
    """The sample's waves, and how many of the marked cuts stand out from them.

    Waves are measured between breakpoints, and breakpoints judged against waves, so the two take turns.
    """
    waves = np.zeros((0, 2))
    n_cuts = 0
    for _ in range(ROUNDS):
        edges = _standing_out(sums, bounds, is_cut, waves, evidence_needed(len(is_cut), n_cuts, 1.0), shortest)
        waves, settled, n_cuts = measure_waves(sums, edges), n_cuts, len(edges) - len(bounds)
        if settled == n_cuts:
            break
    return waves, n_cuts


ROUNDS = 6


@kernel
def _standing_out(
    sums: Floats, bounds: Integers, is_cut: Flags, waves: Floats, threshold: float, shortest: int
) -> Integers:
    kept = np.zeros(len(is_cut), dtype=np.bool_)
    for piece in range(len(bounds) - 1):
        for edge in prune(sums, marked(is_cut, bounds[piece], bounds[piece + 1]), waves, threshold, shortest)[0]:
            kept[edge] = True
    return marked(kept, bounds[0], bounds[-1])


@kernel
def confirm_pieces(
    sums: Floats, bounds: Integers, is_cut: Flags, waves: Floats, threshold: float, shortest: int
) -> None:
    for piece in range(len(bounds) - 1):
        edges = confirm(sums, bounds[piece], bounds[piece + 1], is_cut, waves, threshold, shortest)
        for i in range(bounds[piece] + 1, bounds[piece + 1]):
            is_cut[i] = False
        for edge in edges:
            is_cut[edge] = True
