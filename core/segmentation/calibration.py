"""What a breakpoint must stand out from in one sample: its waves, and the evidence that makes it likely real."""

import math

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.kernel import kernel
from segfold.core.segmentation.pruning import prune
from segfold.core.segmentation.schedule import Schedule
from segfold.core.segmentation.screening import screen
from segfold.core.segmentation.waves import measure_waves

_LENIENT_EVIDENCE = 10.0
# A jump is plain to see if it has that evidence against waves of this share of the noise, at every scale.
_STRONG_WAVES = 0.2


def evidence_needed(n_probes: int, n_cuts: int) -> float:
    """The z² from which a breakpoint is more likely real than not: the rarer they are in this sample, the higher."""
    return 2.3 * math.log(n_probes / (n_cuts + 5) + 1) + 8


def calibrate(sums: Floats, bounds: Integers, schedule: Schedule) -> tuple[Floats, float]:
    """The sample's table of waves, and the evidence that its breakpoints need.

    Waves are measured between breakpoints, and breakpoints judged against waves, so the two take turns. Jumps that are
    plain to see never count as waves: in a complex tumour they would hide further events, and those further ones.
    """
    batches = schedule.over_pieces(lambda batch: _screen_pieces(sums, batch), bounds, 0.1)
    candidates = np.concatenate([bounds[:1], *batches])
    pieces = np.searchsorted(candidates, bounds)
    strong_waves = np.full((64, 2), _STRONG_WAVES**2 * (len(sums) - 1) / sums[-1, 0])
    plain_to_see = _standing_out(sums, candidates, pieces, strong_waves, _LENIENT_EVIDENCE)
    edges, n_cuts = candidates, len(plain_to_see) - len(bounds)
    for _ in range(2):
        waves = measure_waves(sums, edges)
        kept = _standing_out(sums, candidates, pieces, waves, evidence_needed(len(sums), n_cuts))
        edges, n_cuts = np.union1d(plain_to_see, kept), len(kept) - len(bounds)
    return waves, evidence_needed(len(sums), n_cuts)


@kernel
def _screen_pieces(sums: Floats, bounds: Integers) -> Integers:
    """The stop of each segment, taking all the variation for noise."""
    stops = []
    for piece in range(len(bounds) - 1):
        for edge in screen(sums[bounds[piece] : bounds[piece + 1] + 1], _LENIENT_EVIDENCE, 2, 1)[1:]:
            stops.append(bounds[piece] + edge)
    return np.array(stops)


@kernel
def _standing_out(sums: Floats, edges: Integers, pieces: Integers, waves: Floats, threshold: float) -> Integers:
    """The edges that survive pruning. `pieces` indexes those that bound the pieces."""
    kept = [edges[0]]
    for piece in range(len(pieces) - 1):
        for edge in prune(sums, edges[pieces[piece] : pieces[piece + 1] + 1], waves, threshold, 1)[0][1:]:
            kept.append(edge)
    return np.array(kept)
