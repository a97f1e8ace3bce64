"""A table's rows: parsed by polars, checked for their shape, and traced back to their lines.

The text is first mended where polars would trip, in ways that never change the number of a line, and is copied only
if there is something to mend. `start` is always the offset of the table's first row.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.table.layout import TableLayout
from segfold.app.models.messages import quoted
from segfold.core.arrays import Integers
from segfold.core.errors import InputError, LimitError
from segfold.core.threads import map_in_threads

Bytes = NDArray[np.uint8]

# One column more than the header has is read, to catch rows that are too long.
_SURPLUS = "\0surplus"
_CELLS_ALWAYS_ALLOWED = 10**7
_CHUNK = 1 << 18
_TAIL = 1 << 16
_LONE_CARRIAGE_RETURN = re.compile(rb"\r[^\r\n]")
_END_OF_TABLE = re.compile(rb'\n"?(?:!\w+_table_end|\[Controls\]|#%(?:Group|Set)Name)')
_SUMMARY = re.compile(rb'(?i)"?(?:grand )?(?:totals?|sum|mean|average):?"?[\t,; ]')
_COMMENT = re.compile(rb"\n#(?![A-Z/0]+[!?]|N/?A\b|NV\b)[^\n]*")


class RowReader:
    """Adds what it finds to `notes` and `dropped`."""

    def __init__(
        self, text: bytes, layout: TableLayout, names: list[str], notes: list[str], dropped: dict[str, int]
    ) -> None:
        start = layout.start.offset
        if not layout.is_exact:
            text, footer = _without_footer(text, start)
            if footer:
                notes.append(f"The last line, {quoted(footer)}, is a summary and was left out.")
            text, n_comments = _without_comments(text, layout)
            if n_comments := n_comments + layout.n_comments:
                dropped["comment line"] = n_comments
        self._n_lines = _count_lines(text, start)
        limits.check_limit(self._n_lines, limits.MAX_VALUES, "rows")
        if self._n_lines * len(names) > len(text) + _CELLS_ALWAYS_ALLOWED:
            raise LimitError(f"The table has {len(names):,} columns, but most of its lines are empty or short.")
        self._text = _with_single_spaces(text, start) if layout.separator == " " else text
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
        return start.number + (_lines_before_row(self._text, start.offset, row) if self._quote else row)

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
        widths = pl.Series(_cell_counts(self._text, self._layout.start.offset, self._layout.separator))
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


def with_line_feeds(text: bytes) -> bytes:
    if _LONE_CARRIAGE_RETURN.search(text, 0, _TAIL) or (text.find(b"\n", 0, _TAIL) < 0 and b"\r" in text):
        return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text


def _without_footer(text: bytes, start: int) -> tuple[bytes, str | None]:
    """Cuts a vendor's later sections, trailing blank lines, a code fence and a row of totals, which is returned."""
    announced = any(text.find(word, 0, start) >= 0 for word in (b"_table_begin", b"[Assay]", b"#%SetName"))
    if announced and (mark := _END_OF_TABLE.search(text, start)):
        if text.find(b"_table_begin", mark.end()) >= 0:
            raise InputError(
                "The file holds several GEO tables. Give the series matrix, or one sample's or platform's table."
            )
        return text[: mark.start() + 1], None
    tail_start = max(start, len(text) - _TAIL)
    tail = text[tail_start:]
    last_cell_end = len(tail.rstrip(b"\t\r\n ,;`\x1a"))
    last_start = tail.rfind(b"\n", 0, last_cell_end) + 1
    if last_start and _SUMMARY.match(tail, last_start):
        return text[: tail_start + last_start], tail[last_start:last_cell_end].decode(errors="replace")
    end = tail.find(b"\n", last_cell_end) + 1
    return (text[: tail_start + end] if last_cell_end and 0 < end < len(tail) else text), None


def _without_comments(text: bytes, layout: TableLayout) -> tuple[bytes, int]:
    """Empties the comment lines among the rows, such as bedGraph's section marks, and counts them."""
    start, n_comments = layout.start.offset, 0
    if text.find(b"#", start) < 0 or not _COMMENT.search(text, start):
        return text, 0

    def empty(line: re.Match[bytes]) -> bytes:
        nonlocal n_comments
        if layout.is_row(line[0][1:].decode(errors="replace")):
            return line[0]
        n_comments += 1
        return b"\n"

    return text[:start] + _COMMENT.sub(empty, text[start:]), n_comments


def _with_single_spaces(text: bytes, start: int) -> bytes:
    """Columns aligned by runs of spaces, as PLINK 1 writes them, become columns with one space between."""

    def squeeze(piece: Bytes) -> bytes:
        keep = piece != ord(" ")
        keep[1:] |= piece[:-1] > ord(" ")
        return piece.take(np.flatnonzero(keep)).tobytes()

    return b"".join([text[:start], *map_in_threads(squeeze, _pieces(text.replace(b"\t", b" "), start))])


def _count_lines(text: bytes, start: int) -> int:
    """The number of lines from `start` on, none of which may be too long."""
    pieces = _pieces(text, start)
    limits.check_limit(max(map(len, pieces)) - _CHUNK, limits.MAX_LINE_BYTES, "bytes in a line")
    n_parts = 1 + len(pieces) // 100
    counts = map_in_threads(_count_line_feeds, [pieces[at::n_parts] for at in range(n_parts)])
    return sum(counts) + (not text.endswith(b"\n"))


def _count_line_feeds(pieces: list[Bytes]) -> int:
    return sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)


def _cell_counts(text: bytes, start: int, separator: str) -> Integers:
    """At least as many as each line has: a separator in quotes counts too."""

    def count_cells(piece: Bytes) -> Integers:
        marks = _marks(piece, separator)
        line_ends = np.flatnonzero(marks == ord("\n"))
        return np.diff(line_ends if piece[-1] == ord("\n") else np.append(line_ends, len(marks)), prepend=-1)

    return np.concatenate(map_in_threads(count_cells, _pieces(text, start)))


def _lines_before_row(text: bytes, start: int, row: int) -> int:
    """A line break after an odd number of quotation marks is inside a cell."""
    marks = np.concatenate([_marks(piece, '"') for piece in _pieces(text, start)])
    inside = np.logical_xor.accumulate(marks == ord('"'))[marks == ord("\n")]
    row_ends = np.flatnonzero(~inside)
    return int(row_ends[row - 1]) + 1 if 0 < row <= len(row_ends) else row


def _pieces(text: bytes, start: int) -> list[Bytes]:
    """Whole lines, in pieces that fit in the processor's cache."""
    array, pieces = np.frombuffer(text, np.uint8), []
    while start < len(text):
        end = text.find(b"\n", start + _CHUNK) + 1 or len(text)
        pieces.append(array[start:end])
        start = end
    return pieces


def _marks(piece: Bytes, mark: str) -> Bytes:
    """The piece's line feeds and marks, without the rest."""
    return np.compress((piece == ord(mark)) | (piece == ord("\n")), piece)
