"""What a new installation waits for: the one compilation, and the first request after the server is ready."""

import os
import tempfile
import time
from functools import partial

from benchmarks.end_to_end.interfaces import KINDS, SMALL, over_http, simulated
from benchmarks.measure import best_seconds, print_table, run_parts
from tests.support.processes import Lab


def first_start(seed):
    files = [simulated(what, seed)(SMALL) for what in ("profile", "p-values", "values")]
    rows = []
    with tempfile.TemporaryDirectory() as folder, Lab(folder) as lab:
        os.environ["NUMBA_CACHE_DIR"] = folder
        for start in ("First, compiling", "Later"):
            started = time.perf_counter()
            server = lab.serve()
            row = [start, time.perf_counter() - started]
            for (kind, (_, _, export)), file in zip(KINDS.items(), files, strict=True):
                row.append(best_seconds(partial(over_http, server.http, kind, file, {}, export), 1))
            rows.append(row)
            server.terminate()
    print_table(["Start", "Seconds until ready", *(f"First {kind} job, s" for kind in KINDS)], rows)


if __name__ == "__main__":
    run_parts(__doc__, {"server": first_start})
