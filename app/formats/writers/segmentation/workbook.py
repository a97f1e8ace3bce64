"""A segmentation as an Excel workbook."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from operator import attrgetter
from typing import BinaryIO

import polars as pl

from segfold.app.formats.writers.xlsx import about_sheet, write_xlsx
from segfold.app.models.results import SegmentedSamples
from segfold.core.segmentation.results import Breakpoint, Outlier, Segment


def write_workbook(result: SegmentedSamples, out: BinaryIO) -> None:
    summaries = [
        {"sample": sample.name, "n_probes": sample.n_probes, "shift": sample.shift}
        | asdict(sample.qc)
        | {"warnings": " ".join(sample.warnings)}
        for sample in result.samples
    ]
    sheets = {
        "Segments": _records(Segment, [(sample.name, sample.segments) for sample in result.samples]),
        "Breakpoints": _records(Breakpoint, [(sample.name, sample.breakpoints) for sample in result.samples]),
        "Outliers": _records(Outlier, [(sample.name, sample.outliers) for sample in result.samples]),
        "Samples": pl.DataFrame(summaries, infer_schema_length=None),
        "About": about_sheet(result),
    }
    write_xlsx(sheets, out)


def _records(
    kind: type[Segment | Breakpoint | Outlier], samples: Sequence[tuple[str, Sequence[object]]]
) -> pl.DataFrame:
    columns = [field.name for field in fields(kind)]
    cells = attrgetter(*columns)
    rows = [(name, *cells(record)) for name, records in samples for record in records]
    return pl.DataFrame(rows, schema=["sample", *columns], orient="row", infer_schema_length=None)
