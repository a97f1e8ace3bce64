"""One column of numbers, found and read: p-values, or observations for a density."""

import numpy as np
import polars as pl

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.digests import start_digest
from segfold.app.formats.readers.p_value_columns import METAL, Tool, find_tool, p_value_candidates
from segfold.app.formats.readers.table import column_names
from segfold.app.formats.readers.table.cells import Complaint, encode
from segfold.app.formats.readers.table.table import Table
from segfold.app.models.inputs import Source, ValueTable
from segfold.app.models.messages import listed, quoted
from segfold.app.models.options import ValueReadOptions
from segfold.core.arrays import Floats
from segfold.core.errors import InputError


def read_p_values(source: Source, options: ValueReadOptions) -> ValueTable:
    return p_values_from_table(Table(source, options), options)


def read_values(source: Source, options: ValueReadOptions) -> ValueTable:
    return values_from_table(Table(source, options), options)


def p_values_from_table(table: Table, options: ValueReadOptions) -> ValueTable:
    table.stand_list_upright()
    column = table.find(options.column, "column") if options.column else _find_p_values(table)
    tool = find_tool(table)
    if tool and tool.column == table.keys[column]:
        table.notes.append(f"Column {quoted(column)} holds each phenotype's p-value, allowing for its many variants.")
    elif column_names.ADJUSTED.fullmatch(table.keys[column]):
        table.notes.append(f"Column {quoted(column)} seems to be adjusted already. π₀ and q-values need raw p-values.")
    digest = start_digest(table.content)
    rows, values = _read_column(table, column, "p_value")
    if column_names.LOG_P_VALUE.fullmatch(table.keys[column]):
        values = _from_logarithms(table, column, values, tool)
    values = _of_one_test(table, rows, values, tool, options.plink_test)
    check_values(values, column, table.complaint, p_values=True)
    return _value_table(table, rows, values, column, tool.name if tool else None, digest())


def values_from_table(table: Table, options: ValueReadOptions) -> ValueTable:
    table.stand_list_upright()
    column = table.find(options.column, "column") if options.column else _find_values(table)
    digest = start_digest(table.content)
    rows, values = _read_column(table, column, "value")
    check_values(values, column, table.complaint, p_values=False)
    return _value_table(table, rows, values, column, None, digest())


def check_values(values: Floats, column: str, complain: Complaint, p_values: bool) -> None:
    lowest, highest = (np.fmin.reduce(values), np.fmax.reduce(values)) if len(values) else (np.nan, np.nan)
    if np.isnan(lowest):
        raise InputError(f"There are no values in {quoted(column)}.", column=column)
    if p_values and (lowest < 0 or highest > 1):
        row = int(np.argmax((values < 0) | (values > 1)))
        raise complain(row, column, f"{values[row]} is not a p-value, which lies between 0 and 1", None)
    if np.isinf(lowest) or np.isinf(highest):
        raise complain(int(np.argmax(np.isinf(values))), column, "the value is infinite", None)


def _find_p_values(table: Table) -> str:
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


def _find_values(table: Table) -> str:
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


def _read_column(table: Table, column: str, default_name: str) -> tuple[pl.DataFrame, Floats]:
    rows = table.read(table.names)
    values = table.numbers([rows[column]])[0]
    if not table.has_header and len(table.names) == 1:
        rows = rows.rename({column: default_name})
    elif table.has_header and not table.labels[0] and column != table.names[0] and "id" not in table.names:
        rows = rows.rename({table.names[0]: "id"})
    return rows, values


def _from_logarithms(table: Table, column: str, logarithms: Floats, tool: Tool | None) -> Floats:
    """PLINK 2 and REGENIE call -log10(p) `LOG10_P`. Negative values are plain logarithms, whose base must be named.

    METAL's `log(P)` is to base 10.
    """
    if np.fmin.reduce(logarithms) < 0 and (np.fmax.reduce(logarithms) > 0 or not ("10" in column or tool is METAL)):
        raise InputError(
            f"Column {quoted(column)} does not hold -log10 of p-values. Give the p-values.", field="column"
        )
    table.notes.append(f"Column {quoted(column)} holds logarithms to base 10, which were converted to p-values.")
    return np.power(10.0, -np.abs(logarithms))


def _of_one_test(table: Table, rows: pl.DataFrame, values: Floats, tool: Tool | None, wanted: str | None) -> Floats:
    """PLINK and REGENIE also write rows for covariates and interactions. Those are no tests of a variant."""
    if not (columns := table.with_key("test")):
        if wanted:
            raise InputError("`plink_test` needs a table with a TEST column.", field="plink_test")
        return values
    if not (wanted or tool or _names_kinds_of_test(table, rows[columns[0]])):
        return values
    distinct, codes = encode(rows[columns[0]], limits.MAX_COLUMNS, "tests in the TEST column")
    tests = [test.strip().upper() for test in distinct]
    present, wanted = sorted(set(tests) - {""}), wanted and wanted.upper()
    if (wanted == "ALL" and wanted not in present) or (not wanted and len(present) <= 1):
        return values
    if (wanted := wanted or "ADD") not in present:
        raise InputError(
            f"The table has rows for the tests {listed(present)}. Choose one, or all, with `plink_test`.",
            field="plink_test",
        )
    others = np.array([test != wanted for test in tests])[codes]
    table.dropped[f"TEST is not {wanted}"] = int(np.count_nonzero(others))
    return np.where(others, np.nan, values)


def _names_kinds_of_test(table: Table, cells: pl.Series) -> bool:
    """A column called `test` may instead hold a statistic, or each test's own name."""
    if table.looks_numeric(cells.name):
        return False
    return 2 * cells.n_unique() <= len(cells) or "ADD" in map(str.upper, table.first_cells(cells.name))


def _value_table(
    table: Table, rows: pl.DataFrame, values: Floats, column: str, tool: str | None, sha256: str
) -> ValueTable:
    name = rows.columns[table.names.index(column)]
    report = table.report(tool or ("list" if rows.width == 1 else "table"), rows.height, {"value": name})
    report.sha256 = sha256
    return ValueTable(values, rows, report)
