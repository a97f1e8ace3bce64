"""Places written in one cell, such as `chr1:5-60`."""

import numpy as np
import polars as pl

from segfold.core.arrays import Floats


def split_loci(loci: pl.Series) -> tuple[pl.Series, list[Floats]]:
    """What is no locus, such as a control's name, has no chromosome."""
    parts = pl.first().str.strip_chars().str.split_exact(":", 1).struct.rename_fields(["chromosome", "span"])
    span = (
        pl.col("span")
        .str.replace_all(",", "", literal=True)
        .str.split_exact("-", 1)
        .struct.rename_fields(["start", "end"])
    )
    frame = (
        loci.to_frame()
        .lazy()
        .select(parts.struct.unnest())
        .select("chromosome", span.struct.unnest())
        .with_columns(pl.col("start", "end").cast(pl.Float64, strict=False))
        .with_columns(pl.when(pl.col("start").is_not_null()).then("chromosome"))
        .collect()
    )
    bounds = ["start"] if frame["end"].null_count() == frame.height else ["start", "end"]
    return frame["chromosome"].alias(loci.name), [frame[name].to_numpy() for name in bounds]


def counts_from_zero(probe_names: pl.Series, bounds: Floats) -> bool | None:
    """QDNAseq names each bin by its 1-based locus, which settles the matter whatever else the file says."""
    if not probe_names.str.contains(":", literal=True).all():
        return None
    if (named := np.stack(split_loci(probe_names)[1])).shape != bounds.shape:
        return None
    if (named == bounds + np.array([[1], [0]])).all():
        return True
    # A name that repeats BED's own start proves nothing, but bins that do not share their edges count from 1.
    return False if (named == bounds).all() and (bounds[0] % 10 == 1).all() else None
