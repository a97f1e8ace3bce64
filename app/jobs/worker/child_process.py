"""The worker of `segfold serve`, and the process of a retried job. Neither shares its parent's GIL nor can kill it.

A child talks with its parent in single bytes. One to the child says to begin, and later ones that a job is queued. One
from a worker says that it is ready, and later ones that a job has ended.
"""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from typing import IO, TYPE_CHECKING, cast

from segfold.core.errors import InputError

if TYPE_CHECKING:
    from segfold.core.monitor import Monitor

log = logging.getLogger(__name__)

PROGRAM = [sys.executable, "-P", "-m", "segfold.app.cli"]
_RESTART_SECONDS = 1
# What a worker gets, after the time for its jobs, to hand back the unfinished ones.
_HAND_BACK_SECONDS = 5
_CHECK_SECONDS = 0.05
_STDIN, _STDOUT = 0, 1


class ChildWorker:
    """The server's side. The process starts at once, so that its imports overlap with the server's."""

    def __init__(self) -> None:
        self._closing, self._replacing = Event(), Lock()
        self._spawn()

    def nudge(self) -> None:
        with suppress(BrokenPipeError):
            self._to_worker.write(b".")

    @contextmanager
    def supervised(self, job_queued: Event, job_ended: Event, shutdown_seconds: float) -> Iterator[None]:
        """Waits until the worker is ready, keeps one running, and stops it on leaving."""
        if not self._from_worker.read(1):
            raise InputError(f"The worker ended with status {self._process.wait()} before it was ready.")
        _in_background(lambda: _pass_on(job_queued, self.nudge))
        _in_background(lambda: self._keep_alive(job_ended))
        try:
            yield
        finally:
            with self._replacing:
                self._closing.set()
            self._process.terminate()
            try:
                self._process.wait(shutdown_seconds + _HAND_BACK_SECONDS)
            except subprocess.TimeoutExpired:
                log.error("The worker did not stop, and is killed. Its jobs are recovered when its lease has run out")
                self._process.kill()
                self._process.wait()

    def _spawn(self) -> None:
        self._process = _start_child()
        self._to_worker = cast(IO[bytes], self._process.stdin)
        self._from_worker = cast(IO[bytes], self._process.stdout)

    def _keep_alive(self, job_ended: Event) -> None:
        while True:
            while self._from_worker.read(4096):
                job_ended.set()
            self._closing.wait(_RESTART_SECONDS)
            with self._replacing:
                if self._closing.is_set():
                    return
                log.error("The worker ended, and is started again", extra={"status": self._process.wait()})
                self._spawn()
                self.nudge()


def run_apart(ticket: str, monitor: "Monitor") -> None:
    """Run one job in a new process, until that ends or `monitor` is cancelled."""
    with _start_child("--ticket", ticket) as process:
        try:
            cast(IO[bytes], process.stdin).write(b".")
            while process.poll() is None:
                monitor.check()
                time.sleep(_CHECK_SECONDS)
        finally:
            process.kill()


class ParentLink:
    """The child's side. Making one waits for the word to begin, and the child then dies when its parent does."""

    def __init__(self) -> None:
        self.job_queued = Event()
        _in_background(self._listen)
        self.job_queued.wait()

    def report_ready(self, job_ended: Event) -> None:
        job_ended.set()
        _in_background(lambda: _pass_on(job_ended, lambda: os.write(_STDOUT, b".")))

    def _listen(self) -> None:
        while os.read(_STDIN, 4096):
            self.job_queued.set()
        os._exit(1)


def _start_child(*arguments: str) -> subprocess.Popen[bytes]:
    # In a group of its own, it hears of Ctrl-C from its parent, once that has finished what it has open.
    command = [*PROGRAM, "worker", "--child", *arguments]
    return subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)


def _pass_on(event: Event, send: Callable[[], object]) -> None:
    while event.wait():
        event.clear()
        send()


def _in_background(work: Callable[[], None]) -> None:
    Thread(target=work, daemon=True).start()
