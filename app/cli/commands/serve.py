"""`segfold serve`, `worker` and `keys`."""

from typing import Annotated

import typer

from segfold.app.cli.messages import printable, say
from segfold.app.jobs.worker.child_process import InnerWorker, Server

keys = typer.Typer()


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    worker: Annotated[bool, typer.Option(help="Run a worker too.")] = True,
) -> None:
    """SEGFOLD_DATABASE_URL picks the database."""
    inner_worker = InnerWorker() if worker else None

    from segfold.app.api import server

    server.serve(host, port, inner_worker)


def worker(inner: Annotated[bool, typer.Option("--inner", hidden=True)] = False) -> None:
    """SEGFOLD_DATABASE_URL picks the database."""
    from segfold.app.jobs.worker.main import run_worker

    run_worker(Server() if inner else None)


@keys.command("create")
def _create(
    project: Annotated[str, typer.Option(help="A key sees only its project's jobs.")] = "default",
    name: Annotated[str, typer.Option(help="Who or what will use the key.", show_default=False)] = "",
) -> None:
    """Print a new key. It is shown only this once."""
    from segfold.app.cli.commands.keys import create_key

    key, database = create_key(project=project, name=name)
    print(key)
    say(f"this key is for the server that uses {database}")


@keys.command("list")
def _list() -> None:
    """List the keys, without their secrets."""
    from segfold.app.cli.commands.keys import list_keys

    rows = [("id", "project", "name", "created", "revoked")]
    for key in list_keys():
        created, revoked = (
            time.isoformat(timespec="seconds") if time else "" for time in (key.created_at, key.revoked_at)
        )
        rows.append((str(key.id), key.project, key.name, created, revoked))
    for row in rows:
        print(*map(printable, row), sep="\t")


@keys.command("revoke")
def _revoke(key_id: Annotated[str, typer.Argument(metavar="ID", help="From `segfold keys list`.")]) -> None:
    """Stop a key from working."""
    from segfold.app.cli.commands.keys import revoke_key

    revoke_key(key_id)
    say(f"revoked key {key_id}")
