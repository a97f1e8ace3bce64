"""Install as a user would, outside the checkout, and run a job. Slow, so only `make check-wheel` collects it."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.support.processes import PROJECT, Lab

# Root ignores permissions unless it gives that power up.
OBEYING_PERMISSIONS = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def wheel():
    [path] = (PROJECT / "dist").glob("*.whl")
    return path


def test_the_wheel_holds_every_source_file_and_nothing_else():
    tracked = subprocess.check_output(["git", "ls-files", "core", "app", "migrations"], cwd=PROJECT, text=True)
    packed = {name for name in zipfile.ZipFile(wheel()).namelist() if ".dist-info/" not in name}
    assert packed == {f"segfold/{name}" for name in tracked.splitlines()}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_read_only_installation_serves_the_page_and_runs_a_job(source, tmp_path):
    environment, home = tmp_path / "environment", tmp_path / "home"
    home.mkdir()
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    requirement = wheel() if source == "wheel" else f"git+{PROJECT.as_uri()}"
    subprocess.run([environment / "bin/pip", "install", "--quiet", requirement], cwd=home, check=True)
    subprocess.run(["chmod", "-R", "a-w", environment], check=True)
    command = [*OBEYING_PERMISSIONS, "env", f"XDG_CACHE_HOME={home}", str(environment / "bin/segfold")]
    try:
        with Lab(home, command=command) as lab:
            http = lab.serve().http
            assert "segfold" in http.get("/").raise_for_status().text
            assert http.get("/docs").is_success
            job = http.post("/v1/segmentations?wait=60", json={"values": [0.0] * 20 + [1.0] * 20}).json()
            [sample] = http.get(job["links"]["result"]).raise_for_status().json()["samples"]
            assert [segment["end"] for segment in sample["segments"]] == [20, 40]
        assert list(home.rglob("*.nbi")), "the kernels are cached in the user's folder"
    finally:
        subprocess.run(["chmod", "-R", "u+w", environment], check=True)
