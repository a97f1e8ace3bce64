"""From a long table, with a row for each sample and probe, to a row of values for each sample."""

from dataclasses import replace

import numpy as np
import polars as pl

from segfold.app.formats.readers import limits
from segfold.app.formats.readers.profile.probes import Probes
from segfold.app.formats.readers.table.cells import has_repeats
from segfold.core.arrays import Flags


def widen(probes: Probes, keep: Flags, n_samples: int) -> Probes:
    """`keep` marks the rows to use, with a value or without."""
    probes = probes.where(keep)
    assert probes.owners is not None
    if (probes.owners[1:] < probes.owners[:-1]).any():
        probes = probes.take(np.argsort(probes.owners.astype(np.int16), kind="stable"))
    return _as_blocks(probes, n_samples) or _as_union(probes.where(~np.isnan(probes.values[0])), n_samples)


def _as_blocks(probes: Probes, n_samples: int) -> Probes | None:
    """The quick way, if each sample lists the same distinct probes in the same order."""
    assert probes.owners is not None
    identities, size = probes.identities(), len(probes.owners) // n_samples
    if not np.array_equal(probes.owners, np.repeat(np.arange(n_samples, dtype=np.int32), size)):
        return None
    first = identities.head(size)
    if not identities.equals(pl.concat([first] * n_samples, rechunk=False)):
        return None
    if has_repeats(first.hash_rows()):
        return None
    values = probes.values.reshape(n_samples, size)
    return Probes(probes.places.take(slice(size)), values, None if probes.names is None else first["name"])


def _as_union(probes: Probes, n_samples: int) -> Probes:
    """Nothing pairs one sample's repeats of a probe with another's, so they are paired in the order of their values."""
    assert probes.owners is not None
    identities = probes.identities()
    rows = identities.with_columns(owner=probes.owners, value=probes.values[0])
    order = rows.select(pl.arg_sort_by(rows.columns)).to_series().to_numpy()
    differs = pl.any_horizontal(pl.all().ne_missing(pl.all().shift()))
    starts_probe = identities.rechunk()[order].select(differs).to_series().to_numpy()
    owners, at = probes.owners[order], np.arange(len(order))
    repeats = at - np.maximum.accumulate(at * (starts_probe | (owners != np.roll(owners, 1))))
    n_copies = np.maximum.reduceat(repeats, np.flatnonzero(starts_probe)) + 1
    n_probes = int(n_copies.sum())
    limits.check_limit(n_samples * n_probes, limits.MAX_VALUES, "values, counting each sample's missing probes")
    values = np.full((n_samples, n_probes), np.nan)
    first_copies = np.cumsum(n_copies) - n_copies
    values[owners, first_copies[np.cumsum(starts_probe) - 1] + repeats] = probes.values[0][order]
    return replace(probes.take(np.repeat(order[starts_probe], n_copies)), values=values, owners=None)
