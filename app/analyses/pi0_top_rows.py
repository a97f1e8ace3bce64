"""The smallest p-values, under the names that their rows have in the input."""

import re

import polars as pl

from segfold.app.models.inputs import ValueTable
from segfold.app.models.results import TopRow
from segfold.core.pi0.results import Pi0Estimate

_LONGEST_ID = 200
_ID_NAME = re.compile(r"(?i)(gene|probe|probeset|feature|marker|variant|protein|transcript|rs|snp)?[ ._]?(id|name)?")


def top_rows(table: ValueTable, estimate: Pi0Estimate) -> tuple[str | None, list[TopRow]]:
    """The column of identifiers, if there is one, and the rows."""
    cells = table.rows[estimate.top]
    id_column = _id_column([column for column in cells if column.name != table.report.columns["value"]])
    ids = cells[id_column].str.head(_LONGEST_ID).to_list() if id_column is not None else [None] * cells.height
    return id_column, [
        TopRow(
            row=row + 1,
            id=name,
            p_value=table.values[row],
            q_value=estimate.q_values[row],
            bh_value=estimate.bh_values[row],
            local_fdr=estimate.local_fdr[row],
        )
        for row, name in zip(estimate.top, ids, strict=True)
    ]


def _id_column(columns: list[pl.Series]) -> str | None:
    """The first column that is named like identifiers, or else the first of words; either must mostly differ by row."""
    distinct = [column for column in columns if 2 * column.n_unique() > len(column)]
    named = (column for column in distinct if _ID_NAME.fullmatch(column.name))
    words = (column for column in distinct if column.str.contains(r"[\p{L}&&[^eE]]").sum() > len(column) / 2)
    return next((column.name for candidates in (named, words) for column in candidates), None)
