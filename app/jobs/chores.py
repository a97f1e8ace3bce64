"""Upkeep that is done again and again, beside a process's real work."""

import logging
import threading
from collections.abc import Callable

log = logging.getLogger(__name__)


def repeat(chore: Callable[[], bool | None], seconds: float, until: threading.Event) -> None:
    """Do a chore in a thread of its own, at intervals, or at once when it says that there is more to do."""

    def loop() -> None:
        pause = seconds
        while not until.wait(pause):
            try:
                pause = 0 if chore() else seconds
            except Exception:
                log.warning("A chore failed and will be tried again", exc_info=True)
                pause = max(seconds, 1)

    threading.Thread(target=loop, daemon=True).start()
