"""Files as people and spreadsheets save them."""

import hashlib

import pytest

from tests.app.formats.readers.helpers import numbers, p_values, probes, profile, refusal, tsv

CLEAN = tsv("probe|chr|pos|A|B", "a|1|1200|0.5|NA", "b|1|2500000|-1.25|0.1", "c|2|900|0|-0.2", "d|X|5|1.125|0.3")
EXPECTED = [("1", 1200, 0.5, None), ("1", 2500000, -1.25, 0.1), ("2", 900, 0, -0.2), ("X", 5, 1.125, 0.3)]
SEMICOLONS = CLEAN.replace("\t", ";").replace(".", ",")

SAVED = {
    "commas": CLEAN.replace("\t", ","),
    "commas and spaces": CLEAN.replace("\t", ", "),
    "pipes": CLEAN.replace("\t", "|"),
    "aligned": CLEAN.replace("\t", "    "),
    "decimal commas": CLEAN.replace(".", ","),
    "semicolons": SEMICOLONS,
    "excel's hint": "sep=;\n" + SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1200", "1.200").replace("2500000", "2.500.000"),
    "thousands commas": CLEAN.replace("1200", "1,200").replace("2500000", "2,500,000"),
    "thousands spaces": CLEAN.replace("1200", "1\xa0200").replace("2500000", "2 500 000"),
    "exponents": CLEAN.replace("2500000", "2.5e+06"),
    "whole numbers with points": CLEAN.replace("\t1\t", "\t1.0\t").replace("900", "900.0"),
    "minus signs": CLEAN.replace("-", "−"),
    "byte order mark": "\ufeff"
    + CLEAN.replace("probe\tchr", "chr\tprobe")
    .replace("a\t1", "1\ta")
    .replace("b\t1", "1\tb")
    .replace("c\t2", "2\tc")
    .replace("d\tX", "X\td"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Run 7, second try\t\t\t\t\nVersion\t2\t\t\t\n\n" + CLEAN,
    "group names": "Where\t\t\tSamples\t\n" + CLEAN,
    "comments": "# made by hand\n" + CLEAN.replace("\nc", "\n# checked\nc"),
    "header after a hash": "## a note\n#" + CLEAN,
    "empty rows": CLEAN.replace("\nb", "\n\n  \n\t\t\t\t\nb") + "\t\t\t\t\n\n",
    "separator at the end": CLEAN.replace("\n", "\t\n"),
    "padding": CLEAN.replace("\t", " \t "),
    "quotes": '"' + CLEAN.replace("\t", '"\t"').replace("\n", '"\n"')[:-1],
    "a lone quote": CLEAN.replace("\nb", '\n5" b'),
    "a line break in a cell": CLEAN.replace("\nb", '\n"b\nb"'),
    "a wrapped heading": CLEAN.replace("probe\tchr\tpos", '"probe\nname"\tchr\t"pos\n(bp)"'),
    "row names": CLEAN.replace("probe\t", ""),
    "capitals": CLEAN.replace("chr\tpos", "CHR\tPOS").replace("X", "x"),
    "spreadsheet error": CLEAN.replace("NA", "#N/A"),
    "totals": CLEAN + "Total\t4\t2502105\t0.375\t0.2\n",
    "code fence": f"```tsv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_any_way_of_saving_gives_the_same_probes(way):
    read = profile(SAVED[way])
    assert probes(read) == EXPECTED
    assert (read.report.samples, read.report.n_rows) == (["A", "B"], 4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Müller – µ", "José", "Søren", "Martín", "5 µg"])
def test_names_survive_their_encoding(encoding, name):
    content = CLEAN.replace("\tA\t", f"\t{name}\t").encode(encoding)
    read = profile(content)
    assert read.report.samples == [name, "B"]
    assert read.report.sha256 == hashlib.sha256(content).hexdigest()


def test_bytes_that_are_no_text_are_refused():
    assert "cut short" in str(refusal(profile, CLEAN.encode("utf-16")[:-1]))
    for odd in (b"\xc0\x80", b"\xed\xa0\x80\xed\xb0\x80"):
        assert "not text" in str(refusal(profile, CLEAN.encode() + odd * 10))


@pytest.mark.parametrize("name", ["=cmd()", "*", "^a.*$", "<img src=x>", "34529", "a\tb"])
def test_odd_sample_names_stay_text(name):
    assert profile(CLEAN.replace("\tA\t", f'\t"{name}"\t')).report.samples[0].startswith(name)


def test_repeated_sample_names_are_told_apart():
    assert profile(CLEAN.replace("\tB", "\tA")).report.samples == ["A", "A_5"]


@pytest.mark.parametrize(
    ("old", "new", "line", "column"),
    [
        ("-1.25", "about 1", 3, "A"),
        ("-1.25", "1,250", 3, "A"),
        ("-0.2", "-0,2", 4, "B"),
        ("900", "90.5", 4, "pos"),
        ("900", "-90", 4, "pos"),
        ("900", "1e20", 4, "pos"),
        ("c\t2", "c\tnear 2", 4, "chr"),
        ("0.1\n", "0.1\t7\n", 3, None),
        ("\t0.3\n", "", 5, None),
    ],
)
def test_a_bad_cell_is_named(old, new, line, column):
    error = refusal(profile, CLEAN.replace(old, new))
    assert (error.line, error.column) == (line, column)
    assert f"Line {line}" in str(error)


def test_lines_are_counted_past_titles_blanks_comments_and_line_breaks():
    text = "Title\n\n" + CLEAN.replace("\nb", '\n\n# note\n"b\nb"').replace("1.125", "oops")
    assert refusal(profile, text).line == text.splitlines().index("d\tX\t5\toops\t0.3") + 1


def test_a_bad_cell_far_down_is_found():
    rows = [f"1|{position}|0.{position}" for position in range(1, 60_001)]
    rows[55_000] = "1|55001|0.5x"
    assert refusal(profile, tsv("chr|pos|log2", *rows)).line == 55_002


@pytest.mark.parametrize(
    ("last", "probe"),
    [("1|1e2|0.5", ("1", 100, 0.5)), ("1|100| −0.5", ("1", 100, -0.5)), ("1|100|NA", ("1", 99, 0.25))],
)
def test_plain_first_rows_promise_nothing_about_the_rest(last, probe):
    assert probes(profile(tsv("chr|pos|log2", *(f"1|{at}|0.25" for at in range(1, 100)), last)))[-1] == probe


@pytest.mark.parametrize("last", ["1|100.5|0.5", "1|100x|0.5", "1|100|0.5x", "1|100|0.5 1", "1|100|0,5", "1|100|1e"])
def test_a_number_must_fill_its_cell(last):
    assert refusal(profile, tsv("chr|pos|log2", *(f"1|{at}|0.25" for at in range(1, 100)), last)).line == 101


def test_a_row_that_ends_early_is_reported():
    read = profile(CLEAN.replace("\tNA", ""))
    assert probes(read) == EXPECTED
    assert any("line 2" in note for note in read.report.notes)


def test_a_comma_that_could_mean_either_needs_the_option():
    text = "chr;pos;log2\n1;5;1,250\n1;6;-2,500\n"
    assert refusal(profile, text).field == "decimal"
    assert numbers(profile(text, decimal="comma").values[0]) == [1.25, -2.5]


def test_options_override_the_layout():
    text = "1 2 3\nx y z\n1 5 0.5\n1 6 0.25\n"
    options = {"chromosome_column": "x", "position_column": "Y", "separator": "space"}
    assert probes(profile(text, header_line=2, **options)) == [("1", 5, 0.5), ("1", 6, 0.25)]
    assert p_values("0.5\n0.25\n", header_line=1).rows.columns == ["0.5"]
    assert refusal(p_values, "p\n0.25\n", header_line=0).line == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"chr\tpos\tlog2\n", "no rows"),
        ("chr\tpos\tlog2\n\u2028".encode(), "no rows"),
        (b"# a comment\n", "no rows"),
        (bytes(range(256)) * 10, "not text"),
        (b"\x1f\x8b\x08\x00damaged", "damaged"),
        (b"PK\x03\x04damaged", "damaged"),
        (b"PAR1\x15damaged", "damaged"),
    ],
)
def test_what_is_no_table_is_refused(content, cause):
    assert cause in str(refusal(profile, content))


@pytest.mark.parametrize("header", [["id|p"], ["#id|p"], ["# made today", "id|p", "# a remark"], []])
@pytest.mark.parametrize("ids", ["#1 #2 c d", "a #2 c #4", "!a @AB c d"])
def test_a_name_may_start_as_a_comment_does(header, ids):
    rows = [f"{name}|0.{at}" for at, name in enumerate(ids.split(), 1)]
    assert p_values(tsv(*header, *rows)).values.tolist() == [0.1, 0.2, 0.3, 0.4]


def test_every_name_may_start_with_a_hash():
    read = profile(tsv("probe|chr|pos|log2", *(f"#{at}|1|{at}|0.5" for at in range(1, 101))))
    assert (len(read.starts), read.report.dropped) == (100, {})
    assert read.report.notes[0].startswith("Line 2 starts as a comment")


def test_a_hash_before_a_chromosome_comments_its_row_out():
    read = profile(tsv("chr|pos|log2", "#1|4|0.1", "1|5|0.5", "#1|6|0.1", "1|7|-1"))
    assert (probes(read), read.report.dropped) == ([("1", 5, 0.5), ("1", 7, -1)], {"comment line": 2})


def test_pandas_numbers_for_columns_are_no_values():
    assert p_values(",0\n0,0.5\n1,0.25\n").values.tolist() == [0.5, 0.25]
