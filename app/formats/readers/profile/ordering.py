"""Probes in an order that does not depend on the input's."""

from dataclasses import replace

import numpy as np
import polars as pl

from segfold.app.formats.readers.profile.probes import Probes
from segfold.core.arrays import Flags, Integers

_FEW_RUNS = 30


def in_order(probes: Probes, keep: Flags) -> tuple[Probes, int]:
    """The kept probes by chromosome, start, end, name and values, and how many have the start of the one before."""
    places = probes.places
    start_bits = int(places.starts.max()).bit_length()
    keys = np.left_shift(places.chromosomes, start_bits, dtype=np.int64)
    keys |= places.starts
    n_dropped = len(keep) - np.count_nonzero(keep)
    if (keys[1:] > keys[:-1]).all():
        return probes.where(keep), 0
    if n_dropped:
        keys[~keep] = 0
    order, keys = (each[n_dropped:] for each in _sort(keys))
    repeats = keys[1:] == keys[:-1]
    if repeats.any():
        tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
        order[tied] = order[tied][_order_of_ties(probes.take(order[tied]))]
    # The keys give the places back faster than a scattered read does.
    edges = np.searchsorted(keys, np.arange(len(places.labels) + 1) << start_bits)
    chromosomes = np.repeat(np.arange(len(places.labels), dtype=np.int32), np.diff(edges))
    keys &= (1 << start_bits) - 1
    ends = None if places.ends is None else places.ends[order]
    sorted_places = replace(places, chromosomes=chromosomes, starts=keys, ends=ends)
    return probes.take(order, sorted_places), int(np.count_nonzero(repeats))


def _order_of_ties(ties: Probes) -> Integers:
    numbers = [*ties.values, *([] if ties.weights is None else [ties.weights])]
    columns = ties.identities().hstack([pl.Series(str(at), row) for at, row in enumerate(numbers)])
    return columns.select(pl.arg_sort_by(columns.columns)).to_series().to_numpy()


def _sort(keys: Integers) -> tuple[Integers, Integers]:
    """The order and the sorted keys. Sorting keys with their rows packed in is several times faster than argsort."""
    row_bits = len(keys).bit_length()
    # The stable sort merges runs, so it wins when only the chromosomes are out of order.
    if np.count_nonzero(keys[1:] < keys[:-1]) < _FEW_RUNS or int(keys.max()).bit_length() + row_bits > 63:
        order = np.argsort(keys, kind="stable")
        return order, keys[order]
    keys <<= row_bits
    keys |= np.arange(len(keys))
    keys.sort()
    order = keys & ((1 << row_bits) - 1)
    keys >>= row_bits
    return order, keys
