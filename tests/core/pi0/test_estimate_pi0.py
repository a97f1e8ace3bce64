"""The default estimator. `python -m benchmarks.thesis` measures the same things with more trials."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.thesis.awkward import AWKWARD_TABLES
from benchmarks.thesis.trials import draw, error_shares, ours
from segfold.core import estimate_pi0
from segfold.core.errors import Cancelled, InputError
from segfold.core.monitor import Monitor
from segfold.core.pi0.simulation import simulate_p_values, simulate_u_shape, simulate_z_tests

every_awkward_table = pytest.mark.parametrize("simulate", AWKWARD_TABLES.values(), ids=AWKWARD_TABLES)


@pytest.mark.parametrize("pi0", [0.5, 0.7, 0.9, 0.95])
def test_error_and_interval_on_table_5_2(pi0):
    trials = draw(simulate_p_values, 150, np.random.default_rng(1), pi0=pi0, sharpness=10)
    estimates = [estimate_pi0(trial.p_values) for trial in trials]
    assert np.mean([(each.pi0 - pi0) ** 2 for each in estimates]) < 11e-4
    assert np.mean([each.interval[0] <= pi0 <= each.interval[1] for each in estimates]) > 0.93
    assert np.mean([each.shape == "pinned" for each in estimates]) > 0.97


@pytest.mark.parametrize(("pi0", "bound"), [(0.25, 35e-4), (0.9, 10e-4)])
def test_error_on_table_5_3(pi0, bound):
    trials = draw(simulate_u_shape, 60, np.random.default_rng(2), pi0=pi0)
    assert ((ours(trials) - pi0) ** 2).mean() < bound
    assert estimate_pi0(trials[0].p_values).shape == "free"


@every_awkward_table
def test_awkward_tables_keep_the_fdr(simulate):
    trials = draw(simulate, 20, np.random.default_rng(3), m=5000)
    shares = [error_shares(trial, estimate_pi0(trial.p_values, fdr_level=0.1).rejected)[0] for trial in trials]
    assert np.mean(shares) <= 0.1 + 2.5 * np.std(shares) / np.sqrt(len(shares))


@every_awkward_table
@pytest.mark.parametrize("shape", ["auto", "pinned", "free"])
def test_never_below_the_lowest_tenth(simulate, shape):
    p_values = simulate(30_000, np.random.default_rng(4)).p_values
    lowest = np.histogram(p_values, 10, (0, 1), density=True)[0].min()
    assert lowest - 1e-9 <= estimate_pi0(p_values, shape=shape).pi0 <= 1


@pytest.mark.parametrize("name", [name for name in AWKWARD_TABLES if "hump" not in name and "Beta" not in name])
def test_ties_and_ones_leave_pi0_near_the_truth(name):
    table = AWKWARD_TABLES[name](30_000, np.random.default_rng(5))
    assert -0.02 < estimate_pi0(table.p_values).pi0 - table.is_null.mean() < 0.08


def test_a_hump_is_reported_and_its_tests_widen_the_interval():
    table = AWKWARD_TABLES["Half in a hump near 0.85"](30_000, np.random.default_rng(6))
    estimate = estimate_pi0(table.p_values)
    assert (estimate.shape, estimate.pi0) == ("free", pytest.approx(0.37, abs=0.03))
    assert estimate.interval[1] > table.is_null.mean()
    assert "hump near 0.8" in estimate.warnings[0]


def test_zeros_count_as_a_step_only_where_rounding_made_them():
    p_values = simulate_z_tests(5000, seed=7).p_values
    assert estimate_pi0(p_values.round(3)).rounding_step == 0.001
    underflowed = estimate_pi0(np.concatenate([np.zeros(9), p_values, p_values[:50]]))
    assert (underflowed.rounding_step, underflowed.q_values[0], underflowed.warnings) == (0, 0, [])


@pytest.mark.parametrize("cutoff", [0.05, 0.5, 0.9])
def test_a_truncated_list(cutoff):
    p_values = simulate_z_tests(5000, seed=8).p_values
    listed = p_values < cutoff
    for settings in {}, {"pi0": 1}, {"method": "storey"}:
        for cut in p_values[listed], np.where(listed, p_values, np.nan), p_values[listed].round(3):
            with pytest.raises(InputError, match="truncated") as raised:
                estimate_pi0(cut, **settings)
            assert raised.value.field == "n_tests"
    assert estimate_pi0(p_values[listed], n_tests=int(listed.sum())).pi0 == 1

    told = estimate_pi0(p_values[listed], n_tests=5000)
    whole = estimate_pi0(p_values, pi0=1)
    assert (told.m, told.pi0, told.n_rejected) == (5000, 1, whole.n_rejected)
    assert (told.q_values >= whole.q_values[listed]).all()


@pytest.mark.parametrize("m", [100, 1000])
@pytest.mark.parametrize(("pi0", "effect"), [(0.2, 5), (0.1, 8), (0, 3)])
def test_whole_lists_of_strong_signals_are_taken(m, pi0, effect):
    for trial in draw(simulate_z_tests, 20, np.random.default_rng(10), m, pi0=pi0, effect=effect):
        assert estimate_pi0(trial.p_values).n_rejected > m / 3


@pytest.mark.parametrize(
    ("p_values", "reason"),
    [
        (np.linspace(0.001, 0.99, 20), "only 20"),
        (np.array([0.001, 0.01, 0.02, 0.04]), "n_tests"),
        (simulate_p_values(500, 1, pi0=0, sharpness=10).p_values, "n_tests"),
        (np.ones(500), "0 or 1"),
        (np.arange(500) % 2, "0 or 1"),
        (np.linspace(0.3, 1, 500), "conservative"),
    ],
)
def test_pi0_is_one_where_it_cannot_be_estimated(p_values, reason):
    estimate = estimate_pi0(p_values)
    assert (estimate.pi0, estimate.interval) == (1, (0, 1))
    assert reason in estimate.warnings[0]


def test_missing_values_keep_their_place_and_row_order_changes_nothing():
    p_values = simulate_z_tests(1000, seed=9).p_values
    plain, mixed = estimate_pi0(p_values), estimate_pi0([None, *p_values[::-1], np.nan])
    assert (mixed.m, mixed.n_missing, mixed.pi0, mixed.histogram) == (1000, 2, plain.pi0, plain.histogram)
    np.testing.assert_array_equal(mixed.q_values, [np.nan, *plain.q_values[::-1], np.nan])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["robust", "literal", "storey"])
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 120)), min_size=2, max_size=12), st.integers(0, 200))
def test_any_p_values_give_rates_that_rise_with_them(method, lumps, n_uniform):
    p_values = np.sort(np.append(np.repeat(*zip(*lumps, strict=True)), np.random.default_rng(0).random(n_uniform)))
    estimate = estimate_pi0(p_values, method=method, n_tests=p_values.size)
    assert 0 <= estimate.interval[0] <= estimate.pi0 <= estimate.interval[1] <= 1
    assert estimate.pi0 > 0 or method != "robust"
    assert sum(estimate.histogram.counts) == p_values.size
    assert (estimate.local_fdr >= estimate.q_values - 1e-9).all()
    for rates in (estimate.q_values, estimate.bh_values, estimate.local_fdr):
        assert (np.diff(rates, prepend=0, append=1) >= 0).all()
        assert (np.diff(rates)[np.diff(p_values) == 0] == 0).all()


@pytest.mark.parametrize(
    ("p_values", "settings", "field"),
    [
        ([], {}, "p_values"),
        ([None], {}, "p_values"),
        ([0.1, 1.5], {}, "p_values"),
        ([0.1, -np.inf], {}, "p_values"),
        ([0.1, 0.2], {"n_tests": 1}, "n_tests"),
        (np.append(np.linspace(0, 0.05, 500), [1, 1]), {}, "n_tests"),
        ([0.1], {"method": "literal"}, "method"),
        ([0.1], {"method": "fixed"}, "pi0"),
        ([0.1], {"method": "storey", "pi0": 0.5}, "pi0"),
        ([0.1], {"fdr_level": 5}, "fdr_level"),
        ([0.1], {"shape": "round"}, "shape"),
    ],
)
def test_bad_input_is_named(p_values, settings, field):
    with pytest.raises(InputError) as raised:
        estimate_pi0(p_values, **settings)
    assert raised.value.field == field


def test_progress_and_cancellation():
    monitor = Monitor()
    estimate_pi0([0.1, 0.2], monitor=monitor)
    assert monitor.progress == 1
    monitor.cancel()
    with pytest.raises(Cancelled):
        estimate_pi0([0.1, 0.2], monitor=monitor)
