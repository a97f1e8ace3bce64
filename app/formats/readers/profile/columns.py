"""Which columns of a profile hold values, and what their samples are called."""

import re
from collections.abc import Collection
from pathlib import PureWindowsPath

import numpy as np
import polars as pl

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.profile.roles import COORDINATE_ROLES
from segfold.app.formats.readers.profile.vendors import Dialect
from segfold.app.formats.readers.table import column_names
from segfold.app.formats.readers.table.cells import FEWEST_TO_JUDGE, MISSING, holds_numbers
from segfold.app.formats.readers.table.table import Table
from segfold.app.models.messages import listed, quoted, tidy_name
from segfold.app.models.options import ProfileReadOptions
from segfold.core.arrays import Floats
from segfold.core.errors import InputError

_SUFFIXES = re.compile(
    r"(?i)(?:\.(?:txt|[tc]sv|tab|xls[xmb]?|ods|parquet|pq|gz|bgz|bz2|zip|cn[rn]?|igv|bed|bedgraph|bg|denoisedCR|c[ny]chp|oschp))+$"
)
_NEGATIVE_FRACTION = re.compile(r"[-−]\d*[.,]\d*[1-9]")


def split_names(wanted: list[str], known: Collection[str]) -> list[str]:
    """A list option may come as one text with commas."""
    names = (part.strip() for name in wanted for part in ([name] if name in known else name.split(",")))
    return list(dict.fromkeys(names))


def find_value_columns(
    table: Table, dialect: Dialect, options: ProfileReadOptions, taken: set[str]
) -> tuple[list[str], bool]:
    """The columns, and whether they were found by elimination."""
    if options.value_columns:
        wanted = split_names(options.value_columns, set(table.names))
        return list(dict.fromkeys(table.find(name, "value_columns") for name in wanted)), False
    if "value" in dialect.roles:
        return [dialect.roles["value"]], False
    free = {name: key for name, key in table.keys.items() if name not in taken}
    if dialect.all_are_samples:
        return [name for name, key in free.items() if not key.endswith("call") and not _holds_words(table, name)], False
    ratios = column_names.best_for("value", free)
    by_sample = [name for name in free if column_names.sample_in(name) and not _is_annotation(table, name)]
    # CN may be someone's initials.
    if ratios and free[ratios[0]] == "cn" and _has_negative_fractions(table, ratios[0]):
        signed = [name for name in free if _has_negative_fractions(table, name) and not _is_annotation(table, name)]
        ratios = signed or ratios
    if len(ratios) > 1 and not by_sample:
        raise ambiguous_values(ratios)
    if ratios and (not by_sample or column_names.is_log_ratio(free[ratios[0]])):
        return ratios[:1], False
    if by_sample:
        return by_sample, False
    if dialect.value_label:
        raise InputError(
            f"This {dialect.name} file has no {dialect.value_label} column. Export it again with one, "
            f"or name the values with `value_columns`. The columns are {listed(table.names)}.",
            field="value_columns",
        )
    described = set(column_names.all_for((*COORDINATE_ROLES, "probe", "weight"), free))
    if table.has_header:
        described |= {name for name, label in zip(table.names, table.labels, strict=True) if not label}
    rest = [name for name in free if name not in described and table.looks_numeric(name) is not False]
    return [name for name in rest if not _is_annotation(table, name)], True


def _is_annotation(table: Table, name: str) -> bool:
    return column_names.is_annotation(name, _has_negative_fractions(table, name))


def _has_negative_fractions(table: Table, name: str) -> bool:
    return any(map(_NEGATIVE_FRACTION.match, table.first_cells(name)))


def _holds_words(table: Table, name: str) -> bool:
    return table.looks_numeric(name) is False and not all(
        re.match(r"[-+(]?\d", cell) for cell in table.first_cells(name)[:20]
    )


def ambiguous_values(candidates: list[str], advice: str = "") -> InputError:
    return InputError(
        f"Several columns could hold the values: {listed(candidates)}. Choose with `value_columns`.{advice}",
        field="value_columns",
    )


def numeric_columns(table: Table, frame: pl.DataFrame, names: list[str]) -> list[str]:
    """A column that is empty at the top may hold remarks further down."""

    def is_numeric(name: str) -> bool:
        cells = frame[name].drop_nulls()
        return (
            holds_numbers(cells.filter(~cells.str.to_lowercase().is_in(list(MISSING))).head(100).to_list()) is not False
        )

    return [name for name in names if table.looks_numeric(name) or is_numeric(name)]


def measured_rows(values: Floats) -> list[int]:
    """Beside log-ratios, whole numbers are counts, flags or calls, and numbers that fill 0 to 1 are frequencies."""
    if len(values) == 1 or values.shape[1] < FEWEST_TO_JUDGE:
        return list(range(len(values)))
    lowest, highest = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    fractional = np.array([(row[:100] > np.floor(row[:100])).any() or (row > np.floor(row)).any() for row in values])
    # A reference against itself is a constant 0, 1 or 2. An empty sample is reported later.
    constant = ((lowest == highest) & np.isin(lowest, (0, 1, 2))) | np.isnan(lowest)
    frequencies = (lowest >= 0) & (lowest < 0.1) & (highest > 0.9) & (highest <= 1) & (lowest < 0).any()
    measured = (fractional | constant | ~fractional.any()) & ~frequencies
    return list(map(int, np.flatnonzero(measured)))


def name_samples(table: Table, dialect: Dialect, columns: list[str]) -> list[str]:
    """A lone column called `log2` names no sample, so the header or the file does."""
    first = {columns[0]: table.keys[columns[0]]}
    if len(columns) == 1 and (not table.has_header or column_names.best_for("value", first)):
        stem = _SUFFIXES.sub("", PureWindowsPath(table.filename or "").name)
        return [tidy_name(dialect.sample or stem)[: limits.MAX_NAME_LENGTH] or "sample"]
    names = [tidy_name(column_names.sample_in(column) or column) for column in columns]
    return names if all(names) and len(set(names)) == len(names) else columns


def in_natural_order(names: set[str]) -> list[str]:
    """S2 before S10, whatever the order of the rows."""
    return sorted(names, key=lambda name: (re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name), name))


def chosen_samples(names: list[str], wanted: list[str] | None) -> list[int]:
    if not wanted:
        return list(range(len(names)))
    places = {name: at for at, name in enumerate(names)}
    wanted = split_names(wanted, places)
    if unknown := [name for name in wanted if name not in places]:
        raise InputError(f"No sample is named {quoted(unknown[0])}. The samples are {listed(names)}.", field="samples")
    return sorted(places[name] for name in wanted)
