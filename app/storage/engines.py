"""Connections to SQLite and to PostgreSQL."""

import time
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json

from segfold.core.errors import InputError

_SQLITE_PRAGMAS = (
    "busy_timeout = 30000",
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "journal_size_limit = 67108864",
)
# A process that freezes inside a transaction must not keep its locks for ever.
_POSTGRES_OPTIONS = "-c idle_in_transaction_session_timeout=20s"
_TRUSTED_SECONDS = 0.5
_SHARED: dict[str, Any] = {
    "pool_size": 8,
    "max_overflow": 8,
    "pool_use_lifo": True,
    "hide_parameters": True,
    "json_serializer": lambda value: to_json(value, inf_nan_mode="null").decode(),
    "json_deserializer": from_json,
}


def create_engine(text: str) -> sa.Engine:
    url = None
    with suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(text)
    if url and url.get_backend_name() in ("postgresql", "postgres"):
        engine = _postgres_engine(url.set(drivername="postgresql+psycopg"))
    elif url and url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        engine = _sqlite_engine(url)
    else:
        raise InputError("SEGFOLD_DATABASE_URL must be sqlite:///PATH or postgresql://USER:PASSWORD@HOST/DATABASE.")
    # Many rows to a statement. Row by row, a writer waits for the GIL after each, while it holds its locks.
    engine.dialect.use_insertmanyvalues_wo_returning = True
    return engine


def _postgres_engine(url: sa.URL) -> sa.Engine:
    arguments = {"connect_timeout": 5, "options": f"{_POSTGRES_OPTIONS} {url.query.get('options', '')}"}
    engine = sa.create_engine(url, connect_args=arguments, **_SHARED)

    @sa.event.listens_for(engine, "checkout")
    def ping_if_idle(connection: Any, record: Any, _proxy: object) -> None:
        """`pool_pre_ping` would double the round trips of a busy service."""
        now = time.monotonic()
        if now - record.info.get("used", now) > _TRUSTED_SECONDS:
            try:
                engine.dialect.do_ping(connection)
            except engine.dialect.loaded_dbapi.Error as error:
                raise sa.exc.InvalidatePoolError from error
        record.info["used"] = now

    return engine


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(url, connect_args={"isolation_level": "IMMEDIATE"}, **_SHARED)

    @sa.event.listens_for(engine, "connect")
    def set_pragmas(connection: Any, _record: object) -> None:
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine
