"""Lets jobs run side by side, except those that must run alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Gate:
    """A job that wants to be alone waits for the running ones, and holds back new ones meanwhile."""

    def __init__(self) -> None:
        self._entrance = threading.Lock()
        self._changed = threading.Condition()
        self._inside = 0

    @contextmanager
    def together(self) -> Iterator[None]:
        with self._entrance, self._changed:
            self._inside += 1
        try:
            yield
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._entrance:
            with self._changed:
                self._changed.wait_for(lambda: self._inside == 0)
            yield
