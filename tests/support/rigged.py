"""`segfold` with a segmentation that misbehaves on request, according to the sample's name.

held…     runs until the file `release-NAME` appears, or it is cancelled
deaf…     the same, but takes no notice of being cancelled
poison…   kills its own process
broken…   raises an error that quotes the sample
"""

import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

from segfold.app.analyses.registry import ANALYSES
from segfold.app.cli import main
from segfold.app.jobs.worker import child_process
from segfold.core.monitor import Monitor

REAL = ANALYSES["segmentation"]


def run(profile, options, monitor):
    name = profile.report.samples[0]
    if name.startswith("broken"):
        raise ValueError(f"cannot handle {name}")
    if name.startswith("poison"):
        note("started", name)
        # Time for its neighbours to start, so that they die with it.
        time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGKILL)
    if name.startswith(("held", "deaf")):
        monitor = Monitor() if name.startswith("deaf") else monitor
        note("started", name)
        monitor.progress = 0.5
        try:
            while not Path(f"release-{name}").exists():
                monitor.check()
                time.sleep(0.01)
        finally:
            note("stopped", name)
    return REAL.run(profile, options, monitor)


def note(event, name):
    with Path(f"{event}-{name}").open("a") as events:
        print(os.getpid(), file=events)


if __name__ == "__main__":
    ANALYSES["segmentation"] = replace(REAL, run=run)
    child_process.PROGRAM = [sys.executable, "-m", __spec__.name]
    main()
