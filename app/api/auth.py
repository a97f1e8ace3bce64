"""Who may ask, and how often."""

import ipaddress
import math
import re
import time

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from limits import RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage
from limits.aio.strategies import FixedWindowRateLimiter

from segfold.app.jobs.service import Service
from segfold.app.storage import keys


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Authenticator:
    def __init__(self, service: Service) -> None:
        self._engine = service.engine
        self._rate = RateLimitItemPerMinute(service.settings.requests_per_minute)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._key_required = keys.any_key_exists(self._engine)

    async def key_required(self) -> bool:
        """Keys are never deleted, so once this is true it stays true."""
        if not self._key_required and await run_in_threadpool(keys.any_key_exists, self._engine):
            self._key_required = True
        return self._key_required

    async def require_local_or_keys(self, request: Request) -> None:
        """Without keys, a web site must not reach the server through the browser of someone on this machine."""
        if not _is_local(request) and not await self.key_required():
            raise HTTPException(
                403, "Until a key exists, this server answers only its own page and programs on its own machine."
            )

    async def authenticate(self, request: Request, key: str | None) -> str:
        """The project that a request acts for."""
        if not await self.key_required():
            project: str | None = keys.DEFAULT_PROJECT
        else:
            project = await run_in_threadpool(keys.project_of_key, self._engine, key) if key else None
        await self._count(f"project {project}" if project else f"address {request.client and request.client.host}")
        if project is None:
            detail = "The key is unknown or revoked." if key else "Send an API key, as `Authorization: Bearer KEY`."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        return project

    async def _count(self, caller: str) -> None:
        if not await self._limiter.hit(self._rate, caller):
            window = await self._limiter.get_window_stats(self._rate, caller)
            seconds = max(1, math.ceil(window.reset_time - time.time()))
            detail = f"The limit is {self._rate.amount:,} requests a minute."
            raise HTTPException(429, detail, {"Retry-After": str(seconds)})


def _is_local(request: Request) -> bool:
    host = request.headers.get("host", "")
    name = re.sub(r":\d+$", "", host).removeprefix("[").removesuffix("]")
    same_origin = request.headers.get("origin", f"http://{host}") == f"http://{host}"
    # A proxy on this machine would pass on remote requests, and says so in these headers.
    forwarded = "forwarded" in request.headers or "x-forwarded-for" in request.headers
    return is_loopback(name) and same_origin and not forwarded
