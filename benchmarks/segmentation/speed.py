"""`segment()` against its peers, and how its time and memory grow."""

import tracemalloc
from functools import partial

import numpy as np

from benchmarks.measure import best_seconds, print_table, run_parts
from benchmarks.segmentation.segmenters import COMMANDS, run_peer, run_segfold
from segfold.core import segment, segment_samples
from segfold.core.segmentation.simulation import simulate_genome

# Probes, noise and events tried.
CASES = [(180_000, "wavy", 80), (180_000, "plain", 4000), (1_000_000, "wavy", 80), (2_700_000, "wavy", 80)]


def against_peers(seed):
    rows = []
    for probes, noise, events in CASES:
        genome = simulate_genome(probes, seed, noise, events)
        ours, peers = run_segfold(genome, repeats=5), [run_peer(name, genome) for name in COMMANDS]
        cells = [f"{peer.seconds:.3g} s, {peer.seconds / ours.seconds:.3g}×, {peer.errors:,}" for peer in peers]
        rows.append([f"{probes:,}, {noise}", len(genome.breakpoints()), f"{ours.seconds:.3f} s, {ours.errors}", *cells])
    print_table(
        ["Probes", "True breakpoints", "segfold: time, errors", *(f"{name}: time, ratio, errors" for name in COMMANDS)],
        rows,
    )


def cost_per_probe(run, probes):
    """tracemalloc sees numba's arrays as well as numpy's."""
    seconds = best_seconds(run, 2)
    tracemalloc.start()
    run()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{1e9 * seconds / probes:.0f} ns, {peak_bytes / probes:.0f} B"


def growth(seed):
    sizes = (270_000, 2_700_000, 27_000_000)
    rows = {}
    for probes in sizes:
        for name, noise, events in (("plain", "plain", 80), ("wavy", "wavy", 80), ("shattered", "wavy", probes // 100)):
            genome = simulate_genome(probes, seed, noise, events)
            run = partial(segment, genome.values, genome.chromosomes, genome.positions)
            rows.setdefault(name, [name]).append(cost_per_probe(run, probes))
    print_table(["Time and peak memory a probe", *(f"{probes:,}" for probes in sizes)], rows.values())


def awkward_noise(seed):
    """One chromosome of values that no array gives, where a search is likeliest to turn quadratic."""
    rng = np.random.default_rng(seed)
    kinds = {
        "heavy tails": rng.standard_cauchy,
        "random walk": lambda n: rng.normal(size=n).cumsum(),
        "slow waves": lambda n: np.sin(np.arange(n) / 50) + rng.normal(0, 0.05, n),
        "noise-free ramp": lambda n: np.linspace(0, 1, n),
        "a step every 7 probes": lambda n: np.arange(n) // 7 % 2 + rng.normal(0, 0.01, n),
        "whole numbers": lambda n: rng.normal(0, 0.3, n).round(),
        "a fifth without coverage": lambda n: np.where(rng.random(n) < 0.2, -20, rng.normal(0, 0.2, n)),
        "constant": np.zeros,
    }
    sizes = (10_000, 100_000, 1_000_000)
    rows = [[name, *(cost_per_probe(partial(segment, make(n)), n) for n in sizes)] for name, make in kinds.items()]
    print_table(["Time and peak memory a probe", *(f"{probes:,}" for probes in sizes)], rows)


def batches(seed):
    rows = []
    for samples, probes in ((1, 1_500_000), (50, 30_000), (500, 3000)):
        genomes = [simulate_genome(probes, seed + offset, n_events=10) for offset in range(samples)]
        run = partial(segment_samples, np.array([one.values for one in genomes]), genomes[0].chromosomes)
        one, every = best_seconds(partial(run, threads=1)), best_seconds(run)
        rows.append([f"{samples} × {probes:,}", one, every, one / every])
    print_table(["Samples × probes", "One thread, s", "Every core, s", "Gain"], rows)


if __name__ == "__main__":
    run_parts(__doc__, {"peers": against_peers, "growth": growth, "noise": awkward_noise, "batches": batches})
