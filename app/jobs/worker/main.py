"""A worker: it runs jobs, and shares the upkeep of the queue with every other worker."""

import logging
import math
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

from segfold.app.jobs.callbacks import deliver_next
from segfold.app.jobs.queue import LARGE, SMALL
from segfold.app.jobs.service import Service
from segfold.app.jobs.startup import running_service, warm_up
from segfold.app.jobs.worker.child_process import ParentLink
from segfold.app.jobs.worker.recovery import Recovery
from segfold.app.jobs.worker.runner import WATCH_SECONDS, Runner
from segfold.app.storage import jobs
from segfold.app.storage.dialects import UNAVAILABLE, relay_notifications
from segfold.app.storage.tables import now

log = logging.getLogger(__name__)

# A few, so that one receiver that does not answer holds up no other.
_CALLBACK_THREADS = 3
# Where they share cores, requests and the database go before jobs.
_NICENESS = 5
_LOOK_SECONDS = 0.025
# Taking several tickets costs the queue little more than taking one, so in a stream of jobs they are let gather.
_GATHER_SECONDS = 0.025


def run_worker(parent: ParentLink | None) -> None:
    """Work until SIGTERM or SIGINT. `parent` is given to the worker of `segfold serve`."""
    os.nice(_NICENESS)
    with running_service() as service:
        if parent:
            service = replace(service, job_queued=parent.job_queued)
        warm_up()
        stop = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stop.set())
        with _working(service):
            if parent:
                parent.report_ready(service.job_ended)
            stop.wait()


@contextmanager
def _working(service: Service) -> Iterator[None]:
    """Run jobs in background threads. On leaving, those that do not end soon go back to the queue."""
    settings = service.settings
    worker_id = f"{socket.gethostname()}-{uuid4().hex[:12]}"
    runner = Runner(service)
    recovery = Recovery(service, worker_id, runner)
    recovery.renew_lease()
    service.queue.consume(worker_id, runner.run)
    stopped = threading.Event()
    _repeat(recovery.renew_lease, settings.lease_seconds / 6, stopped)
    _repeat(recovery.sweep, min(1, settings.lease_seconds / 4), runner.closing)
    relay_notifications(service.engine, "job_queued", service.job_queued)
    _repeat(lambda: _wake_lanes(service, runner), _LOOK_SECONDS, runner.closing)
    _repeat(runner.watch, WATCH_SECONDS, stopped)
    _repeat(lambda: _delete_expired(service), 5, runner.closing)
    for _ in range(_CALLBACK_THREADS):
        _repeat(lambda: deliver_next(service), 0.5, runner.closing)
    log.info("Worker ready", extra={"worker": worker_id})
    try:
        yield
    finally:
        runner.closing.set()
        service.queue.stop_consuming(math.ceil(settings.shutdown_seconds) if runner.tickets() else 0)
        stopped.set()
        runner.interrupt()
        try:
            recovery.hand_back()
        except UNAVAILABLE:
            log.warning("The database is unavailable; unfinished jobs will be recovered when the lease has run out")
        log.info("Worker stopped", extra={"worker": worker_id})


def _wake_lanes(service: Service, runner: Runner) -> bool:
    """Our look at the jobs costs a tenth of the queue's own poll, so it can be frequent."""
    if not service.job_queued.is_set() and jobs.any_queued(service.engine):
        # The small lane has left it, so it may well be large.
        service.queue.wake(LARGE)
    elif not service.job_queued.wait(_LOOK_SECONDS):
        return True
    service.job_queued.clear()
    service.queue.wake(SMALL)
    time.sleep(_GATHER_SECONDS)
    if runner.tickets():
        time.sleep(_GATHER_SECONDS)
    return True


def _delete_expired(service: Service) -> bool:
    days = service.settings.retention_days
    expired = jobs.finished_before(service.engine, now() - timedelta(days=days), limit=100) if days else []
    for job_id in expired:
        jobs.delete(service.engine, job_id)
        log.info("Job deleted at the end of its retention", extra={"job_id": job_id})
    return bool(expired)


def _repeat(chore: Callable[[], bool | None], seconds: float, until: threading.Event) -> None:
    """Do a chore in a thread of its own, at intervals, or at once when it says that there is more to do."""

    def loop() -> None:
        pause = seconds
        while not until.wait(pause):
            try:
                pause = 0 if chore() else seconds
            except Exception:
                log.warning("A worker's chore failed and will be tried again", exc_info=True)
                pause = max(seconds, 1)

    threading.Thread(target=loop, daemon=True).start()
