"""The input's rows, in order, with their false discovery rates."""

from typing import BinaryIO

import polars as pl

from segfold.app.formats.datasets import ValueTable
from segfold.app.formats.pi0_documents import Pi0Findings
from segfold.app.formats.writers.tables import with_numbers, write_tsv, write_xlsx
from segfold.app.formats.writers.workbook import about_sheet
from segfold.core.pi0.results import ErrorRates


def write_q_value_table(table: ValueTable, rates: ErrorRates, out: BinaryIO) -> None:
    write_tsv(_with_rates(table.rows, rates), out)


def write_q_value_workbook(result: Pi0Findings, table: ValueTable, rates: ErrorRates, out: BinaryIO) -> None:
    summary = result.model_dump(
        include={"pi0", "method", "shape", "m", "n_missing", "lambda_", "mu", "fdr_level", "n_rejected", "threshold"}
    )
    summary |= {"pi0_low": result.interval[0], "pi0_high": result.interval[1], "warnings": " ".join(result.warnings)}
    sheets = {
        "Q-values": _with_rates(with_numbers(table.rows), rates),
        "Summary": pl.DataFrame([summary]),
        "About": about_sheet(result),
    }
    write_xlsx(sheets, out)


def _with_rates(rows: pl.DataFrame, rates: ErrorRates) -> pl.DataFrame:
    for name, values in {"q_value": rates.q_values, "bh_value": rates.bh_values, "local_fdr": rates.local_fdr}.items():
        # Later steps look for our columns by name, so one of the input's that is in the way is the one renamed.
        aside = name
        while aside in rows.columns:
            aside = f"input_{aside}"
        rows = rows.rename({name: aside}, strict=False).hstack([pl.Series(name, values)])
    return rows
