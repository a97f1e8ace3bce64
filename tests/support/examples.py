"""Small inputs with an obvious answer, and short ways to send them."""

import sys

import numpy as np

from tests.support.processes import eventually

RIGGED = [sys.executable, "-m", "tests.support.rigged"]

# In every sample, chromosome 8 is gained from here on, and all else is neutral.
GAIN_START = 61_000
N_PROBES = 300


def profile(sample="S1", seed=0, **fields):
    values = np.random.default_rng(seed).normal(0, 0.05, N_PROBES)
    values[160:200] += 0.6
    return {
        "values": values.round(4).tolist(),
        "chromosomes": [name for name in ("chr1", "chr8", "chr12") for _ in range(100)],
        "positions": list(range(1000, 101_000, 1000)) * 3,
        "sample": sample,
        **fields,
    }


def profile_file(*samples):
    columns = [profile(seed=seed)["values"] for seed in range(len(samples))]
    rows = [
        ("chromosome", "position", *samples),
        *zip(profile()["chromosomes"], profile()["positions"], *columns, strict=True),
    ]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows).encode()


def p_values():
    generator = np.random.default_rng(0)
    return np.concatenate([generator.uniform(size=1600), generator.beta(1, 200, 400)]).tolist()


def accepted(response):
    assert response.status_code == 202, response.text
    return response.json()


def submit(http, sample="S1", wait=60, headers=None, **fields):
    return accepted(
        http.post("/v1/segmentations", params={"wait": wait}, json=profile(sample, **fields), headers=headers)
    )


def upload(http, content, filename="array.tsv", path="/v1/segmentations", **fields):
    return http.post(path, params={"wait": 60}, files={"file": (filename, content)}, data=fields)


def refreshed(http, job, wait=0):
    response = http.get(job["links"]["self"], params={"wait": wait})
    assert response.status_code == 200, response.text
    return response.json()


def result_of(http, job, **parameters):
    ended = refreshed(http, job, wait=90)
    assert ended["status"] == "succeeded", ended
    response = http.get(job["links"]["result"], params=parameters)
    assert response.status_code == 200, response.text
    return response


def gains(http, job):
    samples = result_of(http, job).json()["samples"]
    segments = [segment for sample in samples for segment in sample["segments"]]
    return [(segment["chromosome"], segment["start"]) for segment in segments if segment["call"] == "gain"]


def refused(response, status, field=None):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == status
    assert problem.get("field") == field, problem
    return problem


def processes_that(lab, event, sample, count=1):
    """Wait until a rigged job has `started` or `stopped` that many times, and give the ids of the processes."""
    path = lab.folder / f"{event}-{sample}"
    eventually(lambda: path.exists() and len(path.read_text().split()) >= count)
    return [int(pid) for pid in path.read_text().split()]


def release(lab, sample):
    (lab.folder / f"release-{sample}").touch()
