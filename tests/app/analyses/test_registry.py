"""A kind of job that is only declared and registered works everywhere."""

import subprocess

import pytest

from tests.support.examples import accepted
from tests.support.processes import Lab
from tests.support.toy_kind import COMMAND


@pytest.fixture(scope="module")
def toy_lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("toy"), command=COMMAND) as lab:
        (lab.folder / "lengths.txt").write_text("length\n1\n2\n4\n")
        lab.server = lab.serve()
        yield lab


def output_of(lab, *arguments):
    argv = [*COMMAND, *arguments]
    return subprocess.run(argv, env=lab.environment(), cwd=lab.folder, stdout=subprocess.PIPE, check=True).stdout


def test_the_api_documents_runs_lists_and_exports_it(toy_lab):
    http = toy_lab.server.http
    route = http.get("/openapi.json").json()["paths"]["/v1/totals"]["post"]
    assert route["summary"] == "Add up a column"
    example = route["requestBody"]["content"]["application/json"]["example"]
    job = accepted(http.post("/v1/totals", params={"wait": 60}, json=example | {"times": 2}))
    assert http.get(job["links"]["result"], params={"format": "number"}).text == "14\n"
    assert [each["name"] for each in http.get("/v1/formats").json()["grand_total"]] == ["json", "number"]
    for wanted in {"kind": "grand_total"}, {"status": "succeeded"}:
        assert job["id"] in [each["id"] for each in http.get("/v1/jobs", params=wanted).json()["jobs"]]


def test_the_command_line_lists_runs_and_submits_it(toy_lab):
    assert b"Add up a column." in output_of(toy_lab, "--help")
    assert output_of(toy_lab, "add", "lengths.txt", "--times", "3") == b"21\n"
    assert output_of(toy_lab, "submit", "add", "lengths.txt", "--times", "5", "--url", toy_lab.server.url) == b"35\n"
