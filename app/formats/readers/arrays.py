"""Inputs given as JSON arrays."""

import hashlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from segfold.app.formats.arrays import ProfileArrays
from segfold.app.formats.datasets import Profile, ValueTable
from segfold.app.formats.options import ProfileReadOptions
from segfold.app.formats.readers.profiles import assemble
from segfold.app.formats.report import InputReport


def profile_from_arrays(arrays: ProfileArrays, options: ProfileReadOptions) -> Profile:
    samples = arrays.values if isinstance(arrays.values, dict) else {arrays.sample: arrays.values}
    values = np.array(list(samples.values()), dtype=float)
    n = values.shape[1]
    names = pl.Series([str(name) for name in arrays.chromosomes or ["1"] * n])
    starts = np.array(arrays.positions or range(1, n + 1), dtype=np.int64)
    sha256 = hashlib.sha256(values).hexdigest()
    report = InputReport(
        filename=None,
        sha256=sha256,
        format="arrays",
        n_rows=n,
        columns={},
        samples=list(samples),
        genome=options.genome,
    )
    return assemble(names, starts, values, report)


def table_from_values(
    values: Sequence[float | None], *, p_values: bool, ids: Sequence[str | int] | None = None
) -> ValueTable:
    column = pl.Series("p_value" if p_values else "value", values, dtype=pl.Float64)
    numbers = column.to_numpy()
    sha256 = hashlib.sha256(numbers).hexdigest()
    report = InputReport(filename=None, sha256=sha256, format="arrays", n_rows=len(column), columns={})
    return ValueTable(numbers, column.cast(pl.String).to_frame(), report)
