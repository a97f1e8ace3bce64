from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segfold.core import estimate_density
from segfold.core.density import histograms
from segfold.core.density.gaussian import PairDistances
from segfold.core.density.risk import bin_sums, score
from segfold.core.density.simulation import simulate_values, true_density
from segfold.core.errors import Cancelled, InputError
from segfold.core.monitor import Monitor

every_method = pytest.mark.parametrize("method", ["regular", "irregular", "two_step", "kernel"])
SKEWED = np.sort(np.random.default_rng(3).beta(1.5, 4, 150))
CELLS = np.arange(9) / 8


def at(estimate, x):
    if estimate.edges:
        return np.pad(estimate.density, 1)[np.digitize(x, estimate.edges)]
    return np.interp(x, estimate.x, estimate.density, left=0, right=0)


def area(estimate):
    return np.diff(estimate.edges) @ estimate.density if estimate.edges else np.trapezoid(estimate.density, estimate.x)


def every_partition(n_bins):
    return [[0, *cuts, 8] for cuts in combinations(range(1, 8), n_bins - 1)]


def risk(edges, p):
    return score(bin_sums(np.histogram(SKEWED, edges)[0] / SKEWED.size, np.diff(edges)), SKEWED.size, p)[0]


@pytest.mark.parametrize("p", [None, 1, 100])
def test_regular_risk_curve(p):
    estimate = estimate_density(SKEWED, method="regular", p=p, lower=0, upper=1, max_bins=20)
    expected = [risk(np.linspace(0, 1, n_bins + 1), p) for n_bins in range(1, 21)]
    assert estimate.risk_curve.risks == pytest.approx(expected)
    assert estimate.n_bins == np.argmin(expected) + 1


@pytest.mark.parametrize("p", [1, 40, 140])
def test_irregular_search_finds_the_best_of_all_partitions(p):
    estimate = estimate_density(SKEWED, method="irregular", p=p, lower=0, upper=1, max_bins=8)
    expected = [min(risk(CELLS[cuts], p) for cuts in every_partition(n_bins)) for n_bins in range(1, 9)]
    assert estimate.risk_curve.risks == pytest.approx(expected)


def test_irregular_histograms_are_scored_at_their_own_p():
    estimate = estimate_density(SKEWED, method="irregular", lower=0, upper=1, max_bins=8)
    assert estimate.risk == pytest.approx(risk(estimate.edges, None))
    assert estimate.risk == pytest.approx(risk(estimate.edges, estimate.p))


def test_two_step_is_v_fold_cross_validation_of_the_whole_search():
    values = np.random.default_rng(4).beta(2, 2, 5000)
    counts = np.histogram(values, CELLS)[0]
    folds = histograms.fold_counts(counts, 5)
    assert (folds.sum(axis=0) == counts).all()
    assert (folds.sum(axis=1) == 1000).all()

    def contrast(train, test, cuts):
        fitted, seen = (np.add.reduceat(part, cuts[:-1]) / part.sum() for part in (train, test))
        heights = fitted / np.diff(CELLS[cuts])
        return heights @ fitted - 2 * heights @ seen

    def held_out(n_bins, train, test):
        return contrast(train, test, min(every_partition(n_bins), key=lambda cuts: contrast(train, train, cuts)))

    expected = [np.mean([held_out(n_bins, counts - fold, fold) for fold in folds]) for n_bins in range(1, 9)]
    estimate = estimate_density(values, method="two_step", lower=0, upper=1, max_bins=8)
    assert estimate.risk_curve.risks == pytest.approx(expected)


def test_two_step_finds_few_bins_where_leave_one_out_overfits():
    rng = np.random.default_rng(5)
    samples = [np.append(rng.random(500), 0.4 * rng.random(500)) for _ in range(9)]
    settings = {"lower": 0, "upper": 1, "max_bins": 60}
    assert np.median([estimate_density(x, method="two_step", **settings).n_bins for x in samples]) == 2
    assert np.median([estimate_density(x, method="irregular", p=1, **settings).n_bins for x in samples]) > 8


@pytest.mark.parametrize("p", [1, 300])
@pytest.mark.parametrize("outliers", [[], [-1e7, 4e9]])
def test_binned_kernel_agrees_with_all_the_pairs(p, outliers):
    values = np.append(simulate_values(400, seed=6).values, outliers)
    estimate = estimate_density(values, p=p)
    distances = np.sort(np.abs(values[:, None] - values)[np.triu_indices(values.size, 1)])
    pairs = PairDistances(values.size, distances, np.full(distances.size, 2.0))
    exact = [pairs.lpo_risk(bandwidth, p) for bandwidth in estimate.risk_curve.values]
    assert estimate.risk_curve.risks == pytest.approx(exact, abs=0.01)
    assert estimate.bandwidth == pytest.approx(estimate.risk_curve.values[np.argmin(exact)], rel=0.02)

    z = (np.array(estimate.x)[:, None] - values) / estimate.bandwidth
    direct = np.exp(-z * z / 2).mean(axis=1) / (estimate.bandwidth * np.sqrt(2 * np.pi))
    assert estimate.density == pytest.approx(direct, abs=0.002)


@every_method
@pytest.mark.parametrize("decimals", [15, 1])
def test_the_estimate_is_close_to_the_truth_even_from_rounded_values(method, decimals):
    estimate = estimate_density(simulate_values(20_000, seed=7).values.round(decimals), method=method)
    x = np.linspace(-2.5, 2, 2000)
    assert np.trapezoid((at(estimate, x) - true_density(x)) ** 2, x) < 0.015
    assert area(estimate) == pytest.approx(1, abs=1e-3)
    assert bool(estimate.warnings) == (decimals == 1)


def test_outliers_do_not_spoil_the_default_and_are_named_for_a_histogram():
    values = np.random.default_rng(8).standard_cauchy(50_000)
    x = np.linspace(-5, 5, 101)
    assert at(estimate_density(values), x) == pytest.approx(1 / (np.pi * (1 + x * x)), abs=0.02)
    assert "outliers" in estimate_density(values, method="two_step").warnings[-1]


@pytest.mark.parametrize("decimals", [15, 4, 3])
def test_heaps_of_equal_and_nearly_equal_values_are_bumps_and_not_needles(decimals):
    rng = np.random.default_rng(10)
    smooth = simulate_values(10_000, seed=10).values
    heaps = np.repeat([-0.54, -0.54 + 1e-8, 0.9, *rng.normal(0.9, 0.002, 20)], [400, 300, 500, *[10] * 20])
    estimate = estimate_density(np.append(smooth, heaps).round(decimals))
    assert 0.5 < estimate.bandwidth / estimate_density(smooth).bandwidth < 2
    assert area(estimate) == pytest.approx(1, abs=1e-3)
    assert "repeat another" in estimate.warnings[0]


def test_copies_of_every_row_leave_the_bandwidth_alone():
    values = simulate_values(2000, seed=11).values
    assert estimate_density(np.tile(values, 3)).bandwidth == pytest.approx(estimate_density(values).bandwidth, rel=0.3)


def test_real_fold_changes(real_data):
    table = pl.read_csv(real_data / "pvalues/deseq2_airway.csv.gz", null_values="NA", infer_schema_length=None)
    assert max(estimate_density(table["log2FoldChange"].to_numpy()).density) < 1.2


@every_method
def test_row_order_missing_values_and_units_change_nothing(method):
    values = simulate_values(500, seed=9).values
    estimate = estimate_density(values, method=method)
    shuffled = estimate_density([None, *np.sort(values), np.nan], method=method)
    assert vars(shuffled) == vars(estimate) | {"n_missing": 2}
    assert estimate_density(values * 2.0**-200, method=method).x == pytest.approx(
        np.multiply(estimate.x, 2.0**-200), abs=0
    )


@every_method
@given(st.lists(st.floats(allow_infinity=False) | st.integers(0, 3), max_size=30))
def test_any_values_give_a_density_or_a_clear_error(method, values):
    try:
        estimate = estimate_density(values, method=method)
    except InputError:
        return
    assert np.isfinite([*estimate.x, *estimate.density, *estimate.risk_curve.risks]).all()
    assert min(estimate.density) >= 0
    assert estimate.risk == min(estimate.risk_curve.risks)


@pytest.mark.parametrize(
    ("values", "settings", "field"),
    [
        ([1], {}, "values"),
        ([2, 2, 2], {}, "values"),
        ([1, 2, np.inf], {}, "values"),
        ([[1, 2], [3, 4]], {}, "values"),
        (["a", "b"], {}, "values"),
        ([1, 2, 3], {"p": 3}, "p"),
        ([1, 2, 3], {"method": "two_step"}, "folds"),
        ([1, 2, 3], {"method": "regular", "lower": 2}, "lower"),
        ([1, 2, 3], {"method": "regular", "max_bins": 10**6}, "max_bins"),
        ([1, 2, 3], {"upper": 4}, "method"),
    ],
)
def test_bad_input_is_named(values, settings, field):
    with pytest.raises(InputError) as raised:
        estimate_density(values, **settings)
    assert raised.value.field == field


@every_method
def test_cancellation(method):
    monitor = Monitor()
    monitor.cancel()
    with pytest.raises(Cancelled):
        estimate_density(SKEWED, method=method, monitor=monitor)
