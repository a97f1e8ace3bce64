"""A column of few distinct texts, as codes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from segfold.app.formats.readers import limits

Codes = NDArray[np.int32]


def encode(cells: pl.Series, limit: int, what: str) -> tuple[list[str], Codes]:
    """The distinct cells in their order, with an empty one for null, and each cell's index among them."""
    cells = cells.fill_null("") if cells.has_nulls() else cells
    # Rows mostly come in runs, which are cheaper to find than to hash.
    runs = cells.rle().struct if cells.head(200).rle().len() < 50 else None
    firsts = cells if runs is None else runs.field("value")
    distinct = firsts.unique(maintain_order=True)
    limits.check_limit(len(distinct), limit, what)
    codes = firsts.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)
    return distinct.to_list(), codes if runs is None else np.repeat(codes, runs.field("len").to_numpy())
