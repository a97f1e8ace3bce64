"""Runs the converter of workbooks and Parquet files, and explains how it failed."""

import subprocess
import sys
from contextlib import suppress
from io import BytesIO

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.table import binary_tables
from segfold.core.errors import InputError, LimitError

_CHUNK = 1 << 20


def convert(content: bytes, kind: str, sheet: str | None, allowed: int) -> bytes:
    command = [sys.executable, "-P", "-m", binary_tables.__name__, kind, str(allowed)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError), child.stdin:
            child.stdin.write(binary_tables.request_line(sheet))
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
    if child.returncode == binary_tables.WRONG_SHEET:
        raise InputError(output.decode(), field="sheet")
    if child.returncode == binary_tables.TOO_LARGE:
        raise LimitError(output.decode())
    if child.returncode == binary_tables.DAMAGED:
        raise InputError(f"The file cannot be read as {kind}: it is damaged, cut short or locked by a password.")
    raise LimitError(f"Unpacking the {kind} file passed the limit of memory or time for its size. It may be damaged.")
