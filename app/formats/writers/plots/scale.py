"""The range of log2 ratios that a plot of a sample shows, on the page and in a file."""

from collections.abc import Iterable, Mapping, Sequence

from segfold.core.segmentation.results import Segment

# Bins without coverage lie at -20 and below. Scaling to them would flatten everything else.
_FLOOR = -5.0
_FEW_PROBES = 3000


def level_range(
    segments: Sequence[Segment], noise: float, values: Mapping[str, Iterable[float]], n_probes: int
) -> tuple[float, float]:
    """Room for every segment and its noise; among few probes, for every probe. `values` are by chromosome."""
    # Nor may a Y that is absent flatten the chromosomes that were called.
    called = {segment.chromosome for segment in segments if segment.call != "not_called"}

    def sets_scale(chromosome: str) -> bool:
        return chromosome in called or not called

    margin = max(0.3, 3.5 * noise)
    means = [each.mean if sets_scale(each.chromosome) else max(each.mean, -1) for each in segments]
    levels = [-1.0, 1.0, *(mean + side for mean in means for side in (-margin, margin))]
    if n_probes <= _FEW_PROBES:
        levels += [1.05 * value for name in filter(sets_scale, values) for value in values[name] if value > _FLOOR]
    return max(_FLOOR, float(min(levels))), float(max(levels))
