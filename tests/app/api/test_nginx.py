"""The API behind nginx with TLS, configured as docs/operations.md shows."""

import re
import socket
import ssl
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from tests.app.web.examples import as_file, finished_job, profile, tumour
from tests.support.processes import PROJECT, Lab, Process, eventually, free_port
from tests.support.programs import required_program

MAX_UPLOAD_MB = 4
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def configuration(folder, port, upstream):
    [block] = re.findall(r"```nginx\n(.*?)```", (PROJECT / "docs/operations.md").read_text(), re.S)
    for documented, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": upstream,
        "/etc/ssl/certs": folder,
        "/etc/ssl/private": folder,
        "/var/log/nginx": folder,
    }.items():
        assert block.count(documented) == 1
        block = block.replace(documented, str(ours))
    paths = "".join(f"{name}_temp_path {folder}/{name};" for name in TEMPORARY)
    main = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
    return f"{main} http {{ access_log {folder}/access.log; {paths}\n{block}}}"


def self_signed_certificate(folder):
    certificate = folder / "segfold.pem"
    request = "req -x509 -newkey rsa:2048 -noenc -days 1 -subj /CN=segfold -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", folder / "segfold.key", "-out", certificate]
    subprocess.run([required_program("openssl"), *request.split(), *files], check=True, capture_output=True)
    return certificate


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def behind_nginx(lab):
    """A client that reaches a new server of `lab` through nginx, and verifies its certificate."""
    program, folder = required_program("nginx"), lab.folder / "nginx"
    folder.mkdir()
    trusted = ssl.create_default_context(cafile=self_signed_certificate(folder))
    upstream, port = lab.serve().url, free_port()
    (folder / "nginx.conf").write_text(configuration(folder, port, upstream))
    nginx = Process([program, "-c", folder / "nginx.conf", "-e", "stderr"], {}, folder / "output.log")
    try:
        eventually(lambda: is_listening(port) or nginx.popen.poll() is not None)
        assert nginx.popen.poll() is None, nginx.log_path.read_text()
        with httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trusted, timeout=120, trust_env=False) as http:
            yield http
    finally:
        nginx.kill()


@pytest.fixture(scope="module")
def keyed_lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("proxied"), max_upload_mb=MAX_UPLOAD_MB) as lab:
        yield lab


@pytest.fixture(scope="module")
def https(keyed_lab):
    with behind_nginx(keyed_lab) as http:
        http.headers["Authorization"] = f"Bearer {keyed_lab.create_key()}"
        yield http


def test_from_an_upload_to_a_download(https):
    table = profile({"T1": [(3, 20, 60, -0.7)]}, n_each=6000)
    # nginx's own limit, unless it is lifted.
    assert len(as_file(table)["buffer"]) > 1 << 20
    job = https.get(f"/v1/jobs/{finished_job(https, table)}").json()
    [call] = [
        line for line in https.get(job["links"]["result"], params={"format": "bed"}).iter_lines() if "loss" in line
    ]
    assert call.split("\t")[1:3] == ["19999999", "60000000"]
    assert https.get(job["links"]["result"], params={"format": "probes"}).text.count("\n") == len(table) + 1
    assert https.delete(job["links"]["self"]).is_success


def test_the_page_is_served_and_a_redirect_stays_on_tls(https):
    assert "frame-ancestors 'none'" in https.get("/").raise_for_status().headers["content-security-policy"]
    assert https.get("/v1/jobs/").next_request.url == https.base_url.join("/v1/jobs")


@pytest.mark.parametrize(("headers", "status"), [({"Authorization": "Bearer wrong"}, 401), ({}, 413)])
def test_an_upload_that_is_refused_early_gets_the_servers_own_answer(https, headers, status):
    answer = https.post("/v1/segmentations", headers=headers, files={"file": b"0\n" * (4 * MAX_UPLOAD_MB << 20)})
    assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json")


def test_no_sample_is_named_in_the_proxys_files(https, keyed_lab):
    job = finished_job(https, tumour("patient-17"))
    https.get(f"/v1/jobs/{job}/probes", params={"sample": "patient-17"}).raise_for_status()
    # nginx logs a request after its answer, but before it takes the next.
    https.get("/healthz").raise_for_status()
    files = [path for path in (keyed_lab.folder / "nginx").rglob("*") if path.is_file()]
    assert [path.name for path in files if b"patient-17" in path.read_bytes()] == []


def test_a_server_without_a_key_is_not_opened_by_the_proxy(tmp_path):
    with Lab(tmp_path) as lab, behind_nginx(lab) as http:
        assert http.get("/v1/jobs").status_code == 403
