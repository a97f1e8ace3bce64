"""segfold and its peers behind one call, each on a simulated genome."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from benchmarks.formats.reader_files import genome_table
from benchmarks.measure import PEERS, best_seconds, run_process
from benchmarks.segmentation.scoring import count_found, cuts_between, cuts_of
from segfold.core import segment

_PEER_PYTHON = [Path(__file__).parents[2] / ".peers/bin/python", PEERS / "python_segmenters.py"]
COMMANDS = {
    "DNAcopy": ["Rscript", PEERS / "cbs.R"],
    "ruptures PELT": [*_PEER_PYTHON, "pelt"],
    "CNVkit haar": [*_PEER_PYTHON, "haar"],
}


@dataclass(frozen=True)
class Outcome:
    """`seconds` leaves out reading and writing. An error is a missed or a false breakpoint."""

    seconds: float
    found: int
    errors: int


def _outcome(genome, seconds, cuts):
    true = genome.breakpoints()
    found = count_found(true, cuts)
    return Outcome(seconds, found, len(true) + len(cuts) - 2 * found)


def run_segfold(genome, repeats=1, **options):
    results = []
    seconds = best_seconds(
        lambda: results.append(segment(genome.values, genome.chromosomes, genome.positions, **options)), repeats
    )
    return _outcome(genome, seconds, cuts_of(results[0]))


def peer_segments(name, genome):
    """The seconds that a peer took, and its segments in SEG's columns."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "probes.tsv"), Path(folder, "out.seg")
        source.write_bytes(genome_table(genome))
        seconds = float(run_process([*COMMANDS[name], source, target]).stdout)
        segments = pl.read_csv(target, separator="\t", infer_schema=False)
    # R writes 100000 as 1e+05.
    whole = pl.col("^(loc.start|loc.end|num.mark)$").cast(pl.Float64).cast(pl.Int64)
    return seconds, segments.with_columns(whole, pl.col("^seg.mean$").cast(pl.Float64))


def run_peer(name, genome):
    seconds, segments = peer_segments(name, genome)
    return _outcome(genome, seconds, cuts_between(segments["chrom"], segments["num.mark"].to_numpy()))
