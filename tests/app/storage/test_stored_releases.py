"""What a release has stored opens whole in every later one. When this fails, mend the code and leave the file."""

import gzip

import numpy as np
import pytest

from segfold.app.analyses.registry import ANALYSES
from segfold.app.storage import inputs, jobs
from segfold.app.storage.database import open_database
from segfold.core import __version__
from tests.app.storage.stored_release import FOLDER, P_VALUES
from tests.support.examples import GAIN_START, accepted, gains, profile, result_of
from tests.support.processes import Lab

PATHS = {"segmentation": "/v1/segmentations", "pi0": "/v1/pi0", "density": "/v1/densities"}


def assert_nothing_lost(stored, opened):
    if isinstance(stored, dict):
        for name in stored:
            assert_nothing_lost(stored[name], opened[name])
    elif isinstance(stored, list):
        for one, other in zip(stored, opened, strict=True):
            assert_nothing_lost(one, other)
    else:
        assert stored == opened


@pytest.mark.parametrize("name", sorted({f"{__version__}.sqlite.gz", *(path.name for path in FOLDER.glob("*.gz"))}))
def test_a_stored_database_opens_whole(name, tmp_path):
    (tmp_path / "segfold.db").write_bytes(gzip.decompress((FOLDER / name).read_bytes()))
    with Lab(tmp_path) as lab:
        http = lab.serve().http
        queued, *finished = http.get("/v1/jobs").json()["jobs"]
        _, pi0, segmentation = finished
        assert gains(http, queued) == [("chr8", GAIN_START)]
        for filters in {"sample": "Å"}, {"reference": "order-1"}, {"metadata": "ward:B"}:
            assert http.get("/v1/jobs", params=filters).json()["jobs"] == [segmentation]
        found = http.get("/v1/segments", params={"region": "8", "genome": "hg38", "call": "gain"}).json()["segments"]
        assert [each["sample"] for each in found] == ["Å", "B"]

        for job in finished:
            analysis, stored = ANALYSES[job["kind"]], result_of(http, job)
            opened = analysis.result.model_validate_json(stored.content)
            assert_nothing_lost(stored.json(), opened.model_dump(mode="json", by_alias=True))
            one_sample = {"sample": "B"} if job is segmentation else {}
            for format_name in analysis.exports:
                assert result_of(http, job, format=format_name, **one_sample).content
            again = accepted(http.post(PATHS[job["kind"]], json={"from_job": job["id"], **job["options"]}))
            assert_nothing_lost(stored.json()["input"], result_of(http, again).json()["input"])

        engine = open_database(lab.database_url)
        probes, table = (
            inputs.load(engine, jobs.get(engine, "default", job["id"]).input_id) for job in (segmentation, pi0)
        )
        engine.dispose()
        assert probes.values.tolist() == [profile(seed=seed)["values"] for seed in range(2)]
        assert probes.starts.tolist() == profile()["positions"]
        np.testing.assert_array_equal(table.values, [np.nan, *P_VALUES])
        assert table.rows["gene"].to_list() == ["none", *(f"g{row}" for row in range(200))]
