"""The client and `segfold submit`, against a real server and through a proxy of ours that misbehaves."""

import io
import json
import socket
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from segfold.app.analyses.pi0 import Pi0Options, Pi0Result
from segfold.app.client import Client, ClientError, JobFailed, ServerError, transport
from tests.support.processes import Lab


@pytest.fixture
def client(url):
    with Client(url) as client:
        yield client


class Flaky(BaseHTTPRequestHandler):
    """Passes requests on, but first commits each of the server's `faults`, one to a request."""

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.faults.pop(0) if self.server.faults else None
        self.server.times.append(time.monotonic())
        if isinstance(fault, httpx.Response):
            answer = fault
        else:
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            answer = httpx.request(self.command, self.server.upstream + self.path, content=body, headers=headers)
        if fault != "lose the answer":
            self.send_response(answer.status_code)
            self.send_header("Content-Length", str(len(answer.content)))
            self.send_header("Retry-After", answer.headers.get("Retry-After", ""))
            self.end_headers()
            self.wfile.write(answer.content[:100] if fault == "cut the answer" else answer.content)

    do_GET = do_POST = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(url):
    with ThreadingHTTPServer(("127.0.0.1", 0), Flaky) as server:
        server.upstream, server.faults, server.times = url, [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_job_from_upload_to_deletion(client, inputs, tmp_path):
    options = Pi0Options(fdr_level=0.1)
    job = client.submit("pi0", inputs / "p-values.tsv", options, reference="order 1", metadata={"ward": "B"})
    assert (job.reference, job.metadata) == ("order 1", {"ward": "B"})
    assert client.wait(job.id).status == "succeeded"
    result = client.result(job.id, Pi0Result)
    assert (result.m, result.options) == (3000, options)
    client.download(job.id, tmp_path / "q.tsv", "tsv")
    assert len((tmp_path / "q.tsv").read_text().splitlines()) == 3001
    client.delete(job.id)
    with pytest.raises(ServerError) as refusal:
        client.job(job.id)
    assert refusal.value.status == 404


def test_listings_go_through_every_page(client, inputs):
    options = {"genome": "paging1", "confirm": True, "samples": ["left", "right"]}
    ids = [client.submit("segmentation", inputs / "pair.tsv", options, reference="paging").id for _ in range(3)]
    for job_id in ids:
        client.wait(job_id)
    assert [job.id for job in client.jobs(reference="paging", limit=2)] == ids[::-1]
    found = {(each.job_id, each.sample) for each in client.segments("1:1-200000000", "paging1", limit=2)}
    assert found == {(job_id, sample) for job_id in ids for sample in ("left", "right")}


def test_a_lost_answer_makes_no_second_job(client, proxy, inputs):
    proxy.faults = ["lose the answer", httpx.Response(502), "cut the answer"]
    with Client(proxy.url) as unlucky:
        job = unlucky.submit("pi0", inputs / "p-values.tsv", reference="once")
    assert len(proxy.times) == 4
    assert [each.id for each in client.jobs(reference="once")] == [job.id]


def test_retry_after_is_honoured(proxy):
    proxy.faults = [httpx.Response(429, headers={"Retry-After": "1"})]
    heard = []
    with Client(proxy.url, on_retry=heard.append) as client:
        list(client.jobs(reference="none"))
    assert proxy.times[1] - proxy.times[0] >= 1
    assert heard == ["HTTP 429 Too Many Requests. Trying again in 1.0 s."]


@pytest.mark.parametrize("answer", [httpx.Response(422), httpx.Response(503, headers={"Retry-After": "3600"})])
def test_a_lasting_refusal_is_not_retried(proxy, answer):
    proxy.faults = [answer]
    with Client(proxy.url) as client, pytest.raises(ServerError):
        client.job("any")
    assert len(proxy.times) == 1


def test_a_download_that_is_cut_starts_again_or_writes_nothing(client, proxy, inputs, tmp_path):
    job = client.wait(client.submit("pi0", inputs / "p-values.tsv").id)
    whole, retried, old = io.BytesIO(), io.BytesIO(), tmp_path / "old.tsv"
    client.download(job.id, whole, "tsv")
    proxy.faults = ["cut the answer"]
    with Client(proxy.url) as patient:
        patient.download(job.id, retried, "tsv")
    assert retried.getvalue() == whole.getvalue()
    old.write_text("old")
    proxy.faults = ["cut the answer"]
    with Client(proxy.url, patience=0) as impatient, pytest.raises(ClientError):
        impatient.download(job.id, old, "tsv")
    assert old.read_text() == "old"


def test_an_answer_from_another_kind_of_server(proxy):
    proxy.faults = [httpx.Response(200, text="<html>")]
    with Client(proxy.url) as client, pytest.raises(ClientError, match="not a segfold"):
        client.job("any")


@pytest.mark.parametrize(
    ("command", "name", "flags"),
    [
        ("segment", "pair.tsv", "--genome hg38 --no-confirm"),
        ("segment", "pair.tsv", "--format cns --sample right"),
        ("segment", "profile.tsv", "--format json"),
        ("segment", "profile.tsv", "--format probes"),
        ("segment", "profile.tsv", "--format png"),
        ("pi0", "p-values.tsv", "--format tsv --fdr-level 0.1"),
        ("density", "values.tsv", ""),
    ],
)
def test_submit_gives_what_a_local_run_gives(segfold, url, inputs, command, name, flags):
    local = segfold(command, inputs / name, *flags.split())
    remote = segfold("submit", command, inputs / name, *flags.split(), "--url", url)
    assert (remote.status, remote.stdout) == (0, local.stdout)
    assert remote.stderr.splitlines()[1:] == local.stderr.splitlines()


def test_submit_now_and_fetch_later(segfold, url, client, inputs, monkeypatch):
    monkeypatch.setenv("SEGFOLD_URL", url)
    flags = "--no-wait", "--metadata", "ward=B=2", "--idempotency-key", uuid.uuid4()
    first, second = (segfold("submit", "pi0", inputs / "p-values.tsv", *flags).stdout.decode().strip() for _ in "12")
    assert first == second
    assert client.job(first).metadata == {"ward": "B=2"}
    assert segfold("submit", "fetch", first, "-o", "out.json").status == 0
    assert json.loads(Path("out.json").read_text())["m"] == 3000


def test_a_refused_file_reads_as_it_does_locally(segfold, url):
    Path("bad.tsv").write_text("pvalue\n0.1\n1.7\n")
    assert segfold("submit", "pi0", "bad.tsv", "--url", url).error() == segfold("pi0", "bad.tsv").error()


def test_no_server(segfold, inputs, monkeypatch):
    monkeypatch.setattr(transport, "_FIRST_CONTACT_SECONDS", 0.6)
    with socket.socket() as ours:
        # Bound but not listening: the port is ours, and refuses.
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        message = segfold("submit", "pi0", inputs / "p-values.tsv", "--url", f"http://me:secret@{address}").error()
    assert message.startswith(f"No answer from http://{address}")
    assert "secret" not in message


def test_keys_limits_and_waiting_on_a_server_with_no_worker(segfold, inputs, tmp_path, monkeypatch):
    with Lab(tmp_path) as lab:
        key = lab.create_key("lab")
        url = lab.serve("--no-worker", max_upload_mb=1).url
        command = "submit", "pi0", inputs / "p-values.tsv", "--url", url
        assert "SEGFOLD_API_KEY" in segfold(*command).error()
        monkeypatch.setenv("SEGFOLD_API_KEY", f"{key}\nmore")
        assert key not in segfold(*command).error()
        monkeypatch.setenv("SEGFOLD_API_KEY", f"{key}\n")
        assert "still queued after 0.2 s" in segfold(*command, "--timeout", 0.2).stderr
        Path("large.txt").write_text("0.5\n" * 10_000_000)
        assert "1 MB" in segfold("submit", "pi0", "large.txt", "--url", url).error()
        with Client(url, key) as client:
            (job,) = client.jobs()
            client.cancel(job.id)
            with pytest.raises(JobFailed, match="was cancelled"):
                client.wait(job.id)
