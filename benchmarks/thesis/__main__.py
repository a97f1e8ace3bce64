"""Reproduce the thesis's tables. Its own figures are in brackets. R's columns need qvalue and fdrtool."""

import argparse

import numpy as np

from benchmarks.thesis import pi0_accuracy, pi0_errors

TABLES = {
    "4.1": pi0_accuracy.table_4_1,
    "5.1": pi0_accuracy.table_5_1,
    "5.2": pi0_accuracy.table_5_2,
    "5.3": pi0_accuracy.table_5_3,
    "5.4-5.5": pi0_errors.tables_5_4_and_5_5,
    "default": pi0_errors.default_method,
    "awkward": pi0_errors.awkward_tables,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks.thesis", description=__doc__)
parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
parser.add_argument("--trials", type=int, default=1000)
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()
for name in arguments.tables:
    print(f"{name}: {TABLES[name].__doc__}", flush=True)
    TABLES[name](arguments.trials, np.random.default_rng(arguments.seed))
