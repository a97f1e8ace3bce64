"""Tables 4.1 and 5.1 to 5.3: the error of each estimator of π₀. The thesis's figures are in brackets."""

import numpy as np

from benchmarks.measure import print_table
from benchmarks.thesis.trials import beside, draw, ours, peers
from segfold.core.pi0.simulation import simulate_p_values, simulate_u_shape

_LABELS = {
    "default": "segfold's default",
    "lpo": "Lpo, literal",
    "loo": "Loo",
    "storey": "Storey, λ = 0.5",
    "smoother": "qvalue, smoother",
    "bootstrap": "qvalue, bootstrap",
    "abh": "fdrtool, ABH",
    "fdrtool": "fdrtool, default",
}


def table_4_1(n_trials, rng):
    """Bias × 100; Beta(1, 10)"""
    cases = {f"π₀ {pi0}": (pi0, _usual(n_trials, rng, pi0=pi0, sharpness=10)) for pi0 in (0.5, 0.9, 0.95)}
    _show(cases, _bias, {"lpo": (1.4, 0.8, 0.5), "loo": (1.6, 1.0, 0.7)})


def table_5_1(n_trials, rng):
    """Bias × 100, then mean square error × 10⁴; π₀ = 0.9, with alternatives that stop at λ*"""
    cases = {
        f"λ* {reach}, s {sharpness}": (0.9, _usual(n_trials, rng, pi0=0.9, sharpness=sharpness, reach=reach))
        for reach, sharpness in ((0.2, 4), (0.4, 6))
    }
    _show(cases, _bias, {"lpo": (0.39, 0.56), "loo": (0.46, 0.61), "storey": (-0.15, 0.24)})
    _show(cases, _mse, {"lpo": (6.41, 8.0), "loo": (5.52, 7.66), "storey": (9.94, 9.58)})


def table_5_2(n_trials, rng):
    """Mean square error × 10⁴; Beta(1, 10). All but the default stop at the thesis's 500 trials"""
    cases = {}
    for pi0 in (0.5, 0.7, 0.9, 0.95):
        trials = draw(simulate_p_values, n_trials, rng, pi0=pi0, sharpness=10)
        cases[f"π₀ {pi0}"] = pi0, {"default": ours(trials)} | _published(trials[:500], "pinned") | peers(trials[:500])
    published = {
        "lpo": (14.5, 13.6, 13.7, 9.5),
        "loo": (13.9, 13.4, 12.5, 8.9),
        "smoother": (26.2, 36.2, 43.1, 30.8),
        "bootstrap": (20.9, 33.3, 43.4, 39.6),
        "abh": (1500, 760, 95.5, 24.1),
    }
    _show(cases, _mse, published)


def table_5_3(n_trials, rng):
    """Mean square error × 10⁴; the U shape. All but the default stop at the thesis's 200 trials"""
    cases = {}
    for pi0 in (0.25, 0.5, 0.7, 0.8, 0.9):
        trials = draw(simulate_u_shape, n_trials, rng, pi0=pi0)
        cases[f"π₀ {pi0}"] = pi0, {"default": ours(trials)} | _published(trials[:200], "free") | peers(trials[:200])
    published = {
        "lpo": (70, 60, 50, 40, 20),
        "loo": (70, 80, 70, 60, 30),
        "smoother": (5600, 2500, 900, 400, 100),
        "bootstrap": (1870, 840, 300, 100, 30),
        "abh": (2100, 1000, 400, 200, 60),
    }
    _show(cases, _mse, published)


def _usual(n_trials, rng, **design):
    trials = draw(simulate_p_values, n_trials, rng, **design)
    return {"default": ours(trials)} | _published(trials, "pinned")


def _published(trials, literal_shape):
    return {
        "lpo": ours(trials, method="literal", shape=literal_shape),
        "loo": ours(trials, method="loo", shape=literal_shape),
        "storey": ours(trials, method="storey"),
    }


def _bias(errors):
    return f"{100 * errors.mean():.2f}"


def _mse(errors):
    return f"{1e4 * (errors**2).mean():.1f}"


def _show(cases, measure, published):
    rows = {}
    for at, (pi0, estimates) in enumerate(cases.values()):
        for method, values in estimates.items():
            failed = np.isnan(values)
            cell = beside(measure(values[~failed] - pi0), published[method][at] if method in published else None)
            rows.setdefault(method, [_LABELS[method]]).append(cell + f", {failed.sum()} failed" * bool(failed.any()))
    print_table(("Estimator", *cases), rows.values())
