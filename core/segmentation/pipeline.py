"""From a sample's values to its result: the public entry points."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from segfold.core.arrays import Floats
from segfold.core.errors import InputError
from segfold.core.monitor import Monitor
from segfold.core.segmentation.batches import Schedule
from segfold.core.segmentation.calling.calls import call_segments
from segfold.core.segmentation.calling.measured import place_segments
from segfold.core.segmentation.calling.measures import measure
from segfold.core.segmentation.confirmation.confirm import confirm_pieces
from segfold.core.segmentation.confirmation.threshold import calibrate
from segfold.core.segmentation.preparation.genome_order import (
    SortedProbes,
    checked_numbers,
    checked_weights,
    sort_probes,
)
from segfold.core.segmentation.preparation.noise import derivative_spread
from segfold.core.segmentation.preparation.outliers import clean
from segfold.core.segmentation.preparation.sites import prepare, rough_median
from segfold.core.segmentation.primitives.sums import running_sums
from segfold.core.segmentation.primitives.waves import variance_of_mean
from segfold.core.segmentation.quality.coverage import NO_VALUES, list_not_assessed
from segfold.core.segmentation.quality.resolution import find_resolution
from segfold.core.segmentation.quality.status import judge
from segfold.core.segmentation.report import list_breakpoints, list_chromosomes, list_outliers
from segfold.core.segmentation.results import Concern, NotAssessed, Quality, Segment, Segmentation
from segfold.core.segmentation.search.fit import fit_pieces
from segfold.core.segmentation.settings import SampleSettings, Settings
from segfold.core.threads import available_cores, map_in_threads

# What is left of the waves in a mean of this many probes is slow. The rest is noise that neighbours share.
_SLOW_WAVE = 8


@dataclass(frozen=True)
class SampleInput:
    """`n_dropped` counts the probes without a value that a reader has already left out."""

    name: str
    values: Floats
    weights: Floats | None
    settings: Settings
    n_dropped: int = 0


def segment(
    values: ArrayLike,
    chromosomes: ArrayLike | None = None,
    positions: ArrayLike | None = None,
    ends: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    *,
    monitor: Monitor | None = None,
    **options: Any,
) -> Segmentation:
    """Segment one sample's log2 ratios, and call its gains and losses.

    Rows may come in any order, and NaN marks a missing value. Without `chromosomes` all probes lie on one, named
    "1"; without `positions` they are numbered from 1. `options` are the fields of `Settings`.
    """
    matrix = checked_numbers(values, "values")[np.newaxis]
    [only] = segment_samples(
        matrix, chromosomes, positions, ends, weights, names=["sample"], monitor=monitor, **options
    )
    return only


def segment_samples(
    values: ArrayLike,
    chromosomes: ArrayLike | None = None,
    positions: ArrayLike | None = None,
    ends: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    *,
    names: Sequence[str] | None = None,
    chromosome_names: Sequence[str] | None = None,
    sample_settings: Mapping[str, SampleSettings] | None = None,
    monitor: Monitor | None = None,
    **options: Any,
) -> list[Segmentation]:
    """Like `segment`, for a row of `values` per sample.

    `weights` may have a row for each sample too. With `chromosome_names`, `chromosomes` are indexes into it.
    `sample_settings` overrides `options` for the samples that it names.
    """
    settings = Settings(**options)
    matrix = checked_numbers(values, "values", dimensions=2)
    n_samples, n_probes = matrix.shape
    labels = [f"sample{number + 1}" for number in range(n_samples)] if names is None else names
    if len(labels) != n_samples:
        raise InputError(f"names must have one entry for each of the {n_samples} samples", field="names")
    ordered = sort_probes(n_probes, chromosomes, chromosome_names, positions, ends)
    checked = None if weights is None else checked_weights(weights, n_samples, n_probes)
    samples = list_samples(labels, matrix, checked, settings, sample_settings or {})
    return segment_checked(samples, ordered, monitor or Monitor(), settings.threads)


def list_samples(
    names: Sequence[str], values: Floats, weights: Floats | None, defaults: Settings, own: Mapping[str, SampleSettings]
) -> list[SampleInput]:
    """Gives each sample its row of `values`, its row of `weights` or the shared one, and its settings."""
    if unknown := own.keys() - names:
        raise InputError(f"there are settings for {min(unknown)!r}, but no such sample", field="sample_settings")
    return [
        SampleInput(
            name,
            values[row],
            weights if weights is None or weights.ndim == 1 else weights[row],
            defaults.for_sample(own[name]) if name in own else defaults,
        )
        for row, name in enumerate(names)
    ]


def segment_checked(
    samples: Sequence[SampleInput], ordered: SortedProbes, monitor: Monitor, threads: int | None = None
) -> list[Segmentation]:
    """What follows the checks and the sorting, whether `segment_samples` or a reader did them."""
    threads = threads or available_cores()
    across_samples = min(threads, len(samples))
    schedule = Schedule(monitor, threads // across_samples, 1 / len(samples))
    results = map_in_threads(lambda given: _segment_sample(given, ordered, schedule), samples, across_samples)
    if not any(result.n_probes for result in results):
        raise InputError("every value is missing or has no weight", field="values")
    return results


def _segment_sample(given: SampleInput, ordered: SortedProbes, schedule: Schedule) -> Segmentation:
    name, row, settings = given.name, given.values, given.settings
    n_given = len(row) + given.n_dropped
    sample = prepare(row, given.weights, ordered, settings.max_gap, ignore_strays=settings.confirm)
    if sample is None:
        # One failed hybridisation must not cost a batch its other results.
        reason = "Every value is missing."
        quality = Quality(0.0, 0.0, 0, n_given, 0.0, "fail", [reason])
        return Segmentation(
            name, 0, 0.0, quality, [], [], [], [reason], [], [NotAssessed(each, NO_VALUES) for each in ordered.names]
        )
    bounds, shortest = sample.sites.bounds, int(settings.shortest_confirmed)
    cleaned = clean(sample.sites, shortest, schedule)
    fits = fit_pieces(cleaned.track if settings.confirm else sample.sites, settings, schedule)

    is_cut = np.zeros(bounds[-1] + 1, dtype=np.bool_)
    is_cut[np.concatenate([bounds, *(fit.cuts for fit in fits)])] = True
    median = rough_median(cleaned.track.values)
    sums = running_sums(cleaned.track.values, cleaned.track.weights, median)
    waves, evidence_needed = calibrate(sums, bounds, schedule)
    threshold, sites = evidence_needed / settings.sensitivity, sample.sites
    if settings.confirm:
        schedule.over_pieces(
            lambda batch: confirm_pieces(
                sums, sites.values, median, sites.starts, batch, is_cut, waves, threshold, shortest
            ),
            bounds,
            0.15,
        )
    measures = measure(sample, sums, is_cut, waves, bool(settings.confirm), schedule)

    calls = call_segments(place_segments(sample, measures), settings)
    segments, n_probes = calls.segments, len(sample.probes.values)
    altered = [segment for segment in segments if segment.call not in ("neutral", "not_called")]
    called = [segment for segment in segments if segment.call != "not_called"]
    quality = Quality(
        dlrs=derivative_spread(sample.sites.values, bounds),
        wave_level=math.sqrt(variance_of_mean(waves, _SLOW_WAVE)),
        n_outliers=len(cleaned.outliers) + sample.n_strays,
        n_missing=n_given - n_probes,
        fraction_altered=_bases(altered) / max(_bases(called), 1),
        resolution=find_resolution(
            sample, sums, measures.edges, calls.on_autosome, waves, threshold, calls.compression, settings
        ),
    )
    not_assessed, concerns = list_not_assessed(ordered.names, calls, settings.genome)
    if not quality.dlrs and np.ptp(sample.probes.values) == 0:
        concerns.append(Concern("fail", "Every value is the same."))
    quality.status, quality.reasons = judge(quality, n_probes, len(altered), calls.concerns + concerns, settings)
    return Segmentation(
        name,
        n_probes,
        calls.shift,
        quality,
        segments,
        list_breakpoints(sample, measures, segments),
        list_chromosomes(sample, fits),
        calls.warnings,
        list_outliers(sample, cleaned, measures, segments, calls.shift) if settings.confirm else [],
        not_assessed,
        calls.sex_chromosomes,
    )


def _bases(segments: list[Segment]) -> int:
    return sum(segment.end - segment.start + 1 for segment in segments)
