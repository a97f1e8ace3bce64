import numpy as np

from segfold.core.genome.axis import end_to_end

NAMES, CHROMOSOMES, STARTS = ("1", "2", "MT"), np.array([0, 0, 2]), np.array([101, 1000, 7])


def test_each_chromosome_starts_where_the_one_before_ends():
    axis = end_to_end(NAMES, CHROMOSOMES, STARTS, np.array([1100, 1010, 8]))
    assert list(axis.extents.values()) == [("1", 101, 1100), ("MT", 7, 8)]
    assert axis.places(STARTS).tolist() == [0, 899, 1000]
    assert axis.edges.tolist() == [0, 1000, 1002]


def test_a_short_chromosome_can_be_given_room_for_its_label():
    axis = end_to_end(NAMES, CHROMOSOMES, STARTS, None, room_for_labels=True)
    assert np.diff(axis.edges)[1] > 10
    assert np.isclose(axis.places(STARTS)[2] + 0.5, axis.edges[1:].mean())
