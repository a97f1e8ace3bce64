import pytest

from segfold.app.cli import run
from tests.app.cli.running import Outcome
from tests.support.processes import Lab


@pytest.fixture
def segfold(capfdbinary, tmp_path, monkeypatch):
    """The command, run in this process in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEGFOLD_API_KEY", raising=False)

    def command(*arguments):
        capfdbinary.readouterr()
        status = run([str(argument) for argument in arguments])
        stdout, stderr = capfdbinary.readouterr()
        return Outcome(status, stdout, stderr.decode())

    return command


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """A folder with profile.tsv, pair.tsv (two samples), p-values.tsv and values.tsv."""
    folder = tmp_path_factory.mktemp("inputs")
    for kind in ("profile", "p-values", "values"):
        assert run(["simulate", kind, "--size", "3000", "--events", "8", "-o", str(folder / f"{kind}.tsv")]) == 0
    rows = (folder / "profile.tsv").read_text().splitlines()[1:]
    mirrored = [f"{row}\t{-float(row.split()[-1])}" for row in rows]
    (folder / "pair.tsv").write_text("\n".join(["chromosome\tposition\tleft\tright", *mirrored, ""]))
    # Compile now, so that no test meets the notice unawares.
    assert run(["segment", str(folder / "profile.tsv"), "-o", str(folder / "profile.seg")]) == 0
    return folder


@pytest.fixture(scope="session")
def url(tmp_path_factory, inputs):
    with Lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab.serve().url
