"""Rows on their way to a profile: dropped, gathered by sample, and put in an order that does not depend on the input's."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.coordinates import Codes, Coordinates
from segfold.core.arrays import Flags, Floats, Integers


@dataclass(frozen=True)
class Probes:
    """`values` has a row for each sample, unless the table is long: then it has one, and `owners` gives the samples."""

    places: Coordinates
    values: Floats
    names: pl.Series | None = None
    weights: Floats | None = None
    owners: Codes | None = None

    def take(self, rows: Flags | Integers) -> "Probes":
        names = self.names
        if names is not None:
            names = names.filter(pl.Series(rows)) if rows.dtype == np.bool_ else names.gather(rows)
        return Probes(
            self.places.take(rows),
            np.stack([row[rows] for row in self.values]) if len(self.values) > 1 else self.values[0][rows][None],
            names,
            None if self.weights is None else self.weights[rows],
            None if self.owners is None else self.owners[rows],
        )

    def identities(self) -> pl.DataFrame:
        """What tells one probe from another."""
        columns = {
            "chromosome": self.places.chromosomes,
            "start": self.places.starts,
            "end": self.places.ends,
            "name": self.names,
        }
        return pl.DataFrame({role: column for role, column in columns.items() if column is not None})


def widen(probes: Probes, n_samples: int) -> Probes:
    """From a long table to a row of values for each sample."""
    assert probes.owners is not None
    if n_samples == 1:
        return replace(probes, owners=None)
    if (probes.owners[1:] < probes.owners[:-1]).any():
        probes = probes.take(np.argsort(probes.owners.astype(np.int16), kind="stable"))
    assert probes.owners is not None
    identities, counts = probes.identities(), np.bincount(probes.owners, minlength=n_samples)
    first = identities.head(counts[0])
    if (counts == counts[0]).all() and identities.equals(pl.concat([first] * n_samples, rechunk=False)):
        names = None if probes.names is None else probes.names.head(counts[0])
        return Probes(probes.places.take(slice(counts[0])), probes.values.reshape(n_samples, -1), names)
    # A sample's second value for a probe goes with the other samples' second values.
    rows = identities.with_columns(owner=probes.owners).with_row_index("row")
    repeat = (
        pl.int_range(pl.len()).over([*identities.columns, "owner"])
        if rows.drop("row").is_duplicated().any()
        else pl.lit(0)
    )
    first_rows = (
        rows.with_columns(repeat=repeat)
        .select(pl.col("row").min().over([*identities.columns, "repeat"]))
        .to_series()
        .to_numpy()
    )
    is_first = first_rows == np.arange(len(first_rows))
    limits.check_limit(
        n_samples * int(is_first.sum()), limits.MAX_VALUES, "values once its samples are laid on the same probes"
    )
    values = np.full((n_samples, is_first.sum()), np.nan)
    values[probes.owners, (np.cumsum(is_first) - 1)[first_rows]] = probes.values[0]
    return replace(probes.take(is_first), values=values, weights=None, owners=None)


def in_order(probes: Probes, was_long: bool) -> tuple[Probes, int]:
    """Sorted by chromosome and start, and the number of probes at the same start as the one before."""
    start_bits = int(probes.places.starts.max()).bit_length()
    keys = probes.places.chromosomes.astype(np.int64)
    keys <<= start_bits
    keys |= probes.places.starts
    if (keys[1:] > keys[:-1]).all():
        return probes, 0
    order, keys = _sort(keys)
    repeats = keys[1:] == keys[:-1]
    tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
    if not len(tied):
        return probes.take(order), 0
    ties = probes.take(order[tied])
    identities = ties.identities()
    rank = identities.select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy()
    within = np.lexsort((*([] if ties.weights is None else [ties.weights]), *ties.values[::-1], rank))
    order[tied] = order[tied][within]
    probes = probes.take(order)
    if was_long:
        # Nothing in a long table pairs one sample's repeats of a probe with another's.
        for row, tied_values in zip(probes.values[1:], ties.values[1:], strict=True):
            row[tied] = tied_values[np.lexsort((tied_values, rank))]
    return probes, int(np.count_nonzero(repeats))


def _sort(keys: Integers) -> tuple[Integers, Integers]:
    """The order and the sorted keys. Sorting keys with their rows packed in is several times faster than argsort."""
    row_bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + row_bits > 63:
        order = np.argsort(keys)
        return order, keys[order]
    keys <<= row_bits
    keys |= np.arange(len(keys))
    keys.sort()
    return keys & ((1 << row_bits) - 1), keys >> row_bits
