"""Breakpoints, calls and intervals against the truth of simulated genomes."""

import numpy as np

from benchmarks.measure import print_table, run_parts
from benchmarks.segmentation.segmenters import COMMANDS, run_peer, run_segfold
from segfold.core import segment
from segfold.core.segmentation.calling.calls import calls_of
from segfold.core.segmentation.settings import Settings
from segfold.core.segmentation.simulation import simulate_genome

NOISES = ("plain", "hetero", "wavy")
# Probes, noise, events tried and genomes.
CASES = [
    *((180_000, noise, 80, 3) for noise in NOISES),
    (20_000, "wavy", 80, 6),
    (180_000, "plain", 4000, 1),
    (180_000, "wavy", 0, 3),
]


def genomes(seed, probes, noise, events, count):
    return [simulate_genome(probes, seed + offset, noise, events) for offset in range(count)]


def against_peers(seed):
    rows = []
    for case in CASES:
        batch = genomes(seed, *case)
        outcomes = [list(map(run_segfold, batch)), *([run_peer(name, genome) for genome in batch] for name in COMMANDS)]
        cells = [f"{sum(one.errors for one in runs):,} ({sum(one.found for one in runs):,})" for runs in outcomes]
        rows.append([f"{case[3]} × {case[0]:,}, {case[1]}", sum(len(one.breakpoints()) for one in batch), *cells])
    print_table(["Errors (found)", "True breakpoints", "segfold", *COMMANDS], rows)


def against_the_exact_search(seed):
    batch = [genome for noise in NOISES for genome in genomes(seed, 60_000, noise, 80, 3)]
    rows = [
        [
            confirm,
            *(sum(run_segfold(one, confirm=confirm, exact=exact).errors for one in batch) for exact in (False, True)),
        ]
        for confirm in (True, False)
    ]
    print_table(["Errors on 9 × 60,000, confirmed", "Screened", "Exact"], rows)


def right_calls(genome, result):
    """For each probe, whether its call is that of its true level."""
    levels, probe_levels = np.unique(genome.levels, return_inverse=True)
    truth = calls_of(levels, levels != 0, levels != 0, Settings())[probe_levels]
    return truth == np.repeat([one.call for one in result.segments], [one.n_probes for one in result.segments])


def covered_breakpoints(genome, result):
    """For each reported breakpoint, whether its interval holds a true one."""
    true = genome.breakpoints()
    places = [genome.positions[true[genome.chromosomes[true] == cut.chromosome]] for cut in result.breakpoints]
    return [
        any((cut.interval_start < near) & (near <= cut.interval_end))
        for cut, near in zip(result.breakpoints, places, strict=True)
    ]


def calls_and_intervals(seed):
    rows = {}
    for noise in NOISES:
        tallies = {}
        for genome in genomes(seed, 180_000, noise, 80, 20):
            result = segment(genome.values, genome.chromosomes, genome.positions)
            right, kinds = right_calls(genome, result), np.full(len(genome.values), "neutral", dtype=object)
            for event in genome.events:
                inside = (genome.positions >= event.start) & (genome.positions <= event.end)
                kinds[inside & (genome.chromosomes == event.chromosome)] = event.kind
            for kind in set(kinds):
                tallies.setdefault(f"Probes rightly called: {kind}", []).extend(right[kinds == kind])
            tallies.setdefault("Probes rightly called", []).extend(right)
            tallies.setdefault("95% intervals that hold a true breakpoint", []).extend(
                covered_breakpoints(genome, result)
            )
        normals = (segment(one.values, one.chromosomes) for one in genomes(seed, 180_000, noise, 0, 100))
        tallies["Normal genomes with no call"] = [result.qc.fraction_altered == 0 for result in normals]
        for name, tally in tallies.items():
            rows.setdefault(name, [name]).append(f"{np.mean(tally):.2%}")
    print_table(["180,000 probes", *NOISES], sorted(rows.values()))


if __name__ == "__main__":
    run_parts(__doc__, {"peers": against_peers, "calls": calls_and_intervals, "exact": against_the_exact_search})
