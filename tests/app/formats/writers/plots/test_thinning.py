from collections import Counter

import numpy as np
import pytest

from segfold.app.formats.writers.plots.thinning import thin


def cell_of(place, value, places, n_columns):
    column = int((place - places[0]) * (n_columns / (places[-1] - places[0] + 1)))
    return column, round(160 * value / (4 + abs(value)))


@pytest.mark.parametrize(("n", "n_columns"), [(0, 5), (1, 5), (500, 1), (70_000, 40)])
def test_thinning_keeps_one_probe_of_each_cell_and_counts_the_rest(n, n_columns):
    rng = np.random.default_rng(n)
    places, values = np.sort(rng.integers(0, 10**9, n)).astype(float), 0.2 * rng.standard_cauchy(n)
    kept, counts = thin(places, values, n_columns)
    cells = [cell_of(place, value, places, n_columns) for place, value in zip(places, values, strict=True)]
    assert {cells[at]: count for at, count in zip(kept, counts, strict=True)} == Counter(cells)
    assert kept.tolist() == sorted(set(kept))
