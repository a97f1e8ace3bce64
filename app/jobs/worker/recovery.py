"""Giving unfinished jobs a new ticket when theirs can no longer finish them.

The new ticket also shuts out the old worker, should it turn out to be alive. Attempts are counted in the job's row,
when it starts: the queue's own count would charge a crash to the jobs that were only waiting for their turn.
"""

import logging
import time
from uuid import uuid4

from segfold.app.jobs.service import Service
from segfold.app.storage import jobs, workers
from segfold.app.storage.jobs import JobRow

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


class Recovery:
    def __init__(self, service: Service, worker_id: str) -> None:
        self._service = service
        self._worker_id = worker_id
        self._renewed_at = self._in_touch_since = time.monotonic()
        self._idle: set[str] = set()

    def renew_lease(self) -> None:
        workers.renew_lease(self._service.engine, self._worker_id, self._service.settings.lease_seconds)
        if self._out_of_touch():
            self._in_touch_since = time.monotonic()
        self._renewed_at = time.monotonic()

    def sweep(self) -> None:
        queue = self._service.queue
        self._reissue(self._abandoned(queue.taken()))
        # Nearly all of these only need clearing away. The others are retries whose process died.
        self._reissue(queue.finished())

    def hand_back(self) -> None:
        """Return this worker's jobs to the queue. Being shut down does not count as an attempt."""
        ours = [ticket for ticket, worker in self._service.queue.taken().items() if worker == self._worker_id]
        self._reissue(ours, blameless=True)
        workers.remove(self._service.engine, self._worker_id)

    def _abandoned(self, taken: dict[str, str | None]) -> list[str]:
        # After an outage every lease has run out, so the other workers get time to renew theirs.
        settling = time.monotonic() - self._in_touch_since < self._service.settings.lease_seconds / 2
        if not taken or settling or self._out_of_touch():
            self._idle = set()
            return []
        alive = workers.alive(self._service.engine) | {self._worker_id}
        # A ticket of ours with no thread, twice in a row: the queue failed to start it, or to record its end.
        idle = {ticket for ticket, worker in taken.items() if worker == self._worker_id} - self._service.queue.running()
        stuck, self._idle = idle & self._idle, idle
        return [ticket for ticket, worker in taken.items() if worker not in alive or ticket in stuck]

    def _out_of_touch(self) -> bool:
        return time.monotonic() - self._renewed_at > self._service.settings.lease_seconds / 2

    def _reissue(self, tickets: list[str], blameless: bool = False) -> None:
        if tickets:
            for job in jobs.held_by(self._service.engine, tickets):
                self._retry_or_fail(job, job.attempts - (blameless and job.status == "running"))
            self._service.queue.discard(tickets)

    def _retry_or_fail(self, job: JobRow, attempts: int) -> None:
        ticket = uuid4().hex
        with self._service.engine.begin() as connection:
            if attempts >= MAX_ATTEMPTS:
                reason = f"Its worker died on each of {attempts} tries. The job may need more memory than a worker has."
                if jobs.end(connection, job.ticket, "failed", reason):
                    log.error("Job given up", extra={"job_id": job.id, "attempts": attempts})
            elif jobs.requeue(connection, job.ticket, ticket, attempts):
                self._service.queue.enqueue_job(connection, ticket, job.input["n_values"], is_retry=attempts > 0)
                log.warning("Job queued again", extra={"job_id": job.id, "attempts": attempts})
