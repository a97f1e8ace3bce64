"""Say so when kernels have to be compiled, since the wait would otherwise look like a hang."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

NOTICE = "Compiling the engine for this machine. This happens once, and takes up to half a minute."


@contextmanager
def announcing_compilation(announce: Callable[[str], None]) -> Iterator[None]:
    """Call `announce` once if any thread compiles a kernel meanwhile. Loading one from numba's cache does not count."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _event: object) -> None:
            if not self.announced:
                self.announced = True
                announce(NOTICE)

        def on_end(self, _event: object) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield
