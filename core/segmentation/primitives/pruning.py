"""Improve a partition: drop its weakest cuts, and move the others to where they fit best."""

import heapq

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.kernel import subroutine
from segfold.core.segmentation.primitives.evidence import jump_evidence
from segfold.core.segmentation.primitives.sums import split_gain


@subroutine
def marked(flags: Flags, start: int, stop: int) -> Integers:
    """The edges `start`, `stop` and every flagged index between them."""
    count = 0
    for i in range(start + 1, stop):
        count += flags[i]
    edges = np.empty(count + 2, dtype=np.int64)
    edges[0], edges[count + 1] = start, stop
    count = 1
    for i in range(start + 1, stop):
        if flags[i]:
            edges[count] = i
            count += 1
    return edges


@subroutine
def prune(sums: Floats, edges: Integers, waves: Floats, threshold: float, shortest: int) -> tuple[Integers, Integers]:
    """Remove the cut with the least evidence until all have more than `threshold`, and no segment is too short.

    With an empty table of `waves`, a cut's evidence is its gain. Returns the remaining edges, and the (start, cut,
    stop) of each removal, the last one first.
    """
    last = len(edges) - 1
    before, after = np.empty(last + 1, dtype=np.int64), np.empty(last + 1, dtype=np.int64)
    evidence = np.empty(last + 1)
    for i in range(last + 1):
        before[i], after[i] = i - 1, i + 1
    queue = [(np.inf, 0)]
    for i in range(1, last):
        evidence[i] = _standing(sums, edges[i - 1], edges[i], edges[i + 1], waves, threshold, shortest)
        heapq.heappush(queue, (evidence[i], i))

    removals = np.empty((last, 3), dtype=np.int64)
    remaining = last
    while True:
        weakest, i = heapq.heappop(queue)
        if i == 0 or weakest > threshold:
            break
        if weakest != evidence[i]:
            continue  # Scored again, or removed, since this entry was queued.
        evidence[i] = np.nan
        left, right = before[i], after[i]
        after[left], before[right] = right, left
        remaining -= 1
        removals[remaining, 0], removals[remaining, 1], removals[remaining, 2] = edges[left], edges[i], edges[right]
        for j in (left, right):
            if 0 < j < last:
                evidence[j] = _standing(sums, edges[before[j]], edges[j], edges[after[j]], waves, threshold, shortest)
                heapq.heappush(queue, (evidence[j], j))

    kept = np.empty(remaining + 1, dtype=np.int64)
    i = 0
    for at in range(remaining + 1):
        kept[at], i = edges[i], after[i]
    return kept, removals[remaining:]


@subroutine
def _standing(sums: Floats, start: int, cut: int, stop: int, waves: Floats, threshold: float, shortest: int) -> float:
    """The cut's evidence, or if it bounds too short a segment, a negative number that keeps the same order."""
    evidence = split_gain(sums, start, cut, stop)
    # Most cuts fail against the noise alone, which is much the cheaper test.
    if len(waves) and evidence > threshold:
        evidence = jump_evidence(sums, start, cut, stop, waves)
    return evidence if min(cut - start, stop - cut) >= shortest else -1 / (1 + evidence / sums[-1, 2])


@subroutine
def refit(sums: Floats, edges: Integers, shortest: int) -> None:
    """Move each cut, in turn, to the least-squares place between its neighbours."""
    for i in range(1, len(edges) - 1):
        start, stop = edges[i - 1], edges[i + 1]
        best = -1.0
        for cut in range(start + shortest, stop - shortest + 1):
            gain = split_gain(sums, start, cut, stop)
            if gain > best:
                best, edges[i] = gain, cut
