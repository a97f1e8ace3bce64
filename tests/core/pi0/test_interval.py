"""The interval of π₀ where nearby rows are alike."""

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import norm

from benchmarks.thesis.pi0_guards import shuffled_t_tests
from segfold.core import estimate_pi0
from segfold.core.pi0.interval import design_effect
from segfold.core.pi0.simulation import simulate_z_tests


def dependent_nulls(m, rng, correlation=0.95):
    return 2 * norm.sf(np.abs(lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], rng.normal(size=m))))


@pytest.mark.parametrize(("m", "copies"), [(5000, 5), (100_000, 30), (2_000_000, 400)])
def test_copies_of_a_test_count_about_once(m, copies):
    p_values = np.repeat(np.random.default_rng(1).random(m // copies), copies)
    assert 0.7 * copies < design_effect(p_values) < 2 * copies


@pytest.mark.parametrize("method", ["robust", "literal", "storey"])
def test_the_interval_covers_dependent_nulls(method):
    rng = np.random.default_rng(2)
    tables = [dependent_nulls(3000, rng) for _ in range(60)]
    assert sum(estimate_pi0(table, method=method).interval[1] < 1 for table in tables) <= 6


def test_only_the_interval_and_a_warning_depend_on_the_order():
    rng = np.random.default_rng(3)
    p_values = dependent_nulls(5000, rng) ** 1.5
    p_values[::7] = np.nan
    in_order, mixed = estimate_pi0(p_values), estimate_pi0(rng.permutation(p_values))
    assert (in_order.pi0, in_order.n_rejected) == (mixed.pi0, mixed.n_rejected)
    assert np.diff(in_order.interval) > 2 * np.diff(mixed.interval)
    assert in_order.warnings[:-1] == mixed.warnings
    assert "Nearby rows" in in_order.warnings[-1]


@pytest.mark.parametrize("m", [200, 3000, 100_000])
def test_independent_tests_are_not_widened_however_they_are_sorted(m):
    rng = np.random.default_rng(4)
    tests = simulate_z_tests(m, rng)
    z = norm.isf(tests.p_values / 2) * rng.choice([-1, 1], m)
    for key in np.arange(m), tests.p_values, z, z * rng.lognormal(0, 0.5, m), tests.is_null:
        assert design_effect(tests.p_values[key.argsort(kind="stable")]) == 1


def test_shuffled_labels_of_real_arrays(real_data):
    tables = shuffled_t_tests(real_data, 100, np.random.default_rng(5))
    assert sum(estimate_pi0(table).interval[1] < 1 for table in tables) <= 15


def test_a_shuffle_that_looks_like_a_real_effect_is_not_trusted(real_data):
    estimate = estimate_pi0(np.loadtxt(real_data / "faults/dependent_null_p_values.tsv.gz", skiprows=1))
    assert estimate.interval[1] > 0.8
    assert "Nearby rows" in estimate.warnings[-1]
