"""Every export and every route of the page takes a sample without values."""

import numpy as np
import polars as pl
import pytest

from segfold.app.analyses.segmentation import EXPORTS
from tests.app.web.examples import finished_job
from tests.support.processes import Lab

AT = np.arange(120)
PLACES = {"chromosome": AT // 60 + 1, "position": AT * 1000 + 1}
VALUES = np.random.default_rng(0).normal(0, 0.1, len(AT)).round(3)
MEASURED = pl.DataFrame({"sample": "B", **PLACES, "log2": VALUES})
TABLES = {
    "wide": pl.DataFrame({**PLACES, "A": None, "B": VALUES}),
    "long": pl.concat([MEASURED, pl.DataFrame({"sample": "A", "chromosome": 1, "position": 7})], how="diagonal"),
    "long, unplaced": pl.concat([pl.DataFrame({"sample": "A"}), MEASURED], how="diagonal"),
}


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("empty")) as lab:
        yield lab.serve().http


@pytest.mark.parametrize("shape", TABLES)
def test_an_empty_sample_is_served(http, shape):
    job = f"/v1/jobs/{finished_job(http, TABLES[shape])}"
    for name, export in EXPORTS.items():
        for query in [{"sample": "A"}] if export.one_sample else [{}, {"sample": "A"}]:
            answer = http.get(f"{job}/result", params={"format": name, **query})
            assert answer.status_code == 200, (name, query, answer.text)
    assert "\nA\tfail\t" in http.get(f"{job}/result?format=qc").text
    for route in ("axis", "frequencies", "region?region=1", "probes?sample=A", "probes?sample=A&region=1:1-9000"):
        assert http.get(f"{job}/{route}").status_code == 200, route
