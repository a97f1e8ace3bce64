"""What every request passes through: its id, the check on its origin, the safety headers and the log."""

import logging
import re
import time
from uuid import uuid4

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from segfold.app.api.dependencies import Context
from segfold.app.api.errors import answer_to
from segfold.app.logs import request_id

log = logging.getLogger(__name__)

_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# Swagger UI starts from an inline script.
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
_POLLED = ("/healthz", "/readyz", "/metrics")


class RequestMiddleware:
    def __init__(self, app: ASGIApp, context: Context) -> None:
        self._app = app
        self._context = context

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, started, status = Request(scope), time.perf_counter(), 0
        given = request.headers.get("x-request-id", "")
        request_id.set(given if re.fullmatch(r"[\w.-]{1,64}", given, re.ASCII) else uuid4().hex)

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_headers(scope["path"]))
            await send(message)

        try:
            await self._context.authenticator.require_local_or_keys(request)
            await self._app(scope, receive, send_with_headers)
        except Exception as error:
            if status:
                raise
            await answer_to(error)(scope, receive, send_with_headers)
        finally:
            self._record(request, status, time.perf_counter() - started)

    def _record(self, request: Request, status: int, seconds: float) -> None:
        # The route's pattern, never the URL: a query string may name a sample.
        route = getattr(request.scope.get("route"), "path", "other")
        self._context.metrics.count_request(route, status, seconds)
        details = {"method": request.method, "route": route, "status": status, "seconds": round(seconds, 4)}
        details |= {name: value for name in ("project", "job_id") if (value := getattr(request.state, name, None))}
        log.log(logging.DEBUG if route in _POLLED else logging.INFO, "Request", extra=details)


def _headers(path: str) -> dict[str, str]:
    return {
        "x-request-id": str(request_id.get()),
        "content-security-policy": _DOCS_POLICY if path == "/docs" else _POLICY,
        "x-content-type-options": "nosniff",
        "referrer-policy": "same-origin",
        "cache-control": "no-store" if path.startswith("/v1/") else "no-cache",
    }
