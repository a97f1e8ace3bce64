"""Keys, projects, origins, limits and logs."""

import re
import socket

from tests.support.examples import accepted, profile, profile_file, refreshed, refused, result_of, submit, upload
from tests.support.processes import eventually

OPEN_PATHS = {"/healthz", "/readyz"}


def test_the_limit_on_queued_jobs_is_exact_in_a_burst(lab):
    http = lab.serve("--no-worker", max_queued_jobs=40).http
    assert [http.post("/v1/pi0", json={"p_values": [0.5]}).status_code for _ in range(42)] == [202] * 40 + [429] * 2


def test_every_route_needs_a_valid_key(http, shared_lab):
    job = submit(http)
    paths = http.get("/openapi.json").json()["paths"]
    for stranger in shared_lab.server.http, shared_lab.client(shared_lab.server, "sf_wrong"):
        for path in paths.keys() - OPEN_PATHS:
            for method in paths[path]:
                response = stranger.request(method, re.sub(r"\{\w+\}", job["id"], path))
                refused(response, 401)
                assert response.headers["www-authenticate"] == "Bearer"
        for path in *OPEN_PATHS, "/docs", "/openapi.json":
            assert stranger.get(path).status_code == 200


def test_a_project_sees_only_its_own_jobs(http, new_project):
    job, other = submit(http, reference="mine"), new_project()
    for path, methods in http.get("/openapi.json").json()["paths"].items():
        for method in methods if "{job_id}" in path else ():
            refused(other.request(method, path.format(job_id=job["id"])), 404)
    refused(other.post("/v1/segmentations", json={"from_job": job["id"]}), 422, "from_job")
    for filters in {}, {"reference": "mine"}, {"sample": "S1"}, {"q": job["id"]}:
        assert other.get("/v1/jobs", params=filters).json()["jobs"] == []
    assert other.get("/v1/segments", params={"region": "chr8", "genome": "unknown"}).json()["segments"] == []
    assert other.get("/v1/project").json()["callback_secret"] != http.get("/v1/project").json()["callback_secret"]
    assert refreshed(http, job) == job


def test_a_server_is_local_until_it_has_a_key(lab):
    refusal = lab.run("serve", "--host", "0.0.0.0", "--port", "0")
    assert refusal.returncode != 0
    assert "loopback" in refusal.stderr
    server = lab.serve()
    job = submit(server.http, headers={"Origin": server.url})
    assert server.http.get("/v1/jobs", headers={"Host": "localhost:8000"}).status_code == 200
    for headers in (
        {"Host": "lab.example"},
        {"Host": "127.0.0.1.lab.example"},
        {"Origin": "https://lab.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"X-Forwarded-For": "192.0.2.1"},
    ):
        refused(server.http.get("/v1/jobs", headers=headers), 403)
        refused(server.http.post("/v1/segmentations", files={"file": profile_file("A")}, headers=headers), 403)

    key = lab.create_key()
    refused(server.http.get("/v1/jobs"), 401)
    owner = lab.client(server, key)
    assert owner.get("/v1/jobs", headers={"Host": "lab.example"}).json()["jobs"] == [job]
    key_id, secret = key.split("_")[1:]
    assert not any(secret.encode() in path.read_bytes() for path in lab.folder.iterdir())

    assert lab.run("keys", "revoke", key_id).returncode == 0
    refused(owner.get("/v1/jobs"), 401)
    refused(server.http.get("/v1/jobs"), 401)


def test_limits(lab):
    server = lab.serve("--no-worker", max_upload_mb=0.1, max_json_mb=0.5, max_queued_jobs=2, requests_per_minute=40)
    http, path, as_json = server.http, "/v1/segmentations", {"content-type": "application/json"}
    assert "0.1 MB" in refused(upload(http, b"1\n" * 100_000), 413)["detail"]
    refused(http.post(path, json={"values": [0.123456] * 100_000}), 413)
    refused(http.post(path, content=iter([b" " * 100_000] * 6), headers=as_json), 413)
    refused(http.post(path, content=b'{"metadata": ' + b"[" * 5000, headers=as_json), 413)
    refused(http.post(path, content=b'{"values": [' + b"[]," * 150_000, headers=as_json), 413)
    refused(http.post(path, json=profile(metadata={"note": "x" * 20_000})), 413, "metadata")

    # The answer comes before any of the body has been sent.
    with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=30) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {10**12}"
        connection.sendall(f"{head}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")

    first = submit(http, wait=0, headers={"Idempotency-Key": "1"})
    submit(http, wait=0)
    full = http.post(path, json=profile())
    assert "queued" in refused(full, 429)["detail"]
    assert full.headers["retry-after"]
    assert submit(http, wait=0, headers={"Idempotency-Key": "1"}) == first
    assert http.post(first["links"]["cancel"]).json()["status"] == "cancelled"
    submit(http, wait=0)

    last = [http.get("/v1/jobs") for _ in range(40)][-1]
    assert "a minute" in refused(last, 429)["detail"]
    assert 1 <= int(last.headers["retry-after"]) <= 60
    assert http.get("/readyz").json()["workers"] == 0


def test_an_exact_search_that_would_take_hours_is_refused(http):
    refused(http.post("/v1/segmentations", json={"values": [0.1, 0.2] * 1_000_000, "exact": True}), 413, "exact")


def test_logs_have_request_ids_and_no_keys_or_sample_data(http, shared_lab):
    job = accepted(upload(http, profile_file("Patient-Q"), "Patient-Q.tsv", reference="Patient-Q"))
    result_of(http, job, sample="Patient-Q")
    assert submit(http, "broken Patient-Q")["status"] == "failed"
    assert upload(http, b"pvalue\n0.1\nPatient-Q\n", path="/v1/pi0").status_code == 422
    assert http.get("/v1/jobs/Patient-Q").json()["request_id"]
    response = http.get("/v1/jobs", params={"sample": "Patient-Q"}, headers={"X-Request-ID": "lims-41"})
    assert response.headers["x-request-id"] == "lims-41"

    server = shared_lab.server
    (entry,) = eventually(lambda: [entry for entry in server.log() if entry.get("request_id") == "lims-41"])
    assert (entry["route"], entry["status"]) == ("/v1/jobs", 200)
    text = server.log_path.read_text()
    assert all(line.startswith("{") for line in text.splitlines())
    assert "Patient-Q" not in text
    assert http.headers["authorization"].split("_")[-1] not in text


def test_metrics(http):
    submit(http)
    text = http.get("/metrics").text
    assert 'segfold_requests_total{route="/v1/segmentations",status="202"}' in text
    assert "segfold_workers 1.0" in text
    assert 'segfold_jobs{status="succeeded"} 0.0' not in text
