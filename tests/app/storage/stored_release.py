"""Write the database that later releases must open, once for each: `python -m tests.app.storage.stored_release`."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from segfold.core import __version__
from tests.support.examples import accepted, profile_file, submit, upload
from tests.support.processes import Lab

FOLDER = Path(__file__).parent / "stored"
P_VALUES = [((row + 0.5) / 200) ** 2 for row in range(200)]


def write_database():
    table = ("gene\tpvalue\nnone\tNA\n" + "".join(f"g{row}\t{p}\n" for row, p in enumerate(P_VALUES))).encode()
    with TemporaryDirectory() as folder, Lab(folder) as lab:
        server = lab.serve()
        about = {"reference": "order-1", "metadata": '{"ward": "B"}'}
        accepted(upload(server.http, profile_file("Å", "B"), genome="GRCh38", scale="log2", min_probes="2", **about))
        accepted(upload(server.http, table, path="/v1/pi0"))
        accepted(upload(server.http, table, path="/v1/densities", column="pvalue"))
        server.terminate()
        server = lab.serve("--no-worker")
        submit(server.http, "queued", wait=0, weights=[1.0] * 300)
        server.terminate()
        with closing(sqlite3.connect(lab.folder / "segfold.db")) as connection:
            connection.execute("VACUUM INTO ?", [f"{folder}/copy.db"])
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / f"{__version__}.sqlite.gz").write_bytes(gzip.compress((lab.folder / "copy.db").read_bytes()))


if __name__ == "__main__":
    write_database()
