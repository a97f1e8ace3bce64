"""From a request to a result."""

import gzip
import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from segfold.app.analyses.registry import ANALYSES
from tests.support.examples import (
    GAIN_START,
    accepted,
    gains,
    p_values,
    profile,
    profile_file,
    refused,
    result_of,
    submit,
    upload,
)

BODIES = {
    "segmentation": ("/v1/segmentations", profile()),
    "pi0": ("/v1/pi0", {"p_values": p_values()}),
    "density": ("/v1/densities", {"values": p_values()}),
}


def test_a_file_becomes_segments(http):
    content = gzip.compress(profile_file("A", "B"))
    response = upload(http, content, "arrays.tsv.gz", genome="hg38", reference="order 7", metadata='{"ward": 3}')
    job = accepted(response)
    assert response.headers["location"] == job["links"]["self"]
    assert (job["status"], job["progress"], job["attempts"], job["error"]) == ("succeeded", 1, 1, None)
    assert (job["reference"], job["metadata"], job["options"]) == ("order 7", {"ward": 3}, {"genome": "hg38"})
    assert job["created_at"] <= job["started_at"] <= job["finished_at"]
    assert gains(http, job) == [("chr8", GAIN_START)] * 2
    result = result_of(http, job).json()
    assert (result["genome"], result["input"]["sha256"]) == ("hg38", hashlib.sha256(content).hexdigest())

    seg = result_of(http, job, format="seg", sample="B")
    assert seg.text.startswith("ID\tchrom\tloc.start")
    assert {line.split("\t")[0] for line in seg.text.splitlines()[1:]} == {"B"}
    assert 'filename="B.segmentation.seg"' in seg.headers["content-disposition"]


@pytest.mark.parametrize("kind", BODIES)
def test_every_format_is_served(http, kind):
    path, body = BODIES[kind]
    job = accepted(http.post(path, json=body))
    formats = http.get("/v1/formats").json()[kind]
    assert [each["name"] for each in formats] == list(ANALYSES[kind].exports)
    for each in formats:
        response = result_of(http, job, format=each["name"])
        assert response.content
        assert response.headers["content-type"].startswith(each["media_type"])


def test_q_values_come_back_in_the_order_of_the_rows(http):
    table = "gene\tpvalue\n" + "".join(f"g{row}\t{p}\n" for row, p in enumerate(p_values()))
    job = accepted(upload(http, table.encode(), path="/v1/pi0"))
    assert 0.7 < result_of(http, job).json()["pi0"] < 0.9
    lines = result_of(http, job, format="tsv").text.splitlines()
    assert [line.split("\t")[0] for line in lines[1:]] == [f"g{row}" for row in range(2000)]


def test_a_repeated_field_is_a_list_and_an_empty_one_is_unset(http):
    job = accepted(upload(http, profile_file("A", "B", "C"), samples=["A", "C"], genome="", reference="", metadata=""))
    assert (job["input"]["samples"], job["options"], job["reference"]) == (["A", "C"], {"samples": ["A", "C"]}, None)


def test_bad_requests_name_their_cause_and_make_no_job(http):
    path, file = "/v1/segmentations", profile_file("A")
    refused(upload(http, file, exactt="true"), 422, "exactt")
    refused(upload(http, file, exact="perhaps"), 422, "exact")
    refused(upload(http, file, genome=["hg19", "hg38"]), 422, "genome")
    refused(upload(http, file, metadata="ward 3"), 422, "metadata")
    refused(upload(http, file, from_job="0"), 422, "from_job")
    refused(http.post(path, files={"data": ("a.tsv", file)}), 422, "data")
    refused(http.post(path, data={"file": "a.tsv"}), 422, "file")
    refused(http.post(path, data={"genome": "hg38"}), 422, "file")
    refused(http.post(path, params={"exact": "true"}, json=profile()), 422, "exact")
    refused(http.post(path, params={"wait": "nan"}, json=profile()), 422, "wait")
    refused(http.post(path, json=profile(colour="red")), 422, "colour")
    refused(http.post(path, json=profile(exact="yes")), 422, "exact")
    assert "values[1]" in refused(http.post(path, json={"values": [0.1, "high"]}), 422, "values")["detail"]
    refused(http.post(path, json={}), 422, "values")
    refused(http.post(path, json=[1, 2]), 422)
    refused(http.post(path, content=b'{"values": [1,', headers={"content-type": "application/json"}), 422)
    refused(http.post(path, content=file, headers={"content-type": "text/plain"}), 415)
    refused(http.post(path, content=b"no parts", headers={"content-type": "multipart/form-data; boundary=x"}), 400)
    problem = upload(http, b"gene\tpvalue\na\t0.5\nb\t1.7\n", path="/v1/pi0").json()
    assert (problem["status"], problem["line"], problem["column"]) == (422, 3, "pvalue")
    assert http.get("/v1/jobs").json()["jobs"] == []


def test_a_wrong_format_or_sample_is_refused(http):
    job = submit(http)
    assert "seg" in refused(http.get(job["links"]["result"], params={"format": "docx"}), 422, "format")["detail"]
    refused(http.get(job["links"]["result"], params={"sample": "nobody"}), 422, "sample")


def test_users_text_stays_text(http):
    name = 'Zoë "a";\r\nSet-Cookie: x=1 \0 \' OR 1=1 --' + "−" * 50
    job = submit(http, sample=name, reference=name, metadata={name: name})
    response = result_of(http, job, format="seg", sample=job["input"]["samples"][0])
    assert "set-cookie" not in response.headers
    assert response.headers["content-disposition"].count('"') == 2
    for name_of_filter, value in ("reference", name), ("q", name), ("metadata", f"{name}:{name}"):
        assert [each["id"] for each in http.get("/v1/jobs", params={name_of_filter: value}).json()["jobs"]] == [
            job["id"]
        ]


def test_a_stored_input_outlives_its_first_job(http):
    first = accepted(upload(http, profile_file("A", "B"), samples="B", genome="hg38"))
    second = accepted(http.post("/v1/segmentations", data={"from_job": first["id"], "exact": "true"}))
    assert http.delete(first["links"]["self"]).status_code == 204
    assert second["options"] == {"samples": ["B"], "genome": "hg38", "exact": True}
    third = accepted(http.post("/v1/segmentations", json={"from_job": second["id"], **second["options"]}))
    assert gains(http, second) == gains(http, third) == [("chr8", GAIN_START)]
    assert third["input"] == first["input"]
    refused(http.post("/v1/segmentations", json={"from_job": first["id"]}), 422, "from_job")


def test_a_stored_input_cannot_be_read_another_way(http):
    again = {"from_job": submit(http, genome="hg38")["id"]}
    refused(http.post("/v1/segmentations", json=again | {"invert": True}), 422, "invert")
    refused(http.post("/v1/segmentations", json=again | {"genome": "hg19"}), 422, "genome")
    refused(http.post("/v1/pi0", json=again), 422, "from_job")
    accepted(http.post("/v1/segmentations", json=again | {"invert": False, "genome": "hg38"}))


def test_one_idempotency_key_makes_one_job(http, new_project):
    headers = {"Idempotency-Key": "order-7"}
    with ThreadPoolExecutor(6) as pool:
        responses = list(pool.map(lambda _: http.post("/v1/segmentations", json=profile(), headers=headers), range(6)))
    (job_id,) = {accepted(response)["id"] for response in responses}
    assert sum("idempotent-replayed" not in response.headers for response in responses) == 1
    for other in profile(seed=1), profile(exact=True), profile(reference="x"), profile("S2"):
        refused(http.post("/v1/segmentations", json=other, headers=headers), 422, "Idempotency-Key")
    assert [job["id"] for job in http.get("/v1/jobs").json()["jobs"]] == [job_id]
    assert submit(new_project(), headers=headers)["id"] != job_id


def test_a_retry_finds_its_job_when_from_job_is_gone(http):
    first, headers = accepted(upload(http, profile_file("A"), genome="hg38")), {"Idempotency-Key": "again"}
    request = {"from_job": first["id"], "sensitivity": 2}
    again = accepted(http.post("/v1/segmentations", json=request, headers=headers))
    http.delete(first["links"]["self"]).raise_for_status()
    assert accepted(http.post("/v1/segmentations", json=request, headers=headers))["id"] == again["id"]
    for other in {"sensitivity": 3}, {"from_job": again["id"]}:
        refused(http.post("/v1/segmentations", json=request | other, headers=headers), 422, "Idempotency-Key")
    refused(http.post("/v1/pi0", json={"from_job": first["id"]}, headers=headers), 422, "Idempotency-Key")
    refused(http.post("/v1/segmentations", json=request), 422, "from_job")


def test_a_file_under_another_name_is_another_request(http):
    def send(name):
        return http.post(
            "/v1/segmentations", files={"file": (name, profile_file("log2"))}, headers={"Idempotency-Key": "k"}
        )

    assert accepted(send("one.tsv"))["id"] == accepted(send("one.tsv"))["id"]
    refused(send("two.tsv"), 422, "Idempotency-Key")


def test_inspect_reads_without_storing(http):
    inspection = http.post("/v1/inspect", files={"file": profile_file("A", "B")}).json()
    assert (inspection["kind"], inspection["input"]["samples"]) == ("segmentation", ["A", "B"])
    unclear = http.post("/v1/inspect", files={"file": profile_file("A")}, data={"value_columns": "Z"})
    assert refused(unclear, 422, "value_columns")["column_names"] == ["chromosome", "position", "A"]
    assert http.get("/v1/jobs").json()["jobs"] == []


def test_real_files(http, real_data):
    job = accepted(upload(http, (real_data / "coriell.tsv").read_bytes()))
    assert len(result_of(http, job).json()["samples"]) == 8
    job = accepted(upload(http, (real_data / "pvalues/hedenfalk.tsv").read_bytes(), path="/v1/pi0"))
    assert 0.66 <= json.loads(result_of(http, job).content)["pi0"] <= 0.73
    report = real_data / "profiles/illumina_finalreport_nopos.csv"
    files = {"file": report.read_bytes(), "probe_map": report.with_suffix(".snp_info.csv").read_bytes()}
    assert result_of(http, accepted(http.post("/v1/segmentations", files=files))).json()["input"]["probe_map_sha256"]
