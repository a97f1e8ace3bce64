"""Workbooks and Parquet files as tab-separated text.

A few bytes of either can make its library ask for any amount of memory: one long text used in every row is enough.
A failed allocation aborts the process, so a child process converts them, with its memory and time capped.
"""

import csv
import json
import os
import resource
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO

from segfold.app.formats.readers import limits
from segfold.app.models.messages import listed, quoted
from segfold.core.errors import InputError, LimitError

_WRONG_SHEET, _TOO_LARGE, _DAMAGED = 10, 11, 12

_MOST_THREADS = 4
_BASE_MEMORY = 400 * 10**6
_MEMORY_PER_BYTE = 40
_BASE_SECONDS = 20
_BYTES_PER_SECOND = 10**6
_CHUNK = 1 << 20


def convert(content: bytes, kind: str, sheet: str | None, allowed: int) -> bytes:
    """Runs this module as a program, with the sheet's name and the file on stdin, and explains how it failed."""
    command = [sys.executable, "-P", "-m", __name__, kind, str(allowed)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError), child.stdin:
            child.stdin.write(json.dumps(sheet).encode() + b"\n")
            child.stdin.write(content)
        received = BytesIO()
        while received.tell() <= allowed and (chunk := child.stdout.read(_CHUNK)):
            received.write(chunk)
        if received.tell() > allowed:
            child.kill()
    output = received.getvalue()
    limits.check_unpacked(len(output), allowed)
    if child.returncode == 0:
        return output
    if child.returncode == _WRONG_SHEET:
        raise InputError(output.decode(), field="sheet")
    if child.returncode == _TOO_LARGE:
        raise LimitError(output.decode())
    if child.returncode == _DAMAGED:
        raise InputError(f"The file cannot be read as {kind}: it is damaged, cut short or locked by a password.")
    raise LimitError(f"Unpacking the {kind} file passed the limit of memory or time for its size. It may be damaged.")


def _main(kind: str, allowed: int) -> int:
    sheet = json.loads(sys.stdin.buffer.readline())
    content = sys.stdin.buffer.read()
    try:
        if kind == "Parquet":
            _write_parquet(content, allowed)
        else:
            _write_sheet(content, sheet, allowed)
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        return _TOO_LARGE if isinstance(error, LimitError) else _WRONG_SHEET
    except MemoryError:
        raise
    except BaseException as error:  # A panic in a Rust library is no Exception.
        if "Cell limit exceeded" in str(error):
            sys.stdout.buffer.write(
                b"The sheet spans more cells than the limit. Clear any stray cell far from the table."
            )
            return _TOO_LARGE
        return _DAMAGED
    return 0


def _write_parquet(content: bytes, allowed: int) -> None:
    # The memory that polars buffers grows with its threads.
    os.environ["POLARS_MAX_THREADS"] = str(min(os.cpu_count() or 1, _MOST_THREADS))
    import polars as pl

    pl.LazyFrame({"start the threads": [0]}).sink_csv(BytesIO())
    _cap_resources(len(content), allowed)
    frame = pl.scan_parquet(content)
    schema = frame.collect_schema()
    n_rows = frame.select(pl.len()).collect().item()
    limits.check_limit(len(schema), limits.MAX_COLUMNS, "columns")
    limits.check_limit(n_rows, limits.MAX_VALUES, "rows")
    limits.check_unpacked(2 * n_rows * len(schema), allowed)
    flat = [at for at, dtype in enumerate(schema.dtypes()) if not dtype.is_nested() and dtype != pl.Binary]
    frame.select(pl.nth(flat)).sink_csv(sys.stdout.buffer, separator="\t")


def _write_sheet(content: bytes, wanted: str | None, allowed: int) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _cap_resources(len(content), allowed)
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        names = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible]
    elif not (names := [each.name for each in worksheets if each.name.casefold() == wanted.casefold()]):
        raise InputError(f"No sheet is named {quoted(wanted)}. The sheets are {listed(book.sheet_names)}.")
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    sheets = [each for each in sheets if each.height]
    if len(sheets) > 1:
        sheets = [each for each in sheets if _has_numbers(each.to_python(nrows=1000))] or sheets
    if len(sheets) > 1:
        raise InputError(f"Several sheets hold data: {listed(each.name for each in sheets)}. Choose one with `sheet`.")
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        writer = csv.writer(out, delimiter="\t", lineterminator="\n")
        for sheet in sheets:
            writer.writerows(map(_cell_text, row) for row in sheet.iter_rows(preserve_errors=True))


def _has_numbers(rows: Iterable[Iterable[object]]) -> bool:
    """A sheet of notes has none."""
    return any(type(cell) in (int, float) for row in rows for cell in row)


def _cell_text(cell: object) -> object:
    """Workbooks hold chromosome 1 and sample 34529 as floats."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
    return cell if type(cell) is str else getattr(cell, "value", cell)


def _cap_resources(packed_bytes: int, allowed: int) -> None:
    """The cap on memory is on top of what the library and its threads have reserved by now."""
    reserved = 0
    with suppress(OSError), open("/proc/self/statm") as statm:  # noqa: PTH123
        reserved = int(statm.read().split()[5]) * resource.getpagesize()
    _cap(resource.RLIMIT_DATA, reserved + _BASE_MEMORY + min(_MEMORY_PER_BYTE * packed_bytes, 2 * allowed))
    _cap(resource.RLIMIT_CPU, _BASE_SECONDS + packed_bytes // _BYTES_PER_SECOND)
    _cap(resource.RLIMIT_CORE, 0)


def _cap(kind: int, most: int) -> None:
    # The system refuses when its own cap is lower.
    with suppress(ValueError, OSError):
        resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1], int(sys.argv[2])))
