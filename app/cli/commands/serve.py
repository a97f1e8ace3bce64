"""`segfold serve` and `segfold worker`."""

from typing import Annotated

import typer

from segfold.app.jobs.worker.child_process import ChildWorker, ParentLink


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    worker: Annotated[bool, typer.Option(help="Run a worker too.")] = True,
) -> None:
    """SEGFOLD_DATABASE_URL picks the database."""
    child_worker = ChildWorker() if worker else None

    from segfold.app.api import server

    server.serve(host, port, child_worker)


def worker(
    child: Annotated[bool, typer.Option("--child", hidden=True)] = False,
    ticket: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """SEGFOLD_DATABASE_URL picks the database."""
    from segfold.app.jobs.worker.main import run_one_job, run_worker

    parent = ParentLink() if child else None
    if ticket:
        run_one_job(ticket)
    else:
        run_worker(parent)
