"""Managing API keys, straight in the database that the settings name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from segfold.app.settings import read_settings
from segfold.app.storage import keys
from segfold.app.storage.database import close_database, describe_database, open_database
from segfold.core.errors import InputError


def create_key(project: str = keys.DEFAULT_PROJECT, name: str = "") -> tuple[str, str]:
    """The new key, which can be seen only this once, and the name of the database that holds its hash."""
    if not re.fullmatch(r"\w[\w .-]{0,63}", project):
        raise InputError("A project's name is up to 64 letters, digits, spaces, dots and dashes.", field="project")
    with _database() as engine:
        return keys.create_key(engine, project, name), describe_database(engine)


def list_keys() -> list[keys.Key]:
    with _database() as engine:
        return keys.list_keys(engine)


def revoke_key(key_id: str) -> None:
    with _database() as engine:
        if not keys.revoke_key(engine, key_id):
            raise InputError("No key has that id. `segfold keys list` shows the ids.")


@contextmanager
def _database() -> Iterator[sa.Engine]:
    engine = open_database(read_settings().database_url)
    try:
        yield engine
    finally:
        close_database(engine)
