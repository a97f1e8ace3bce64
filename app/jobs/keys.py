"""Managing API keys, straight in the database that the settings name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from segfold.app.settings import read_settings
from segfold.app.storage import access
from segfold.app.storage.database import open_database
from segfold.core.errors import InputError


def create_key(project: str = access.DEFAULT_PROJECT, name: str = "") -> str:
    """The new key. Only its hash is stored, so this is the one time that it can be seen."""
    if not re.fullmatch(r"\w[\w .-]{0,63}", project):
        raise InputError("A project's name is up to 64 letters, digits, spaces, dots and dashes.", field="project")
    with _database() as engine:
        return access.create_key(engine, project, name)


def list_keys() -> list[access.Key]:
    with _database() as engine:
        return access.list_keys(engine)


def revoke_key(key_id: str) -> None:
    with _database() as engine:
        if not access.revoke_key(engine, key_id):
            raise InputError("No key has that id. `segfold keys list` shows the ids.")


@contextmanager
def _database() -> Iterator[sa.Engine]:
    engine = open_database(read_settings().database_url)
    try:
        yield engine
    finally:
        engine.dispose()
