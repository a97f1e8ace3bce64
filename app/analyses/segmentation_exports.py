"""The files that a segmentation can be saved as. polars and matplotlib load only for the formats that need them."""

from collections.abc import Callable
from typing import Any, BinaryIO

from segfold.app.analyses.analysis import JSON_EXPORT, Export
from segfold.app.analyses.plot_exports import plot_exports
from segfold.app.formats.writers.media import TEXT, TSV, XLSX
from segfold.app.formats.writers.segmentation import bed, segment_tables, vcf
from segfold.app.models.inputs import Profile
from segfold.app.models.results import SegmentedSamples

LoadProfile = Callable[[], Profile]

# These have no place for a sample's name, so a result with several samples needs `sample`.
ONE_SAMPLE_FORMATS = frozenset({"bedgraph", "cns"})


def _from_result(
    label: str, suffix: str, media_type: str, write: Callable[[SegmentedSamples, BinaryIO], None]
) -> Export[Profile, SegmentedSamples]:
    return Export(label, suffix, media_type, lambda result, _load_profile, out: write(result, out))


def _write_workbook(result: SegmentedSamples, out: BinaryIO) -> None:
    from segfold.app.formats.writers.segmentation.workbook import write_workbook

    write_workbook(result, out)


def _write_probes(result: SegmentedSamples, load_profile: LoadProfile, out: BinaryIO) -> None:
    from segfold.app.formats.writers.segmentation.probe_table import write_probe_table

    write_probe_table(result, load_profile(), out)


def _write_plot(image_format: str, result: SegmentedSamples, load_profile: LoadProfile, out: BinaryIO) -> None:
    from segfold.app.formats.writers.plots.genome import write_plot

    write_plot(result, load_profile(), out, image_format)


EXPORTS: dict[str, Export[Profile, Any]] = {
    "json": JSON_EXPORT,
    "seg": _from_result("SEG", ".seg", TSV, segment_tables.write_seg),
    "cbioportal": _from_result("SEG for cBioPortal", ".cbioportal.seg", TSV, segment_tables.write_cbioportal),
    "bed": _from_result("BED of the calls", ".bed", TEXT, bed.write_bed),
    "bedgraph": _from_result("bedGraph", ".bedgraph", TEXT, bed.write_bedgraph),
    "cns": _from_result("CNVkit .cns", ".cns", TSV, segment_tables.write_cns),
    "vcf": _from_result("VCF of the calls", ".vcf", TEXT, vcf.write_vcf),
    "tsv": _from_result("Table of segments", ".tsv", TSV, segment_tables.write_segment_table),
    "xlsx": _from_result("Excel workbook", ".xlsx", XLSX, _write_workbook),
    "probes": Export("Table of probes", ".probes.tsv", TSV, _write_probes),
    **plot_exports(_write_plot),
}
