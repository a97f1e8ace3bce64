"""The callbacks that are owed. A job's row is its own outbox, so ending the job and owing the call are one write."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from segfold.app.storage.dialects import clock, reading
from segfold.app.storage.jobs import ACTIVE, COLUMNS, JobRow, first
from segfold.app.storage.tables import jobs


def any_due(engine: sa.Engine) -> bool:
    with reading(engine) as connection:
        return connection.scalar(_due(engine).limit(1)) is not None


def hold_due(connection: sa.Connection, seconds: float, limit: int) -> Sequence[sa.Row[str, str, str, int]]:
    """The callbacks that have waited longest. Should nothing come of it, they are due again after `seconds`."""
    due = _due(connection.engine).limit(limit).with_for_update(skip_locked=True)
    holding = jobs.update().where(jobs.c.number.in_(due)).values(callback_due=clock(connection.engine) + seconds)
    return connection.execute(holding.returning(*jobs.c["id", "project", "callback_url", "callback_attempts"])).all()


def start(engine: sa.Engine, job_id: str, attempt: int, hold_seconds: float) -> JobRow | None:
    """Count an attempt, and let no other fall due for a while. None if it has been made, or is no longer owed."""
    is_next = (jobs.c.id == job_id, jobs.c.callback_status == "pending", jobs.c.callback_attempts == attempt - 1)
    starting = (
        jobs.update().where(*is_next).values(callback_due=clock(engine) + hold_seconds, callback_attempts=attempt)
    )
    with engine.begin() as connection:
        return first(connection.execute(starting.returning(*COLUMNS)))


def postpone(engine: sa.Engine, job_id: str, seconds: float) -> None:
    _update_pending(engine, job_id, callback_due=clock(engine) + seconds)


def settle(engine: sa.Engine, job_id: str, status: str) -> None:
    _update_pending(engine, job_id, callback_due=None, callback_status=status)


def give_up_endpoint(engine: sa.Engine, job: JobRow) -> None:
    """Fail all that the job's project owes to its URL, for unfinished jobs too."""
    owed = jobs.update().where(
        jobs.c.project == job.project,
        jobs.c.callback_url == job.callback_url,
        sa.or_(jobs.c.callback_due >= 0, jobs.c.status.in_(ACTIVE)),
    )
    with engine.begin() as connection:
        connection.execute(owed.values(callback_due=None, callback_status="failed"))


def count_owed(engine: sa.Engine) -> int:
    with reading(engine) as connection:
        return connection.execute(sa.select(sa.func.count()).where(jobs.c.callback_due >= 0)).scalar_one()


def _due(engine: sa.Engine) -> sa.Select[Any]:
    return sa.select(jobs.c.number).where(jobs.c.callback_due <= clock(engine)).order_by(jobs.c.callback_due)


def _update_pending(engine: sa.Engine, job_id: str, **values: object) -> None:
    with engine.begin() as connection:
        connection.execute(jobs.update().where(jobs.c.id == job_id, jobs.c.callback_status == "pending").values(values))
