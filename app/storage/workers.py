"""Workers' heartbeats."""

import sqlalchemy as sa

from segfold.app.storage.dialects import clock, reading, upsert
from segfold.app.storage.tables import workers


def renew_lease(engine: sa.Engine, worker_id: str, lease_seconds: float) -> None:
    until = clock(engine) + lease_seconds
    renewal = upsert(engine, workers).values(id=worker_id, lease_end=until)
    with engine.begin() as connection:
        connection.execute(renewal.on_conflict_do_update(index_elements=["id"], set_={"lease_end": until}))


def alive(engine: sa.Engine) -> set[str]:
    with reading(engine) as connection:
        return set(connection.scalars(sa.select(workers.c.id).where(workers.c.lease_end > clock(engine))))


def remove(engine: sa.Engine, worker_id: str) -> None:
    """Forget this worker, and any whose lease has run out."""
    with engine.begin() as connection:
        connection.execute(workers.delete().where((workers.c.id == worker_id) | (workers.c.lease_end < clock(engine))))
