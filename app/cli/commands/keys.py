"""`segfold keys`, which works straight on the database that the settings name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from segfold.app.cli.messages import printable, say
from segfold.core.errors import InputError

if TYPE_CHECKING:
    import sqlalchemy as sa

keys = typer.Typer()


@keys.command("create")
def _create(
    project: Annotated[str, typer.Option(help="A key sees only its project's jobs.")] = "default",
    name: Annotated[str, typer.Option(help="Who or what will use the key.", show_default=False)] = "",
) -> None:
    """Print a new key. It is shown only this once."""
    from segfold.app.storage.database import describe_database
    from segfold.app.storage.keys import create_key

    if not re.fullmatch(r"\w[\w .-]{0,63}", project):
        raise InputError("A project's name is up to 64 letters, digits, spaces, dots and dashes.", field="project")
    with _database() as engine:
        key, database = create_key(engine, project, name), describe_database(engine)
    print(key)
    say(f"this key is for the server that uses {database}")


@keys.command("list")
def _list() -> None:
    """List the keys, without their secrets."""
    from segfold.app.storage.keys import list_keys

    with _database() as engine:
        stored = list_keys(engine)
    rows = [("id", "project", "name", "created", "revoked")]
    for key in stored:
        created, revoked = (
            time.isoformat(timespec="seconds") if time else "" for time in (key.created_at, key.revoked_at)
        )
        rows.append((str(key.id), key.project, key.name, created, revoked))
    for row in rows:
        print(*map(printable, row), sep="\t")


@keys.command("revoke")
def _revoke(key_id: Annotated[str, typer.Argument(metavar="ID", help="From `segfold keys list`.")]) -> None:
    """Stop a key from working."""
    from segfold.app.storage.keys import revoke_key

    with _database() as engine:
        if not revoke_key(engine, key_id):
            raise InputError("No key has that id. `segfold keys list` shows the ids.")
    say(f"revoked key {key_id}")


@contextmanager
def _database() -> Iterator["sa.Engine"]:
    from segfold.app.settings import read_settings
    from segfold.app.storage.database import close_database, open_database

    engine = open_database(read_settings().database_url)
    try:
        yield engine
    finally:
        close_database(engine)
