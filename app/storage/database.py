"""Open a database, and bring its schema up to date."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock

from segfold.app.storage.dialects import UNAVAILABLE, is_sqlite, reading
from segfold.app.storage.engines import create_engine
from segfold.core.errors import InputError

_MIGRATION_LOCK = int.from_bytes(b"segfold")


def open_database(url: str) -> sa.Engine:
    """An engine on a migrated database."""
    engine = create_engine(url)
    with migrating(engine), engine.begin() as connection:
        if is_sqlite(engine):
            # The driver opens no transaction for DDL, and a half-made schema could not be resumed.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        command.upgrade(alembic_config(connection), "head")
    return engine


def close_database(engine: sa.Engine) -> None:
    """Leaves SQLite's data in its one file, which is all that people copy, and none in the write-ahead log."""
    if is_sqlite(engine):
        with suppress(*UNAVAILABLE), engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 2000")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    engine.dispose()


def describe_database(engine: sa.Engine) -> str:
    """Its name in messages, without a password."""
    if is_sqlite(engine):
        return str(Path(str(engine.url.database)).absolute())
    return engine.url.set(query={}).render_as_string(hide_password=True)


@contextmanager
def migrating(engine: sa.Engine) -> Iterator[None]:
    """Lets one process at a time change the schema, and tells the operator why it cannot."""
    name = describe_database(engine)
    try:
        with _file_lock(engine) if is_sqlite(engine) else _advisory_lock(engine):
            yield
    except (sa.exc.DBAPIError, OSError) as error:
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        raise InputError(f"Cannot use the database {name}: {cause}") from None
    except CommandError as error:
        raise InputError(f"The database {name} was written by a newer segfold: {error}") from None


def alembic_config(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "segfold.migrations:")
    return config


@contextmanager
def _file_lock(engine: sa.Engine) -> Iterator[None]:
    with FileLock(f"{engine.url.database}.lock"):
        # Patients' data: a new file is for its owner alone.
        with suppress(FileExistsError):
            Path(str(engine.url.database)).touch(mode=0o600, exist_ok=False)
        yield


@contextmanager
def _advisory_lock(engine: sa.Engine) -> Iterator[None]:
    # Outside any transaction, and never blocking in the server: the queue builds its indexes concurrently, which
    # waits for every open transaction and statement.
    with reading(engine) as connection:
        while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_MIGRATION_LOCK))):
            time.sleep(0.1)
        try:
            yield
        finally:
            connection.execute(sa.select(sa.func.pg_advisory_unlock(_MIGRATION_LOCK)))
