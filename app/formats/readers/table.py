"""A table whose top has been looked at, and whose columns are read as text on request."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from segfold.app.formats.datasets import Source
from segfold.app.formats.options import TableOptions
from segfold.app.formats.readers import limits, lines, vocabulary
from segfold.app.formats.readers.containers import to_text
from segfold.app.formats.readers.layout import SEPARATORS, Layout, find_layout
from segfold.app.formats.readers.messages import listed, quoted, tidy_name
from segfold.app.formats.readers.numbers import holds_numbers, is_missing, is_number, parse_numbers
from segfold.app.formats.report import InputReport
from segfold.core.arrays import Floats
from segfold.core.errors import InputError, LimitError

_TEXT_NAMES = {
    "\t": "TSV",
    ",": "CSV",
    ";": "semicolon-separated text",
    "|": "pipe-separated text",
    " ": "space-separated text",
}
_LONGEST_FILENAME = 255
_SURPLUS = "\0surplus"
_CELLS_ALWAYS_ALLOWED = 10**7


class Table:
    """`names` are unique and never empty. `notes` and `dropped` grow as the table is read."""

    def __init__(self, source: Source, options: TableOptions) -> None:
        self.filename = source.name and tidy_name(source.name[-_LONGEST_FILENAME:])
        self.content = source.content
        text, containers = to_text(source.content, options.sheet)
        converted = bool(containers) and containers[-1] not in ("gzip", "bzip2", "zip")
        text = lines.with_line_feeds(text)
        layout = find_layout(text, options, "\t" if converted else SEPARATORS.get(options.separator or ""))
        self.container = ", ".join(containers if converted else [*containers, _TEXT_NAMES[layout.separator]])
        self.notes: list[str] = []
        self.dropped: dict[str, int] = {}
        self._decimal = options.decimal
        self._adopt(text, layout)

    def _adopt(self, text: bytes, layout: Layout) -> None:
        self.preamble = "\n".join(layout.preamble)
        self.has_header = layout.header is not None
        self.labels = layout.header or [""] * layout.width
        self.names = _unique_names(self.labels)
        self.keys = {name: vocabulary.key(label) for name, label in zip(self.names, self.labels, strict=True)}
        self.top_rows = [(row + [""] * layout.width)[: layout.width] for row in layout.rows]
        self._places = {name: at for at, name in enumerate(self.names)}
        self._layout, self._text = layout, text
        self._kept_rows: pl.Series | None = None
        self._numeric: dict[str, bool | None] = {}
        self._n_lines: int | None = None
        self._quote: str | None = None

    def stand_list_upright(self) -> None:
        """Numbers pasted on one line are one column, for those who want one."""
        if (
            not self.has_header
            and len(self.top_rows) == 1
            and all(is_number(cell) or is_missing(cell) for cell in self.top_rows[0])
        ):
            text = "\n".join(self.top_rows[0]).encode()
            self._adopt(text, find_layout(text, TableOptions(header_line=0), "\t"))

    def top(self, name: str) -> list[str]:
        return [row[self._places[name]] for row in self.top_rows]

    def looks_numeric(self, name: str) -> bool | None:
        if name not in self._numeric:
            self._numeric[name] = holds_numbers(self.top(name)[:20])
        return self._numeric[name]

    def with_key(self, *keys: str) -> list[str]:
        return [name for name, key in self.keys.items() if key in keys]

    def find(self, wanted: str, field: str) -> str:
        """The column that an option names, exactly or but for case and punctuation."""
        if wanted in self._places:
            return wanted
        found = self.with_key(key) if (key := vocabulary.key(wanted)) else []
        if len(found) != 1:
            raise InputError(f"No column is named {quoted(wanted)}. The columns are {listed(self.names)}.", field=field)
        return found[0]

    def read(self, names: Sequence[str], n_value_columns: int = 1) -> pl.DataFrame:
        """The cells of these columns, with null for empty ones. Empty rows are left out, unless this is a bare list."""
        if self._n_lines is None:
            self._text = self._clean_text()
            self._n_lines = lines.count(self._text, self._layout.start.offset)
        n_lines, self._kept_rows = self._n_lines, None
        limits.check_limit(n_lines * n_value_columns, limits.MAX_VALUES, "values")
        limits.check_limit(n_lines * len(names), limits.MAX_CELLS, "cells to read")
        if n_lines * len(self.names) > len(self._text) + _CELLS_ALWAYS_ALLOWED:
            raise LimitError(f"The table has {len(self.names):,} columns, but most of its lines are empty or short.")
        names = list(dict.fromkeys(names))
        frame = self._parse({*names, self.names[0], self.names[-1], _SURPLUS})
        if frame.height < n_lines:
            self.notes.append(f"Quoted cells hold {n_lines - frame.height:,} line breaks, which do not start rows.")
        if (surplus := frame[_SURPLUS]).null_count() < frame.height and (long := surplus.str.strip_chars() != "").any():
            line = self.line_of(int(long.arg_true()[0]))
            raise InputError(f"Line {line} has more cells than the table's {len(self.names)} columns.", line=line)
        if len(self.names) > 1 and frame[self.names[-1]].has_nulls():
            frame = self._without_empty_rows(frame)
        if frame.is_empty():
            raise InputError("The file has no rows of data.")
        return frame if frame.columns == names else frame[names]

    def report(self, format_name: str, n_rows: int, columns: dict[str, str]) -> InputReport:
        """A report that shares this table's notes. Its `sha256` is filled in last, so as not to wait for it."""
        report = InputReport(
            filename=self.filename,
            sha256="",
            format=format_name,
            container=self.container,
            header_line=self._layout.header_line,
            n_rows=n_rows,
            columns=columns,
            dropped=self.dropped,
        )
        report.notes = self.notes
        return report

    def numbers(self, columns: Sequence[pl.Series], whole: bool = False) -> Floats:
        return parse_numbers(columns, self._decimal, self.complaint, whole)

    def complaint(self, row: int, column: str, problem: str, field: str | None = None) -> InputError:
        line = self.line_of(row)
        return InputError(f"Line {line}, column {quoted(column)}: {problem}.", field=field, line=line, column=column)

    def line_of(self, row: int) -> int:
        if self._kept_rows is not None:
            row = int(self._kept_rows.arg_true()[row])
        start = self._layout.start
        return start.number + (lines.lines_before_row(self._text, start.offset, row) if self._quote else row)

    def _clean_text(self) -> bytes:
        start = self._layout.start.offset
        text, footer = lines.without_footer(self._text, start)
        if footer:
            self.notes.append(f"The last line, {quoted(footer)}, is a summary and was left out.")
        text, n_comments = lines.without_comments(text, start)
        if n_comments:
            self.dropped["comment line"] = n_comments
        return lines.with_single_spaces(text, start) if self._layout.separator == " " else text

    def _parse(self, names: set[str]) -> pl.DataFrame:
        """One column more than the header has is read, to catch rows that are too long."""
        schema = dict.fromkeys([*self.names, _SURPLUS], pl.String)
        # polars would unpack, without a bound, text that starts as zlib data does.
        text = b"\xef\xbb\xbf" + self._text if re.match(rb"x[\x01^]", self._text) else self._text
        failure = None
        # A lone quotation mark in a description is no quoting, and fails the first try.
        for quote in ['"', None] if text.find(b'"', self._layout.start.offset) >= 0 else [None]:
            try:
                frame = pl.read_csv(
                    text,
                    has_header=False,
                    skip_lines=self._layout.start.number - 1,
                    separator=self._layout.separator,
                    quote_char=quote,
                    schema=schema,
                    columns=[at for at, name in enumerate(schema) if name in names],
                    missing_columns="insert",
                    extra_columns="ignore",
                    truncate_ragged_lines=True,
                )
            except pl.exceptions.PolarsError as error:
                failure = error
            else:
                self._quote = quote
                return frame.select(pl.all().str.replace(r'^\s*"(.*)"\s*$', "$1")) if failure else frame
        raise InputError("The file cannot be read as a table.") from failure

    def _without_empty_rows(self, frame: pl.DataFrame) -> pl.DataFrame:
        """A row whose last cell is null may be empty or cut short. Only such rows are looked at."""
        open_rows = frame[self.names[-1]].is_null().arg_true()
        empty = frame[open_rows].select(pl.all_horizontal(pl.all().str.strip_chars().fill_null("") == "")).to_series()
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
        if len(widths) != height or (short := rows.filter(widths.gather(rows) < len(self.names))).is_empty():
            return
        line = self.line_of(short[0])
        # Spaces cannot show which cell is absent, and a short last line is how a broken download ends.
        if self._layout.separator == " " or short[0] == height - 1:
            raise InputError(
                f"Line {line} has fewer cells than the table's {len(self.names)} columns. Is the file cut short?",
                line=line,
            )
        self.notes.append(
            f"{len(short):,} rows, the first on line {line}, end early. Their last cells count as missing."
        )


def _unique_names(labels: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, label in enumerate(labels, start=1):
        limits.check_limit(len(label), 5 * limits.MAX_NAME_LENGTH, "characters in a column's name")
        name = tidy_name(label) or f"column_{number}"
        # polars takes `*` and `^...$` for patterns.
        while name in names or name == "*" or (name.startswith("^") and name.endswith("$")):
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
