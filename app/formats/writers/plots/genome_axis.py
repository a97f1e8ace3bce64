"""A plot's horizontal axis: the chromosomes end to end, or one chromosome in megabases."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from segfold.app.formats.writers.plots.figures import caption
from segfold.app.models.inputs import Profile
from segfold.core.arrays import Floats
from segfold.core.genome.chromosomes import bare_name
from segfold.core.segmentation.results import Segment

_CHARACTERS_ACROSS = 170


class GenomeAxis:
    """Each chromosome takes the room from its first probe to its last, or enough for its name if it has few probes."""

    def __init__(self, profile: Profile) -> None:
        indexes = np.unique(profile.chromosomes)
        firsts = np.searchsorted(profile.chromosomes, indexes)
        lowest = profile.starts[firsts]
        highest = np.maximum.reduceat(profile.starts if profile.ends is None else profile.ends, firsts)
        spans = highest - lowest + 1.0
        rooms = spans.clip(min=spans.sum() / max(50, 2 * len(spans)))
        self._edges = np.concatenate([[0.0], np.cumsum(rooms)])
        self._offsets = np.zeros(len(profile.chromosome_names))
        self._offsets[indexes] = self._edges[:-1] + (rooms - spans) / 2 - lowest
        self._index = {profile.chromosome_names[at]: at for at in indexes}
        self._names = [caption(bare_name(name), 20) for name in self._index]
        self.length = float(self._edges[-1])
        self._unit = 10**6 if self.length > 1e5 else 1
        unit_name = "position" if self._unit == 1 else "Mb"
        self.label = "Chromosome" if len(indexes) > 1 else f"Chromosome {self._names[0]} ({unit_name})"

    def places(self, chromosomes: NDArray[np.integer], positions: NDArray[np.integer]) -> Floats:
        return np.asarray(self._offsets[chromosomes] + positions)

    def spans(self, segments: Sequence[Segment]) -> tuple[Floats, Floats]:
        rows = [(self._index[segment.chromosome], segment.start, segment.end) for segment in segments]
        chromosomes, starts, ends = np.array(rows, dtype=np.int64).reshape(-1, 3).T
        return self.places(chromosomes, starts), self.places(chromosomes, ends)

    def draw(self, axes: Axes) -> None:
        if len(self._names) == 1:
            first = -self._offsets.sum()
            ticks = np.array(MaxNLocator(12, steps=[1, 2, 5, 10]).tick_values(first, first + self.length))
            axes.set_xticks(ticks - first, [f"{tick / self._unit:.10g}" for tick in ticks])
        else:
            self._name_chromosomes(axes)
        axes.set_xlim(-0.004 * self.length, 1.004 * self.length)

    def _name_chromosomes(self, axes: Axes) -> None:
        """Names that would run into their neighbours are left out, as are the borders of tiny contigs."""
        character = self.length / _CHARACTERS_ACROSS
        borders = self._edges[1:-1][np.diff(self._edges)[:-1] > character / 4]
        axes.vlines(borders, 0, 1, transform=axes.get_xaxis_transform(), colors="#d0d0d0", linewidth=0.6, zorder=1)
        ticks, free_from = {}, -np.inf
        for name, middle in zip(self._names, (self._edges[:-1] + self._edges[1:]) / 2, strict=True):
            reach = (len(name) + 0.4) * character / 2
            if middle - reach >= free_from:
                ticks[middle], free_from = name, middle + reach
        axes.set_xticks(list(ticks), list(ticks.values()), fontsize=8)
        axes.tick_params(axis="x", length=0)
