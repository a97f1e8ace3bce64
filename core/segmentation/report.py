"""The breakpoints and the chromosomes' fits, as a result lists them."""

import numpy as np

from segfold.core.segmentation.measures import Measures
from segfold.core.segmentation.results import Breakpoint, ChromosomeFit, Segment
from segfold.core.segmentation.sites import Sample
from segfold.core.segmentation.two_steps import PieceFit

_CURVE_BEYOND_CHOICE = 50


def list_breakpoints(sample: Sample, measures: Measures, segments: list[Segment]) -> list[Breakpoint]:
    bounds, starts = sample.sites.bounds, sample.probes.starts
    rows = np.flatnonzero(bounds[np.searchsorted(bounds, measures.edges[:-1])] != measures.edges[:-1])
    cuts, spans = sample.probe_edges(measures.edges[rows]), sample.probe_edges(measures.spans[rows])
    columns = (starts[cuts - 1], starts[cuts], starts[spans[:, 0] - 1], starts[spans[:, 1]])
    return [
        Breakpoint(segments[row].chromosome, left, right, low, high, segments[row].mean - segments[row - 1].mean, z)
        for row, z, left, right, low, high in zip(
            rows.tolist(), measures.z[rows].tolist(), *(column.tolist() for column in columns), strict=True
        )
    ]


def list_chromosomes(sample: Sample, fits: list[PieceFit]) -> list[ChromosomeFit]:
    bounds = sample.probes.bounds
    columns = (sample.probes.starts[bounds[:-1]], sample.ends[bounds[1:] - 1], np.diff(bounds))
    return [
        ChromosomeFit(
            name,
            start,
            end,
            n_probes,
            "exact" if fit.exact else "screened",
            fit.curve[: 2 * len(fit.cuts) + _CURVE_BEYOND_CHOICE].tolist(),
            len(fit.cuts) + 1,
            sample.sites.starts[fit.cuts].tolist(),
        )
        for name, fit, start, end, n_probes in zip(
            sample.piece_names, fits, *(column.tolist() for column in columns), strict=True
        )
    ]
