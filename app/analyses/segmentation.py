"""The job that turns a copy-number profile into segments and calls."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field

from segfold.app.analyses.analysis import JSON_EXPORT, Analysis, Export, plot_exports
from segfold.app.formats.writers.media import TEXT, TSV, XLSX
from segfold.app.lazy import lazy
from segfold.app.models.inputs import Profile, ProfileArrays
from segfold.app.models.options import ProfileReadOptions
from segfold.app.models.results import UNKNOWN_GENOME, SegmentedSamples
from segfold.core.segmentation.settings import (
    RANGES,
    Centring,
    CriterionName,
    ReferenceSex,
    SampleSettings,
    SelectionName,
    Settings,
    Sex,
    usual_sex,
)

if TYPE_CHECKING:
    from collections.abc import Mapping

    from segfold.app.models.input_report import InputReport
    from segfold.core.monitor import Monitor


_REFERENCE_OVERRULED = (
    "`reference_sex` was not used: a log R ratio compares with a cluster file made from both sexes. "
    "If the values are another kind of ratio, give their column another heading, such as log2."
)


def _setting(name: str, description: str, **limits: Any) -> Any:
    """The default and the range are the engine's own."""
    limits |= dict(zip(("ge", "le"), RANGES.get(name, ()), strict=False))
    return Field(getattr(Settings, name), description=description, **limits)


class SegmentationOptions(ProfileReadOptions):
    sensitivity: float = _setting("sensitivity", "Above 1 finds weaker breakpoints, and more false ones.")
    min_probes: int | None = _setting("min_probes", "The fewest probes in a segment. By default, 2.")
    max_gap: int | None = _setting("max_gap", "Always split at gaps of more bases than this, such as centromeres.")
    use_weights: bool = Field(True, description="Weight the probes, if the input has weights.")
    center: Centring | float = _setting(
        "center", "The neutral level: `mode`, `median`, `none` or a number. `auto` is the mode, given most of a genome."
    )
    sex: Annotated[Sex | None, BeforeValidator(usual_sex)] = _setting(
        "sex", "The sample's sex, which is checked against X and Y. F, M, XX, XY and `unknown` are taken too."
    )
    reference_sex: Annotated[ReferenceSex | None, BeforeValidator(usual_sex)] = _setting(
        "reference_sex",
        "The sex of the reference that the ratios compare with, spelt as for `sex`, or `pooled` for a mixture.",
    )
    deep_loss_threshold: float = _setting("deep_loss_threshold", "The log2 ratio of a deep loss, or lower.", lt=0)
    loss_threshold: float | None = _setting(
        "loss_threshold",
        "The log2 ratio of a loss, or lower. By default −0.15, or less for a clear, broad change.",
        lt=0,
    )
    gain_threshold: float | None = _setting(
        "gain_threshold",
        "The log2 ratio of a gain, or higher. By default 0.15, or less for a clear, broad change.",
        gt=0,
    )
    amplification_threshold: float = _setting(
        "amplification_threshold", "The log2 ratio of an amplification, or higher.", gt=0
    )
    max_q: float = _setting("max_q", "A segment with a higher q-value is called neutral.")
    compression: float | None = _setting(
        "compression", "The share of a true log2 ratio that the platform reads. By default, what the sample shows."
    )
    max_dlrs: float = _setting("max_dlrs", "A sample with more noise fails QC.")
    max_wave_level: float = _setting("max_wave_level", "A sample with higher waves fails QC.")
    max_missing: float = _setting("max_missing", "A sample with a larger share of missing values fails QC.")
    max_calls: int = _setting("max_calls", "A sample with more gains and losses fails QC.")
    confirm: bool = _setting("confirm", "Test breakpoints against noise and waves. Off gives steps 1 and 2 alone.")
    criterion: CriterionName = _setting("criterion", "Step 1: what the best partition into D segments minimises.")
    p: int = _setting("p", "The number of probes left out, for `criterion=lpo`.")
    selection: SelectionName = _setting("selection", "Step 2: how the number of segments is chosen.")
    folds: int = _setting("folds", "The number of folds, V, for `vf` and `penvf`.")
    overpenalization: float = _setting("overpenalization", "The constant C, for `penrad` and `penvf`.")
    max_segments: int | None = _setting(
        "max_segments", "The most segments that step 1 tries on a chromosome. By default, it grows with the data."
    )
    exact: bool = _setting("exact", "Try every cut, also on long chromosomes. Time grows with their length squared.")

    def engine_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(Settings.__dataclass_fields__))


class SegmentationResult(SegmentedSamples):
    options: SegmentationOptions


def _check(profile: Profile, options: SegmentationOptions) -> None:
    import numpy as np

    from segfold.core.segmentation.feasibility import check_feasible

    weights = profile.weights if options.use_weights else None
    chromosomes = profile.chromosomes
    if profile.sample_bounds:
        # The samples lie end to end in one row, and each of their chromosomes is a search of its own.
        chromosomes = chromosomes[profile.probe_indexes]
        starts_search = np.r_[False, np.diff(chromosomes) != 0, False]
        starts_search[profile.sample_bounds[1:-1]] = True
        chromosomes = np.cumsum(starts_search[:-1], dtype=np.int32)
    check_feasible(profile.values, chromosomes, weights, Settings(**options.engine_options()))


def segment_profile(
    profile: Profile,
    options: SegmentationOptions,
    monitor: Monitor,
    sample_settings: Mapping[str, SampleSettings] | None = None,
) -> SegmentationResult:
    """`sample_settings` overrides `options` for the samples that it names."""
    from segfold.app.analyses.sparse_profiles import segment_each
    from segfold.core.segmentation.pipeline import list_samples, segment_checked
    from segfold.core.segmentation.preparation.genome_order import SortedProbes

    report, own = profile.report, sample_settings or {}
    defaults = replace(Settings(**options.engine_options()), genome=report.genome)
    if not options.use_weights:
        profile = replace(profile, weights=None)
    rows: Any = profile.values
    weights = profile.weights
    if profile.sample_bounds:
        # `segment_each` adds each sample's own weights.
        rows, weights = [profile.values[0, first:stop] for first, stop in pairwise(profile.sample_bounds)], None
    given = list_samples(report.samples, rows, weights, defaults, own)
    if report.reference_sex and any(each.settings.reference_sex not in (None, report.reference_sex) for each in given):
        report = report.model_copy(update={"notes": [*report.notes, _REFERENCE_OVERRULED]})
    given = [
        replace(each, settings=_for_platform(each.settings, report), n_dropped=profile.n_dropped) for each in given
    ]
    if profile.sample_bounds:
        samples = segment_each(given, profile, monitor)
    else:
        probes = SortedProbes.from_sorted(profile.chromosome_names, profile.chromosomes, profile.starts, profile.ends)
        samples = segment_checked(given, probes, monitor)
    return SegmentationResult(genome=report.genome or UNKNOWN_GENOME, input=report, samples=samples, options=options)


def _for_platform(settings: Settings, report: InputReport) -> Settings:
    return replace(
        settings,
        reference_sex=report.reference_sex or settings.reference_sex,
        compression=settings.compression or report.compression,
    )


def _warm_up() -> None:
    from segfold.core.segmentation.pipeline import segment

    segment([0.0, 0.1, 0.0, 1.0, 1.1, 1.0])


EXPORTS: dict[str, Export[Profile, Any]] = {
    "json": JSON_EXPORT,
    "seg": Export("SEG", ".seg", TSV, "segfold.app.formats.writers.segmentation.segment_tables:write_seg"),
    "cbioportal": Export(
        "SEG for cBioPortal",
        ".cbioportal.seg",
        TSV,
        "segfold.app.formats.writers.segmentation.cbioportal:write_cbioportal",
    ),
    "bed": Export("BED of the calls", ".bed", TEXT, "segfold.app.formats.writers.segmentation.bed:write_bed"),
    "bedgraph": Export(
        "bedGraph", ".bedgraph", TEXT, "segfold.app.formats.writers.segmentation.bed:write_bedgraph", one_sample=True
    ),
    "cns": Export(
        "CNVkit .cns", ".cns", TSV, "segfold.app.formats.writers.segmentation.segment_tables:write_cns", one_sample=True
    ),
    "vcf": Export("VCF of the calls", ".vcf", TEXT, "segfold.app.formats.writers.segmentation.vcf:write_vcf"),
    "tsv": Export(
        "Table of segments", ".tsv", TSV, "segfold.app.formats.writers.segmentation.segment_tables:write_segment_table"
    ),
    "qc": Export(
        "QC table for MultiQC", "_mqc.tsv", TSV, "segfold.app.formats.writers.segmentation.quality:write_qc_table"
    ),
    "xlsx": Export("Excel workbook", ".xlsx", XLSX, "segfold.app.formats.writers.segmentation.workbook:write_workbook"),
    "probes": Export(
        "Table of probes",
        ".probes.tsv",
        TSV,
        "segfold.app.formats.writers.segmentation.probe_table:write_probe_table",
        needs_input=True,
    ),
    **plot_exports("segfold.app.formats.writers.plots.genome:write_plot", needs_input=True),
}


SEGMENTATION = Analysis(
    kind="segmentation",
    label="Segmentation",
    summary="Find and call the segments of a copy-number profile.",
    command="segment",
    example_arguments="tumour.cnr -o tumour.seg --genome hg38",
    path="/v1/segmentations",
    example_request={
        "values": [0.02, -0.05, 0.04, 0.01, -0.03, 0.61, 0.55, 0.58, 0.63, 0.57],
        "chromosomes": ["8"] * 10,
        "positions": list(range(127_000_000, 129_000_000, 200_000)),
        "genome": "hg38",
        "reference": "order-0412",
    },
    reads_as="segmentation",
    options=SegmentationOptions,
    arrays=ProfileArrays,
    result=SegmentationResult,
    read=lazy("segfold.app.formats.readers.profile.read:read_profile"),
    from_arrays=lazy("segfold.app.formats.readers.json_arrays:profile_from_arrays"),
    check=_check,
    run=segment_profile,
    exports=EXPORTS,
    default_format="seg",
    warm_up=_warm_up,
    slow_to_load=True,
)
