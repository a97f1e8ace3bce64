"""Which column of a table holds the p-values, or the observations for a density."""

import re

from segfold.app.formats.readers.table import column_names
from segfold.app.formats.readers.table.table import Table
from segfold.app.models.messages import listed
from segfold.core.errors import InputError

_P_AS_A_WORD = re.compile(r"(?i)(?:^|[^a-z0-9])(?:p|emp1)(?:$|[^a-z0-9])|p[^a-z0-9]?val")


def p_value_candidates(table: Table) -> list[str]:
    """Columns that are plainly named as raw p-values or, failing that, have `p` as a part of their name."""
    named = column_names.p_value_columns(table.keys)
    return (
        [name for name in named if column_names.P_VALUE.fullmatch(table.keys[name])]
        or named
        or [
            name
            for name in table.names
            if _P_AS_A_WORD.search(name)
            and not column_names.ADJUSTED.fullmatch(table.keys[name])
            and table.looks_numeric(name) is not False
        ]
    )


def find_p_values(table: Table) -> str:
    adjusted = [name for name, key in table.keys.items() if column_names.ADJUSTED.fullmatch(key)]
    found = p_value_candidates(table)
    if len(found) > 1:
        raise InputError(
            f"Several columns could hold the p-values: {listed(found)}. Choose one with `column`.", field="column"
        )
    if found:
        return found[0]
    if adjusted:
        raise InputError(
            f"The table has adjusted values ({listed(adjusted)}) and no column named as raw p-values, which π₀ needs. "
            f"Name the column with `column`. The columns are {listed(table.names)}.",
            field="column",
        )
    return _only_numeric_column(table, "p-values")


def find_values(table: Table) -> str:
    named = table.with_key("value", "values")
    return named[0] if len(named) == 1 else _only_numeric_column(table, "values")


def _only_numeric_column(table: Table, what: str) -> str:
    if len(table.names) == 1:
        return table.names[0]
    numeric = [name for name in table.names if table.looks_numeric(name) is not False]
    if len(numeric) > 1:
        identifiers = column_names.all_for(["probe"], table.keys)
        numbers_rows = table.first_cells(numeric[0]) in (
            [str(first + row) for row in range(len(table.first_rows))] for first in (0, 1)
        )
        numeric = [name for name in numeric[numbers_rows:] if name not in identifiers] or numeric
    if len(numeric) != 1:
        raise InputError(
            f"Which column holds the {what} is unclear: {listed(numeric or table.names)}. Choose one with `column`.",
            field="column",
        )
    return numeric[0]
