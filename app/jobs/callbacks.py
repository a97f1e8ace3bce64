"""Telling a job's owner that it has ended, by a POST signed as in the Standard Webhooks specification."""

import logging
import ssl
from functools import cache

import httpx
from standardwebhooks import Webhook

from segfold.app.jobs.description import describe
from segfold.app.jobs.service import Service
from segfold.app.models.jobs import JobEvent
from segfold.app.settings import Settings
from segfold.app.storage import callbacks, keys
from segfold.app.storage.jobs import JobRow
from segfold.app.storage.tables import now
from segfold.core import __version__
from segfold.core.errors import InputError

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10
_LONGEST_WAIT_SECONDS = 6 * 3600


def require_allowed(text: str, settings: Settings) -> httpx.URL:
    """Parsed by the library that will send to it, so that the host checked is the host called."""
    try:
        url = httpx.URL(text)
        host = url.raw_host.decode()
    except (httpx.InvalidURL, ValueError):
        raise InputError("`callback_url` is not a valid URL.", field="callback_url") from None
    if url.scheme not in ("http", "https") or url.userinfo or (url.port or 0) > 65535:
        raise InputError("`callback_url` must be an http or https URL with no user or password.", field="callback_url")
    host = f"[{host}]" if ":" in host else host
    port = url.port if url.port is not None else {"http": 80, "https": 443}[url.scheme]
    if not {host, f"{host}:{port}"} & set(settings.callback_hosts):
        raise InputError(
            "The host of `callback_url` is not allowed. The operator lists hosts in SEGFOLD_CALLBACK_HOSTS.",
            field="callback_url",
        )
    return url


def deliver_next(service: Service) -> bool:
    """Make one attempt at one callback. False if none is due."""
    settings, engine = service.settings, service.engine
    job = callbacks.take_due(engine, hold_seconds=2 * _TIMEOUT_SECONDS + settings.lease_seconds)
    if job is None:
        return False
    try:
        status = _post(job, require_allowed(str(job.callback_url), settings), keys.callback_secret(engine, job.project))
        delivered, answer = httpx.codes.is_success(status), str(status)
    except (httpx.HTTPError, InputError) as error:
        delivered, answer = False, "host not allowed" if isinstance(error, InputError) else type(error).__name__
    if delivered or job.callback_attempts >= settings.callback_attempts:
        callbacks.settle(engine, job.id, "delivered" if delivered else "failed")
    else:
        seconds = settings.callback_retry_seconds * 2 ** min(job.callback_attempts - 1, 32)
        callbacks.postpone(engine, job.id, min(seconds, _LONGEST_WAIT_SECONDS))
    details = {"job_id": job.id, "attempt": job.callback_attempts, "answer": answer}
    log.info("Callback delivered" if delivered else "Callback not delivered", extra=details)
    return True


def _post(job: JobRow, url: httpx.URL, secret: str) -> int:
    event = JobEvent.model_validate({"type": f"job.{job.status}", "timestamp": job.finished_at, "data": describe(job)})
    body, message_id, sent = event.model_dump_json(), f"msg_{job.id}", now()
    headers = {
        "content-type": "application/json",
        "user-agent": f"segfold/{__version__}",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(sent.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, sent, body),
    }
    # Straight to the allowed host: no proxy and no redirect. The answer's body is never read.
    with httpx.stream(
        "POST",
        url,
        content=body,
        headers=headers,
        timeout=_TIMEOUT_SECONDS,
        follow_redirects=False,
        trust_env=False,
        verify=_trusted_authorities(),
    ) as response:
        return response.status_code


@cache
def _trusted_authorities() -> ssl.SSLContext:
    """The system's, where a lab puts its own."""
    return ssl.create_default_context()
