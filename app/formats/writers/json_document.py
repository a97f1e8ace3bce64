"""A whole result as JSON."""

from typing import BinaryIO

from segfold.app.models.results import Result


def write_json(result: Result, out: BinaryIO) -> None:
    out.write(result.model_dump_json(by_alias=True).encode() + b"\n")
