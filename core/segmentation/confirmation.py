"""Step 3: keep the breakpoints that stand out from the noise and the waves, and look again for short events."""

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.kernel import kernel
from segfold.core.segmentation.pruning import marked, prune, refit
from segfold.core.segmentation.scan import propose_events

# Most chromosomes are settled after one or two.
_SECOND_LOOKS = 5


@kernel
def confirm_pieces(
    sums: Floats, bounds: Integers, is_cut: Flags, waves: Floats, threshold: float, shortest: int
) -> None:
    """Replace the marks of steps 1 and 2 in `is_cut` with those of the confirmed cuts."""
    for piece in range(len(bounds) - 1):
        start, stop = bounds[piece], bounds[piece + 1]
        edges, before = marked(is_cut, start, stop), 0
        for look in range(_SECOND_LOOKS + 1):
            for edge in edges[1:-1]:
                is_cut[edge] = False
            # By stages, refitting between them: a misplaced cut understates its jump.
            for share in (0.5, 0.8, 1.0):
                edges, _ = prune(sums, edges, waves, share * threshold, shortest)
                refit(sums, edges, shortest)
            edges, _ = prune(sums, edges, waves, threshold, shortest)
            for edge in edges:
                is_cut[edge] = True
            if len(edges) == before or look == _SECOND_LOOKS:
                break
            for at in range(len(edges) - 1):
                propose_events(sums, edges[at], edges[at + 1], waves, 0.75 * threshold, is_cut)
            before, edges = len(edges), marked(is_cut, start, stop)
            if len(edges) == before:
                break
