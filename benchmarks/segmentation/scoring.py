"""Compare reported breakpoints with true ones. Both are given as indexes of probes, in order."""

import numpy as np

TOLERANCE = 5


def cuts_of(segmentation):
    """The index of the first probe of each segment that does not start a chromosome."""
    segments = segmentation.segments
    return cuts_between([one.chromosome for one in segments], [one.n_probes for one in segments])


def cuts_between(chromosomes, sizes):
    chromosomes = np.asarray(chromosomes)
    return np.cumsum(sizes)[:-1][chromosomes[1:] == chromosomes[:-1]]


def count_found(true, reported):
    """How many true breakpoints have a reported one of their own within the tolerance."""
    found = unclaimed = 0
    for cut in true:
        unclaimed = max(unclaimed, int(np.searchsorted(reported, cut - TOLERANCE)))
        if unclaimed < len(reported) and reported[unclaimed] <= cut + TOLERANCE:
            found, unclaimed = found + 1, unclaimed + 1
    return found
