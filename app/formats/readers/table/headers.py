"""Which line names a table's columns."""

import re

from segfold.app.formats.readers.table.cells import holds_numbers, is_missing, is_number
from segfold.app.formats.readers.table.column_names import is_usual_name
from segfold.app.formats.readers.table.separators import split, usual_width
from segfold.app.formats.readers.table.top import Line

_LETTER = re.compile(r"[^\W\d_eE]|^[eE]")
_LOOSE_FRACTION = re.compile(r"(?:^|\s)[-<>~]?\d[.,]\d\d")


def _is_word(cell: str) -> bool:
    """`<0.001` and `about 0.05` are bad values, not headings."""
    return bool(_LETTER.search(cell)) and not (is_missing(cell) or is_number(cell) or _LOOSE_FRACTION.search(cell))


def _likeliest_row(rows: list[list[str]], width: int) -> int | None:
    """The row that has usual names, or words above columns of numbers. Samples may be named by numbers."""
    lower = [row for row in rows[len(rows) // 2 :] if len(row) == width]
    numeric = [at for at in range(min(width, 200)) if holds_numbers([row[at] for row in lower[-8:]])]
    best, best_score, seen_data, is_certain = None, 0, False, False
    for at, row in enumerate(rows):
        if 2 * len(row) < width or (at and row == rows[at - 1]):
            continue
        cells = [cell for column, cell in enumerate(row[:200]) if column in numeric or len(row) != width]
        n_words, n_numbers = len(set(filter(_is_word, cells))), sum(map(is_number, cells))
        if seen_data and (n_numbers or not n_words):
            continue
        below = rows[at + 1] if at + 1 < len(rows) else []
        n_names = sum(is_usual_name(cell) and cell not in below for cell in row[:200])
        fits = len(row) >= width - 1 and (len(row) > 1 or width == 1) and (len(row) <= width or n_numbers == 0)
        is_header = n_names > 0 if seen_data else n_names > 0 or (fits and n_words > n_numbers)
        score = 2 * n_names + min(n_words, len(numeric)) + fits
        if is_header and score >= best_score + seen_data:
            best, best_score, is_certain = at, score, fits and n_names > 1
        seen_data |= not is_header and len(row) == width and n_numbers > len(numeric) // 2
        if seen_data and is_certain:
            break
    return best


def find_header(
    above: list[Line], window: list[Line], rows: list[list[str]], separator: str
) -> tuple[int, list[str] | None]:
    """The number of the last line before the data, and the header's cells."""
    width = usual_width(rows)
    at = _likeliest_row(rows, width)
    # Without a header, the table starts after any lines that hold one phrase and nothing else.
    first = (
        at + 1
        if at is not None
        else next((at for at, row in enumerate(rows) if any(row[1:]) or not _is_word(row[0])), 0)
    )
    last_before = window[first - 1].number if first else 0
    # PLINK 2, UCSC and numpy start the header with `#`.
    for line in reversed(above):
        if (
            first < len(window)
            and last_before < line.number < window[first].number
            and line.text.lstrip('"').startswith("#")
        ):
            cells = split(re.sub(r'^("?)(?:#+ +|##+)', r"\1", line.text), separator)
            if len(cells) == width and (
                any(map(is_usual_name, cells)) or (at is None and width > 1 and all(map(_is_word, cells)))
            ):
                return line.number, cells
    return last_before, None if at is None else rows[at]


def with_row_names(header: list[str], rows: list[list[str]], width: int) -> list[str]:
    """R's write.table gives row names no heading."""
    full_rows = [row for row in rows if len(row) == width]
    has_row_names = (
        len(header) == width - 1 and any(row[-1] for row in full_rows) and len({row[0] for row in rows}) == len(rows)
    )
    return ["", *header] if has_row_names else header
