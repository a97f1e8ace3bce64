"""The normal level of X and Y, which depends on the sample's sex and the reference's, and how well it is known."""

from dataclasses import dataclass, field

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.genome.build_names import pseudoautosomal_regions, resolve_build
from segfold.core.segmentation.calling.centring import median_level, modal_level
from segfold.core.segmentation.calling.copy_numbers import Compression
from segfold.core.segmentation.calling.karyotype import NORMAL_X, Fit, YLevel, fits, x_range, y_copies
from segfold.core.segmentation.calling.measured import MeasuredSegments
from segfold.core.segmentation.results import Basis, Concern, SexChromosomes
from segfold.core.segmentation.settings import ReferenceSex, Settings, Sex

# A segment's end is only as exact as its probes or bins, so it may lie this far outside a pseudoautosomal region.
_MARGIN = 300_000
# The level of fewer probes could be an outlier's.
_FEWEST_PROBES = 3
# The standard errors within which one X can be told from two, and a Y from none.
_X_ERROR, _Y_ERROR = 0.15, 1.0
# The short arm is a third of X. A smaller part at the expected level is more likely an event than the normal rest.
_LEAST_NORMAL_SHARE = 0.2
# Y probes in sequence that X shares read as the autosomes do, within this.
_LIKE_AUTOSOMES = 0.3
# X has one number of copies only if this share of it lies within half of the smallest one-copy change of one level.
_WHOLE_CHROMOSOME, _SAME_LEVEL = 0.7, 0.16


@dataclass
class Baselines:
    """For each segment, its normal `level` and `copies`.

    `level` is NaN where nothing can be called, and `copies` 0 where they are unknown. Where `is_own`, the level is only
    the chromosome's prevailing one: a change from it can be called, but it is not known to be normal. `doubts` says
    why, for X and Y.
    """

    level: Floats
    copies: Integers
    is_own: Flags
    summary: SexChromosomes | None = None
    doubts: dict[str, str] = field(default_factory=dict)
    concerns: list[Concern] = field(default_factory=list)


def find_baselines(
    means: Floats,
    keys: list[str],
    on_autosome: Flags,
    measured: MeasuredSegments,
    compression: Compression,
    settings: Settings,
) -> Baselines:
    """`keys` gives each segment's chromosome, with X and Y under those names."""
    baselines = Baselines(
        np.where(on_autosome, 0.0, np.nan), np.where(on_autosome, 2, 0), np.zeros(len(means), dtype=np.bool_)
    )
    on_x, on_y = (np.array([key == name for key in keys]) for name in "XY")
    if not (on_x.any() or on_y.any()):
        return baselines
    shared = on_x & _are_pseudoautosomal("X", measured, settings.genome)
    if (shared == on_x).all() and not resolve_build(settings.genome):
        # Probes that are merely numbered all seem to lie at the tip of X.
        shared[:] = False
    baselines.level[shared], baselines.copies[shared] = 0.0, 2
    on_x &= ~shared
    on_y &= ~_are_pseudoautosomal("Y", measured, settings.genome)

    sizes = measured.n_probes
    x = modal_level(means[on_x], sizes[on_x]) if on_x.any() else None
    y_level = median_level(means[on_y], sizes[on_y]) if on_y.any() else None
    y, found = None, []
    # Without autosomes, a level is whatever the file was centred on.
    if on_autosome.any() and y_level is not None and _shows_its_level(measured, on_y, _Y_ERROR):
        y_sd, usual_sd = (median_level(measured.sd[rows], sizes[rows]) for rows in (on_y, on_autosome))
        y = YLevel(y_level, y_sd / usual_sd if usual_sd else 1.0)
    is_measured = x is not None and on_autosome.any() and _shows_its_level(measured, on_x, _X_ERROR)
    if x is not None and is_measured and _share_near(x, means[on_x], sizes[on_x]) >= _WHOLE_CHROMOSOME:
        found = fits(x, y, settings.reference_sex, compression, settings.sex)
    karyotypes = {fit.karyotype for fit in found}
    inferred = karyotypes.pop() if len(karyotypes) == 1 else None
    reference = settings.reference_sex or _likely_reference(found, settings.sex)
    n_y = found[0].y if inferred else y_copies(y, reference or "pooled", compression, settings.sex)
    sex = settings.sex or _sex_of(inferred, n_y if reference else None)

    x_baseline, basis = None, None
    if x is not None:
        x_baseline, basis = _x_baseline(means[on_x], measured, on_x, x, sex, reference, compression)
        baselines.level[on_x], baselines.is_own[on_x] = x_baseline, basis == "own_level"
        baselines.copies[on_x] = NORMAL_X[sex] if sex else 0
    if basis == "own_level":
        wanted = " and ".join(f"`{name}`" for name in ("sex", "reference_sex") if not getattr(settings, name))
        baselines.doubts["X"] = f"Changes within it were called, but not its number of copies. Set {wanted}."
    if y_level is not None:
        _set_y(baselines, means, on_y, y_level, n_y, sex, reference)
    baselines.summary = SexChromosomes(inferred, x, y_level, x_baseline, basis)
    baselines.concerns = _concerns(inferred, n_y if reference or inferred else None, settings.sex)
    if is_measured and basis == "own_level" and not any(fit.karyotype in ("XX", "XY") for fit in found):
        reason = f"X fits neither a normal female nor a normal male. Its prevailing level is {x:.2f}."
        baselines.concerns.append(Concern("warn", reason))
    return baselines


def _shows_its_level(measured: MeasuredSegments, rows: Flags, error: float) -> bool:
    return bool(measured.n_probes[rows].sum() >= _FEWEST_PROBES and np.sum(1 / measured.variance[rows]) >= error**-2)


def _share_near(level: float, levels: Floats, sizes: Integers) -> float:
    return float(np.average(np.abs(levels - level) <= _SAME_LEVEL, weights=sizes))


def _likely_reference(found: list[Fit], sex: Sex | None) -> ReferenceSex | None:
    """The one that the levels show. A pool that was only supposed vouches for no level."""
    possible = [fit for fit in found if not sex or fit.y is None or (fit.y > 0) == (sex == "male")]
    agreed = len({fit.karyotype for fit in possible}) == 1
    return possible[0].reference if agreed and possible[0].reference != "pooled" else None


def _sex_of(karyotype: str | None, n_y: int | None) -> Sex | None:
    if karyotype is None and n_y is None:
        return None
    return "male" if ("Y" in karyotype if karyotype else n_y) else "female"


def _x_baseline(
    levels: Floats,
    measured: MeasuredSegments,
    on_x: Flags,
    prevailing: float,
    sex: Sex | None,
    reference: ReferenceSex | None,
    compression: Compression,
) -> tuple[float, Basis]:
    if not (sex and reference):
        return prevailing, "own_level"
    if sex == reference:
        return 0.0, "expected"
    low, high = x_range(NORMAL_X[sex], reference, compression)
    sizes, in_range = measured.n_probes[on_x], (low <= levels) & (levels <= high)
    if sizes[in_range].sum() >= _LEAST_NORMAL_SHARE * sizes.sum():
        return modal_level(levels[in_range], sizes[in_range]), "observed"
    return (low + high) / 2, "expected"


def _set_y(
    baselines: Baselines,
    means: Floats,
    on_y: Flags,
    prevailing: float,
    n_y: int | None,
    sex: Sex | None,
    reference: ReferenceSex | None,
) -> None:
    baselines.copies[on_y] = sex == "male"
    if sex == "male" and (reference == "male" or n_y == 0):
        baselines.level[on_y] = 0.0
        return
    baselines.is_own[on_y] = True
    if n_y == 0:
        # Probes without a target read their own background, which is no change.
        baselines.level[on_y] = means[on_y]
        if sex != "female":
            baselines.doubts["Y"] = "It gives no signal, which is normal in a female. Set `sex`."
        return
    cross_hybridising = (prevailing < -_LIKE_AUTOSOMES) & (np.abs(means) < _LIKE_AUTOSOMES)
    baselines.level[on_y] = np.where(cross_hybridising, means, prevailing)[on_y]
    baselines.doubts["Y"] = "Changes within it were called, but only a male against a male reference has a known level."


def _concerns(inferred: str | None, n_y: int | None, declared: Sex | None) -> list[Concern]:
    seen = _sex_of(inferred, n_y)
    if not (declared and seen) or declared == seen:
        return []
    shown = f"reads as {inferred}" if inferred else f"has {'a' if n_y else 'no'} Y"
    if declared == "male" and inferred in (None, "X"):
        return [Concern("warn", f"The sample is declared male, but {shown}. It has lost its Y, or was swapped.")]
    return [Concern("fail", f"The sample is declared {declared}, but {shown}. It may have been swapped.")]


def _are_pseudoautosomal(key: str, measured: MeasuredSegments, genome: str | None) -> Flags:
    """Both sexes have two copies there."""
    ends = measured.ends
    if build := resolve_build(genome):
        # The last bin may run past the chromosome's end.
        ends = np.minimum(ends, build.lengths[key])
    inside = np.zeros(len(ends), dtype=np.bool_)
    for first, last in pseudoautosomal_regions(key, genome):
        inside |= (measured.starts >= first - _MARGIN) & (ends <= last + _MARGIN)
    return inside
