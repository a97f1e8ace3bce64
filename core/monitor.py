"""Progress out of a computation, and cancellation into it."""

import numpy as np

from segfold.core.errors import Cancelled


class Monitor:
    """Shared between a computation and the thread that watches it."""

    def __init__(self) -> None:
        self.progress = 0.0
        # An array, so that a compiled kernel can poll it.
        self.stop = np.zeros(1, dtype=np.bool_)

    def advance(self, share: float) -> None:
        self.progress = min(self.progress + share, 1.0)

    def cancel(self) -> None:
        self.stop[0] = True

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled
