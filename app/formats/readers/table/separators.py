"""What separates a table's cells."""

import csv
import re
from collections import Counter

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.table.cells import is_missing, is_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")


def split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if '"' in line else None
    except csv.Error:
        cells = None
    return [cell.strip() for cell in cells or line.split(separator, limits.MAX_COLUMNS)]


def usual_width(rows: list[list[str]]) -> int:
    """The commonest width in the lower half, where titles do not reach."""
    return Counter(len(row) for row in reversed(rows[len(rows) // 2 :])).most_common(1)[0][0]


def find_separator(lines: list[str]) -> str:
    lower = lines[len(lines) // 2 :]
    if 2 * sum("\t" in line.strip(" ") for line in lower) >= len(lower):
        return "\t"
    if all(_DECIMAL_COMMA.fullmatch(line.strip()) or "," not in line for line in lines[-len(lower) :]) and not any(
        "," in line and not _DECIMAL_COMMA.fullmatch(line.strip()) and len(line.split(",")) == 2 for line in lines
    ):
        # A bare list with decimal commas is one column, not two.
        candidates = ";| "
    else:
        candidates = ";,| "
    scores = {separator: _separator_score(lines, separator) for separator in candidates}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best][0] else "\t"


def _separator_score(lines: list[str], separator: str) -> tuple[bool, bool, int]:
    """A separator must split most rows alike. The best gives a header of their width, and then the most numbers."""
    if not any(separator in line for line in lines[len(lines) // 2 :]):
        return False, False, 0
    rows = [split(line, separator) for line in lines]
    width = usual_width(rows)
    alike = [row for row in rows if len(row) == width]
    n_numbers = sum(is_number(cell) for row in alike for cell in row[:100])
    has_header = any(not any(map(is_number, row[:100])) and not all(map(is_missing, row)) for row in alike[:1])
    return width > 1, has_header and n_numbers > 0, n_numbers
