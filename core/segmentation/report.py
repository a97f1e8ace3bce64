"""Assemble a sample's result: coordinates, centring, calls and quality figures."""

import math

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.chromosomes import is_autosome
from segfold.core.segmentation.baselines import autosomes_among, sex_baseline
from segfold.core.segmentation.calling import call_of, q_values
from segfold.core.segmentation.centring import median_level, modal_level, rival_level
from segfold.core.segmentation.measures import Measures
from segfold.core.segmentation.results import Breakpoint, ChromosomeFit, Segment
from segfold.core.segmentation.settings import Settings
from segfold.core.segmentation.sites import Sample
from segfold.core.segmentation.two_steps import PieceFit

_MOST_OF_A_GENOME = 12
_CURVE_BEYOND_CHOICE = 50


def call_segments(sample: Sample, measures: Measures, settings: Settings) -> tuple[list[Segment], float, list[str]]:
    """The segments, the shift that centred them, and warnings."""
    pieces = np.searchsorted(sample.sites.bounds, measures.edges[:-1], side="right") - 1
    names = [sample.piece_names[piece] for piece in pieces.tolist()]
    autosomes = autosomes_among(tuple(dict.fromkeys(sample.piece_names)), settings.genome)
    on_autosome = np.array([name in autosomes for name in names])
    edges = sample.probe_edges(measures.edges)
    sizes, n_sites = np.diff(edges), np.diff(measures.edges)
    is_cut = np.concatenate([[False], pieces[1:] == pieces[:-1], [False]])
    starts, ends = sample.probes.starts[edges[:-1]], sample.ends[edges[1:] - 1]
    ends[:-1] = np.where(is_cut[1:-1], np.minimum(ends[:-1], starts[1:] - 1), ends[:-1])

    shift, warnings = _shift(measures.mean, sizes, on_autosome, len(autosomes), settings)
    means = measures.mean - shift
    changes = means.copy()
    members: dict[str, list[int]] = {}
    for at in np.flatnonzero(~on_autosome).tolist():
        members.setdefault(names[at], []).append(at)
    for name, rows in members.items():
        changes[rows] -= sex_baseline(name, means[rows], sizes[rows], (starts[rows], ends[rows]), settings)
    warnings += _sex_warnings(list(members), settings)

    called = ~np.isnan(changes)
    # A lone probe, on a chromosome of its own, is no evidence unless `min_probes` says that it is.
    z = np.where(called & (n_sites >= min(settings.shortest_confirmed, 2)), changes / np.sqrt(measures.variance), 0)
    q = q_values(z, n_sites, is_cut[:-1].astype(np.int64) + is_cut[1:], len(sample.piece_names))
    columns = (starts, ends, sizes, means, measures.median - shift, measures.sd)
    verdicts = [
        ("not_called", None) if math.isnan(change) else (call_of(change, q_value, settings), q_value)
        for change, q_value in zip(changes.tolist(), q.tolist(), strict=True)
    ]
    figures = zip(names, *(column.tolist() for column in columns), strict=True)
    segments = [Segment(*row, *verdict) for row, verdict in zip(figures, verdicts, strict=True)]
    return segments, shift, warnings


def _shift(
    levels: Floats, sizes: Integers, on_autosome: Flags, n_autosomes: int, settings: Settings
) -> tuple[float, list[str]]:
    if not isinstance(settings.center, str):
        return float(settings.center), []
    if settings.center == "none":
        return 0.0, []
    if settings.center == "auto" and n_autosomes < _MOST_OF_A_GENOME:
        return 0.0, [
            f"Not centred: with fewer than {_MOST_OF_A_GENOME} autosomes there is no telling which level is neutral, "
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


def _sex_warnings(names: list[str], settings: Settings) -> list[str]:
    if coded := [name for name in names if is_autosome(name)]:
        return [f"Not called: chromosome {', '.join(coded)} may stand for X or Y. Set `genome` to settle it."]
    if bool(settings.sex) != bool(settings.reference_sex):
        return ["X and Y are called only when both `sex` and `reference_sex` are set."]
    return []


def list_breakpoints(sample: Sample, measures: Measures, segments: list[Segment]) -> list[Breakpoint]:
    bounds, starts = sample.sites.bounds, sample.probes.starts
    rows = np.flatnonzero(bounds[np.searchsorted(bounds, measures.edges[:-1])] != measures.edges[:-1])
    cuts, spans = sample.probe_edges(measures.edges[rows]), sample.probe_edges(measures.spans[rows])
    columns = (starts[cuts - 1], starts[cuts], starts[spans[:, 0] - 1], starts[spans[:, 1]])
    return [
        Breakpoint(segments[row].chromosome, left, right, low, high, segments[row].mean - segments[row - 1].mean, z)
        for row, z, left, right, low, high in zip(
            rows.tolist(), measures.z[rows].tolist(), *(column.tolist() for column in columns), strict=True
        )
    ]


def list_chromosomes(sample: Sample, fits: list[PieceFit]) -> list[ChromosomeFit]:
    bounds = sample.probes.bounds
    columns = (sample.probes.starts[bounds[:-1]], sample.ends[bounds[1:] - 1], np.diff(bounds))
    return [
        ChromosomeFit(
            name,
            start,
            end,
            n_probes,
            "exact" if fit.exact else "screened",
            fit.curve[: 2 * len(fit.cuts) + _CURVE_BEYOND_CHOICE].tolist(),
            len(fit.cuts) + 1,
            sample.sites.starts[fit.cuts].tolist(),
        )
        for name, fit, start, end, n_probes in zip(
            sample.piece_names, fits, *(column.tolist() for column in columns), strict=True
        )
    ]
