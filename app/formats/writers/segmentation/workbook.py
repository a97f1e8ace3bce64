"""A result as an Excel workbook."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from operator import attrgetter
from typing import Any, BinaryIO

import polars as pl

from segfold.app.formats.writers.xlsx import EXCEL_CHARACTERS, write_xlsx
from segfold.app.models.results import Result, SegmentedSamples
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


def about_sheet(result: Result) -> pl.DataFrame:
    """Where a result came from: the version, the genome build, how the input was read, and the options."""
    provenance = result.model_dump(mode="json", by_alias=True, include={"version", "genome", "input", "options"})
    return pl.DataFrame(list(_flattened(provenance)), schema=["item", "value"], orient="row")


def _flattened(document: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value not in (None, []):
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            # Only a list of thousands of samples is this long, and they have a sheet of their own.
            yield prefix + key, text[:EXCEL_CHARACTERS]


def _records(
    kind: type[Segment | Breakpoint | Outlier], samples: Sequence[tuple[str, Sequence[object]]]
) -> pl.DataFrame:
    columns = [field.name for field in fields(kind)]
    cells = attrgetter(*columns)
    rows = [(name, *cells(record)) for name, records in samples for record in records]
    return pl.DataFrame(rows, schema=["sample", *columns], orient="row", infer_schema_length=None)
