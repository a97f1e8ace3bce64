"""Work in another thread, so that this one stays free to draw a progress bar and to hear Ctrl-C."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

Outcome = TypeVar("Outcome")

_QUIET_SECONDS = 0.7
_REFRESH_SECONDS = 0.1


def in_background(work: Callable[[], Outcome]) -> Future[Outcome]:
    """Unlike an executor's thread, this one does not hold up the exit after a failure or an interruption."""
    future: Future[Outcome] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def watch(label: str, work: Callable[[], Outcome], fraction_done: Callable[[], float] | None = None) -> Outcome:
    """Do `work`. If it takes a while and standard error is a terminal, show a bar meanwhile."""
    future = in_background(work)
    while not wait([future], _QUIET_SECONDS).done:
        if sys.stderr.isatty():
            _show_bar(label, future, fraction_done)
    return future.result()


def _show_bar(label: str, future: Future[Outcome], fraction_done: Callable[[], float] | None) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = (label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=1 if fraction_done else None)
        while not wait([future], _REFRESH_SECONDS).done:
            bar.update(task, completed=fraction_done() if fraction_done else 0)
