"""The callbacks that are owed. A job's row is its own outbox, so ending the job and owing the call are one write."""

import sqlalchemy as sa

from segfold.app.storage.dialects import clock, reading
from segfold.app.storage.jobs import COLUMNS, JobRow, first
from segfold.app.storage.tables import jobs


def take_due(engine: sa.Engine, hold_seconds: float) -> JobRow | None:
    """Count an attempt at the callback that has waited longest, and keep other workers off it for a while."""
    is_due = jobs.c.callback_due <= clock(engine)
    with engine.begin() as connection:
        number = connection.scalar(sa.select(jobs.c.number).where(is_due).order_by(jobs.c.callback_due).limit(1))
        if number is None:
            return None
        hold = {"callback_due": clock(engine) + hold_seconds, "callback_attempts": jobs.c.callback_attempts + 1}
        taking = jobs.update().where(jobs.c.number == number, is_due).values(hold)
        return first(connection.execute(taking.returning(*COLUMNS)))


def postpone(engine: sa.Engine, job_id: str, seconds: float) -> None:
    _update_pending(engine, job_id, callback_due=clock(engine) + seconds)


def settle(engine: sa.Engine, job_id: str, status: str) -> None:
    _update_pending(engine, job_id, callback_due=None, callback_status=status)


def count_owed(engine: sa.Engine) -> int:
    with reading(engine) as connection:
        return connection.execute(sa.select(sa.func.count()).where(jobs.c.callback_due >= 0)).scalar_one()


def _update_pending(engine: sa.Engine, job_id: str, **values: object) -> None:
    with engine.begin() as connection:
        connection.execute(jobs.update().where(jobs.c.id == job_id, jobs.c.callback_status == "pending").values(values))
