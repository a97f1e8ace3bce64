"""Rows on their way to a profile."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import call
from typing import Any

import numpy as np
import polars as pl

from segfold.app.formats.readers.profile.coordinates import Coordinates
from segfold.app.formats.readers.table.cells import LONG_COLUMN, Codes
from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.threads import map_in_threads


@dataclass(frozen=True)
class Probes:
    """`values` has a row for each sample, unless the table is long: then it has one, and `owners` gives the samples."""

    places: Coordinates
    values: Floats
    names: pl.Series | None = None
    weights: Floats | None = None
    owners: Codes | None = None

    def take(self, rows: Flags | Integers, places: Coordinates | None = None) -> "Probes":
        """`places` are those of the rows, if they are known already."""

        def take_names() -> pl.Series | None:
            if self.names is None:
                return None
            # Gathering from one chunk is ten times as fast as from the parser's many.
            return self.names.filter(pl.Series(rows)) if rows.dtype == np.bool_ else self.names.rechunk().gather(rows)

        def take_values() -> Floats:
            return self.values[0][rows][None] if len(self.values) == 1 else np.stack([row[rows] for row in self.values])

        steps: list[Callable[[], Any]] = [take_names, take_values, lambda: places or self.places.take(rows)]
        names, values, taken_places = map_in_threads(call, steps, None if len(rows) > LONG_COLUMN else 1)
        weights = None if self.weights is None else self.weights[rows]
        return Probes(taken_places, values, names, weights, None if self.owners is None else self.owners[rows])

    def are_empty(self) -> Flags:
        return np.asarray(np.isnan(self.values).all(axis=0))

    def where(self, keep: Flags) -> "Probes":
        return self if keep.all() else self.take(keep)

    def identities(self) -> pl.DataFrame:
        """What tells one probe from another."""
        columns = {
            "chromosome": self.places.chromosomes,
            "start": self.places.starts,
            "end": self.places.ends,
            "name": self.names,
        }
        return pl.DataFrame({role: column for role, column in columns.items() if column is not None})
