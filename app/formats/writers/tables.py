"""Any data frame as TSV or as a workbook, safe to open in a spreadsheet."""

import io
from collections.abc import Mapping
from datetime import datetime
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import polars as pl

from segfold.app.formats.writers.text import BREAKS, FORMULA, HARMLESS, MISSING, safe_labels, write_rows
from segfold.core.errors import LimitError
from segfold.core.threads import map_in_threads

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767
_PLAIN = r"^(?:[0-9A-Za-z_.][ -~]*|-[0-9.]+(?:[eE][+-]?[0-9]+)?)$"
_PART_ROWS = 250_000
_WIDEST_COLUMN = 60
_ROWS_MEASURED = 200


def write_tsv(frame: pl.DataFrame, out: BinaryIO, *, header: bool = True, decimals: int | None = None) -> None:
    """Missing values become NA. Floats keep every digit unless `decimals` is given."""
    if header:
        write_rows([safe_labels(frame.columns)], out)
    safe = pl.DataFrame([_safe_column(column) for column in _numbered(frame)])
    if decimals is not None:
        # Several times quicker than polars' `float_precision`.
        safe = safe.with_columns(pl.col(pl.Float64).round(decimals))
    safe.write_csv(out, include_header=False, separator="\t", null_value=MISSING)


def write_xlsx(sheets: Mapping[str, pl.DataFrame], out: BinaryIO) -> None:
    """A sheet for each frame. Text is stored as text, unchanged, so it can never be a formula."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    for frame in sheets.values():
        _check_fits_excel(frame)
    # A zip file written to a pipe would differ from one written to a file.
    packed = io.BytesIO()
    with TemporaryDirectory() as scratch:
        workbook = Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        # The default, the time of writing, would make each download a different file.
        workbook.set_properties({"created": datetime(2000, 1, 1)})
        bold = workbook.add_format({"bold": True})
        for name, frame in sheets.items():
            _write_sheet(workbook.add_worksheet(name), frame, bold)
        try:
            workbook.close()
        except FileCreateError as wrapper:
            raise wrapper.args[0] from None
    out.write(packed.getbuffer())


def with_numbers(frame: pl.DataFrame) -> pl.DataFrame:
    """Turn columns of text that hold only numbers into numbers. Identifiers such as 007 stay text."""
    typed = pl.DataFrame([_as_numbers(column) if column.dtype == pl.String else column for column in _numbered(frame)])
    typed.columns = frame.columns
    return typed


def _numbered(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with numbers for names. polars would take a user's `*` or `^a$` for a pattern of names."""
    numbered = frame.clone()
    numbered.columns = list(map(str, range(frame.width)))
    return numbered


def _as_numbers(text: pl.Series) -> pl.Series:
    numbers = text.cast(pl.Float64, strict=False)
    readable = numbers.is_finite().fill_null(False) | text.is_in(["", MISSING, "NaN", "nan"]) | text.is_null()
    return numbers if readable.all() and not text.str.contains(r"^(?:0[0-9]|[0-9]{16,}$)").any() else text


def _safe_column(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        return column.fill_nan(None)
    if isinstance(column.dtype, pl.Enum):
        labels = pl.Series(column.name, safe_labels(column.dtype.categories.to_list()), dtype=pl.String)
        return labels.gather(column.to_physical())
    if column.dtype != pl.String:
        return column
    if all(map_in_threads(_is_plain, [column.slice(at, _PART_ROWS) for at in range(0, len(column), _PART_ROWS)])):
        return column
    column = column.str.replace_all(BREAKS, " ")
    formulas = column.str.contains(FORMULA) & ~column.str.contains(HARMLESS)
    return ("'" + column).zip_with(formulas, column).alias(column.name)


def _is_plain(text: pl.Series) -> bool:
    """A quick pass that settles nearly every column. Parsing numbers is quicker than matching them."""
    if text.head(1).cast(pl.Float32, strict=False).has_nulls():
        return text.str.contains(_PLAIN).all()
    return text.filter(text.cast(pl.Float32, strict=False).is_null()).str.contains(_PLAIN).all()


def _check_fits_excel(frame: pl.DataFrame) -> None:
    lengths = (column.str.len_chars().max() for column in _numbered(frame) if column.dtype == pl.String)
    longest = max((length for length in lengths if isinstance(length, int)), default=0)
    for size, limit, unit in (
        (frame.height + 1, EXCEL_ROWS, "rows in a sheet"),
        (frame.width, EXCEL_COLUMNS, "columns in a sheet"),
        (longest, EXCEL_CHARACTERS, "characters in a cell"),
    ):
        if size > limit:
            raise LimitError(f"Excel holds {limit:,} {unit}, and this table needs {size:,}. Use TSV.", field="format")


def _write_sheet(sheet: Any, frame: pl.DataFrame, header_format: Any) -> None:
    for at, column in enumerate(frame.head(_ROWS_MEASURED)):
        widest = max(len(f"{cell:.6g}" if isinstance(cell, float) else str(cell)) for cell in [column.name, *column])
        sheet.set_column(at, at, min(widest + 3, _WIDEST_COLUMN))
        sheet.write_string(0, at, column.name, header_format)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, frame.height, frame.width - 1)
    writers = [sheet.write_number if dtype.is_numeric() else sheet.write_string for dtype in frame.dtypes]
    for row, cells in enumerate(
        pl.DataFrame([_excel_column(column) for column in _numbered(frame)]).iter_rows(), start=1
    ):
        for at, cell in enumerate(cells):
            if cell is not None:
                writers[at](row, at, cell)


def _excel_column(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        # Excel has neither NaN nor infinity.
        return column.set(~column.is_finite().fill_null(False), None)
    return column if column.dtype.is_numeric() else column.cast(pl.String)
