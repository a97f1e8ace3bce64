"""Each closed form against its definition: every test set, or every sample."""

import math
from itertools import combinations, product

import numpy as np
import pytest

from segfold.core.density import projection
from segfold.core.density.box_kernel import box_kernel_risk
from segfold.core.density.gaussian import PairDistances
from segfold.core.density.risk import adaptive_p, bin_sums, lpo_bias, lpo_risk, lpo_variance
from segfold.core.errors import InputError

N = 8
X, Y = np.random.default_rng(1).random((2, N))
EDGES = np.array([0, 0.2, 0.7, 1])
WIDTHS = np.diff(EDGES)
every_p = pytest.mark.parametrize("p", range(1, N))


def splits(p):
    for test in combinations(range(N), p):
        yield np.delete(np.arange(N), test), np.array(test)


def trigonometric(x, dimension):
    waves = [wave(2 * np.pi * k * x) * math.sqrt(2) for k in (1, 2, 3) for wave in (np.cos, np.sin)]
    return np.column_stack([np.ones_like(x), *waves][:dimension])


@every_p
def test_histogram_risk(p):
    def loss(train, test):
        heights = np.histogram(X[train], EDGES, density=True)[0]
        return heights**2 @ WIDTHS - 2 * heights[np.digitize(X[test], EDGES) - 1].mean()

    sums = bin_sums(np.histogram(X, EDGES)[0] / N, WIDTHS)
    assert lpo_risk(sums, N, p) == pytest.approx(np.mean([loss(*split) for split in splits(p)]))


@every_p
def test_histogram_risk_bias_and_variance(p):
    truth = np.array([0.5, 0.15, 0.35])
    samples = np.array([counts for counts in product(range(N + 1), repeat=3) if sum(counts) == N])
    chances = [
        math.factorial(N) * np.prod(truth**counts) / math.prod(map(math.factorial, counts)) for counts in samples
    ]
    shares = samples / N
    estimates = lpo_risk(bin_sums(shares, WIDTHS), N, p)
    losses = (shares * (shares - 2 * truth) / WIDTHS).sum(axis=1)

    sums = bin_sums(truth, WIDTHS)
    assert lpo_bias(sums, N, p) == pytest.approx(np.dot(chances, estimates - losses))
    assert lpo_variance(sums, N, p) == pytest.approx(np.dot(chances, (estimates - np.dot(chances, estimates)) ** 2))


def test_adaptive_p_has_the_least_mean_square_error():
    rng, n, chosen = np.random.default_rng(2), 500, []
    for _ in range(200):
        widths = rng.dirichlet(np.full(6, 3))
        sums = bin_sums(rng.dirichlet(300 * widths), widths)
        ps = np.arange(1.0, n)
        errors = lpo_bias(sums, n, ps) ** 2 + lpo_variance(sums, n, ps)
        chosen.append(adaptive_p(sums, n))
        assert abs(chosen[-1] - ps[errors.argmin()]) <= 1
    assert min(chosen) == 1 < max(chosen)


@every_p
def test_gaussian_kernel_risk(p):
    bandwidth, grid = 0.15, np.linspace(-2, 3, 501)

    def estimate(at, train):
        return np.exp(-0.5 * ((at[:, None] - X[train]) / bandwidth) ** 2).mean(axis=1) / bandwidth / math.tau**0.5

    losses = [np.trapezoid(estimate(grid, a) ** 2, grid) - 2 * estimate(X[b], a).mean() for a, b in splits(p)]
    distances = np.sort([abs(a - b) for a, b in combinations(X, 2)])
    pairs = PairDistances(N, distances, np.full(distances.size, 2.0))
    assert pairs.lpo_risk(bandwidth, p) == pytest.approx(np.mean(losses))


@every_p
def test_projection_density_risk(p):
    def loss(dimension, train, test):
        coefficients = trigonometric(X[train], dimension).mean(axis=0)
        return coefficients @ coefficients - 2 * (trigonometric(X[test], dimension) @ coefficients).mean()

    expected = [np.mean([loss(dimension, *split) for split in splits(p)]) for dimension in range(1, 7)]
    assert projection.density_risks(X, 6, p) == pytest.approx(expected)


@every_p
def test_projection_regression_risk(p):
    def loss(dimension, train, test):
        coefficients = Y[train] @ trigonometric(X[train], dimension) / train.size
        return ((Y[test] - trigonometric(X[test], dimension) @ coefficients) ** 2).mean()

    expected = [np.mean([loss(dimension, *split) for split in splits(p)]) for dimension in range(1, 7)]
    assert projection.regression_risks(X, Y, 6, p) == pytest.approx(expected)


@every_p
@pytest.mark.parametrize("bandwidth", [0.25, 0.45, 2])
def test_box_kernel_regression_risk(p, bandwidth):
    errors = [[] for _ in X]
    for train, test in splits(p):
        for point in test:
            near = train[np.abs(X[train] - X[point]) <= bandwidth]
            if near.size:
                errors[point].append((Y[point] - Y[near].mean()) ** 2)
    assert box_kernel_risk(X, Y, bandwidth, p) == pytest.approx(np.mean([np.mean(each) for each in errors]))


def test_box_kernel_risk_is_infinite_where_a_point_is_alone():
    assert box_kernel_risk([0, 0.1, 5], [1, 2, 3], 0.5, 1) == math.inf


@pytest.mark.parametrize(
    ("field", "call"),
    [
        ("p", lambda: projection.density_risks(X, 3, N)),
        ("x", lambda: projection.density_risks(X + 1, 3, 1)),
        ("dimension", lambda: projection.density_risks(X, 0, 1)),
        ("y", lambda: projection.regression_risks(X, Y[1:], 3, 1)),
        ("y", lambda: box_kernel_risk(X, Y * np.nan, 0.5, 1)),
        ("bandwidth", lambda: box_kernel_risk(X, Y, 0, 1)),
    ],
)
def test_bad_arguments_are_named(field, call):
    with pytest.raises(InputError) as raised:
        call()
    assert raised.value.field == field
