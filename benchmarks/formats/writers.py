"""Time every writer at a small, the usual and ten times the usual size: `python -m benchmarks.formats.writers`.

The peer of the table writer is polars' own, which does nothing to keep text from becoming a formula.
"""

import tempfile
from functools import partial

import numpy as np
import polars as pl

from benchmarks.formats.reader_files import genome_table
from benchmarks.measure import best_seconds, print_table, run_parts
from segfold.app.analyses.segmentation import SEGMENTATION
from segfold.app.formats.writers.tsv import write_tsv
from segfold.app.formats.writers.xlsx import write_xlsx
from segfold.app.models.inputs import Source
from segfold.core.monitor import Monitor
from segfold.core.segmentation.simulation import simulate_genome

# Probes and events, which both grow so that the writers of segments have more to do too.
GENOMES = [(2_000, 10), (270_000, 200), (2_700_000, 2_000)]
TSV_ROWS = [10_000, 1_000_000, 10_000_000]
XLSX_ROWS = [1_000, 20_000, 200_000]


def milliseconds(write, repeats=2):
    def to_file():
        with tempfile.TemporaryFile() as out:
            write(out)

    return f"{1000 * best_seconds(to_file, repeats):,.1f}"


def segmented(n_probes, n_events, seed):
    genome = simulate_genome(n_probes, seed, n_events=n_events)
    options = SEGMENTATION.options()
    profile = SEGMENTATION.read(Source(genome_table(genome)), options, None)
    return SEGMENTATION.run(profile, options, Monitor()), lambda: profile


def time_exports(seed):
    runs = [segmented(*size, seed) for size in GENOMES]
    sizes = [
        f"{result.samples[0].n_probes:,} probes, {len(result.samples[0].segments):,} segments" for result, _ in runs
    ]
    print_table(
        ["Format (ms)", *sizes],
        [
            [name, *(milliseconds(partial(export.write, *run)) for run in runs)]
            for name, export in SEGMENTATION.exports.items()
        ],
    )


def results_table(n_rows, seed):
    """Like a table of q-values: the input's columns as text, and ours as numbers."""
    rng = np.random.default_rng(seed)
    given = pl.DataFrame({"id": np.arange(n_rows), "fold": rng.normal(size=n_rows).round(4), "p": rng.random(n_rows)})
    return given.cast(pl.String).with_columns(id="gene" + pl.col("id").cast(pl.String), q=rng.random(n_rows))


def time_tables(seed):
    rows = []
    for n_rows in TSV_ROWS:
        table = results_table(n_rows, seed)
        peer = partial(table.write_csv, separator="\t")
        rows.append(["tsv", f"{n_rows:,}", milliseconds(partial(write_tsv, table)), milliseconds(peer)])
    for n_rows in XLSX_ROWS:
        sheets = {"Sheet": results_table(n_rows, seed)}
        rows.append(["xlsx", f"{n_rows:,}", milliseconds(partial(write_xlsx, sheets), repeats=1), ""])
    print_table(["Table of 4 columns", "Rows", "segfold (ms)", "polars (ms)"], rows)


if __name__ == "__main__":
    run_parts(__doc__, {"exports": time_exports, "tables": time_tables})
