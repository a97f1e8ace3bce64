"""The client's requests: which failures pass, and how long to pause before trying again."""

import io
from collections.abc import Callable
from typing import IO, Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential_jitter

from segfold.app.models.jobs import Problem

Model = TypeVar("Model", bound=BaseModel)

_PASSING_STATUSES = (408, 429, 502, 503, 504, 507)
_PASSING_FAULTS = (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError)
# A server that has never answered is more likely mistyped than restarting.
_FIRST_CONTACT_SECONDS = 8.0
# The server reads a whole upload before it answers, which takes minutes for the largest.
_TIMEOUT = httpx.Timeout(600, connect=10)
_BACK_OFF = wait_exponential_jitter(multiplier=0.25, max=15, jitter=0.25)


class ClientError(Exception):
    """A request or a job did not succeed. The message is for the user."""


class ServerError(ClientError):
    """The server refused. `problem` is its account, unless something in between, such as a proxy, answered."""

    def __init__(self, response: httpx.Response) -> None:
        self.status = response.status_code
        pause = response.headers.get("Retry-After", "")
        self.retry_after = float(pause) if pause.isdecimal() else None
        try:
            self.problem: Problem | None = Problem.model_validate_json(response.read())
        except ValidationError:
            self.problem = None
        super().__init__(self.problem.detail if self.problem else f"HTTP {self.status} {response.reason_phrase}.")


class Transport:
    def __init__(self, url: str, key: str | None, patience: float, on_retry: Callable[[str], None] | None) -> None:
        key = (key or "").strip()
        # httpx would refuse it too, but with the key in its message.
        if not (key.isascii() and key.isprintable()):
            raise ClientError("The API key holds characters that no key has.")
        try:
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            self._http = httpx.Client(base_url=url, headers=headers, timeout=_TIMEOUT)
        except httpx.InvalidURL as error:
            raise ClientError(f"The server's address is not a URL: {error}") from error
        self._address = str(self._http.base_url.copy_with(userinfo=b""))
        self._patience = patience
        self._on_retry = on_retry
        self._has_connected = False

    def close(self) -> None:
        self._http.close()

    def document(self, model: type[Model], method: str, path: str, **request: Any) -> Model:
        body = io.BytesIO()
        self.request(method, path, body, **request)
        try:
            return model.model_validate_json(body.getvalue())
        except ValidationError as error:
            raise ClientError(f"The answer from {self._address} is not a segfold {model.__name__}.") from error

    def request(self, method: str, path: str, body: IO[bytes], **request: Any) -> None:
        """Leave the whole answer in `body`, rewound."""
        retrying = Retrying(
            retry=retry_if_exception(_may_pass),
            wait=_pause,
            stop=self._is_out_of_patience,
            before_sleep=self._announce_retry,
            reraise=True,
        )
        try:
            retrying(self._try_once, method, path, body, request)
        except httpx.RequestError as error:
            raise ClientError(self._described(error)) from error
        body.seek(0)

    def _try_once(self, method: str, path: str, body: IO[bytes], request: dict[str, Any]) -> None:
        with self._http.stream(method, path, **request) as response:
            self._has_connected = True
            if not response.is_success:
                raise ServerError(response)
            body.seek(0)
            body.truncate()
            body.writelines(response.iter_bytes())

    def _is_out_of_patience(self, state: RetryCallState) -> bool:
        self._has_connected |= not isinstance(_failure(state), httpx.ConnectError | httpx.ConnectTimeout)
        if not self._has_connected and (state.seconds_since_start or 0) + state.upcoming_sleep > _FIRST_CONTACT_SECONDS:
            return True
        return state.idle_for + state.upcoming_sleep > self._patience

    def _announce_retry(self, state: RetryCallState) -> None:
        if self._on_retry and self._has_connected:
            self._on_retry(f"{self._described(_failure(state))} Trying again in {state.upcoming_sleep:.1f} s.")

    def _described(self, error: BaseException | None) -> str:
        if isinstance(error, ServerError):
            return str(error)
        return f"No answer from {self._address}: {str(error).rstrip('.') or type(error).__name__}."


def _failure(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _may_pass(error: BaseException) -> bool:
    return error.status in _PASSING_STATUSES if isinstance(error, ServerError) else isinstance(error, _PASSING_FAULTS)


def _pause(state: RetryCallState) -> float:
    error = _failure(state)
    return max(_BACK_OFF(state), error.retry_after or 0 if isinstance(error, ServerError) else 0)
