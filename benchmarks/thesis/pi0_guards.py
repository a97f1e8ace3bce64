"""Beyond the thesis: the interval on dependent tests, and which lists are refused as truncated."""

import os
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import ttest_ind_from_stats

from benchmarks.measure import print_table
from segfold.core import estimate_pi0
from segfold.core.errors import InputError
from segfold.core.pi0.interval import design_effect
from segfold.core.pi0.simulation import simulate_p_values, simulate_z_tests
from segfold.core.pi0.truncation import refuse_truncated

SIZES = (20, 50, 200, 1000)


def shuffled_t_tests(folder, n_shuffles, rng):
    """Welch's p-value at each clone of the breast lines, in genome order, after each shuffle of their ER status."""
    read = partial(pl.read_csv, separator="\t", null_values="NA", infer_schema_length=None)
    samples = read(Path(folder, "cohorts/breast_lines.samples.tsv"))
    ratios = read(Path(folder, "cohorts/breast_lines.tsv.gz")).select(samples["sample"].to_list()).to_numpy()
    for _ in range(n_shuffles):
        chosen = rng.permutation((samples["er"] == "positive").to_numpy())
        yield ttest_ind_from_stats(*_moments(ratios[:, chosen]), *_moments(ratios[:, ~chosen]), equal_var=False).pvalue


def _moments(group):
    return np.nanmean(group, axis=1), np.nanstd(group, axis=1, ddof=1), np.isfinite(group).sum(axis=1)


def dependent_tests(n_trials, rng):
    """How often the interval misses a true π₀ of 1, and how often it is widened. Real rows need $SEGFOLD_TEST_DATA"""
    cases = {"Independent, 2,696 tests": [rng.random(2696) for _ in range(n_trials)]}
    if folder := os.environ.get("SEGFOLD_TEST_DATA"):
        shuffles = cases["Breast lines, in genome order"] = list(shuffled_t_tests(folder, n_trials, rng))
        cases["Breast lines, with the rows sorted by p-value"] = list(map(np.sort, shuffles))
    rows = []
    for name, tables in cases.items():
        missed = np.mean([estimate_pi0(table).interval[1] < 1 for table in tables])
        effects = np.array([design_effect(table[~np.isnan(table)]) for table in tables])
        rows.append((name, f"{missed:.1%}", f"{(effects > 1).mean():.1%}", f"{np.median(effects):.1f}"))
    print_table(("Tests", "Misses 1", "Widened", "Median design effect"), rows)


def truncated_lists(n_trials, rng):
    """How often a list of each length is refused"""
    tests = simulate_z_tests(2_000_000, rng).p_values
    pools = {f"Cut at {cutoff:g}": tests[tests < cutoff] for cutoff in (5e-8, 0.001, 0.05, 0.1, 0.5, 0.9)}
    for pi0, effect in (0.8, 3), (0.2, 5), (0.02, 6), (0, 4), (0, 8):
        pools[f"Whole: π₀ {pi0}, effect {effect}"] = simulate_z_tests(200_000, rng, pi0, effect).p_values
    pools["Whole: π₀ 0, Beta(1, 10)"] = simulate_p_values(200_000, rng, 0, 10).p_values
    rows = []
    for name, pool in pools.items():
        refused = ([_is_refused(rng.choice(pool, size, replace=False)) for _ in range(n_trials)] for size in SIZES)
        rows.append((name, *(f"{np.mean(each):.0%}" for each in refused)))
    print_table(("List", *(f"{size:,}" for size in SIZES)), rows)


def _is_refused(p_values):
    try:
        refuse_truncated(p_values)
    except InputError:
        return True
    return False
