"""Look inside a segment for events that steps 1 and 2 passed over."""

from segfold.core.arrays import Flags, Floats
from segfold.core.kernel import subroutine
from segfold.core.segmentation.sums import mean_of, total_of, weight_of
from segfold.core.segmentation.waves import OF_MEAN, wave_variance


@subroutine
def propose_events(sums: Floats, start: int, stop: int, waves: Floats, threshold: float, is_cut: Flags) -> None:
    """Mark the ends of each window whose mean stands out from the rest of its segment."""
    share, level = 1 / weight_of(sums, start, stop), mean_of(sums, start, stop)
    # A segment too short to split may yet straddle a step.
    width = 1 if stop - start < 4 else 2
    while 2 * width <= stop - start:
        stride = max(width // 4, 1)
        wave = wave_variance(waves, width, OF_MEAN) - wave_variance(waves, stop - start, OF_MEAN)
        best, best_at = 0.0, stop
        for left in range(start, stop - width + stride, stride):
            left = min(left, stop - width)
            inside = weight_of(sums, left, left + width)
            surplus = total_of(sums, left, left + width) - level * inside
            variance = inside * (1 + inside * (wave - share))
            if surplus * surplus > threshold * variance:
                evidence = surplus * surplus / variance
                if left >= best_at + width:
                    is_cut[best_at] = is_cut[best_at + width] = True
                    best = 0.0
                if evidence > best:
                    best, best_at = evidence, left
        if best:
            is_cut[best_at] = is_cut[best_at + width] = True
        width += max(width // 2, 1)
