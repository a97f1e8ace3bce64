"""Read the levels of X and Y from their segments, leaving out the parts that both sexes share."""

from dataclasses import dataclass

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.genome.build_names import pseudoautosomal_regions, resolve_build, species_of
from segfold.core.segmentation.calling.centring import median_level, modal_level
from segfold.core.segmentation.calling.karyotype import YLevel
from segfold.core.segmentation.calling.measured import MeasuredSegments

# A segment's end is only as exact as its probes or bins, so it may lie this far outside a region.
_MARGIN = 300_000
# The human Y's pseudoautosomal tip, and the block that was copied from X. In every build, a female has signal there.
_Y_LIKE_X = ((1, 2_400_000), (2_900_000, 7_000_000))
# The level of fewer probes could be an outlier's.
_FEWEST_PROBES = 3
# The standard errors within which one X can be told from two, and a Y from none.
_X_ERROR, _Y_ERROR = 0.15, 1.0
# Half of the smallest one-copy change.
SAME_LEVEL = 0.16
# X has one number of copies only if this share of it lies at one level.
_WHOLE_X = 0.7
# A part of Y that lies this far above the rest is there, and the rest is not. If it is as large as the short arm, it is
# a Y with a deletion; if it only has the level and the probes to be no cross-hybridisation, it is a fragment.
_ABOVE_ABSENT, _SHORT_ARM, _FRAGMENT_PROBES = 1.5, 0.12, 20


@dataclass(frozen=True)
class SexLevels:
    """The flags pick segments. `x` and `y` are the prevailing levels.

    `whole_x` and `y_reading` are set only where they can show a number of copies.
    """

    on_x: Flags
    on_y: Flags
    pseudoautosomal: Flags
    x: float | None
    y: float | None
    whole_x: float | None
    y_reading: YLevel | None
    x_is_split: bool
    has_y_fragment: bool


def read_sex_levels(
    means: Floats, keys: list[str], on_autosome: Flags, measured: MeasuredSegments, genome: str | None
) -> SexLevels:
    on_x, on_y = (np.array([key == name for key in keys]) & ~measured.is_filled for name in "XY")
    shared = on_x & _are_pseudoautosomal("X", measured, genome)
    if (shared == on_x).all() and not resolve_build(genome):
        # Probes that are merely numbered all seem to lie at the tip of X.
        shared[:] = False
    on_x &= ~shared
    on_y &= ~_are_pseudoautosomal("Y", measured, genome)
    sizes = measured.n_probes

    def shows_its_level(rows: Flags, error: float) -> bool:
        # Without autosomes, a level is whatever the file was centred on.
        enough = sizes[rows].sum() >= _FEWEST_PROBES and np.sum(1 / measured.variance[rows]) >= error**-2
        return bool(enough and on_autosome.any())

    x = y = whole_x = y_reading = None
    is_split = has_fragment = False
    if on_x.any():
        x = modal_level(means[on_x], sizes[on_x])
        is_split = bool(np.average(np.abs(means[on_x] - x) <= SAME_LEVEL, weights=sizes[on_x]) < _WHOLE_X)
        whole_x = x if shows_its_level(on_x, _X_ERROR) and not is_split else None
    if on_y.any():
        rows = on_y
        if species_of(genome) in ("human", None) and (on_y & ~_lie_in(_Y_LIKE_X, measured.starts, measured.ends)).any():
            rows = on_y & ~_lie_in(_Y_LIKE_X, measured.starts, measured.ends)
        above = rows & (means > median_level(means[rows], sizes[rows]) + _ABOVE_ABSENT)
        if sizes[above].sum() >= _SHORT_ARM * sizes[rows].sum() and sizes[above].max() >= _FEWEST_PROBES:
            rows = above
        else:
            has_fragment = bool((above & (sizes >= _FRAGMENT_PROBES) & (means > -2 * SAME_LEVEL)).any())
        y = median_level(means[rows], sizes[rows])
        if shows_its_level(rows, _Y_ERROR):
            own_sd, usual_sd = (median_level(measured.sd[each], sizes[each]) for each in (rows, on_autosome))
            y_reading = YLevel(y, own_sd / usual_sd if usual_sd else 1.0)
    return SexLevels(on_x, on_y, shared, x, y, whole_x, y_reading, is_split, has_fragment)


def _are_pseudoautosomal(key: str, measured: MeasuredSegments, genome: str | None) -> Flags:
    """Both sexes have two copies there."""
    build = resolve_build(genome)
    # The last bin may run past the chromosome's end.
    ends = np.minimum(measured.ends, build.lengths[key]) if build else measured.ends
    return _lie_in(pseudoautosomal_regions(key, genome), measured.starts, ends)


def _lie_in(regions: tuple[tuple[int, int], ...], starts: Integers, ends: Integers) -> Flags:
    inside = np.zeros(len(ends), dtype=np.bool_)
    for first, last in regions:
        inside |= (starts >= first - _MARGIN) & (ends <= last + _MARGIN)
    return inside
