"""What a server and a worker both do before they take work."""

import logging
import sys
import time

from segfold.app.analyses.compilation import announcing_compilation
from segfold.app.analyses.registry import ANALYSES
from segfold.app.jobs.logs import configure_logging
from segfold.app.jobs.service import Service, open_service
from segfold.app.settings import read_settings

log = logging.getLogger(__name__)


def start_process() -> Service:
    settings = read_settings()
    configure_logging(settings.log_level)
    # A short request takes the GIL many times, and by default waits 5 ms each time that a job has it.
    sys.setswitchinterval(0.001)
    return open_service(settings)


def warm_up() -> None:
    """Load every kernel, so that no request waits for one."""
    started = time.monotonic()
    with announcing_compilation(log.warning):
        for analysis in ANALYSES.values():
            analysis.warm_up()
    log.info("Engine loaded", extra={"seconds": round(time.monotonic() - started, 2)})
