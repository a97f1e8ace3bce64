"""Run π₀ estimators, ours and R's, over simulated tables."""

import io
import shutil
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import PEERS, run_process
from segfold.core import estimate_pi0

M = 1000


def draw(simulate, n_trials, rng, m=M, **design):
    return [simulate(m, rng, **design) for _ in range(n_trials)]


def ours(trials, **settings):
    return np.array([estimate_pi0(trial.p_values, **settings).pi0 for trial in trials])


def peers(trials):
    """Each R method's estimates, with NaN where it failed. Without R there are none."""
    if not shutil.which("Rscript"):
        return {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "p.bin"
        np.concatenate([trial.p_values for trial in trials]).tofile(path)
        output = run_process(["Rscript", PEERS / "pi0_estimates.R", path, trials[0].p_values.size]).stdout
    return {
        column.name: column.cast(pl.Float64).to_numpy()
        for column in pl.read_csv(io.StringIO(output), infer_schema=False)
    }


def error_shares(trial, rejected):
    """The share of the rejections that are nulls, and the share of the alternatives that are not rejected."""
    found = np.count_nonzero(rejected & ~trial.is_null)
    return (rejected.sum() - found) / max(rejected.sum(), 1), 1 - found / max(np.count_nonzero(~trial.is_null), 1)


def with_error(samples, scale=100, digits=1):
    """The mean and its standard error."""
    samples = scale * np.asarray(samples)
    return f"{samples.mean():.{digits}f} ± {samples.std() / np.sqrt(samples.size):.{digits}f}"


def beside(our_figure, published):
    return our_figure if published is None else f"{our_figure} ({published:g})"
