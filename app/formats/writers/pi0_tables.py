"""The input's rows, in order, with their false discovery rates."""

from collections.abc import Callable
from typing import BinaryIO

import polars as pl

from segfold.app.formats.writers.tsv import write_tsv
from segfold.app.formats.writers.xlsx import EXCEL_ROWS, about_sheet, with_numbers, write_xlsx
from segfold.app.models.inputs import ValueTable
from segfold.app.models.results import Pi0Findings
from segfold.core.errors import LimitError
from segfold.core.monitor import Monitor
from segfold.core.pi0.ranking import rank
from segfold.core.pi0.rates import error_rates
from segfold.core.pi0.results import ErrorRates, Pi0Fit

_DECIMAL_COMMA = r"^\s*([+-]?[0-9]*),([0-9]+(?:[eE][+-]?[0-9]+)?)\s*$"
_ROWS_LOOKED_AT = 10_000


def write_q_value_table(result: Pi0Findings, load_table: Callable[[], ValueTable], out: BinaryIO) -> None:
    table = load_table()
    write_tsv(_with_rates(_with_decimal_points(table), _rates(result, table)), out)


def write_q_value_workbook(result: Pi0Findings, load_table: Callable[[], ValueTable], out: BinaryIO) -> None:
    # `write_xlsx` would refuse it too, but only after millions of rows had been loaded and sorted.
    if result.input.n_rows >= EXCEL_ROWS:
        raise LimitError(
            f"Excel holds {EXCEL_ROWS:,} rows in a sheet, and this table has more. Use TSV.", field="format"
        )
    table = load_table()
    summary = result.model_dump(
        include={"pi0", "method", "shape", "m", "n_missing", "lambda_", "mu", "fdr_level", "n_rejected", "threshold"}
    )
    summary |= {"pi0_low": result.interval[0], "pi0_high": result.interval[1], "warnings": " ".join(result.warnings)}
    sheets = {
        "Q-values": _with_rates(with_numbers(_with_decimal_points(table)), _rates(result, table)),
        "Summary": pl.DataFrame([summary]),
        "About": about_sheet(result),
    }
    write_xlsx(sheets, out)


def _rates(result: Pi0Findings, table: ValueTable) -> ErrorRates:
    """A stored result holds nothing for each row, so the rates are worked out again from its π₀."""
    fit = Pi0Fit(**result.model_dump(include={"pi0", "interval", "shape", "mu", "rounding_step"}))
    return result.kept.rates or error_rates(rank(table.values, Monitor()), result.m, fit, Monitor())


def _with_decimal_points(table: ValueTable) -> pl.DataFrame:
    """The input's rows. If its numbers have decimal commas they get points, since no program reads a mix of both."""
    p_values = table.rows.get_column(table.report.columns["value"])
    if not p_values.drop_nulls().head(_ROWS_LOOKED_AT).str.contains(",", literal=True).any():
        return table.rows
    return pl.DataFrame([column.str.replace(_DECIMAL_COMMA, "${1}.${2}") for column in table.rows])


def _with_rates(rows: pl.DataFrame, rates: ErrorRates) -> pl.DataFrame:
    for name, values in {"q_value": rates.q_values, "bh_value": rates.bh_values, "local_fdr": rates.local_fdr}.items():
        # Later steps look for our columns by name, so one of the input's that is in the way is the one renamed.
        aside = name
        while aside in rows.columns:
            aside = f"input_{aside}"
        rows = rows.rename({name: aside}, strict=False).hstack([pl.Series(name, values)])
    return rows
