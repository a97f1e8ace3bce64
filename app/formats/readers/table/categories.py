"""A column of few distinct texts, as codes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.table.cells import LONG_COLUMN, cast

Codes = NDArray[np.int32]


def encode(cells: pl.Series, limit: int, what: str) -> tuple[list[str], Codes]:
    """The distinct cells, with an empty one for null, and each cell's index among them."""
    cells = cells.fill_null("") if cells.has_nulls() else cells
    # Rows mostly come in runs, which are cheaper to find than to hash.
    runs = cells.rle().struct if len(cells) > LONG_COLUMN and cells.head(200).rle().len() < 50 else None
    categories = pl.Categories.random()
    coded = cast(cells if runs is None else runs.field("value"), pl.Categorical(categories))
    limits.check_limit(len(distinct := categories.to_series().drop_nulls()), limit, what)
    codes = coded.to_physical().to_numpy().view(np.int32)
    return distinct.to_list(), codes if runs is None else np.repeat(codes, runs.field("len").to_numpy())


def has_repeats(hashes: pl.Series) -> bool:
    """Sorting hashes is faster than counting distinct texts. A collision only sends the caller the slow way."""
    ordered = np.sort(hashes.to_numpy())
    return bool((ordered[1:] == ordered[:-1]).any())
