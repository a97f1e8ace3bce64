"""The level that a normal chromosome would have, which for X and Y depends on the sample's and the reference's sex."""

import math
import re
from functools import lru_cache

import numpy as np

from segfold.core.arrays import Floats, Integers
from segfold.core.genome.chromosomes import bare_name, is_autosome, is_human, usual_name
from segfold.core.segmentation.calling.centring import modal_level
from segfold.core.segmentation.settings import Settings

_COPIES = {"X": {"female": 2, "male": 1}, "Y": {"female": 0, "male": 1}}
_HUMAN_AUTOSOMES = {str(number) for number in range(1, 23)}
_SEX_CHROMOSOME_CODES = {"23", "24", "25", "26"}
# Builds named as UCSC or the Genome Reference Consortium names them, such as danRer11 and GRCz11, and the sheep's.
_OTHER_SPECIES = re.compile(r"[a-z]{3}[A-Z][a-z]{2}\d|(?i:grc[a-z]\d|ars-|oar)")
# Arrays compress ratios: one X against two reads between these shares of the −1 that it should.
_COMPRESSION = (0.2, 1.25)
# Both sexes have two copies of the human X outside this range, in every recent build.
_NOT_PSEUDOAUTOSOMAL = (2_800_000, 154_500_000)


@lru_cache(maxsize=16)
def autosomes_among(names: tuple[str, ...], genome: str | None) -> frozenset[str]:
    """Numbers just past a human genome's 22 are likely codes for X and Y, unless `genome` names another species."""
    numbers = {bare_name(name) for name in names if is_autosome(name)}
    looks_human = _HUMAN_AUTOSOMES < numbers <= _HUMAN_AUTOSOMES | _SEX_CHROMOSOME_CODES
    coded = is_human(genome) or (
        looks_human and not _OTHER_SPECIES.match(genome or "") and "X" not in map(usual_name, names)
    )
    return frozenset(
        name for name in names if is_autosome(name) and not (coded and bare_name(name) in _SEX_CHROMOSOME_CODES)
    )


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
    starts, ends = spans
    return np.where((ends <= _NOT_PSEUDOAUTOSOMAL[0]) | (starts >= _NOT_PSEUDOAUTOSOMAL[1]), np.nan, baseline)
