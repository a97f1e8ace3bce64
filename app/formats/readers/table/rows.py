"""A table's rows: parsed by polars, checked for their shape, and traced back to their lines."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import polars as pl

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.table import lines
from segfold.app.formats.readers.table.layout import Layout
from segfold.app.models.messages import quoted
from segfold.core.errors import InputError, LimitError

# One column more than the header has is read, to catch rows that are too long.
_SURPLUS = "\0surplus"
_CELLS_ALWAYS_ALLOWED = 10**7


class Body:
    """Adds what it finds to `notes` and `dropped`."""

    def __init__(
        self, text: bytes, layout: Layout, names: list[str], notes: list[str], dropped: dict[str, int]
    ) -> None:
        start = layout.start.offset
        text, footer = lines.without_footer(text, start)
        if footer:
            notes.append(f"The last line, {quoted(footer)}, is a summary and was left out.")
        text, n_comments = lines.without_comments(text, start)
        if n_comments:
            dropped["comment line"] = n_comments
        self._n_lines = lines.count(text, start)
        limits.check_limit(self._n_lines, limits.MAX_VALUES, "rows")
        if self._n_lines * len(names) > len(text) + _CELLS_ALWAYS_ALLOWED:
            raise LimitError(f"The table has {len(names):,} columns, but most of its lines are empty or short.")
        self._text = lines.with_single_spaces(text, start) if layout.separator == " " else text
        self._layout, self._names, self._notes = layout, names, notes
        self._quote = '"' if self._text.find(b'"', start) >= 0 else None
        self._kept_rows: pl.Series | None = None

    def read(self, names: Sequence[str], likely_types: Mapping[str, pl.DataType], n_value_columns: int) -> pl.DataFrame:
        """Columns come in their likely types if every cell fits, and otherwise all as text."""
        names = list(dict.fromkeys(names))
        limits.check_limit(self._n_lines * n_value_columns, limits.MAX_VALUES, "values")
        limits.check_limit(self._n_lines * len(names), limits.MAX_CELLS, "cells to read")
        self._kept_rows = None
        frame = self._parse_somehow({*names, self._names[0], self._names[-1], _SURPLUS}, likely_types)
        if frame.height < self._n_lines:
            self._notes.append(f"Quoted cells hold {self._n_lines - frame.height:,} line breaks, which start no rows.")
        if (surplus := frame[_SURPLUS]).null_count() < frame.height and (long := surplus.str.strip_chars() != "").any():
            line = self.line_of(int(long.arg_true()[0]))
            raise InputError(f"Line {line} has more cells than the table's {len(self._names)} columns.", line=line)
        if len(self._names) > 1 and frame[self._names[-1]].has_nulls():
            frame = self._without_empty_rows(frame)
        if frame.is_empty():
            raise InputError("The file has no rows of data.")
        return frame[names]

    def line_of(self, row: int) -> int:
        if self._kept_rows is not None:
            row = int(self._kept_rows.arg_true()[row])
        start = self._layout.start
        return start.number + (lines.lines_before_row(self._text, start.offset, row) if self._quote else row)

    def _parse_somehow(self, names: set[str], likely_types: Mapping[str, pl.DataType]) -> pl.DataFrame:
        for types in [likely_types, {}] if likely_types else [{}]:
            with suppress(pl.exceptions.PolarsError):
                return self._parse(names, types)
        # A lone quotation mark in a description is no quoting.
        self._quote = None
        try:
            return self._parse(names, {}).select(pl.all().str.replace(r'^\s*"(.*)"\s*$', "$1"))
        except pl.exceptions.PolarsError as error:
            raise InputError("The file cannot be read as a table.") from error

    def _parse(self, names: set[str], types: Mapping[str, pl.DataType]) -> pl.DataFrame:
        schema = {name: types.get(name, pl.String()) for name in [*self._names, _SURPLUS]}
        return pl.read_csv(
            # polars would unpack, without a bound, text that starts as zlib data does.
            b"\xef\xbb\xbf" + self._text if re.match(rb"x[\x01^]", self._text) else self._text,
            has_header=False,
            skip_lines=self._layout.start.number - 1,
            separator=self._layout.separator,
            quote_char=self._quote,
            schema=schema,
            columns=[at for at, name in enumerate(schema) if name in names],
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
        )

    def _without_empty_rows(self, frame: pl.DataFrame) -> pl.DataFrame:
        """A row whose last cell is null may be empty or cut short. Only such rows are looked at."""
        open_rows = frame[self._names[-1]].is_null().arg_true()
        is_blank = pl.all().cast(pl.String).str.strip_chars().fill_null("") == ""
        empty = frame[open_rows].select(pl.all_horizontal(is_blank)).to_series()
        self._check_short_rows(open_rows.filter(~empty), frame.height)
        if not empty.any():
            return frame
        keep = np.ones(frame.height, dtype=np.bool_)
        keep[open_rows.filter(empty).to_numpy()] = False
        self._kept_rows = pl.Series(keep)
        return frame.filter(self._kept_rows)

    def _check_short_rows(self, rows: pl.Series, height: int) -> None:
        if rows.is_empty():
            return
        widths = pl.Series(lines.cell_counts(self._text, self._layout.start.offset, self._layout.separator))
        if len(widths) != height or (short := rows.filter(widths.gather(rows) < len(self._names))).is_empty():
            return
        line = self.line_of(short[0])
        # Spaces cannot show which cell is absent, and a short last line is how a broken download ends.
        if self._layout.separator == " " or short[0] == height - 1:
            raise InputError(
                f"Line {line} has fewer cells than the table's {len(self._names)} columns. Is the file cut short?",
                line=line,
            )
        self._notes.append(
            f"{len(short):,} rows, the first on line {line}, end early. Their last cells count as missing."
        )
