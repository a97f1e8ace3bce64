"""The top of a text: the lines that are surely no part of the table, and the first of the others."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from segfold.app.formats.readers import limits

_WINDOW_LINES = 60
_WINDOW_BYTES = 300_000
_FEWEST_LINES = 12
_MOST_WRAPPED_LINES = 20
_COMMENT = re.compile(r'"?(?:#(?![A-Z/0]+[!?]|N/A)|@[A-Z]{2}\b|![A-Za-z]|\^[A-Z]|```|sep=.\s*$|track\s+\w+=|browser\s)')
# Illumina and GEO announce their table on the line before it. Agilent and Affymetrix put smaller tables first.
_TABLE_FOLLOWS = re.compile(r'(?i)"?(?:\[Data\]|\[Assay\]|!\w+_table_begin)[\s",;]*$')
_VENDOR_HEADER = re.compile(r'"?(?:FEATURES"?[\t,;]|ProbeSetName"?[\t,;].*Log2Ratio)')
_TABLE_ENDS = re.compile(r'"?(?:!\w+_table_end|\[Controls\])')
_OPEN_QUOTE = re.compile(rb'(?:^|[\t,;])"[^"\t,;]*$')


class Line(NamedTuple):
    number: int
    offset: int
    text: str


def top_lines(text: bytes, header_line: int | None) -> tuple[list[Line], list[Line]]:
    above: list[Line] = []
    window: list[Line] = []
    for line in _lines(text):
        if header_line and line.number <= header_line:
            (window if line.number == header_line else above).append(line)
        elif header_line is None and _TABLE_FOLLOWS.match(line.text):
            above += [*window, line]
            window = []
        elif header_line is None and _VENDOR_HEADER.match(line.text):
            above += window
            window = [line]
        elif window and _ends_table(line, window[0]):
            break
        elif _COMMENT.match(line.text) or not line.text.strip('\t ,;"'):
            above.append(line)
        else:
            window.append(line)
            enough = len(window) >= _FEWEST_LINES and line.offset - window[0].offset > _WINDOW_BYTES
            if enough or len(window) == _WINDOW_LINES:
                break
    return above, window


def _ends_table(line: Line, first: Line) -> bool:
    return bool(_TABLE_ENDS.match(line.text) or (line.text.startswith("#%") and _VENDOR_HEADER.match(first.text)))


def _lines(text: bytes) -> Iterator[Line]:
    stream, offset, number = BytesIO(text), 0, 1
    while line := stream.readline(limits.MAX_LINE_BYTES + 1):
        limits.check_limit(len(line), limits.MAX_LINE_BYTES, "bytes in a line")
        limits.check_limit(number, limits.MAX_HEADER_LINES, "lines of comments or blanks at its top")
        limits.check_limit(offset, limits.MAX_HEADER_BYTES, "bytes in its header and first rows")
        line = _with_wrapped_lines(line, stream)
        yield Line(number, offset, line.decode(errors="replace").rstrip("\r\n"))
        offset += len(line)
        number += line.count(b"\n")


def _with_wrapped_lines(line: bytes, stream: BytesIO) -> bytes:
    """Spreadsheet users wrap headings, which puts line breaks in quoted cells."""
    whole, position = line, stream.tell()
    for _ in range(_MOST_WRAPPED_LINES):
        if whole.count(b'"') % 2 == 0:
            return whole
        if not _OPEN_QUOTE.search(whole[-limits.MAX_NAME_LENGTH :]):
            break
        whole += stream.readline(limits.MAX_LINE_BYTES)
    stream.seek(position)
    return line
