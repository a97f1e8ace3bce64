"""One column of numbers: p-values, or observations for a density."""

import hashlib

import polars as pl

from segfold.app.formats.datasets import Source, ValueTable
from segfold.app.formats.options import ValueReadOptions
from segfold.app.formats.readers.profiles import read_frame
from segfold.app.formats.report import InputReport


def read_p_values(source: Source, options: ValueReadOptions) -> ValueTable:
    return read_values(source, options)


def read_values(source: Source, options: ValueReadOptions) -> ValueTable:
    frame = read_frame(source)
    column = options.column or frame.columns[0]
    sha256 = hashlib.sha256(source.content).hexdigest()
    report = InputReport(
        filename=source.name, sha256=sha256, format="table", n_rows=frame.height, columns={"value": column}
    )
    return ValueTable(frame[column].cast(pl.Float64).to_numpy(), frame, report)
