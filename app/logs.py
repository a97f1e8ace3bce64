"""Logs: one JSON object a line, on standard error."""

import logging
import traceback
from contextvars import ContextVar
from typing import Any

from pythonjsonlogger.json import JsonFormatter

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class _Formatter(JsonFormatter):
    def add_fields(self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]) -> None:
        super().add_fields(log_data, record, message_dict)
        if request_id.get():
            log_data["request_id"] = request_id.get()

    def formatException(self, ei: Any) -> str:
        """An exception's type and place, and the database's code for it. Its message may quote a sample's data."""
        kind, error, trace = ei
        cause = getattr(error, "orig", None)
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
        places = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in traceback.extract_tb(trace)]
        return "\n".join([f"{kind.__module__}.{kind.__name__} {code}".strip(), *places])


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger", "exc_info": "exception"}
    handler.setFormatter(_Formatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time"))
    # Libraries say more, such as whole URLs, below the level of a warning.
    logging.basicConfig(handlers=[handler], level=max(logging.WARNING, logging.getLevelName(level.upper())), force=True)
    logging.getLogger("segfold").setLevel(level.upper())
    logging.captureWarnings(True)
    # DBOS prints plain text unless it finds a handler.
    logging.getLogger("dbos").handlers = [logging.NullHandler()]
    logging.getLogger("dbos").propagate = True
