"""π₀ with q-values against R's qvalue: in memory, and from file to file. Needs R with qvalue (r-bioc-qvalue)."""

import argparse
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import PEERS, SEGFOLD, best_seconds, print_table, run_process
from segfold.core import estimate_pi0
from segfold.core.pi0.simulation import simulate_z_tests


def in_memory(p_values, folder):
    """Ours includes BH values and local FDR. R is asked for q-values alone."""
    ours = best_seconds(lambda: estimate_pi0(p_values))
    tracemalloc.start()
    estimate_pi0(p_values)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    p_values.tofile(folder / "p.bin")
    theirs = float(run_process(["Rscript", PEERS / "qvalue_speed.R", folder / "p.bin"]).stdout)
    return ours, theirs, peak_bytes


def file_to_file(p_values, folder, column_type=()):
    table = folder / "p.tsv"
    pl.DataFrame({"p": p_values}).write_csv(table, separator="\t")
    ours = run_process([SEGFOLD, "pi0", table, "--format", "tsv", "-o", folder / "ours.tsv"])
    theirs = run_process(["Rscript", PEERS / "qvalue_table.R", table, folder / "theirs.tsv", *column_type])
    return ours.seconds, theirs.seconds, ours.peak_bytes


def main():
    tasks = {"memory": in_memory, "file": file_to_file, "typed-file": partial(file_to_file, column_type=["numeric"])}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 1_000_000, 10_000_000])
    parser.add_argument("--tasks", choices=tasks, nargs="+", default=list(tasks))
    parser.add_argument("--seed", type=int, help="by default, a fresh one")
    arguments = parser.parse_args()
    rows = []
    for m in arguments.sizes:
        p_values = simulate_z_tests(m, np.random.default_rng(arguments.seed)).p_values
        for task in arguments.tasks:
            with tempfile.TemporaryDirectory() as folder:
                ours, theirs, peak_bytes = tasks[task](p_values, Path(folder))
            rows.append((task, f"{m:,}", ours, theirs, theirs / ours, round(peak_bytes / m)))
    print_table(("Task", "P-values", "segfold, s", "qvalue, s", "Times faster", "Peak bytes a p-value"), rows)


if __name__ == "__main__":
    main()
