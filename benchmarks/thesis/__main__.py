"""Reproduce the thesis's tables. Its own figures are in brackets. R's columns need qvalue and fdrtool."""

import argparse

import numpy as np

from benchmarks.thesis import heavisine, pi0_accuracy, pi0_errors, pi0_guards

# Each table, and its number of trials.
TABLES = {
    "4.1": (pi0_accuracy.table_4_1, 250),
    "5.1": (pi0_accuracy.table_5_1, 500),
    "5.2": (pi0_accuracy.table_5_2, 1000),
    "5.3": (pi0_accuracy.table_5_3, 1000),
    "5.4-5.5": (pi0_errors.tables_5_4_and_5_5, 500),
    "default": (pi0_errors.default_method, 200),
    "awkward": (pi0_errors.awkward_tables, 1),
    "real": (pi0_errors.real_tables, 1),
    "dependent": (pi0_guards.dependent_tests, 1000),
    "truncated": (pi0_guards.truncated_lists, 500),
    "7.1": (heavisine.table_7_1, 300),
    "7.11": (heavisine.table_7_11, 100),
    "7.12": (heavisine.table_7_12, 100),
}

parser = argparse.ArgumentParser(prog="python -m benchmarks.thesis", description=__doc__)
parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
parser.add_argument("--trials", type=int, help="by default, 100 to 1,000 for each case")
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()
for name in arguments.tables:
    table, n_trials = TABLES[name]
    print(f"{name}: {table.__doc__}", flush=True)
    table(arguments.trials or n_trials, np.random.default_rng(arguments.seed))
