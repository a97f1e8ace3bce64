"""Simulated files in each input format. A format's function takes the number of rows and gives the file."""

import gzip
from dataclasses import dataclass, replace
from io import BytesIO

import numpy as np
import polars as pl


@dataclass(frozen=True)
class InputFile:
    """`peer` says how polars alone reads the same bytes."""

    content: bytes
    peer: dict
    probe_map: bytes | None = None


def genome_table(genome, sample="log2ratio"):
    """A simulated genome as a plain table."""
    columns = {"chromosome": genome.chromosomes, "position": genome.positions, sample: genome.values}
    return pl.DataFrame(columns).write_csv(separator="\t").encode()


def probes(n):
    rng = np.random.default_rng(n)
    chromosomes = np.sort(rng.integers(1, 24, n))
    positions = np.cumsum(rng.integers(1, 2 * 3 * 10**9 // n, n))
    positions -= positions[np.searchsorted(chromosomes, chromosomes)] - 10_000
    frame = pl.DataFrame({"number": chromosomes, "position": positions, "value": rng.normal(0, 0.25, n).round(6)})
    return frame.with_columns(
        chromosome=pl.col("number").cast(pl.String).replace("23", "X"),
        name=pl.format("S-{}", pl.Series(rng.permutation(n) + 10**6)),
        end=pl.col("position") + 59,
        other=rng.random(n).round(6),
    )


def text(frame, preamble="", header=True, **csv):
    csv.setdefault("separator", "\t")
    content = (preamble + frame.write_csv(include_header=header, **csv)).encode()
    peer = {"separator": csv["separator"], "skip_lines": preamble.count("\n"), "has_header": header}
    # Inference from the first rows would fail on chromosome X.
    types = list(frame.schema.values())
    return InputFile(content, peer | {"schema_overrides": types, "null_values": csv.get("null_value")})


def table(n):
    return text(probes(n).select("chromosome", "position", log2ratio="value"))


def wide_table(n, n_samples=20):
    rng = np.random.default_rng(n)
    frame = probes(n // n_samples).select("name", "chromosome", "position")
    values = rng.normal(0, 0.25, (n_samples, frame.height)).round(4)
    values[rng.random(values.shape) < 0.02] = np.nan
    columns = [pl.Series(f"S{number}", row, nan_to_null=True) for number, row in enumerate(values)]
    return text(frame.with_columns(columns), null_value="NA")


def affymetrix(n):
    frame = probes(n).sort("chromosome", maintain_order=True)
    frame = frame.select(
        ProbeSetName="name", Chromosome="chromosome", Position="position", CNState=pl.lit(2), Log2Ratio="value",
        SmoothSignal=(2 + pl.col("other")).round(6), LOH=pl.lit(0), AlleleDifference="other",
    )  # fmt: skip
    return text(frame, "#%affymetrix-array-type=CytoScanHD_Array\n" * 600, quote_style="non_numeric")


def agilent(n):
    frame = probes(n).sample(fraction=1, shuffle=True, seed=0)
    flags = {
        f"{dye}Is{flag}": (pl.col("other") < 1e-3).cast(pl.Int64)
        for dye in "gr"
        for flag in ("Saturated", "FeatNonUnifOL")
    }
    frame = frame.select(
        FEATURES=pl.lit("DATA"), FeatureNum=pl.int_range(n), ControlType=pl.lit(0), ProbeName="name",
        SystematicName=pl.format("chr{}:{}-{}", "chromosome", "position", "end"), LogRatio="value",
        **{f"Signal{number}": (pl.col("other") * 1000).round(3) for number in range(22)}, **flags,
        **{f"IsOther{number}": pl.lit(0) for number in range(11)},
    )  # fmt: skip
    return text(frame, "FEPARAMS\tGrid_GenomicBuild\nDATA\thg19:GRCh37:Feb2009\n*\n")


def _final_report(n, n_samples):
    one = probes(n // n_samples).sort("name")
    frame = pl.concat([one.with_columns(sample=pl.lit(f"9298371057_R0{number}C01")) for number in range(n_samples)])
    return frame.select(
        **{"SNP Name": "name", "Sample ID": "sample", "Allele1 - Top": pl.lit("A"), "Allele2 - Top": pl.lit("G")},
        **{"GC Score": "other", "Chr": "chromosome", "Position": "position", "B Allele Freq": "other"},
        **{"Log R Ratio": pl.when(pl.col("other") > 1e-3).then("value").otherwise(float("nan"))},
    )


def illumina(n, n_samples=1):
    return text(_final_report(n, n_samples), "[Header]\r\nGSGT Version\t1.9.4\r\n[Data]\r\n", line_terminator="\r\n")


def illumina_with_map(n):
    report = text(_final_report(n, 1).drop("Chr", "Position"), "[Header]\n[Data]\n")
    return replace(report, probe_map=text(probes(n).select(Name="name", Chr="chromosome", Position="position")).content)


def penncnv(n):
    sample = {"S1.GType": pl.lit("AB"), "S1.Log R Ratio": "value", "S1.B Allele Freq": "other"}
    return text(probes(n).select(Name="name", Chr="chromosome", Position="position", **sample))


def cnvkit(n):
    columns = {"start": "position", "end": "end", "gene": "name", "log2": "value", "depth": "other", "weight": "other"}
    return text(probes(n).select("chromosome", **columns))


def gatk(n):
    frame = probes(n).select(CONTIG="chromosome", START="position", END="end", LOG2_COPY_RATIO="value")
    return text(frame, "@HD\tVN:1.6\n@RG\tID:GATKCopyNumber\tSM:S1\n")


def qdnaseq(n):
    feature = pl.format("{}:{}-{}", "chromosome", "position", "end")
    return text(probes(n).select(feature=feature, chromosome="chromosome", start="position", end="end", S1="value"))


def igv_copy_number(n):
    copies = (2 * 2 ** pl.col("value")).round(3)
    return text(probes(n).select(SNP="name", Chromosome="chromosome", PhysicalPosition="position", S1=copies))


def bedgraph(n):
    return text(probes(n).select("chromosome", "position", "end", "value"), "track type=bedGraph\n", header=False)


def p_values(n):
    return text(pl.DataFrame({"p": np.random.default_rng(n).random(n)}))


def deseq2(n):
    columns = ("baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj")
    numbers = pl.DataFrame(np.random.default_rng(n).random((6, n)), columns, orient="col")
    missing = pl.when(pl.col("stat") > 0.3).then(pl.col("pvalue", "padj")).name.keep()
    return text(numbers.with_columns(missing).insert_column(0, probes(n)["name"]), separator=",", null_value="NA")


def plink_1(n):
    frame = probes(n).select(CHR="number", SNP="name", BP="position", A1=pl.lit("A"), BETA="value", P="other")
    padded = pl.concat([pl.DataFrame([frame.columns], frame.columns, orient="row"), frame.cast(pl.String)])
    lines = padded.select(pl.concat_str(pl.all().str.pad_start(12), separator=" "))
    # polars cannot split aligned columns, so its figure is for the lines alone.
    return text(lines, header=False)


def gzipped(make):
    def make_gzipped(n):
        plain = make(n)
        return replace(plain, content=gzip.compress(plain.content, 1))

    return make_gzipped


def parquet(n):
    probes(n).select("chromosome", "position", log2ratio="value").write_parquet(out := BytesIO())
    return InputFile(out.getvalue(), {})


def xlsx(n):
    probes(n).select("chromosome", "position", log2ratio="value").write_excel(out := BytesIO())
    return InputFile(out.getvalue(), {})
