"""The durable queue. Only this module knows that it is DBOS.

An entry is called a ticket. It carries only its own id and whether it is a retry, and the job's row names the one
ticket that may run it.
"""

from collections.abc import Callable
from typing import NamedTuple

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowSerializationFormat

from segfold.app.storage.database import migrating


class Lane(NamedTuple):
    name: str
    slots: int


# With a lane of their own, small jobs never wait behind large ones.
SMALL = Lane("small", 8)
LARGE = Lane("large", 2)
RETRIES = Lane("retries", 1)
_LANES = (SMALL, LARGE, RETRIES)
_MOST_VALUES_OF_A_SMALL_JOB = 100_000
# A worker that sees a queued job wakes the lanes between polls.
_POLL_SECONDS = 0.5

_APPLICATION = "segfold"
# Never change these: tickets issued under another version or name would be left in the queue.
_VERSION = "1"
_WORKFLOW = "run_job"
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_BATCH = 500


def lane_for(n_values: int) -> Lane:
    return SMALL if n_values <= _MOST_VALUES_OF_A_SMALL_JOB else LARGE


class Queue:
    def __init__(self, engine: sa.Engine) -> None:
        with migrating(engine):
            DBOS.migrate(engine.url.render_as_string(hide_password=False))
        self._engine = engine
        self._consuming = False
        self._client = DBOSClient(
            system_database_engine=engine,
            application_name=_APPLICATION,
            serializer=DBOSPortableJSONSerializer(),
            retry_connection_errors=False,
        )

    def enqueue(self, connection: sa.Connection, ticket: str, lane: Lane) -> None:
        """Takes effect when the caller's transaction commits."""
        options: EnqueueOptions = {
            "workflow_name": _WORKFLOW,
            "queue_name": lane.name,
            "workflow_id": ticket,
            "app_version": _VERSION,
            "serialization_type": WorkflowSerializationFormat.PORTABLE,
        }
        self._client.enqueue_in_transaction(connection, options, lane is RETRIES)

    def wake(self, lane: Lane) -> None:
        """Spare a worker in this process the wait for its next poll."""
        if self._consuming:
            DBOS.wake_queue(lane.name)

    def taken(self) -> dict[str, str | None]:
        """The worker that has each ticket which has been taken and not finished."""
        entries = self._client.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {entry.workflow_id: entry.executor_id for entry in entries}

    def finished(self) -> list[str]:
        entries = self._client.list_workflows(status=_FINISHED, limit=_BATCH, load_input=False, load_output=False)
        return [entry.workflow_id for entry in entries]

    def discard(self, tickets: list[str]) -> None:
        if tickets:
            self._client.delete_workflows(tickets)

    def consume(self, worker_id: str, run: Callable[[str, bool], None]) -> None:
        """From now on, call `run` in a thread for each ticket that this process takes."""

        @DBOS.workflow(name=_WORKFLOW, serialization_type=WorkflowSerializationFormat.PORTABLE)
        def run_job(is_retry: bool = False) -> None:
            run(str(DBOS.workflow_id), is_retry)

        with migrating(self._engine):
            for lane in _LANES:
                self._client.register_queue(
                    lane.name, worker_concurrency=lane.slots, polling_interval_sec=_POLL_SECONDS
                )
        DBOS(
            config={
                "name": _APPLICATION,
                "system_database_engine": self._engine,
                "application_version": _VERSION,
                "executor_id": worker_id,
                "serializer": DBOSPortableJSONSerializer(),
                "run_migrations": False,
                "log_level": "WARNING",
            }
        )
        DBOS.launch()
        self._consuming = True

    def stop_consuming(self, grace_seconds: int) -> None:
        """Take no more tickets, and wait a while for those that are running."""
        self._consuming = False
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=grace_seconds)
