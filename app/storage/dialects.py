"""What is said differently to SQLite and to PostgreSQL, and what their errors mean."""

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

# A server that is down, a busy file, a full disk, or no free connection: each may pass by itself.
UNAVAILABLE = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.InternalError, sa.exc.TimeoutError)


def is_sqlite(engine: sa.Engine) -> bool:
    return engine.dialect.name == "sqlite"


def is_disk_full(error: BaseException) -> bool:
    cause = getattr(error, "orig", None)
    return getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL" or getattr(cause, "sqlstate", None) == "53100"


def reading(engine: sa.Engine) -> sa.Connection:
    """A connection with no transaction, which on PostgreSQL would add three round trips to a query."""
    return engine.connect() if is_sqlite(engine) else engine.connect().execution_options(isolation_level="AUTOCOMMIT")


def clock(engine: sa.Engine) -> sa.ColumnElement[float]:
    """Seconds since 1970 on the database's clock, the only one that all machines share."""
    if is_sqlite(engine):
        return sa.literal_column("((julianday('now') - 2440587.5) * 86400)", sa.Double)
    return sa.literal_column("date_part('epoch', statement_timestamp())", sa.Double)


def upsert(engine: sa.Engine, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can be told what to do on a conflict."""
    return sqlite.insert(table) if is_sqlite(engine) else postgresql.insert(table)
