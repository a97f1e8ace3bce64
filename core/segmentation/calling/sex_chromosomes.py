"""The level that a normal chromosome would have, which for X and Y depends on the sample's and the reference's sex."""

import math

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.genome.build_names import pseudoautosomal_regions, resolve_build
from segfold.core.genome.chromosomes import usual_name
from segfold.core.segmentation.calling.centring import modal_level
from segfold.core.segmentation.settings import Settings

_COPIES = {"X": {"female": 2, "male": 1}, "Y": {"female": 0, "male": 1}}
# Arrays compress ratios: one X against two reads between these shares of the −1 that it should.
_COMPRESSION = (0.2, 1.25)
# A segment's end is only as exact as its probes or bins, so it may lie this far outside a pseudoautosomal region.
_MARGIN = 100_000


def sex_baseline(
    name: str, levels: Floats, sizes: Integers, spans: tuple[Integers, Integers], settings: Settings
) -> Floats:
    """The neutral level for each segment of a chromosome that is no autosome; NaN where there is no telling."""
    copies = _COPIES.get(usual_name(name))
    if not (
        copies and settings.sex and settings.reference_sex and copies[settings.sex] and copies[settings.reference_sex]
    ):
        return np.full(len(levels), np.nan)
    expected = math.log2(copies[settings.sex] / copies[settings.reference_sex])
    if not expected:
        return np.zeros(len(levels))
    observed = modal_level(levels, sizes)
    baseline = observed if _COMPRESSION[0] <= observed / expected <= _COMPRESSION[1] else expected
    return np.where(_are_pseudoautosomal(usual_name(name), *spans, settings.genome), np.nan, baseline)


def _are_pseudoautosomal(key: str, starts: Integers, ends: Integers, genome: str | None) -> Flags:
    """Both sexes have two copies there."""
    if build := resolve_build(genome):
        # The last bin may run past the chromosome's end.
        ends = np.minimum(ends, build.lengths[key])
    inside = np.zeros(len(starts), dtype=np.bool_)
    for first, last in pseudoautosomal_regions(key, genome):
        inside |= (starts >= first - _MARGIN) & (ends <= last + _MARGIN)
    return inside
