"""A job's changes of status. Each is one guarded UPDATE, so that two parties can never both make it."""

from typing import Any

import sqlalchemy as sa

from segfold.app.storage.dialects import reading
from segfold.app.storage.jobs import ACTIVE, COLUMNS, JobRow, first
from segfold.app.storage.tables import jobs, now

_HELD = (jobs.c.ticket == sa.bindparam("held"), sa.or_(*(jobs.c.status == status for status in ACTIVE)))
_UPDATE = jobs.update().where(*_HELD)
# Starting again under the same ticket, after a lost reply from the database, is not another attempt.
_START = _UPDATE.values(
    status="running", attempts=jobs.c.attempts + sa.case((jobs.c.status == "queued", 1), else_=0)
).returning(*COLUMNS)
_OF_TICKETS = sa.select(*COLUMNS).where(jobs.c.ticket.in_(sa.bindparam("tickets")))
_CALLBACK_DUE = sa.case((jobs.c.callback_url.is_not(None), 0.0))
_END = _UPDATE.values(callback_due=_CALLBACK_DUE)


def start(engine: sa.Engine, ticket: str) -> JobRow | None:
    """None if the ticket no longer holds a job."""
    with engine.begin() as connection:
        return first(connection.execute(_START, {"held": ticket, "started_at": now()}))


def report_progress(engine: sa.Engine, ticket: str, progress: float) -> bool:
    """False once the job has been cancelled, deleted or given to another worker."""
    with engine.begin() as connection:
        return bool(connection.execute(_UPDATE, {"held": ticket, "progress": progress}).rowcount)


def end(connection: sa.Connection, ticket: str, status: str, error: str | None = None) -> bool:
    """Also makes the job's callback due. False if the ticket no longer holds a job."""
    values: dict[str, Any] = {"held": ticket, "status": status, "error": error, "finished_at": now()}
    if status == "succeeded":
        values["progress"] = 1.0
    return bool(connection.execute(_END, values).rowcount)


def cancel(engine: sa.Engine, job_id: str) -> None:
    change = jobs.update().where(jobs.c.id == job_id, jobs.c.status.in_(ACTIVE))
    with engine.begin() as connection:
        connection.execute(change.values(status="cancelled", finished_at=now(), callback_due=_CALLBACK_DUE))


def held_by(engine: sa.Engine, tickets: list[str]) -> list[JobRow]:
    """The unfinished jobs of these tickets."""
    with reading(engine) as connection:
        rows = [JobRow(*row) for row in connection.execute(_OF_TICKETS, {"tickets": tickets})]
    return [job for job in rows if job.status in ACTIVE]


def requeue(connection: sa.Connection, ticket: str, new_ticket: str, attempts: int) -> bool:
    values = {"status": "queued", "ticket": new_ticket, "attempts": attempts, "progress": 0.0, "started_at": None}
    return bool(connection.execute(_UPDATE, {"held": ticket, **values}).rowcount)
