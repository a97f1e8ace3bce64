"""Step 1: the best partition for every number of segments, by dynamic programming (section 7.2.3)."""

import numpy as np

from segfold.core.arrays import Flags, Floats, Integers
from segfold.core.kernel import subroutine
from segfold.core.segmentation.criteria import Criterion, segment_costs


@subroutine
def best_partitions_among(
    edges: Integers, most: int, criterion: Criterion, table: Floats, sums: Floats, stop: Flags
) -> Integers:
    """Row d − 1 starts with the d + 1 edges of the best partition into d segments, chosen from `edges`.

    There is a row for each d up to `most` that has a partition. Each segment's cost is computed once, and the
    number of segments is the inner loop, which the compiler vectorises.
    """
    most = min(most, len(edges) - 1)
    best = np.empty((len(edges), most))
    previous = np.zeros((len(edges), most), dtype=np.int64)
    costs = np.empty(len(edges))
    far_enough = 0
    for j in range(1, len(edges)):
        for d in range(most):
            best[j, d] = np.inf
        while edges[j] - edges[far_enough] >= criterion.shortest:
            far_enough += 1
        if not far_enough or stop[0]:
            continue
        segment_costs(criterion, table, sums, edges[:far_enough], edges[j], costs)
        best[j, 0] = costs[0]
        ending_here, came_from = best[j, 1:], previous[j, 1:]
        for i in range(1, far_enough):
            cost = costs[i]
            for d in range(min(most - 1, i)):
                total, so_far, origin = best[i, d] + cost, ending_here[d], came_from[d]
                ending_here[d] = total if total < so_far else so_far
                came_from[d] = i if total < so_far else origin

    feasible = 1
    while feasible < most and best[-1, feasible] < np.inf:
        feasible += 1
    partitions = np.zeros((feasible, feasible + 1), dtype=np.int64)
    for row in range(feasible):
        j = len(edges) - 1
        for d in range(row, -1, -1):
            partitions[row, d + 1] = edges[j]
            j = previous[j, d]
    return partitions
