"""The input's rows, in order, with their false discovery rates."""

from typing import BinaryIO

import polars as pl

from segfold.app.formats.writers.tsv import write_tsv
from segfold.app.formats.writers.xlsx import about_sheet, with_numbers, write_xlsx
from segfold.app.models.inputs import ValueTable
from segfold.app.models.results import Pi0Findings
from segfold.core.pi0.results import ErrorRates

_DECIMAL_COMMA = r"^\s*([+-]?[0-9]*),([0-9]+(?:[eE][+-]?[0-9]+)?)\s*$"
_ROWS_LOOKED_AT = 10_000


def write_q_value_table(table: ValueTable, rates: ErrorRates, out: BinaryIO) -> None:
    write_tsv(_with_rates(_with_decimal_points(table), rates), out)


def write_q_value_workbook(result: Pi0Findings, table: ValueTable, rates: ErrorRates, out: BinaryIO) -> None:
    summary = result.model_dump(
        include={"pi0", "method", "shape", "m", "n_missing", "lambda_", "mu", "fdr_level", "n_rejected", "threshold"}
    )
    summary |= {"pi0_low": result.interval[0], "pi0_high": result.interval[1], "warnings": " ".join(result.warnings)}
    sheets = {
        "Q-values": _with_rates(with_numbers(_with_decimal_points(table)), rates),
        "Summary": pl.DataFrame([summary]),
        "About": about_sheet(result),
    }
    write_xlsx(sheets, out)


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
