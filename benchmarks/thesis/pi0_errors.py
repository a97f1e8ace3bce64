"""Tables 5.4 and 5.5, and the same question of harder tables: does the plug-in procedure keep to its FDR level?"""

import os
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from benchmarks.measure import print_table
from benchmarks.thesis.awkward import AWKWARD_TABLES
from benchmarks.thesis.trials import M, beside, draw, error_shares, ours, peers, with_error
from segfold.app.formats.readers.values import read_p_values
from segfold.app.models.inputs import Source
from segfold.app.models.options import ValueReadOptions
from segfold.core import estimate_pi0
from segfold.core.pi0.simulation import simulate_p_values, simulate_u_shape, simulate_z_tests

# For each s and π₀, in percent: the FDR of Lpo, Loo, BH and the oracle, and then their FNR.
_PUBLISHED = {
    (5, 0.5): (14.15, 14.06, 8.35, 14.29, 93.94, 94.22, 99.78, 94.16),
    (5, 0.7): (14.13, 14.03, 10.40, 14.50, 99.65, 99.65, 99.80, 99.63),
    (5, 0.9): (15.01, 15.01, 14.26, 14.81, 99.87, 99.87, 99.89, 99.86),
    (5, 0.95): (13.23, 13.43, 13.13, 13.83, 99.91, 99.91, 99.92, 99.91),
    (10, 0.5): (14.74, 14.69, 6.94, 15.02, 25.69, 25.91, 96.83, 23.22),
    (10, 0.7): (15.14, 15.09, 10.29, 15.12, 96.36, 96.44, 99.16, 96.03),
    (10, 0.9): (17.91, 17.90, 15.85, 17.94, 99.56, 99.56, 99.64, 99.56),
    (10, 0.95): (14.65, 14.65, 14.37, 14.95, 99.76, 99.76, 99.77, 99.74),
    (25, 0.5): (14.88, 14.82, 7.48, 15.04, 0.88, 0.90, 17.72, 0.79),
    (25, 0.7): (14.69, 14.64, 10.47, 14.84, 22.83, 23.04, 61.00, 21.93),
    (25, 0.9): (15.50, 15.57, 13.56, 15.92, 97.89, 97.89, 98.49, 97.86),
    (25, 0.95): (14.35, 14.22, 13.19, 14.19, 99.16, 99.16, 99.23, 99.14),
    (50, 0.5): (14.76, 14.71, 7.40, 14.89, 0.96, 0.92, 1.58, 0.72),
    (50, 0.7): (14.81, 14.77, 10.36, 14.87, 2.26, 2.30, 10.07, 2.19),
    (50, 0.9): (13.93, 13.82, 13.17, 13.98, 82.40, 82.47, 88.05, 82.08),
    (50, 0.95): (16.12, 16.32, 14.65, 16.08, 96.74, 96.76, 97.15, 96.74),
}


def tables_5_4_and_5_5(n_trials, rng):
    """At level 15%: the realised FDR, then the alternatives missed, in percent; Beta(1, s)"""
    tables = [], []
    for (sharpness, pi0), published in _PUBLISHED.items():
        trials = draw(simulate_p_values, n_trials, rng, pi0=pi0, sharpness=sharpness)
        pinned = [{"method": method, "shape": "pinned"} for method in ("literal", "loo")]
        default, *others = (_errors(trials, **settings) for settings in ({}, *pinned, {"pi0": 1}, {"pi0": pi0}))
        for at, table in enumerate(tables):
            pairs = zip(others, published[4 * at : 4 * at + 4], strict=True)
            cells = (beside(f"{100 * errors[at].mean():.1f}", figure) for errors, figure in pairs)
            table.append((sharpness, pi0, with_error(default[at]), *cells))
    for table in tables:
        print_table(("s", "π₀", "segfold's default", "Lpo, literal", "Loo", "BH", "True π₀"), table)


def default_method(n_trials, rng):
    """The default: how often its interval holds the share of nulls, and its realised FDR in percent"""
    cases = [(f"Beta(1, 10), π₀ {pi0}", partial(simulate_p_values, pi0=pi0, sharpness=10), M) for pi0 in (0.5, 0.9)]
    cases += [(f"U shape, π₀ {pi0}", partial(simulate_u_shape, pi0=pi0), M) for pi0 in (0.25, 0.5, 0.7, 0.8, 0.9)]
    cases += [(f"z-tests, {m:,} of them", simulate_z_tests, m) for m in (20, 100, 1000, 10_000)]
    cases += [(name, simulate, M) for name, simulate in AWKWARD_TABLES.items()]
    rows = []
    for name, simulate, m in cases:
        trials = draw(simulate, n_trials, rng, m)
        outcomes = [_outcome(trial, estimate_pi0(trial.p_values)) for trial in trials]
        truth, pi0, covered, *shares = np.transpose(outcomes)
        rows.append(
            (name, f"{truth.mean():.2f}", f"{pi0.mean():.2f}", f"{covered.mean():.0%}", *map(with_error, shares))
        )
    print_table(("Table", "Nulls", "π₀", "In the interval", "FDR at 5", "FDR at 15"), rows)


def awkward_tables(_n_trials, rng):
    """Each method's π₀ on one table of 20,000 p-values"""
    tables = {name: simulate(20_000, rng) for name, simulate in AWKWARD_TABLES.items()}
    trials = list(tables.values())
    _show_estimates(tables, {"Nulls": [trial.is_null.mean() for trial in trials]} | _every_estimate(trials), digits=2)


def real_tables(_n_trials, _rng):
    """Each method's π₀ on the files in $SEGFOLD_TEST_DATA/pvalues, if that is set"""
    if not (folder := os.environ.get("SEGFOLD_TEST_DATA")):
        return
    rows = {}
    for path in sorted(Path(folder, "pvalues").iterdir()):
        values = read_p_values(Source(path.read_bytes()), ValueReadOptions()).values
        rows[path.name] = _every_estimate([SimpleNamespace(p_values=values[~np.isnan(values)])])
    _show_estimates(rows, {method: [row[method][0] for row in rows.values()] for method in rows[path.name]}, digits=3)


def _every_estimate(trials):
    return {
        "default": ours(trials),
        "literal, pinned": ours(trials, method="literal", shape="pinned"),
        "literal, free": ours(trials, method="literal", shape="free"),
    } | peers(trials)


def _show_estimates(tables, columns, digits):
    cells = (["fails" if np.isnan(value) else f"{value:.{digits}f}" for value in column] for column in columns.values())
    print_table(("Table", *columns), zip(tables, *cells, strict=True))


def _errors(trials, **settings):
    estimates = (estimate_pi0(trial.p_values, fdr_level=0.15, **settings) for trial in trials)
    return np.transpose([error_shares(trial, each.rejected) for trial, each in zip(trials, estimates, strict=True)])


def _outcome(trial, estimate):
    truth, (low, high) = trial.is_null.mean(), estimate.interval
    false_shares = [error_shares(trial, estimate.q_values <= level)[0] for level in (0.05, 0.15)]
    return truth, estimate.pi0, low <= truth <= high, *false_shares
