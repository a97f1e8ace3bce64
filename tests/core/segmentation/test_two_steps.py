from functools import partial
from math import comb

import numpy as np
import pytest
from scipy import stats

from segfold.core import segment
from segfold.core.segmentation.search.criteria import lpo_length_weights, rademacher_length_weights
from segfold.core.segmentation.search.fit import best_partitions
from segfold.core.segmentation.search.risks import Resampling, training_indexes
from segfold.core.segmentation.search.selection import last_bend, minimal_penalty
from tests.core.segmentation import definitions

CRITERIA = [
    ({"criterion": "emp"}, definitions.emp),
    ({"criterion": "loo"}, definitions.loo),
    *(({"criterion": "lpo", "p": p}, partial(definitions.lpo, p=p)) for p in (1, 2, 4, 6, 8, 9)),
    ({"criterion": "penrad", "overpenalization": 1.25}, partial(definitions.penrad, constant=1.25)),
    ({"criterion": "vf", "folds": 3}, partial(definitions.vf, folds=3)),
    ({"criterion": "penvf", "folds": 4, "overpenalization": 1.5}, partial(definitions.penvf, folds=4, constant=1.5)),
    ({"criterion": "likelihood"}, definitions.likelihood),
]


def fit(values, positions=None, **options):
    return segment(values, positions=positions, confirm=False, **options).chromosomes[0]


def steps(n, seed, noise=0.3):
    return np.repeat([0.0, 1.0, 0.0, -1.0], n // 4) + np.random.default_rng(seed).normal(0, noise, n)


@pytest.mark.parametrize(("options", "definition"), CRITERIA, ids=[str(options) for options, _ in CRITERIA])
def test_the_search_and_each_closed_form_match_enumeration(options, definition):
    y = np.random.default_rng(1).normal(3, 1, 10)
    shortest = 1 if options["criterion"] == "emp" else 2
    expected = [definitions.best_partition(y, dimension, definition, shortest) for dimension in range(1, 6)]
    assert best_partitions(y, max_segments=5, **options) == [cuts for _, cuts in expected]
    assert fit(y, selection="same", max_segments=5, **options).curve == pytest.approx([risk for risk, _ in expected])


@pytest.mark.parametrize("p", [1, 7, 1500, 2990, 2999])
def test_the_lpo_recurrence_is_stable_on_long_chromosomes(p):
    n = 3000
    weights = lpo_length_weights(n, p)
    for k in (2, 3, 50, 1499, 2251, 2996, n):
        r = np.arange(1, k + 1)
        chance = stats.hypergeom.pmf(r, n, n - p, k)
        assert weights[k] == pytest.approx(n / (p * (k - 1)) * (chance @ ((k - r) * (1 + 1 / r))) / chance.sum())


def test_the_rademacher_recurrence_is_stable_on_long_chromosomes():
    k = 900
    terms = (comb(k, r) / 2**k * (1 + (k - r) / (r * (k - 1)) - 2 * (r - 1) / (k - 1)) for r in range(1, k + 1))
    assert rademacher_length_weights(k, 1.0)[k] - 1 == pytest.approx(sum(terms))


@pytest.mark.parametrize(("n", "most"), [(40, 8), (3000, 70)], ids=["exact", "screened"])
def test_the_cross_validation_curve_repeats_step_one_on_each_fold(n, most):
    rng = np.random.default_rng(2)
    y = np.repeat(rng.normal(0, 2, n // 20), 20) + rng.normal(0, 0.3, n)
    positions = np.cumsum(rng.integers(1, 5, n))
    expected = np.zeros(most)
    for fold in range(5):
        trains = np.arange(n) % 5 != fold
        for row, cuts in enumerate(best_partitions(y[trains], max_segments=most)):
            expected[row] += definitions.resampled_errors(y, positions, trains, cuts)[~trains].mean() / 5
    result = fit(y, positions, max_segments=most)
    assert result.curve == pytest.approx(expected)
    assert result.dimension == expected.argmin() + 1
    assert result.breakpoints == positions[best_partitions(y, max_segments=most)[result.dimension - 1]].tolist()


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("selection", "resampling", "scale"), [("penvf", Resampling(5, False), 4), ("penrad", Resampling(20, True), 1)]
)
def test_resampling_penalties_follow_their_definition(selection, resampling, scale):
    y, everything = steps(60, 3), np.ones(60, dtype=bool)
    errors = partial(definitions.resampled_errors, y, np.arange(60))
    expected = np.array([errors(everything, cuts).mean() for cuts in best_partitions(y, max_segments=6)])
    for draw in range(resampling.draws):
        trains = np.isin(np.arange(60), training_indexes(60, draw, resampling))
        for row, cuts in enumerate(best_partitions(y[trains], max_segments=6)):
            penalty = errors(trains, cuts).mean() - errors(trains, cuts)[trains].mean()
            expected[row] += 1.5 * scale * penalty / resampling.draws
    assert fit(y, selection=selection, overpenalization=1.5, max_segments=6).curve == pytest.approx(expected)


def test_cp_adds_twice_the_noise_for_each_segment():
    y = steps(80, 4)
    empirical = np.array(fit(y, criterion="emp", selection="same", max_segments=9).curve)
    expected = empirical + 2 * np.mean(np.diff(y) ** 2) / 2 * np.arange(1, 10) / 80
    assert fit(y, criterion="emp", selection="cp", max_segments=9).curve == pytest.approx(expected)


def test_the_minimal_penalty_is_where_the_dimension_stops_being_huge():
    risk = np.array(fit(steps(100, 5), criterion="emp", selection="same", max_segments=50).curve)
    shape = np.arange(1, 51) / 100 * (5 + 2 * np.log(100 / np.arange(1, 51)))
    constant = minimal_penalty(risk, shape, 100)
    assert (risk + 1.001 * constant * shape).argmin() < 10 <= (risk + 0.999 * constant * shape).argmin()


def test_lavielle_takes_the_last_sharp_bend():
    assert last_bend(np.array([100, 60, 55, 10, 9.5, 9, 8.6, 8.2, 7.9, 7.6])) == 4
    assert last_bend(np.linspace(10, 1, 10)) == 1


@pytest.mark.parametrize("criterion", ["emp", "loo", "lpo", "penrad", "vf", "penvf", "likelihood"])
@pytest.mark.parametrize("selection", ["vf", "bm", "penvf", "lavielle"])
@pytest.mark.parametrize("n", [200, 2000])
def test_each_procedure_finds_clear_steps(criterion, selection, n):
    result = fit(steps(n, 6, noise=0.1), criterion=criterion, selection=selection)
    assert {n // 4 + 1, n // 2 + 1, 3 * n // 4 + 1} <= set(result.breakpoints)
    assert result.dimension <= 8


def test_screening_finds_the_exact_answer_to_clear_steps():
    y = steps(4000, 7)
    screened, exact = fit(y), fit(y, exact=True)
    assert (screened.search, exact.search) == ("screened", "exact")
    assert screened.breakpoints == pytest.approx(exact.breakpoints, abs=1)


def test_the_number_of_segments_grows_with_the_data():
    y = np.tile(np.repeat([0.0, 2.0], 25), 400) + np.random.default_rng(8).normal(0, 0.2, 20_000)
    assert fit(y).dimension == pytest.approx(800, abs=8)


def test_without_confirmation_the_values_are_untouched():
    y = steps(100, 9)
    y[10] = 6
    segments = segment(y, confirm=False).segments
    parts = np.split(y, [segment.start - 1 for segment in segments[1:]])
    assert [segment.mean for segment in segments] == pytest.approx([part.mean() for part in parts])
    assert [segment.median for segment in segments] == pytest.approx([np.median(part) for part in parts])
    assert [segment.sd for segment in segments] == pytest.approx([part.std(ddof=1) for part in parts])
