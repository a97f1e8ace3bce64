"""The job that turns a copy-number profile into segments and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from segfold.app.analyses.analysis import Analysis
from segfold.app.analyses.segmentation_exports import EXPORTS
from segfold.app.analyses.segmentation_options import SegmentationOptions
from segfold.app.models.inputs import Profile, ProfileArrays, Source
from segfold.app.models.results import UNKNOWN_GENOME, SegmentedSamples
from segfold.core.segmentation.settings import Settings

if TYPE_CHECKING:
    from segfold.core.monitor import Monitor


class SegmentationResult(SegmentedSamples):
    options: SegmentationOptions


def _read(source: Source, options: SegmentationOptions, probe_map: Source | None) -> Profile:
    from segfold.app.formats.readers.profile.read import read_profile

    return read_profile(source, options, probe_map)


def _from_arrays(arrays: ProfileArrays, options: SegmentationOptions) -> Profile:
    from segfold.app.formats.readers.json_arrays import profile_from_arrays

    return profile_from_arrays(arrays, options)


def _check(profile: Profile, options: SegmentationOptions) -> None:
    from segfold.core.segmentation.feasibility import check_feasible

    weights = profile.weights if options.use_weights else None
    check_feasible(profile.values, profile.chromosomes, weights, Settings(**options.engine_options()))


def _run(profile: Profile, options: SegmentationOptions, monitor: Monitor) -> SegmentationResult:
    from segfold.core.segmentation.pipeline import segment_samples

    samples = segment_samples(
        profile.values,
        profile.chromosomes,
        profile.starts,
        profile.ends,
        profile.weights if options.use_weights else None,
        names=profile.report.samples,
        chromosome_names=profile.chromosome_names,
        monitor=monitor,
        **options.engine_options() | {"genome": profile.report.genome},
    )
    for sample in samples:
        # The reader drops the rows that no sample has a value for.
        sample.qc.n_missing += profile.report.dropped.get("no value", 0)
    genome = profile.report.genome or UNKNOWN_GENOME
    return SegmentationResult(genome=genome, input=profile.report, samples=samples, options=options)


def _warm_up() -> None:
    from segfold.core.segmentation.pipeline import segment

    segment([0.0, 0.1, 0.0, 1.0, 1.1, 1.0])


SEGMENTATION = Analysis(
    "segmentation",
    SegmentationOptions,
    ProfileArrays,
    SegmentationResult,
    _read,
    _from_arrays,
    _check,
    _run,
    _warm_up,
    EXPORTS,
)
