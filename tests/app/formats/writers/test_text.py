"""Users' text stays text."""

import csv
import io
import json
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from segfold.app.formats.writers import tsv, xlsx
from segfold.app.formats.writers.plots.figures import two_panels
from segfold.app.formats.writers.text import safe_labels, safe_text
from segfold.core.errors import LimitError
from segfold.core.segmentation.results import NotAssessed
from tests.app.formats.writers.examples import MANY_CALLS, ONE_CALL, example, export, rows

AWKWARD = ["=cmd()", "a\tb", "two\r\nlines", '"=cmd()"', " @SUM(A1)", "-2+cmd()", "$\\frac$ <b>&", "肿瘤\u2028é"]


def as_tsv(frame):
    out = io.BytesIO()
    tsv.write_tsv(frame, out)
    return out.getvalue().decode()


def as_sheet(frame):
    out = io.BytesIO()
    xlsx.write_xlsx({"Sheet": frame}, out)
    return first_sheet(out.getvalue())


def first_sheet(workbook):
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")
    book = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


@pytest.mark.parametrize("text", AWKWARD)
@pytest.mark.parametrize("name", ["seg", "bed", "bedgraph", "cns", "vcf", "tsv", "qc", "probes"])
def test_names_neither_break_a_row_nor_start_a_formula(name, text):
    segments = [replace(each, chromosome=text) if each.chromosome == "chr2" else each for each in MANY_CALLS]
    awkward, plain = example({text: segments}), example({"s": MANY_CALLS})
    assert list(map(len, rows(name, *awkward))) == list(map(len, rows(name, *plain)))
    cells = [cell for row in csv.reader(io.StringIO(export(name, *awkward).decode()), "excel-tab") for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "@", "+", "-2+"))]


@pytest.mark.parametrize("text", AWKWARD)
def test_names_are_kept_exactly_where_the_format_has_a_type_for_text(text):
    result, _ = example({text: ONE_CALL})
    assert json.loads(export("json", result))["samples"][0]["name"] == text
    assert first_sheet(export("xlsx", result))[1][0] == text


def test_a_plot_shows_names_as_they_are():
    svg = ElementTree.fromstring(export("svg", *example(dict.fromkeys(AWKWARD, ONE_CALL))))
    assert {"=cmd()", "a b", "$\\frac$ <b>&"} <= set(svg.itertext())


@pytest.mark.parametrize("character", ["\ufffe", "\uffff", "\x0b"])
def test_what_xml_cannot_hold_breaks_neither_a_plot_nor_a_workbook(character):
    name = f"a{character}b"
    result, profile = example(
        {name: [replace(each, chromosome=each.chromosome + character) for each in ONE_CALL]}, name
    )
    result.samples[0].not_assessed = [NotAssessed(name, "It has no values.")]
    assert {"a\ufffdb", "a b"} & set(ElementTree.fromstring(export("svg", result, profile)).itertext())
    assert export("pdf", result, profile).startswith(b"%PDF")
    book = zipfile.ZipFile(io.BytesIO(export("xlsx", result)))
    for member in book.namelist():
        ElementTree.fromstring(book.read(member))
    out = io.BytesIO()
    with two_panels(name, [f"{name} is odd."], out, "svg"):
        pass
    assert {"a\ufffdb is odd.", "a b is odd."} & set(ElementTree.fromstring(out.getvalue()).itertext())


def test_names_that_differ_only_by_a_tab_stay_different_samples():
    result, _ = example({"a\tb": ONE_CALL, "a b": MANY_CALLS})
    assert [row[0] for row in rows("seg", result)[1:]] == ["a b_2"] * 4 + ["a b"] * 6


@given(st.lists(st.text("a _2\t\n='", max_size=4), unique=True))
def test_labels_are_distinct(names):
    assert len(set(safe_labels(names))) == len(names)


@given(st.lists(st.text('=+-@ \t\r\n\x00\x85\xa0"1.,eE?infa', min_size=1, max_size=6), min_size=1))
def test_the_table_writer_agrees_with_the_rule_for_one_cell(cells):
    table = csv.reader(io.StringIO(as_tsv(pl.DataFrame({"=head": cells}))), "excel-tab")
    assert [row[0] for row in table] == ["'=head", *map(safe_text, cells)]


@pytest.mark.parametrize("text", ["-1.5", "-1,5", "+3", "-2.5e-08", "-Inf", "-", "+", "+-?+", "-12%"])
def test_signed_numbers_and_strands_are_left_alone(text):
    assert as_tsv(pl.DataFrame({"a": [text], "b": [-0.25]})) == f"a\tb\n{text}\t-0.25\n"


def test_columns_may_be_named_like_patterns_or_not_at_all():
    frame = pl.DataFrame({"": ["=a"], "*": ["-1"], "^a.*$": ["-x"], "a1": ["c"]})
    assert as_tsv(frame) == "\t*\t^a.*$\ta1\n'=a\t-1\t'-x\tc\n"
    assert as_sheet(xlsx.with_numbers(frame)) == [frame.columns, ["=a", -1, "-x", "c"]]


@pytest.mark.parametrize("text", ["\t1", "1\n", "=1", "-1+A1"])
@pytest.mark.parametrize("part_rows", [1, 2])
def test_a_column_of_numbers_hides_nothing(text, part_rows, monkeypatch):
    monkeypatch.setattr(tsv, "_PART_ROWS", part_rows)
    assert as_tsv(pl.DataFrame({"a": ["1", text]})) == f"a\n1\n{safe_text(text)}\n"


def test_missing_values():
    frame = pl.DataFrame({"id": ["a", None, "c"], "p": [float("nan"), 1e-300, None], "n": [1, 2, None]})
    assert as_tsv(frame) == "id\tp\tn\na\tNA\t1\nNA\t1e-300\t2\nc\tNA\tNA\n"
    assert as_sheet(frame)[1:] == [["a", "", 1], ["", 1e-300, 2], ["c", "", ""]]


def test_only_columns_of_plain_numbers_become_numbers():
    text = {"fold": ["-1.5", "NA"], "code": ["007", "8"], "long": ["12345678901234567", "1"], "gene": ["1e5", "SEPT2"]}
    sheet = as_sheet(xlsx.with_numbers(pl.DataFrame(text)))
    assert sheet[1:] == [[-1.5, "007", "12345678901234567", "1e5"], ["", "8", "1", "SEPT2"]]


@pytest.mark.parametrize(
    ("frame", "unit"),
    [
        (pl.DataFrame({"a": pl.int_range(xlsx.EXCEL_ROWS, eager=True)}), "rows"),
        (pl.DataFrame({str(at): [0] for at in range(xlsx.EXCEL_COLUMNS + 1)}), "columns"),
        (pl.DataFrame({"a": ["x" * (xlsx.EXCEL_CHARACTERS + 1)]}), "characters"),
    ],
)
def test_a_table_that_excel_would_cut_short_is_refused(frame, unit):
    with pytest.raises(LimitError, match=f"{unit}.*Use TSV"):
        as_sheet(frame)
