"""A sample's segments as calling sees them: places and figures, with no probes and no verdicts."""

from dataclasses import dataclass

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.segmentation.calling.measures import Measures
from segfold.core.segmentation.preparation.sites import Sample

# Rounding can make fewer probes equal.
_FILLED_PROBES = 20
_FLOOR = -1.5


@dataclass(frozen=True)
class MeasuredSegments:
    """One entry for each segment, in genome order. Levels are not centred.

    `free_ends` counts the ends that the search chose, and not the end of a piece. `variance` is that of the mean, and
    `height` is how far the segment lies above its neighbours.
    """

    chromosomes: list[str]
    starts: Integers
    ends: Integers
    n_probes: Integers
    n_sites: Integers
    free_ends: Integers
    mean: Floats
    median: Floats
    sd: Floats
    variance: Floats
    height: Floats
    height_variance: Floats

    @property
    def is_filled(self) -> Flags:
        """Real probes never all agree. Where they do, the file has a placeholder, such as 0, for what was not measured.

        A floor far below the rest is no placeholder: it stands for probes without signal.
        """
        flat: Flags = (self.sd == 0) & (self.n_probes >= _FILLED_PROBES) & (self.mean > _FLOOR)
        return flat & (self.sd > 0).any()

    @property
    def n_pieces(self) -> int:
        return len(self.chromosomes) - int(self.free_ends.sum()) // 2


def place_segments(sample: Sample, measures: Measures) -> MeasuredSegments:
    pieces = np.searchsorted(sample.sites.bounds, measures.edges[:-1], side="right") - 1
    edges = sample.probe_edges(measures.edges)
    is_cut = np.concatenate([[False], pieces[1:] == pieces[:-1], [False]])
    starts, ends = sample.probes.starts[edges[:-1]], sample.ends[edges[1:] - 1]
    # Probes may overlap, and segments must not.
    ends[:-1] = np.where(is_cut[1:-1], np.minimum(ends[:-1], starts[1:] - 1), ends[:-1])
    return MeasuredSegments(
        chromosomes=[sample.piece_names[piece] for piece in pieces.tolist()],
        starts=starts,
        ends=ends,
        n_probes=np.diff(edges),
        n_sites=np.diff(measures.edges),
        free_ends=is_cut[:-1].astype(np.int64) + is_cut[1:],
        mean=measures.mean,
        median=measures.median,
        sd=measures.sd,
        variance=measures.variance,
        height=measures.height,
        height_variance=measures.height_variance,
    )
