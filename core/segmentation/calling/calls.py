"""Centre a sample's segments, and call them. This needs no probes, only the segments' figures and the settings."""

import math

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.genome.build_names import is_human
from segfold.core.genome.chromosomes import MOST_OF_A_GENOME, autosomes_among, is_autosome, usual_name
from segfold.core.segmentation.calling.centring import median_level, modal_level, rival_level
from segfold.core.segmentation.calling.measured import MeasuredSegments
from segfold.core.segmentation.calling.sex_chromosomes import sex_baseline
from segfold.core.segmentation.calling.significance import call_of, q_values, z_scores
from segfold.core.segmentation.results import Segment
from segfold.core.segmentation.settings import Settings

_MOST_OF_X = 0.7


def call_segments(measured: MeasuredSegments, settings: Settings) -> tuple[list[Segment], float, list[str]]:
    """The segments, the shift that centred them, and warnings."""
    names, starts, ends, sizes = measured.chromosomes, measured.starts, measured.ends, measured.n_probes
    autosomes = autosomes_among(tuple(dict.fromkeys(names)), settings.genome)
    on_autosome = np.array([name in autosomes for name in names])
    shift, warnings = _shift(measured.mean, sizes, on_autosome, len(autosomes), settings)
    means = measured.mean - shift
    changes = means.copy()
    members: dict[str, list[int]] = {}
    for at in np.flatnonzero(~on_autosome).tolist():
        members.setdefault(names[at], []).append(at)
    for name, rows in members.items():
        changes[rows] -= sex_baseline(name, means[rows], sizes[rows], (starts[rows], ends[rows]), settings)

    called = ~np.isnan(changes)
    # A lone probe, on a chromosome of its own, is no evidence unless `min_probes` says that it is.
    z = np.where(called & (measured.n_sites >= min(settings.shortest_confirmed, 2)), z_scores(changes, measured), 0)
    q = q_values(z, measured.n_sites, measured.free_ends, measured.n_pieces)
    columns = (starts, ends, sizes, means, measured.median - shift, measured.sd)
    verdicts = [
        ("not_called", None) if math.isnan(change) else (call_of(change, q_value, settings), q_value)
        for change, q_value in zip(changes.tolist(), q.tolist(), strict=True)
    ]
    figures = zip(names, *(column.tolist() for column in columns), strict=True)
    segments = [Segment(*row, *verdict) for row, verdict in zip(figures, verdicts, strict=True)]
    warnings += _sex_warnings([each for each in segments if each.chromosome in members], settings)
    return segments, shift, warnings


def _shift(
    levels: Floats, sizes: Integers, on_autosome: Flags, n_autosomes: int, settings: Settings
) -> tuple[float, list[str]]:
    if not isinstance(settings.center, str):
        return float(settings.center), []
    if settings.center == "none":
        return 0.0, []
    if settings.center == "auto" and n_autosomes < MOST_OF_A_GENOME:
        return 0.0, [
            f"Not centred: with fewer than {MOST_OF_A_GENOME} autosomes there is no telling which level is neutral, "
            "so calls take it to be 0. Set `center` to change that."
        ]
    if n_autosomes:
        levels, sizes = levels[on_autosome], sizes[on_autosome]
    if settings.center == "median":
        return median_level(levels, sizes), []
    mode = modal_level(levels, sizes)
    if (rival := rival_level(levels, sizes, mode)) is None:
        return mode, []
    return mode, [f"Centred on {mode:.2f}, but {rival:.2f} is about as common. If that is neutral, set `center` to it."]


def _sex_warnings(segments: list[Segment], settings: Settings) -> list[str]:
    """`segments` are those that lie on no autosome."""
    warnings = []
    if coded := ", ".join(dict.fromkeys(each.chromosome for each in segments if is_autosome(each.chromosome))):
        warnings.append(
            f"Not called: chromosome {coded} is no human autosome."
            if is_human(settings.genome)
            else f"Not called: chromosome {coded} may stand for X or Y. Set `genome`, such as hg38 or danRer11."
        )
    if bool(settings.sex) != bool(settings.reference_sex):
        warnings.append("X and Y are called only when both `sex` and `reference_sex` are set.")
    other_sex, its_call = ("male", "loss") if settings.sex == "female" else ("female", "gain")
    on_x = [each for each in segments if usual_name(each.chromosome) == "X"]
    if sum(each.n_probes for each in on_x if each.call == its_call) > _MOST_OF_X * sum(each.n_probes for each in on_x):
        warnings.append(f"Most of X is a {its_call}, as it would be if this sample were {other_sex}. Check `sex`.")
    return warnings
