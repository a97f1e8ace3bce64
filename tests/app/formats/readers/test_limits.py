"""Input past a limit is refused without the memory that it asks for."""

import gzip
import sys
import zipfile
from io import BytesIO

import polars as pl
import pytest

from benchmarks.measure import run_process
from segfold.app.formats.readers import limits
from segfold.core.errors import LimitError
from tests.app.formats.readers.helpers import p_values, profile, tsv, workbook

HEADER = b"chr\tpos\tlog2\n"
READ = """
import sys
from segfold.core.errors import LimitError
from tests.app.formats.readers.helpers import profile
try:
    profile(open(sys.argv[1], "rb").read())
except LimitError as error:
    print(error)
"""


def with_sheet(rows_xml, strings_xml=None):
    """A real workbook whose cells are replaced."""
    plain = zipfile.ZipFile(BytesIO(workbook(data=[["chr"]])))
    parts = {name: plain.read(name) for name in plain.namelist()}
    parts["xl/worksheets/sheet1.xml"] = b"<worksheet><sheetData>" + rows_xml + b"</sheetData></worksheet>"
    if strings_xml:
        parts["xl/sharedStrings.xml"] = b"<sst>" + strings_xml + b"</sst>"
    with zipfile.ZipFile(out := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def parquet(frame):
    frame.sink_parquet(out := BytesIO())
    return out.getvalue()


def wide_header(n_samples):
    return (
        b"chr\tpos"
        + b"".join(b"\tS%d" % number for number in range(n_samples))
        + b"\n1\t5"
        + b"\t0.5" * n_samples
        + b"\n"
    )


TOO_MUCH = {
    "gzip of 3 GB": lambda: gzip.compress(HEADER) + gzip.compress(b"1\t5\t0.125\n" * 10**6) * 300,
    "xlsx that unpacks to much": lambda: with_sheet(b"<row><c><v>1</v></c></row>" * 3 * 10**6),
    "xlsx with a far cell": lambda: with_sheet(
        b'<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    ),
    "xlsx that repeats a long text": lambda: with_sheet(
        b'<row><c t="s"><v>0</v></c></row>' * 10**5, b"<si><t>" + b"a" * 10**5 + b"</t></si>"
    ),
    "parquet with many rows": lambda: parquet(pl.LazyFrame().select(chr=pl.repeat(True, 15 * 10**7))),
    "parquet that repeats a long text": lambda: parquet(
        pl.LazyFrame().select(chr=pl.repeat("a" * 10**5, 10**5, dtype=pl.Categorical))
    ),
    "a long first line": lambda: b"a" * 2 * 10**7,
    "a long later line": lambda: HEADER + b"1\t5\t0.5\n" * 100 + b"1\t6\t" + b"1" * 2 * 10**7,
    "many columns": lambda: b"0.5\t" * 10**6,
    "many samples": lambda: wide_header(10_001),
    "many columns and empty lines": lambda: wide_header(5000) + b"\n" * 15_000 + b"1\t6\t0.5\n",
    "endless comments": lambda: b"#\n" * 10**7,
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused_in_little_memory(name, tmp_path, monkeypatch, pytestconfig):
    (path := tmp_path / "input").write_bytes(TOO_MUCH[name]())
    monkeypatch.chdir(pytestconfig.rootpath)
    cost = run_process([sys.executable, "-c", READ, path])
    assert "limit" in cost.stdout or "empty or short" in cost.stdout
    assert cost.peak_bytes < 600e6


def test_a_file_that_packs_very_well_is_read_whole():
    assert len(p_values(gzip.compress(b"0.5\n" * 10**6 + b"1\n")).values) == 10**6 + 1


def test_the_most_samples_are_read():
    assert profile(wide_header(limits.MAX_SAMPLES)).values.shape == (limits.MAX_SAMPLES, 1)


@pytest.mark.parametrize(
    ("limit", "text"),
    [
        ("MAX_VALUES", tsv("chr|pos|A|B", *(f"1|{at}|0|0" for at in range(1, 8)))),
        ("MAX_VALUES", tsv("sample|chr|pos|log2", *(f"S{at}|1|{at}|0" for at in range(1, 12)))),
        ("MAX_SAMPLES", tsv("sample|chr|pos|log2", *(f"S{at}|1|5|0" for at in range(11)))),
        ("MAX_CHROMOSOMES", tsv("chr|pos|log2", *(f"{at}|5|0" for at in range(1, 12)))),
        ("MAX_BYTES", tsv("chr|pos|log2", "1|5|0")),
    ],
)
def test_counts_are_limited(monkeypatch, limit, text):
    profile(text)
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(LimitError, match="more than 10 "):
        profile(text)
