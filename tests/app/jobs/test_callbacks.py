"""Callbacks, against a receiver on loopback."""

import base64
import hmac
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from segfold.app.jobs.callbacks import require_allowed
from segfold.app.settings import Settings
from segfold.core.errors import InputError
from tests.support.examples import processes_that, profile, profile_file, refreshed, refused, submit
from tests.support.processes import PROJECT, eventually


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.calls.append((self.path, self.headers, body))
        self.send_response(self.server.answers.pop(0) if self.server.answers else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.calls, server.answers, server.url = [], [], f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield server
        server.shutdown()


def settled(http, job):
    eventually(lambda: refreshed(http, job)["callback"]["status"] != "pending")
    return refreshed(http, job)["callback"]


def test_a_callback_is_signed_and_retried_and_follows_no_redirect(http, receiver):
    receiver.answers += [500, 307]
    job = submit(http, callback_url=receiver.url, reference="Zoë")
    assert settled(http, job) == {"url": receiver.url, "status": "delivered", "attempts": 3}
    assert [path for path, _, _ in receiver.calls] == ["/hook"] * 3
    assert len({headers["webhook-id"] for _, headers, _ in receiver.calls}) == 1
    secret = base64.b64decode(http.get("/v1/project").json()["callback_secret"].removeprefix("whsec_"))
    for _, headers, body in receiver.calls:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        assert headers["webhook-signature"] == "v1," + base64.b64encode(hmac.digest(secret, signed, "sha256")).decode()
        event = json.loads(body)
        assert (event["type"], event["data"]["id"], event["data"]["reference"]) == ("job.succeeded", job["id"], "Zoë")


def test_failed_and_cancelled_jobs_call_back_too(http, shared_lab, receiver):
    cancelled = submit(http, "held-callback", wait=0, callback_url=receiver.url)
    processes_that(shared_lab, "started", "held-callback")
    settled(http, submit(http, "broken", callback_url=receiver.url))
    http.post(cancelled["links"]["cancel"])
    settled(http, cancelled)
    assert [json.loads(body)["type"] for _, _, body in receiver.calls] == ["job.failed", "job.cancelled"]


def test_the_lims_example_in_the_docs(http, receiver, tmp_path):
    example = {}
    exec(re.search(r"```python\n(.*?)```", (PROJECT / "docs/api.md").read_text(), re.S)[1], example)
    lims = example["Arrays"](http.base_url, http.headers["authorization"].split()[1])
    path = tmp_path / "array.tsv"
    path.write_bytes(profile_file("A"))
    assert lims.submit("order-9", path, receiver.url) == lims.submit("order-9", path, receiver.url)
    ((_, headers, body),) = eventually(lambda: receiver.calls)
    order, table = lims.on_callback(body, dict(headers))
    assert (order, table.split()[:2]) == ("order-9", ["ID", "chrom"])


def test_a_callback_survives_a_restart_and_is_given_up_in_the_end(lab, receiver):
    settings = {"callback_hosts": f"127.0.0.1:{receiver.server_port}", "callback_attempts": 3}
    receiver.answers += [503]
    server = lab.serve(**settings, callback_retry_seconds=2)
    job = submit(server.http, callback_url=receiver.url)
    server.wait_for_log("Callback not delivered")
    server.kill()
    http = lab.serve(**settings, callback_retry_seconds=0.1).http
    assert settled(http, job) == {"url": receiver.url, "status": "delivered", "attempts": 2}

    receiver.answers += [503] * 3
    assert settled(http, submit(http, callback_url=receiver.url))["status"] == "failed"
    assert len(receiver.calls) == 5


def test_no_host_is_allowed_by_default(lab, receiver):
    refused(lab.serve().http.post("/v1/segmentations", json=profile(callback_url=receiver.url)), 422, "callback_url")
    assert receiver.calls == []


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://LIMS.example/hook?a=1", True),
        ("http://lims.example:8080/", True),
        ("https://strict.example/", True),
        ("http://strict.example/", False),
        ("https://lims.example.other.example/", False),
        ("https://lims.example@other.example/", False),
        ("https://other.example/#lims.example", False),
        ("ftp://lims.example/", False),
        ("lims.example", False),
        ("http://lims.example:port/", False),
    ],
)
def test_the_allow_list(url, allowed):
    """Only parses: nothing is sent."""
    settings = Settings(callback_hosts="Lims.example, strict.example:443")
    if allowed:
        assert require_allowed(url, settings).host.endswith(".example")
    else:
        with pytest.raises(InputError, match="callback_url"):
            require_allowed(url, settings)
