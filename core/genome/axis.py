"""The chromosomes end to end, as a plot of the genome has them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segfold.core.arrays import Floats
from segfold.core.genome.regions import Region

_MOST_LABELS = 50


@dataclass(frozen=True)
class GenomeAxis:
    """A place on the axis is a position plus its chromosome's offset. Chromosome i lies between edges i and i + 1."""

    extents: dict[str, Region]
    offsets: dict[str, float]
    n_probes: list[int]
    edges: Floats

    def places(self, positions: NDArray[np.integer[Any]]) -> Floats:
        """`positions` has one for each of the probes that the axis was made from."""
        places = np.repeat(list(self.offsets.values()), self.n_probes)
        places += positions
        return places


def end_to_end(
    names: Sequence[str],
    chromosomes: NDArray[np.integer[Any]],
    starts: NDArray[np.integer[Any]],
    ends: NDArray[np.integer[Any]] | None,
    *,
    room_for_labels: bool = False,
) -> GenomeAxis:
    """Each chromosome takes the room from its first probe to its last. The probes must be in the genome's order.

    `chromosomes` indexes `names`. `room_for_labels` pads the short ones, for a picture in which nobody can zoom.
    """
    firsts = np.append(0, np.flatnonzero(chromosomes[1:] != chromosomes[:-1]) + 1)
    present = [names[at] for at in chromosomes[firsts]]
    lowest, highest = starts[firsts], np.maximum.reduceat(starts if ends is None else ends, firsts)
    spans = highest - lowest + 1.0
    rooms = spans.clip(min=spans.sum() / max(_MOST_LABELS, 2 * len(spans))) if room_for_labels else spans
    edges = np.append(0.0, np.cumsum(rooms))
    offsets = edges[:-1] + (rooms - spans) / 2 - lowest
    return GenomeAxis(
        extents={name: Region(name, int(lowest[at]), int(highest[at])) for at, name in enumerate(present)},
        offsets=dict(zip(present, offsets.tolist(), strict=True)),
        n_probes=np.diff(firsts, append=len(starts)).tolist(),
        edges=edges,
    )
