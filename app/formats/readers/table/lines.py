"""Operations on the lines of a whole text. `start` is the offset of the table's first row.

Each gives back the very same bytes when there is nothing to mend, and none changes the number of a line.
"""

import re

import numpy as np
from numpy.typing import NDArray

from segfold.app.formats.readers import limits
from segfold.core.arrays import Integers
from segfold.core.errors import InputError
from segfold.core.threads import map_in_threads

Bytes = NDArray[np.uint8]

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
    pieces = _pieces(text, start)
    limits.check_limit(max(map(len, pieces)) - _CHUNK, limits.MAX_LINE_BYTES, "bytes in a line")
    n_parts = 1 + len(pieces) // 100
    counts = map_in_threads(_count_line_feeds, [pieces[at::n_parts] for at in range(n_parts)])
    return sum(counts) + (not text.endswith(b"\n"))


def _count_line_feeds(pieces: list[Bytes]) -> int:
    return sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)


def without_footer(text: bytes, start: int) -> tuple[bytes, str | None]:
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


def without_comments(text: bytes, start: int) -> tuple[bytes, int]:
    """Empties the comment lines among the rows, such as bedGraph's section marks, and counts them."""
    if text.find(b"#", start) < 0 or not _COMMENT.search(text, start):
        return text, 0
    rows, n_comments = _COMMENT.subn(b"\n", text[start:])
    return text[:start] + rows, n_comments


def _pieces(text: bytes, start: int) -> list[Bytes]:
    """Whole lines, in pieces that fit in the processor's cache."""
    array, pieces = np.frombuffer(text, np.uint8), []
    while start < len(text):
        end = text.find(b"\n", start + _CHUNK) + 1 or len(text)
        pieces.append(array[start:end])
        start = end
    return pieces


def with_single_spaces(text: bytes, start: int) -> bytes:
    """Columns aligned by runs of spaces, as PLINK 1 writes them, become columns with one space between."""

    def squeeze(piece: Bytes) -> bytes:
        keep = piece != ord(" ")
        keep[1:] |= piece[:-1] > ord(" ")
        return piece.take(np.flatnonzero(keep)).tobytes()

    return b"".join([text[:start], *map_in_threads(squeeze, _pieces(text.replace(b"\t", b" "), start))])


def _marks(piece: Bytes, mark: str) -> Bytes:
    """The piece's line feeds and marks, without the rest."""
    return np.compress((piece == ord(mark)) | (piece == ord("\n")), piece)


def cell_counts(text: bytes, start: int, separator: str) -> Integers:
    """At least as many as each line has: a separator in quotes counts too."""

    def count_cells(piece: Bytes) -> Integers:
        marks = _marks(piece, separator)
        line_ends = np.flatnonzero(marks == ord("\n"))
        return np.diff(line_ends if piece[-1] == ord("\n") else np.append(line_ends, len(marks)), prepend=-1)

    return np.concatenate(map_in_threads(count_cells, _pieces(text, start)))


def lines_before_row(text: bytes, start: int, row: int) -> int:
    """A line break after an odd number of quotation marks is inside a cell."""
    marks = np.concatenate([_marks(piece, '"') for piece in _pieces(text, start)])
    inside = np.logical_xor.accumulate(marks == ord('"'))[marks == ord("\n")]
    row_ends = np.flatnonzero(~inside)
    return int(row_ends[row - 1]) + 1 if 0 < row <= len(row_ends) else row
