"""Each format gives the same probes or p-values, in every container."""

import bz2
import csv
import gzip
import zipfile
from io import BytesIO, StringIO

import odf.table
import odf.text
import polars as pl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet

from tests.app.formats.readers.examples import (
    AGILENT,
    BINS,
    CHR_BINS,
    CNVKIT,
    FINAL_REPORT,
    GEO_MATRIX,
    GEO_PLATFORM,
    P_VALUES,
    POINTS,
    PROFILES,
)
from tests.app.formats.readers.helpers import numbers, p_values, probes, profile, refusal, tsv, workbook


def cells(text):
    return [line.split("\t") for line in text.splitlines()]


def as_csv(text):
    """As a spreadsheet saves it: every row padded to the widest."""
    rows, out = cells(text), StringIO()
    width = max(map(len, rows))
    csv.writer(out).writerows(row + [""] * (width - len(row)) for row in rows)
    return out.getvalue()


def zipped(text):
    with zipfile.ZipFile(out := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("S1.txt", text)
    return out.getvalue()


def parquet(frame):
    frame.write_parquet(out := BytesIO())
    return out.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    book.save(out := BytesIO())
    return out.getvalue()


def ods(rows):
    book, sheet = OpenDocumentSpreadsheet(), odf.table.Table(name="data")
    for row in rows:
        sheet.addElement(line := odf.table.TableRow())
        for cell in row:
            kind = {"valuetype": "string"} if isinstance(cell, str) else {"valuetype": "float", "value": cell}
            line.addElement(element := odf.table.TableCell(**kind if cell is not None else {}))
            element.addElement(odf.text.P(text="" if cell is None else str(cell)))
    book.spreadsheet.addElement(sheet)
    book.write(out := BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("write", [xls, ods])
def test_older_and_open_workbooks(write):
    rows = [["Run 7"], ["chr", "pos", "Müller"], [1, 101, 0.5], [1, 150, None], [1, 201, -1], ["X", 101, 0]]
    read = profile(write(rows))
    assert (probes(read), read.report.samples, read.report.container) == (POINTS, ["Müller"], write.__name__)
    assert p_values(write([["p"], [1 / 3], [1e-300]])).values.tolist() == [1 / 3, 1e-300]
    assert "damaged" in str(refusal(profile, write(rows)[:600]))


CONTAINERS = {
    "text": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bgzip": lambda text: b"".join(gzip.compress(line.encode()) for line in [*text.splitlines(True), ""]),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "zip": zipped,
    "csv": as_csv,
    "xlsx": lambda text: workbook(data=cells(text)),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("name", PROFILES)
def test_profile_formats(name, container):
    text, format_name, sample, genome, expected = PROFILES[name]
    if name == "bedgraph" and container in ("csv", "xlsx"):
        text = text.replace("chr1 ", "chr1\t").replace("chrX ", "chrX\t").replace("00 ", "00\t")
    read = profile(CONTAINERS[container](text), "S1.txt")
    assert probes(read) == expected
    assert (read.report.format, read.report.samples, read.report.genome) == (format_name, [sample], genome)


@pytest.mark.parametrize("container", ["text", "crlf", "gzip"])
@pytest.mark.parametrize("name", P_VALUES)
def test_p_value_formats(name, container):
    text, format_name, column = P_VALUES[name]
    read = p_values(CONTAINERS[container](text))
    assert numbers(read.values) == [0.01, None, 1]
    assert (read.report.format, read.report.columns) == (format_name, {"value": column})
    assert name == "list" or ["g1", "g2", "g3"] in read.rows.to_dict(as_series=False).values()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_and_workbooks_may_be_gzipped(pack):
    frame = pl.DataFrame(
        {"chr": ["1", "1", "X"], "pos": [101, 201, 101], "T": pl.Series([0.5, -1, 0], dtype=pl.Float32)}
    )
    assert probes(profile(pack(parquet(frame.with_columns(nested=pl.concat_list("pos")))))) == POINTS
    assert probes(profile(pack(workbook(data=[frame.columns, *frame.rows()])))) == POINTS


def test_parquet_keeps_every_digit_and_every_missing_value():
    values = [1 / 3, None, 5e-324, 1.0]
    read = p_values(parquet(pl.DataFrame({"p": values})))
    assert read.values[[0, 2, 3]].tolist() == [1 / 3, 5e-324, 1.0]
    assert read.report.container == "Parquet"


def test_nothing_is_guessed_about_parquet():
    assert numbers(p_values(parquet(pl.DataFrame({"0": [None, 0.5, 0.25, None]}))).values) == [None, 0.5, 0.25, None]
    named = pl.DataFrame({"# id": ["# a", "track x=1", "# c", "Total"], "1": [0.1, 0.2, 0.3, 0.4]})
    assert p_values(parquet(named)).values.tolist() == [0.1, 0.2, 0.3, 0.4]


def test_a_workbook_with_several_tables_needs_a_sheet():
    table, notes = cells(PROFILES["wide"][0]), [["Made on Monday"]]
    assert probes(profile(workbook(notes=notes, data=table, empty=[]))) == BINS
    book = workbook(first=[["a"], [1]], second=table)
    error = refusal(profile, book)
    assert error.field == "sheet" and "'first', 'second'" in str(error)
    assert probes(profile(book, sheet="Second")) == BINS
    assert refusal(profile, book, sheet="third").field == "sheet"


def test_a_workbooks_errors_name_its_row():
    error = refusal(profile, workbook(data=[[], [], ["chr", "pos", "log2"], [1, 5, 0.1], [1, 6, "oops"], [1, 7, 0]]))
    assert (error.line, error.column) == (5, "log2")


def test_agilent_reports_its_dyes_and_what_it_dropped():
    read = profile(AGILENT)
    assert (read.report.scale, read.report.ratio) == ("log10", "Cy5 (red) / Cy3 (green)")
    assert read.report.dropped == {
        "control probe": 1,
        "flagged as saturated": 1,
        "flagged as non-uniform": 1,
        "no chromosome or position": 1,
    }
    assert read.probe_names.to_list() == ["A_1", "A_2", "A_3"]
    assert len(profile(AGILENT, keep_flagged=True).starts) == 5


def test_replicate_spots_are_kept():
    read = profile(AGILENT + AGILENT[AGILENT.index("DATA\t1\t") :].replace("\t0.2\t", "\t0.3\t"))
    assert probes(read) == sorted(CHR_BINS * 2)


def test_a_dye_swap_is_inverted():
    read = profile(AGILENT, invert=True)
    assert numbers(read.values[0]) == [-0.5, 1, 0]
    assert read.report.ratio == "Cy3 (green) / Cy5 (red)"


def test_agilent_is_log10_without_its_header_too():
    assert probes(profile(AGILENT[AGILENT.index("FEATURES") :])) == CHR_BINS


def test_cnvkit_keeps_weights_and_bins_without_coverage():
    read = profile(CNVKIT + tsv("chrX|200|300|-|0|-27.5|0.01"))
    assert numbers(read.values[0]) == [0.5, -1, 0, -27.5]
    assert numbers(read.weights) == [0.9, 0.5, 1, 0.01]
    assert profile(CNVKIT, weight_column="none").weights is None


def test_qdnaseq_bins_count_from_one_without_their_track_line():
    assert probes(profile(PROFILES["qdnaseq-igv"][0].split("\n", 2)[2])) == BINS


def test_a_second_track_is_refused():
    error = refusal(profile, tsv("track name=a", "1|0|10|0.5", "1|10|20|-0.5", "track name=b", "1|0|10|0.1"))
    assert error.line == 4 and "second track" in str(error)


def test_a_final_report_of_genotypes_alone_is_refused():
    assert "Log R Ratio" in str(refusal(profile, FINAL_REPORT.replace("Log R Ratio", "Theta")))


@pytest.mark.parametrize(
    "header",
    [
        "ID|chrom|loc.start|loc.end|num.mark|seg.mean",
        "Sample|Chromosome|Start|End|Num_Probes|Segment_Mean",
        "gene|chromosome|start|end|probes|log2",
        "NAME|CONTIG|START|END|NUM_POINTS_COPY_RATIO|MEAN_LOG2_COPY_RATIO",
    ],
)
def test_segments_are_refused(header):
    assert "already segmented" in str(refusal(profile, tsv(header, "a|1|1|500|20|0.5", "a|1|501|900|12|-0.5")))


def test_association_results_are_no_profile():
    assert "p-values" in str(refusal(profile, P_VALUES["plink1"][0]))


def test_a_geo_matrix_takes_its_coordinates_from_its_platform():
    assert refusal(profile, GEO_MATRIX).field == "probe_map"
    read = profile(GEO_MATRIX, probe_map=GEO_PLATFORM)
    assert probes(read) == CHR_BINS
    assert (read.report.samples, read.report.scale, read.report.genome) == (["GSM1"], "log10", "hg18")
    assert read.report.dropped == {"no chromosome or position": 1, "no value": 1}


def test_a_geo_matrix_that_names_two_scales_needs_one():
    both = GEO_MATRIX.replace("(Cy5/Cy3)", "and then log2")
    assert refusal(profile, both, probe_map=GEO_PLATFORM).field == "scale"
    assert profile(both, probe_map=GEO_PLATFORM, scale="log2").report.scale == "log2"


UNPLACED = tsv("probe|T", "c|0", "b|-1", "a|0.5", "stranger|3")


@pytest.mark.parametrize(
    "probe_map",
    [
        tsv("Name|Chr|Position|PFB", "a|1|101|0.5", "b|1|201|0.5", "c|X|101|2", "c|X|101|2"),
        "Illumina, Inc.\n[Heading]\nLoci Count,3\n[Assay]\nIlmnID,Name,Chr,MapInfo\n"
        "a-1,a,1,101\nb-1,b,1,201\nc-1,c,X,101\n[Controls]\n0027:0027,Staining,Red,DNP,High\n",
        '#%chip_type=GenomeWideSNP_6\n"Probe Set ID","Chromosome","Physical Position"\n'
        '"a","1","101"\n"b","1","201"\n"c","X","101"\n"d","---","---"\n',
        tsv("1|a|0|101|A|G", "1|b|0.01|201|A|G", "X|c|0|101|C|T"),
    ],
)
def test_probe_maps(probe_map):
    read = profile(UNPLACED, probe_map=probe_map)
    assert probes(read) == POINTS
    assert read.report.dropped == {"not in the probe map": 1}


def test_a_bed_probe_map_counts_from_zero():
    assert probes(profile(UNPLACED, probe_map=tsv("1|100|200|a", "1|200|300|b", "X|100|200|c"))) == BINS


def test_a_probe_with_two_places_is_dropped():
    read = profile(UNPLACED, probe_map=tsv("name|chr|pos", "a|1|101", "b|1|201", "b|2|5"))
    assert probes(read) == POINTS[:1]
    assert read.report.dropped["several places in the probe map"] == 1


def test_the_wrong_probe_map_is_refused():
    error = refusal(profile, UNPLACED, probe_map=tsv("name|chr|pos", "rs1|1|101"))
    assert error.field == "probe_map" and "'rs1'" in str(error) and "'c'" in str(error)
