"""Where the table is in a text: its separator, its header and its first row. Only the top of the text is read."""

from dataclasses import dataclass

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.table.headers import find_header, with_row_names
from segfold.app.formats.readers.table.separators import find_separator, split, usual_width
from segfold.app.formats.readers.table.top import Line, top_lines
from segfold.app.models.options import TableOptions
from segfold.core.errors import InputError


@dataclass(frozen=True)
class Layout:
    """`header` is None if the table has none. `rows` are its first few, and `start` the line of the very first."""

    separator: str
    preamble: list[str]
    header: list[str] | None
    header_line: int
    rows: list[list[str]]
    start: Line
    width: int


def find_layout(text: bytes, options: TableOptions, separator: str | None) -> Layout:
    above, window = top_lines(text, options.header_line)
    if not window:
        raise InputError(
            "The file has no rows of data." if any(line.text.strip() for line in above) else "The file is empty."
        )
    separator = separator or find_separator([line.text for line in window])
    rows = [split(line.text, separator) for line in window]
    limits.check_limit(max(map(len, rows)), limits.MAX_COLUMNS, "columns")
    if options.header_line is None:
        header_line, header = find_header(above, window, rows, separator)
    else:
        header_line, header = options.header_line, rows[0] if options.header_line else None
    first = sum(line.number <= header_line for line in window)
    if first == len(rows):
        raise InputError("The file has a header and no rows of data.")
    rows, start = rows[first:], window[first]
    preamble = [
        line.text
        for line in sorted(above + window)
        if line.number < start.number and (line.number != header_line or not header)
    ]
    width = usual_width(rows)
    header = header and with_row_names(header, rows, width)
    width = len(header) if header else width
    # A separator at the end of every line makes no column.
    while width > 1 and not any(row[width - 1 : width] not in ([], [""]) for row in [header or [], *rows]):
        width -= 1
    return Layout(separator, preamble, header and header[:width], header_line if header else 0, rows, start, width)
