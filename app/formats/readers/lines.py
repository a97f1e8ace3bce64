"""Operations on the lines of a whole text. `start` is the offset of the table's first row.

Each gives back the very same bytes when there is nothing to mend, and none changes the number of a line.
"""

import re

import numpy as np
import polars as pl

from segfold.app.formats.readers import limits
from segfold.core.errors import InputError

_CHUNK = 1 << 18
_TAIL = 1 << 16
_LONE_CARRIAGE_RETURN = re.compile(rb"\r[^\r\n]")
_END_OF_TABLE = re.compile(rb'\n"?(?:!\w+_table_end|\[Controls\]|#%(?:Group|Set)Name)')
_SUMMARY = re.compile(rb'(?i)"?(?:grand )?(?:totals?|sum|mean|average):?"?[\t,; ]')
_COMMENT = re.compile(rb"\n#(?![A-Z/0]+[!?]|N/A|NV\b)[^\n]*")


def with_line_feeds(text: bytes) -> bytes:
    if _LONE_CARRIAGE_RETURN.search(text, 0, _TAIL) or (text.find(b"\n", 0, _TAIL) < 0 and b"\r" in text):
        return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text


def count(text: bytes, start: int) -> int:
    """The number of lines from `start` on, none of which may be too long."""
    array = np.frombuffer(text, np.uint8, offset=start)
    n_lines = unbroken = 0
    for at in range(0, len(array), _CHUNK):
        found = int(np.count_nonzero(array[at : at + _CHUNK] == ord("\n")))
        n_lines += found
        unbroken = 0 if found else unbroken + _CHUNK
        limits.check_limit(unbroken, limits.MAX_LINE_BYTES + _CHUNK, "bytes in a line")
    return n_lines + (not text.endswith(b"\n"))


def without_footer(text: bytes, start: int) -> tuple[bytes, str | None]:
    """Cuts a vendor's later sections, trailing blank lines, a code fence and a row of totals, which is returned."""
    announced = any(text.find(mark, 0, start) >= 0 for mark in (b"_table_begin", b"[Assay]", b"#%SetName"))
    if announced and (end := _END_OF_TABLE.search(text, start)):
        if text.find(b"_table_begin", end.end()) >= 0:
            raise InputError(
                "The file holds several GEO tables. Give the series matrix, or one sample's or platform's table."
            )
        return text[: end.start() + 1], None
    tail_start = max(start, len(text) - _TAIL)
    tail = text[tail_start:]
    last_cell_end = len(tail.rstrip(b"\t\r\n ,;`\x1a"))
    last_start = tail.rfind(b"\n", 0, last_cell_end) + 1
    if last_start and _SUMMARY.match(tail, last_start):
        return text[: tail_start + last_start], tail[last_start:last_cell_end].decode(errors="replace")
    end = tail.find(b"\n", last_cell_end) + 1
    return (text[: tail_start + end] if last_cell_end and 0 < end < len(tail) else text), None


def without_comments(text: bytes, start: int) -> tuple[bytes, int]:
    """Empties the comment lines among the rows, such as bedGraph's section marks, and counts them."""
    if text.find(b"#", start) < 0 or not _COMMENT.search(text, start):
        return text, 0
    rows, n_comments = _COMMENT.subn(b"\n", text[start:])
    return text[:start] + rows, n_comments


def with_single_spaces(text: bytes, start: int) -> bytes:
    """Columns aligned by runs of spaces, as PLINK 1 writes them, become columns with one space between."""
    array = np.frombuffer(text.replace(b"\t", b" ") if b"\t" in text else text, np.uint8)
    parts = [text[:start]]
    while start < len(text):
        end = text.find(b"\n", start + _CHUNK) + 1 or len(text)
        chunk = array[start:end]
        keep = chunk != ord(" ")
        keep[1:] |= chunk[:-1] > ord(" ")
        parts.append(np.compress(keep, chunk).tobytes())
        start = end
    return b"".join(parts)


def cell_counts(text: bytes, start: int, separator: str) -> pl.Series:
    """At least as many as each line has: a separator in quotes counts too."""
    array = np.frombuffer(text, np.uint8)
    counts = []
    while start < len(text):
        end = text.find(b"\n", start + _CHUNK) + 1 or len(text)
        chunk = array[start:end]
        marks = np.compress((chunk == ord(separator)) | (chunk == ord("\n")), chunk)
        line_ends = np.flatnonzero(marks == ord("\n"))
        counts.append(np.diff(line_ends if chunk[-1] == ord("\n") else np.append(line_ends, len(marks)), prepend=-1))
        start = end
    return pl.Series(np.concatenate(counts))


def lines_before_row(text: bytes, start: int, row: int) -> int:
    """A line break after an odd number of quotation marks is inside a cell."""
    array = np.frombuffer(text, np.uint8, offset=start)
    marks = np.concatenate(
        [chunk[(chunk == ord('"')) | (chunk == ord("\n"))] for chunk in np.array_split(array, 1 + len(array) // _CHUNK)]
    )
    inside = np.logical_xor.accumulate(marks == ord('"'))[marks == ord("\n")]
    row_ends = np.flatnonzero(~inside)
    return int(row_ends[row - 1]) + 1 if 0 < row <= len(row_ends) else row
