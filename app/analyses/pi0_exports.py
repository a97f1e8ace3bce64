"""The files that a π₀ result can be saved as. polars and matplotlib load only for the formats that need them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, BinaryIO

from segfold.app.analyses.analysis import JSON_EXPORT, Export
from segfold.app.analyses.plot_exports import plot_exports
from segfold.app.formats.writers.media import TSV, XLSX
from segfold.app.models.inputs import ValueTable
from segfold.app.models.results import Pi0Findings
from segfold.core.errors import LimitError

if TYPE_CHECKING:
    from segfold.core.pi0.results import ErrorRates


def _rates(result: Pi0Findings, table: ValueTable) -> ErrorRates:
    """A stored result holds nothing for each row, so the rates are worked out again from its π₀."""
    from segfold.core.monitor import Monitor
    from segfold.core.pi0.ranking import rank
    from segfold.core.pi0.rates import error_rates
    from segfold.core.pi0.results import Pi0Fit

    fit = Pi0Fit(**result.model_dump(include={"pi0", "interval", "shape", "mu", "rounding_step"}))
    return result.kept.rates or error_rates(rank(table.values, Monitor()), result.m, fit, Monitor())


def _write_table(result: Pi0Findings, load_table: Callable[[], ValueTable], out: BinaryIO) -> None:
    from segfold.app.formats.writers.pi0_tables import write_q_value_table

    table = load_table()
    write_q_value_table(table, _rates(result, table), out)


def _write_workbook(result: Pi0Findings, load_table: Callable[[], ValueTable], out: BinaryIO) -> None:
    from segfold.app.formats.writers.pi0_tables import write_q_value_workbook
    from segfold.app.formats.writers.xlsx import EXCEL_ROWS

    # The writer would refuse it too, but only after millions of rows had been loaded and sorted.
    if result.input.n_rows >= EXCEL_ROWS:
        raise LimitError(
            f"Excel holds {EXCEL_ROWS:,} rows in a sheet, and this table has more. Use TSV.", field="format"
        )
    table = load_table()
    write_q_value_workbook(result, table, _rates(result, table), out)


def _write_plot(image_format: str, result: Pi0Findings, _load_table: object, out: BinaryIO) -> None:
    from segfold.app.formats.writers.plots.pi0 import write_pi0_plot

    write_pi0_plot(result, out, image_format)


EXPORTS: dict[str, Export[ValueTable, Any]] = {
    "json": JSON_EXPORT,
    "tsv": Export("Table of q-values", ".tsv", TSV, _write_table),
    "xlsx": Export("Excel workbook", ".xlsx", XLSX, _write_workbook),
    **plot_exports(_write_plot),
}
