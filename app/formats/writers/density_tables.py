"""A density estimate as a table: a row for each bin, or for each point of the kernel estimate."""

from typing import BinaryIO

import polars as pl

from segfold.app.formats.writers.tsv import write_tsv
from segfold.app.formats.writers.xlsx import about_sheet, write_xlsx
from segfold.app.models.results import DensityFindings


def write_density_table(result: DensityFindings, out: BinaryIO) -> None:
    write_tsv(_estimate(result), out)


def write_density_workbook(result: DensityFindings, out: BinaryIO) -> None:
    curve = result.risk_curve
    summary = result.model_dump(include={"method", "n", "n_missing", "n_bins", "bandwidth", "p", "risk"})
    sheets = {
        "Density": _estimate(result),
        "Risk": pl.DataFrame({curve.parameter: curve.values, "risk": curve.risks}),
        "Summary": pl.DataFrame([summary | {"warnings": " ".join(result.warnings)}]),
        "About": about_sheet(result),
    }
    write_xlsx(sheets, out)


def _estimate(result: DensityFindings) -> pl.DataFrame:
    places = {"start": result.edges[:-1], "end": result.edges[1:]} if result.edges else {"x": result.x}
    return pl.DataFrame(places | {"density": result.density})
