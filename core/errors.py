"""The failures that are the caller's to fix or expect."""


class InputError(ValueError):
    """The data or an option cannot be used. The message is for the user, and names the cause and the place."""

    def __init__(
        self, message: str, *, field: str | None = None, line: int | None = None, column: str | None = None
    ) -> None:
        super().__init__(message)
        self.field = field
        self.line = line
        self.column = column


class LimitError(InputError):
    """The input is past a stated limit of size or effort."""


class Cancelled(Exception):
    """The computation stopped because its `Monitor` asked it to."""
