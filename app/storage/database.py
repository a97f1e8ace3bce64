"""Connect to SQLite or PostgreSQL, and bring the schema up to date."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from pydantic_core import from_json, to_json
from sqlalchemy.dialects import postgresql, sqlite

from segfold.core.errors import InputError

# A server that is down, a busy file, a full disk, or no free connection: each may pass by itself.
UNAVAILABLE = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.InternalError, sa.exc.TimeoutError)

_MIGRATION_LOCK = int.from_bytes(b"segfold")
_SQLITE_PRAGMAS = (
    "busy_timeout = 30000",
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "journal_size_limit = 67108864",
)
# A process that freezes inside a transaction must not keep its locks for ever.
_POSTGRES_OPTIONS = "-c idle_in_transaction_session_timeout=20s"


def open_database(url: str) -> sa.Engine:
    """An engine on a migrated database."""
    engine = _create_engine(url)
    with migrating(engine), engine.begin() as connection:
        if is_sqlite(engine):
            # The driver opens no transaction for DDL, and a half-made schema could not be resumed.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        command.upgrade(alembic_config(connection), "head")
    return engine


@contextmanager
def migrating(engine: sa.Engine) -> Iterator[None]:
    """Lets one process at a time change the schema, and tells the operator why it cannot."""
    name = engine.url.set(query={}).render_as_string(hide_password=True)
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


def is_sqlite(database: sa.Engine | sa.Connection) -> bool:
    return database.dialect.name == "sqlite"


def is_disk_full(error: BaseException) -> bool:
    cause = getattr(error, "orig", None)
    return getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL" or getattr(cause, "sqlstate", None) == "53100"


def clock(database: sa.Engine | sa.Connection) -> sa.ColumnElement[float]:
    """Seconds since 1970 on the database's clock, the only one that all machines share."""
    if is_sqlite(database):
        return sa.literal_column("((julianday('now') - 2440587.5) * 86400)", sa.Double)
    return sa.literal_column("date_part('epoch', statement_timestamp())", sa.Double)


def upsert(database: sa.Engine | sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can be told what to do on a conflict."""
    return sqlite.insert(table) if is_sqlite(database) else postgresql.insert(table)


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
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_MIGRATION_LOCK))):
            time.sleep(0.1)
        try:
            yield
        finally:
            connection.execute(sa.select(sa.func.pg_advisory_unlock(_MIGRATION_LOCK)))


def _create_engine(text: str) -> sa.Engine:
    url = None
    with suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(text)
    options: dict[str, Any] = {
        "pool_size": 8,
        "max_overflow": 8,
        "pool_use_lifo": True,
        "hide_parameters": True,
        "json_serializer": lambda value: to_json(value, inf_nan_mode="null").decode(),
        "json_deserializer": from_json,
    }
    if url and url.get_backend_name() in ("postgresql", "postgres"):
        url = url.set(drivername="postgresql+psycopg")
        arguments = {"connect_timeout": 5, "options": f"{_POSTGRES_OPTIONS} {url.query.get('options', '')}"}
        return sa.create_engine(url, pool_pre_ping=True, connect_args=arguments, **options)
    if url and url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        engine = sa.create_engine(url, connect_args={"isolation_level": "IMMEDIATE"}, **options)
        sa.event.listen(engine, "connect", _set_pragmas)
        # Many rows to a statement. Row by row, a writer waits for the GIL after each, while it holds the only lock.
        engine.dialect.use_insertmanyvalues_wo_returning = True
        return engine
    raise InputError("SEGFOLD_DATABASE_URL must be like sqlite:///PATH or postgresql://USER:PASSWORD@HOST/DATABASE.")


def _set_pragmas(connection: Any, _record: object) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
