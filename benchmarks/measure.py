"""Clocks and tables for every benchmark."""

import argparse
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

PEERS = Path(__file__).parent / "peers"
SEGFOLD = str(Path(sys.executable).with_name("segfold"))

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(f"\\n{time.perf_counter() - start} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}", end="")
sys.exit(status)
"""


@dataclass(frozen=True)
class ProcessCost:
    seconds: float
    peak_bytes: int
    stdout: str


def best_seconds(function, repeats=3):
    """The fastest of a few calls, so that neither loading kernels nor a busy moment counts."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(argv):
    """Wall time and peak resident memory of a whole process."""
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, *map(str, argv)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{argv} failed: {done.stderr}")
    stdout, _, cost = done.stdout.rpartition("\n")
    seconds, peak_kilobytes = cost.split()
    return ProcessCost(float(seconds), int(peak_kilobytes) * 1024, stdout)


def print_table(header, rows):
    """Print Markdown, ready for the docs."""
    table = Table(*header, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row))
    Console(width=200, markup=False).print(table)


def run_parts(description, parts):
    """Call the parts that the command line asks for with a seed: a fresh one, unless a run is to be repeated."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}")
    for name in arguments.parts:
        parts[name](arguments.seed)
