"""Every probe beside the level and the call of its segment."""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import BinaryIO, get_args

import numpy as np
import polars as pl

from segfold.app.formats.writers.text import safe_labels
from segfold.app.formats.writers.tsv import write_tsv
from segfold.app.models.inputs import Profile
from segfold.app.models.results import SegmentedSamples
from segfold.core.arrays import Integers
from segfold.core.segmentation.results import Call, Segmentation

_ROWS_AT_A_TIME = 500_000


def write_probe_table(result: SegmentedSamples, load_profile: Callable[[], Profile], out: BinaryIO) -> None:
    """One row for each value that is not missing, sample by sample. `log2` is centred, as `fitted` is."""
    for at, part in enumerate(_parts(result, load_profile())):
        write_tsv(part, out, header=at == 0, decimals=4)


def _parts(result: SegmentedSamples, profile: Profile) -> Iterator[pl.DataFrame]:
    rows = {name: row for row, name in enumerate(profile.report.samples)}
    probes = _probe_columns(profile)
    bounds = np.searchsorted(profile.chromosomes, np.arange(len(profile.chromosome_names) + 1))
    spans = {name: (bounds[at], bounds[at + 1]) for at, name in enumerate(profile.chromosome_names)}
    labels = safe_labels([sample.name for sample in result.samples])
    for label, sample in zip(labels, result.samples, strict=True):
        values = profile.values_of(rows[sample.name])
        owners = _owners(sample, profile.starts, spans)
        fits = pl.DataFrame(
            {
                "fitted": [*(segment.mean for segment in sample.segments), None],
                "call": [*(segment.call for segment in sample.segments), None],
            },
            schema={"fitted": pl.Float64, "call": pl.Enum(get_args(Call))},
        )
        for first in range(0, len(values), _ROWS_AT_A_TIME):
            used = first + np.flatnonzero(np.isfinite(values[first : first + _ROWS_AT_A_TIME]))
            name = pl.Series("sample", [label], dtype=pl.Enum([label])).new_from_index(0, len(used))
            centred = pl.Series("log2", values[used] - sample.shift)
            yield pl.DataFrame([name, *probes[used], centred, *fits[owners[used]]])


def _probe_columns(profile: Profile) -> pl.DataFrame:
    chromosomes = pl.Series(profile.chromosome_names, dtype=pl.Enum(profile.chromosome_names))
    columns = {
        "chromosome": chromosomes.gather(profile.chromosomes),
        "start": profile.starts,
        "end": profile.starts if profile.ends is None else profile.ends,
    }
    return pl.DataFrame(columns if profile.probe_names is None else {"probe": profile.probe_names, **columns})


def _owners(sample: Segmentation, starts: Integers, spans: dict[str, tuple[int, int]]) -> Integers:
    """Each probe's segment: the last on its chromosome to start at or before it, or one past the last if none does."""
    owners = np.full(len(starts), len(sample.segments))
    segment_starts = np.array([segment.start for segment in sample.segments])
    done = 0
    for chromosome, segments in groupby(sample.segments, attrgetter("chromosome")):
        count = len(list(segments))
        first, stop = spans[chromosome]
        edges = first + np.searchsorted(starts[first:stop], segment_starts[done : done + count])
        owners[edges[0] : stop] = np.repeat(np.arange(done, done + count), np.diff(edges, append=stop))
        done += count
    return owners
