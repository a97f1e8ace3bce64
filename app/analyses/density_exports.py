"""The files that a density can be saved as. None of them needs the input."""

from typing import Any, BinaryIO

from segfold.app.analyses.analysis import JSON_EXPORT, Export
from segfold.app.analyses.plot_exports import plot_exports
from segfold.app.formats.writers.media import TSV, XLSX
from segfold.app.models.inputs import ValueTable
from segfold.app.models.results import DensityFindings


def _write_table(result: DensityFindings, _load_table: object, out: BinaryIO) -> None:
    from segfold.app.formats.writers.density_tables import write_density_table

    write_density_table(result, out)


def _write_workbook(result: DensityFindings, _load_table: object, out: BinaryIO) -> None:
    from segfold.app.formats.writers.density_tables import write_density_workbook

    write_density_workbook(result, out)


def _write_plot(image_format: str, result: DensityFindings, _load_table: object, out: BinaryIO) -> None:
    from segfold.app.formats.writers.plots.density import write_density_plot

    write_density_plot(result, out, image_format)


EXPORTS: dict[str, Export[ValueTable, Any]] = {
    "json": JSON_EXPORT,
    "tsv": Export("Table of the density", ".tsv", TSV, _write_table),
    "xlsx": Export("Excel workbook", ".xlsx", XLSX, _write_workbook),
    **plot_exports(_write_plot),
}
