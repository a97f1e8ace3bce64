"""Slow, obvious versions of the engine's routines, written from the thesis's definitions."""

from itertools import combinations, pairwise, product
from math import log

import numpy as np


def squares(values, level):
    return float(((values - level) ** 2).sum())


def emp(y, start, stop):
    return squares(y[start:stop], y[start:stop].mean()) / len(y)


def likelihood(y, start, stop):
    return (stop - start) * log(y[start:stop].var()) / len(y)


def lpo(y, start, stop, p=1):
    """The mean test error over every test set that leaves the segment a training probe."""
    inside, errors = set(range(start, stop)), []
    for test in map(set, combinations(range(len(y)), p)):
        if inside - test:
            errors.append(squares(y[list(inside & test)], y[list(inside - test)].mean()) / p)
    return np.mean(errors)


def penrad(y, start, stop, constant=1.0):
    """Each training probe weighs 2, and the others 0."""
    part, penalties = y[start:stop], []
    for trains in map(np.array, product([False, True], repeat=len(part))):
        if trains.any():
            level = part[trains].mean()
            penalties.append((squares(part, level) - 2 * squares(part[trains], level)) / len(y))
    return emp(y, start, stop) + constant * np.mean(penalties)


def _folds(y, start, stop, folds):
    for fold in range(folds):
        tests = np.arange(len(y)) % folds == fold
        part, tested = y[start:stop], tests[start:stop]
        yield part[~tested], part[tested], tests.sum()


def vf(y, start, stop, folds=5):
    return np.mean([squares(test, train.mean()) / size for train, test, size in _folds(y, start, stop, folds)])


def penvf(y, start, stop, folds=5, constant=1.0):
    penalties = [
        squares(y[start:stop], train.mean()) / len(y) - squares(train, train.mean()) / (len(y) - size)
        for train, _, size in _folds(y, start, stop, folds)
    ]
    return emp(y, start, stop) + constant * (folds - 1) * np.mean(penalties)


def loo(y, start, stop):
    return sum((y[i] - np.delete(y[start:stop], i - start).mean()) ** 2 for i in range(start, stop)) / len(y)


def best_partition(y, dimension, cost, shortest):
    """The least total cost and its cuts, over every partition."""
    n = len(y)
    costs = {(a, b): cost(y, a, b) for a in range(n) for b in range(a + shortest, n + 1)}
    return min(
        (sum(costs.get(pair, np.inf) for pair in pairwise([0, *cuts, n])), list(cuts))
        for cuts in combinations(range(1, n), dimension - 1)
    )


def resampled_errors(y, positions, trains, cuts):
    """Each probe's squared error, when the training probes are cut at `cuts` and each probe joins the nearest."""
    levels = np.concatenate([np.full(len(part), part.mean()) for part in np.split(y[trains], cuts)])
    nearest = np.abs(positions[:, None] - positions[trains]).argmin(axis=1)
    return (y - levels[nearest]) ** 2
