"""Values whose squares underflow give a neutral result in every format, here and on a server."""

import json
from pathlib import Path

import httpx
import numpy as np
import pytest

from segfold.app.analyses.segmentation import EXPORTS

VALUES = np.random.default_rng(1).normal(0, 1e-301, 200).tolist()


def assert_neutral(content):
    [sample] = json.loads(content)["samples"]
    [segment] = sample["segments"]
    assert (segment["call"], segment["mean"]) == ("neutral", pytest.approx(0))


def test_on_the_command_line(segfold, inputs):
    lines = [f"1\t{at}\t{value!r}\n" for at, value in enumerate(VALUES, 1)]
    Path("tiny.tsv").write_text("".join(["chromosome\tposition\tlog2\n", *lines]))
    statuses = {name: segfold("segment", "tiny.tsv", "--format", name, "-o", name).status for name in EXPORTS}
    assert statuses == dict.fromkeys(EXPORTS, 0)
    assert_neutral(Path("json").read_bytes())


def test_over_http(url):
    with httpx.Client(base_url=url, timeout=120) as http:
        job = http.post("/v1/segmentations", params={"wait": 100}, json={"values": VALUES}).json()
        answers = {name: http.get(job["links"]["result"], params={"format": name}) for name in EXPORTS}
    assert {name: answer.status_code for name, answer in answers.items()} == dict.fromkeys(EXPORTS, 200)
    assert_neutral(answers["json"].content)
