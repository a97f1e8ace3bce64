"""Copy-number profiles."""

import hashlib

import numpy as np
import polars as pl

from segfold.app.formats.datasets import Profile, Source
from segfold.app.formats.options import ProfileReadOptions
from segfold.app.formats.report import InputReport
from segfold.core.arrays import Floats, Integers
from segfold.core.chromosomes import natural_key
from segfold.core.errors import InputError


def read_frame(source: Source) -> pl.DataFrame:
    try:
        return pl.read_csv(source.content, separator="\t", infer_schema=False, null_values="NA")
    except pl.exceptions.PolarsError as error:
        raise InputError("The file is not a table.") from error


def read_profile(source: Source, options: ProfileReadOptions, probe_map: Source | None = None) -> Profile:
    frame = read_frame(source)
    if not {"chromosome", "position"} <= set(frame.columns):
        raise InputError("The table needs columns named chromosome and position.")
    samples = frame.columns[frame.columns.index("position") + 1 :]
    report = InputReport(
        filename=source.name,
        sha256=hashlib.sha256(source.content).hexdigest(),
        format="table",
        n_rows=frame.height,
        columns={"chromosome": "chromosome", "position": "position"},
        samples=samples,
        scale="log2",
        genome=options.genome,
    )
    values = frame.select(samples).cast(pl.Float64).to_numpy().T
    return assemble(frame["chromosome"], frame["position"].cast(pl.Int64).to_numpy(), values, report)


def assemble(chromosomes: pl.Series, starts: Integers, values: Floats, report: InputReport) -> Profile:
    names = sorted(chromosomes.unique(), key=natural_key)
    codes = chromosomes.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int32)
    order = np.lexsort((starts, codes))
    return Profile(names, codes[order], starts[order], None, np.ascontiguousarray(values[:, order]), None, None, report)
