"""PostgreSQL's word, from a trigger on the table of jobs, that some process has queued or ended one.

A notice only spares the wait for the next poll, so losing one does no harm.
"""

import threading
import time
from contextlib import suppress
from typing import Any, Literal

import sqlalchemy as sa

from segfold.app.storage.dialects import UNAVAILABLE, is_sqlite, reading


def relay_notices(engine: sa.Engine, channel: Literal["job_queued", "job_ended"], event: threading.Event) -> None:
    """Set the event at each notice, for as long as the process lives."""

    def listen() -> None:
        with reading(engine) as connection:
            listener: Any = connection.connection.driver_connection
            connection.exec_driver_sql(f"LISTEN {channel}")
            try:
                for _ in listener.notifies():
                    event.set()
            finally:
                connection.invalidate()

    def keep_listening() -> None:
        while True:
            with suppress(*UNAVAILABLE, engine.dialect.loaded_dbapi.Error):
                listen()
            time.sleep(1)

    if not is_sqlite(engine):
        threading.Thread(target=keep_listening, daemon=True).start()
