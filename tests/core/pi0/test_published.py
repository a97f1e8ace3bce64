"""The estimators for comparison, and the search that all the Lpo ones share."""

from itertools import combinations

import numpy as np
import pytest

from segfold.core import estimate_pi0
from segfold.core.density.risk import bin_sums, score
from segfold.core.pi0.simulation import simulate_p_values, simulate_u_shape
from segfold.core.pi0.wide_bin import best_of_each_grid


@pytest.mark.parametrize("pinned", [True, False])
@pytest.mark.parametrize("p", [None, 1, 200])
def test_the_search_against_building_each_histogram(pinned, p):
    p_values = np.sort(simulate_u_shape(400, seed=1).p_values)
    winners = best_of_each_grid(lambda edges: p_values.searchsorted(edges) / 400, 400, pinned=pinned, p=p)
    assert [wide.n_bins for wide in winners] == list(range(1, 101))

    def risk(size, start, end):
        edges = np.array([*range(start + 1), *range(end, size + 1)]) / size
        return score(bin_sums(np.histogram(p_values, edges)[0] / 400, np.diff(edges)), 400, p)[0]

    for size in (1, 2, 7, 31):
        bins = [(start, end) for start, end in combinations(range(size + 1), 2) if end == size or not pinned]
        wide = winners[size - 1]
        assert wide.risk == pytest.approx(min(risk(size, *ends) for ends in bins))
        assert wide.risk == pytest.approx(risk(size, round(wide.start * size), round(wide.end * size)))


@pytest.mark.parametrize("shape", ["pinned", "free", "auto"])
def test_the_literal_estimator_on_the_hedenfalk_data(real_data, shape):
    p_values = np.loadtxt(real_data / "pvalues/hedenfalk.tsv", skiprows=1, usecols=0)
    estimate = estimate_pi0(p_values, method="literal", shape=shape)
    assert (round(estimate.pi0, 4), estimate.lambda_, estimate.mu, estimate.p) == (0.7139, 28 / 99, 1, 118)


def test_the_literal_estimator_is_capped_and_warns_of_what_it_cannot_handle():
    p_values = simulate_p_values(5000, seed=2).p_values
    ones = estimate_pi0(np.append(p_values, np.ones(5000)), method="literal", shape="pinned")
    assert ones.pi0 == 1
    assert "capped" in ones.warnings[0]
    cut = estimate_pi0(np.floor(20 * p_values) / 20, method="literal", shape="pinned")
    assert cut.pi0 == 0
    assert "dip" in cut.warnings[-1]


def test_loo_storey_and_fixed():
    p_values = simulate_p_values(3000, seed=3).p_values
    loo = estimate_pi0(p_values, method="loo")
    assert (loo.p, loo.pi0) == (1, pytest.approx((p_values >= loo.lambda_).mean() / (1 - loo.lambda_)))
    assert estimate_pi0(p_values, method="storey", storey_lambda=0.3).pi0 == pytest.approx(
        (p_values >= 0.3).mean() / 0.7
    )
    fixed = estimate_pi0(p_values, pi0=1)
    assert (fixed.method, fixed.lambda_) == ("fixed", None)
    assert np.array_equal(fixed.q_values, fixed.bh_values)
