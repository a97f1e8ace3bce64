"""P-values, plain values, JSON arrays and inspection."""

import pytest

from segfold.app.formats.readers.inspection import inspect_file
from segfold.app.formats.readers.json_arrays import profile_from_arrays, table_from_values
from segfold.app.formats.readers.values import read_values
from segfold.app.models.inputs import ProfileArrays
from segfold.app.models.options import InspectOptions, ProfileReadOptions, ValueReadOptions
from tests.app.formats.readers.examples import BINS, P_VALUES, PROFILES
from tests.app.formats.readers.helpers import numbers, p_values, probes, refusal, source, tsv


@pytest.mark.parametrize("name", ["padj", "adj.P.Val", "FDR", "q_value", "p.adjust", "p_val_adj", "BONF", "pvalue_BH"])
def test_an_adjusted_column_is_never_taken_unasked(name):
    for text in (tsv(f"gene|{name}", "a|0.5"), tsv(name, "0.5")):
        error = refusal(p_values, text)
        assert error.field == "column" and name in str(error)
        assert "adjusted" in p_values(text, column=name).report.notes[0]
    assert p_values(tsv(f"{name}|p_val", "0.5|0.25")).values.tolist() == [0.25]


@pytest.mark.parametrize("name", ["P", "p-value", "Pr(>|t|)", "UNADJ", "raw_p", "p_wald", "KO vs WT p-value"])
def test_names_of_p_values(name):
    assert p_values(f"ps,{name},beta\n1,0.25,0.5\n").values.tolist() == [0.25]


@pytest.mark.parametrize("names", ["p_wald|p_lrt", "p|pvalue", "first|second"])
def test_two_candidates_need_the_option(names):
    text = tsv(f"gene|{names}", "a|0.5|0.25")
    assert all(repr(name) in str(refusal(p_values, text)) for name in names.split("|"))
    assert p_values(text, column=names.split("|")[1]).values.tolist() == [0.25]


@pytest.mark.parametrize(
    "text",
    [
        "0,5\n\n1\n0,001\n\n",
        "pvalue\n0,5\nNA\n1\n1,0E-03\n",
        "a,0.5\nb,\nc,1\nd,1e-3",
        " 0.5 \n.\n1\n.001\n",
        "0.5 NA 1 0.001\n",
        "0.5,NA,1,0.001",
    ],
)
def test_bare_lists(text):
    assert numbers(p_values(text).values) == [0.5, None, 1, 0.001]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("0.5\n1.5\n", 2),
        ("about 0.05\n0.5\n0.2\n", 1),
        ("p\n0.5\n-1e-9\n", 3),
        ("<0.001\n0.5\n0.2\n", 1),
        ("0.1\n0.2\ninf\n", 3),
        ("0.1\nx\n0.2\n", 2),
    ],
)
def test_what_is_no_p_value_is_named(text, line):
    assert refusal(p_values, text).line == line


def test_rows_are_kept_as_written():
    read = p_values('"","x","pvalue"\n"007","a, b",1.0e-2\n\n"g2",,NA\n')
    assert read.rows.to_dict(as_series=False) == {"id": ["007", "g2"], "x": ["a, b", None], "pvalue": ["1.0e-2", "NA"]}


def test_plinks_covariates_are_no_tests():
    text = tsv("CHR|SNP|TEST|P", "1|a|ADD|0.5", "1|a|SEX|1e-9", "1|b|ADD|0.25", "1|b|SEX|2e-9")
    read = p_values(text)
    assert numbers(read.values) == [0.5, None, 0.25, None] and read.report.dropped == {"TEST is not ADD": 2}
    assert numbers(p_values(text, plink_test="all").values) == [0.5, 0, 0.25, 0]
    assert refusal(p_values, text.replace("ADD", "DOM")).field == "plink_test"


def test_plain_values():
    def read(text, **options):
        return read_values(source(text), ValueReadOptions(**options))

    assert read(tsv("|height", "0|-1.5", "1|170")).values.tolist() == [-1.5, 170]
    assert refusal(read, tsv("x|y", "1.5|2")).field == "column"
    assert read(tsv("x|y", "1.5|2"), column="y").values.tolist() == [2]
    assert refusal(read, "1\n-Inf\n").line == 2


def from_arrays(options=None, **arrays):
    return profile_from_arrays(ProfileArrays(**arrays), ProfileReadOptions(**options or {}))


def test_arrays_are_read_as_a_table_is():
    arrays = {
        "values": [0, None, -1, 0.5],
        "chromosomes": [23, 2, "1", 1],
        "positions": [101, 5, 201, 101],
        "ends": [200, 9, 300, 200],
    }
    read = from_arrays({"genome": "hg38"}, weights=[1, 2, 3, 4], **arrays)
    assert probes(read) == BINS and read.weights.tolist() == [4, 3, 1]
    assert read.report.sha256 != from_arrays(**arrays).report.sha256 == from_arrays(**arrays).report.sha256


def test_arrays_need_only_values():
    assert probes(from_arrays(values=[2, 2.5])) == [("1", 1, 2), ("1", 2, 2.5)]
    assert from_arrays({"samples": ["b"], "scale": "ratio"}, values={"a": [1], "b": [4]}).values.tolist() == [[2]]


@pytest.mark.parametrize(
    ("arrays", "field"),
    [
        ({"values": []}, "values"),
        ({"values": {}}, "values"),
        ({"values": {"a": [1], "b": [1, 2]}}, "values"),
        ({"values": [1, 2], "positions": [1]}, "positions"),
        ({"values": [1, 2], "positions": [1, 2.5]}, "positions"),
        ({"values": [1], "ends": [5]}, "ends"),
        ({"values": [1], "weights": [-1]}, "weights"),
        ({"values": [1], "chromosomes": ["a\nb"]}, "chromosomes"),
        ({"values": [1], "options": {"sheet": "a"}}, "sheet"),
    ],
)
def test_bad_arrays_name_their_field(arrays, field):
    assert refusal(from_arrays, **arrays).field == field


def test_p_values_as_an_array():
    read = table_from_values([0.5, None], p_values=True, ids=["a", 7])
    assert read.rows.rows() == [("a", "0.5"), ("7", None)]
    assert "item 2" in str(refusal(table_from_values, [0.5, 2], p_values=True))
    assert refusal(table_from_values, [None], p_values=False).field == "values"
    assert refusal(table_from_values, [0.5], p_values=True, ids=[]).field == "ids"


def inspect(text, **options):
    return inspect_file(source(text), InspectOptions(**options))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *((text, "segmentation") for text, *_ in PROFILES.values()),
        *((text, "pi0") for text, *_ in P_VALUES.values()),
        ("1.5\n-2\n", "density"),
    ],
)
def test_inspection_finds_the_kind(text, kind):
    inspection = inspect(text)
    assert (inspection.kind, inspection.problem) == (kind, None)
    assert all(len(row) == len(inspection.column_names) for row in inspection.preview)


def test_inspection_shows_enough_to_correct_a_file():
    text = tsv("where|at|T", "1|5|0.5", "1|6|")
    inspection = inspect(text, kind="segmentation")
    assert (inspection.input, inspection.problem.field) == (None, "probe_map")
    assert (inspection.column_names, inspection.preview) == (
        ["where", "at", "T"],
        [["1", "5", "0.5"], ["1", "6", None]],
    )
    corrected = inspect(text, chromosome_column="where", position_column="at")
    assert (corrected.n_values, corrected.chromosomes) == ({"T": 1}, ["1"])


def test_every_read_option_is_described_and_documented(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "inputs.md").read_text(encoding="utf-8")
    for name, field in InspectOptions.model_fields.items():
        assert field.description and f"`{name}`" in manual, name


@pytest.mark.parametrize(
    ("lines", "tool", "expected"),
    [
        (["gene|pval_nominal|pval_perm|pval_beta|qval", "g|1e-5|0.3|0.25|0.9"], "tensorQTL", [0.25]),
        (["phe_id|nom_pval|adj_emp_pval|adj_beta_pval", "g|1e-5|0.3|0.25"], "QTLtools", [0.25]),
        (
            ["CHROM|GENPOS|TEST|LOG10P", "1|5|ADD|1", "1|5|ADD-INT_SNP|9", "1|5|ADD-INT_2DF|9"],
            "REGENIE",
            [0.1, None, None],
        ),
        (["variant|TEST|P", "a|ADD|0.25", "a|AGE|1e-9"], "table", [0.25, None]),
        (["MarkerName|Allele1|log(P)|Direction|logHetP", "a|t|-2|++|-1"], "METAL", [0.01]),
        (["MarkerName|Allele1|P-value|Direction|HetPVal", "a|t|0.25|++|0.5"], "METAL", [0.25]),
        (["CHR|POS|p.value|p.value.NA", "1|5|0.25|0.5"], "table", [0.25]),
        (["chr|pos|beta|p_wald", "1|5|-0.5|0.25"], "table", [0.25]),
        (["test|p", "a|0.25", "b|0.5"], "table", [0.25, 0.5]),
        (["p_value|rsid", "#NA|a", "0.25|#NA", "#NA|#NA"], "table", [None, 0.25, None]),
    ],
)
def test_the_tests_that_count(lines, tool, expected):
    read, inspection = p_values(tsv(*lines)), inspect(tsv(*lines))
    assert (read.report.format, numbers(read.values)) == (tool, expected)
    assert (inspection.kind, inspection.input) == ("pi0", read.report)


@pytest.mark.parametrize(
    ("lines", "field", "listed"),
    [
        (["gene|pval_nominal|pval_beta", "g|1e-5|0.25"], "column", "'pval_nominal', 'pval_beta'"),
        (
            ["SNP|CHR|BP|GENPOS|P_BOLT_LMM_INF|P_BOLT_LMM", "a|1|5|0|0.5|0.4"],
            "column",
            "'P_BOLT_LMM_INF', 'P_BOLT_LMM'",
        ),
        (["id|test|p", "a|DOM|0.5", "a|SEX|0.1", "b|DOM|0.5", "b|SEX|0.1"], "plink_test", "'DOM', 'SEX'"),
        (["CHROM|GENPOS|TEST|LOG10P", "1|5|ADD-CONDTL|1", "1|5|ADD-INT_SNP|9"], "plink_test", "'ADD-CONDTL'"),
        (["CHR|SNP|TEST|P", "1|a|GENO|0.5", "1|a|TREND|0.1"], "plink_test", "'GENO', 'TREND'"),
        (["id|log(P)", "a|-2"], "column", "log(P)"),
    ],
)
def test_unclear_tests_are_listed(lines, field, listed):
    error, inspection = refusal(p_values, tsv(*lines)), inspect(tsv(*lines))
    assert error.field == field and listed in str(error)
    assert (inspection.kind, inspection.problem.message) == ("pi0", str(error))
