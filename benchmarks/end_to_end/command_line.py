"""Time whole `segfold` processes against DNAcopy's: `python -m benchmarks.end_to_end.command_line [FILE...]`.

Each file has columns up to `position`, and then the samples. Without any, simulated genomes are used.
"""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks.measure import PEERS, SEGFOLD, print_table, run_process

SIZES = [18_000, 1_000_000]
LONGEST_REPEATED_SECONDS = 5


def best_cost(argv):
    costs = [run_process(argv)]
    if costs[0].seconds < LONGEST_REPEATED_SECONDS:
        costs += [run_process(argv) for _ in range(4)]
    return min(costs, key=lambda cost: cost.seconds)


def simulated(folder, size):
    path = folder / f"{size}-probes.tsv"
    run_process([SEGFOLD, "simulate", "--noise", "wavy", "--size", size, "--seed", random.randrange(10**6), "-o", path])
    return path


def compare(path, output):
    command = [SEGFOLD, "segment", path, "-o", output]
    # The first run may compile.
    run_process(command)
    ours, peer = best_cost(command), best_cost(["Rscript", PEERS / "cbs.R", path, output])
    return [f"segment {path.name}", ours.seconds, ours.peak_bytes // 10**6, peer.seconds, peer.seconds / ours.seconds]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    files = parser.parse_args().files
    rows = []
    for arguments in (["--help"], ["segment", "--help"]):
        cost = best_cost([SEGFOLD, *arguments])
        rows.append([" ".join(arguments), cost.seconds, cost.peak_bytes // 10**6, "", ""])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows += [compare(path, folder / "out.seg") for path in files or [simulated(folder, size) for size in SIZES]]
    print_table(["segfold", "Seconds", "Peak MB", "DNAcopy seconds", "Times faster"], rows)


if __name__ == "__main__":
    main()
