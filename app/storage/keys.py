"""API keys, and the projects they belong to."""

import base64
import hashlib
import secrets
from dataclasses import dataclass, fields
from datetime import datetime

import sqlalchemy as sa

from segfold.app.storage.dialects import reading, upsert
from segfold.app.storage.tables import api_keys, now, projects

# The project of every job on a server that has no keys.
DEFAULT_PROJECT = "default"

_PROJECT_OF_KEY = sa.select(api_keys.c.project).where(
    api_keys.c.digest == sa.bindparam("digest"), api_keys.c.revoked_at.is_(None)
)
_ANY_KEY = sa.select(sa.exists().select_from(api_keys))


@dataclass(frozen=True)
class Key:
    id: str
    project: str
    name: str
    created_at: datetime
    revoked_at: datetime | None


def create_key(engine: sa.Engine, project: str, name: str) -> str:
    """The key itself, which is not stored. It begins with `sf_` and its id."""
    key_id = secrets.token_hex(6)
    key = f"sf_{key_id}_{secrets.token_hex(32)}"
    row = {"id": key_id, "digest": _digest(key), "project": project, "name": name, "created_at": now()}
    with engine.begin() as connection:
        connection.execute(api_keys.insert(), row)
    return key


def list_keys(engine: sa.Engine) -> list[Key]:
    query = sa.select(*(api_keys.c[field.name] for field in fields(Key))).order_by(api_keys.c.created_at)
    with reading(engine) as connection:
        return [Key(*row) for row in connection.execute(query)]


def revoke_key(engine: sa.Engine, key_id: str) -> bool:
    """The row stays, so that revoking the last key does not open the server."""
    revoked_at = sa.func.coalesce(api_keys.c.revoked_at, sa.literal(now(), api_keys.c.revoked_at.type))
    with engine.begin() as connection:
        change = api_keys.update().where(api_keys.c.id == key_id).values(revoked_at=revoked_at)
        return bool(connection.execute(change).rowcount)


def any_key_exists(engine: sa.Engine) -> bool:
    with reading(engine) as connection:
        return bool(connection.scalar(_ANY_KEY))


def project_of_key(engine: sa.Engine, key: str) -> str | None:
    with reading(engine) as connection:
        project: str | None = connection.scalar(_PROJECT_OF_KEY, {"digest": _digest(key)})
    return project


def callback_secret(engine: sa.Engine, project: str) -> str:
    """Each project has its own, made on first use, so that none can sign a message for another."""
    query = sa.select(projects.c.callback_secret).where(projects.c.name == project)
    with engine.begin() as connection:
        if connection.scalar(query) is None:
            secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
            creation = upsert(engine, projects).values(name=project, callback_secret=secret)
            connection.execute(creation.on_conflict_do_nothing())
        return str(connection.scalar(query))


def _digest(key: str) -> str:
    # A key has 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()
