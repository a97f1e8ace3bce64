"""The same three probes in each profile format, and the same three p-values in each tool's table."""

from tests.app.formats.readers.helpers import tsv

POINTS = [("1", 101, 0.5), ("1", 201, -1.0), ("X", 101, 0.0)]
BINS = [("1", 101, 200, 0.5), ("1", 201, 300, -1.0), ("X", 101, 200, 0.0)]
CHR_BINS = [("chr" + chromosome, *rest) for chromosome, *rest in BINS]

AGILENT = tsv(
    "TYPE|text|text",
    "FEPARAMS|Protocol_Name|Grid_GenomicBuild",
    "DATA|CGH_1100|hg19:GRCh37:Feb2009",
    "*",
    "TYPE|float|float",
    "STATS|gDarkOffsetAverage|AnyColorPrcntSat",
    "DATA|5.6|0.1",
    "*",
    "TYPE|integer|integer|text|text|float|float|float|boolean|boolean|boolean",
    "FEATURES|FeatureNum|ControlType|ProbeName|SystematicName|PositionX|LogRatio|PValueLogRatio|rIsSaturated"
    "|gIsFeatNonUnifOL|rIsWellAboveBG",
    "DATA|1|1|DarkCorner|DarkCorner|10.5|0.000000000e+000|1|0|0|0",
    "DATA|2|0|A_3|chrX:000000101-000000200|11.5|0.000000000e+000|1|0|0|1",
    "DATA|3|0|A_2|chr1:000000201-000000300|12.5|-3.010299957e-001|0.01|0|0|0",
    "DATA|4|0|A_1|chr1:000000101-000000200|13.5|1.505149978e-001|0.2|0|0|1",
    "DATA|5|0|A_4|chr2:000000101-000000200|14.5|1|0.2|1|0|1",
    "DATA|6|0|A_5|chr2:000000201-000000300|15.5|1|0.2|0|1|1",
    "DATA|7|0|A_6|unmapped|16.5|1|0.2|0|0|1",
)
FINAL_REPORT = tsv(
    "[Header]",
    "GSGT Version|2.0.4",
    "Content||Array.bpm",
    "Num SNPs|4",
    "[Data]",
    "SNP Name|Sample ID|GC Score|Chr|Position|X|Y|B Allele Freq|Log R Ratio",
    "rs3|S1|0.8|X|101|0.1|0.9|0.5|0.0",
    "rs1|S1|0.8|1|101|0.1|0.9|1.0|0.5",
    "rs4|S1|0.8|0|0|0.1|0.9|1.0|0.7",
    "rs5|S1|0.8|2|500|0.1|0.9|NaN|NaN",
    "rs2|S1|0.8|1|201|0.1|0.9|0.0|-1.0",
)
CNVKIT = tsv(
    "chromosome|start|end|gene|depth|log2|weight",
    "chr1|100|200|A,B|30.5|0.5|0.9",
    "chr1|200|300|-|12|-1|0.5",
    "chrX|100|200|Antitarget|20|0|1",
)
GEO_MATRIX = tsv(
    '!Series_title|"Tumours, by array CGH"',
    "",
    '!Sample_data_processing|"normalized log10 ratio (Cy5/Cy3)"',
    "!series_matrix_table_begin",
    '"ID_REF"|"GSM1"',
    "1|0.1505149978",
    "2|-0.3010299957",
    "3|0",
    "4|0.2",
    "5|null",
    "!series_matrix_table_end",
)
GEO_PLATFORM = tsv(
    "^PLATFORM = GPL1",
    "#ID = Feature number",
    "#CHROMOSOMAL_LOCATION = Location on genome build hg18",
    "!platform_table_begin",
    "ID|NAME|CONTROL_TYPE|CHROMOSOMAL_LOCATION|DESCRIPTION",
    "4|DarkCorner|pos||",
    '3|A_3|FALSE|chrX:000000101-000000200|the 5" end',
    "2|A_2|FALSE|chr1:000000201-000000300|",
    "1|A_1|FALSE|chr1:000000101-000000200|a gene",
    "5|A_5|FALSE|chr2:000000101-000000200|",
    "!platform_table_end",
)
QDNASEQ_ROWS = [("1:101-200", "1", 101, 200, 0.5), ("1:201-300", "1", 201, 300, -1), ("X:101-200", "X", 101, 200, 0)]

# Each format's text, and the format, sample, genome and probes that it must give when the file is named S1.
PROFILES = {
    "agilent": (AGILENT, "Agilent Feature Extraction", "S1", "hg19", CHR_BINS),
    "cytoscan": (
        tsv(
            "#%affymetrix-array-type=CytoScanHD_Array",
            "#%affymetrix-algorithm-param-genome-version-ucsc=hg38",
            "#%SetName=Summary",
            "Chromosome|Display|StartIndex|MarkerCount",
            "1|1|0|2",
            "#%SetName=CopyNumber",
            "ProbeSetName|Chromosome|Position|Log2Ratio|WeightedLog2Ratio|SmoothSignal",
            "C-1|1|101|0.5|0.4|2.5",
            "C-2|1|201|-1|-0.4|1.5",
            "S-1|24|101|0|0|2",
            "#%SetName=AllelePeaks",
            "ProbeSetName|Chromosome|Position|AllelePeaks0|AllelePeaks1",
            "S-1|24|101|7|8",
        ),
        "Affymetrix", "S1", "hg38", POINTS,
    ),
    "chas": (
        tsv(
            "ProbeSetName|Log2Ratio (T7.OSCHP)|WeightedLog2Ratio (T7.OSCHP)|BAF (T7.OSCHP)|Chromosome|Position",
            "S-1|0.5|0.4|0.5|1|101", "S-3|0|0|1|24|101", "S-2|-1|-0.4|0|1|201",
        ),
        "Affymetrix", "T7.OSCHP", None, POINTS,
    ),
    "snp6": (
        tsv(
            "#ArraySet=GenomeWideSNP_6", "#genome-version-ucsc=hg18",
            "ProbeSet|Chromosome|Position|CNState|Log2Ratio|SmoothSignal|LOH|Allele Difference",
            "CN_1|1|101|3|0.5|2.9|nan|nan", "SNP_A-2|1|201|1|-1|1.1|1|0.4", "CN_3|X|101|2|0|2|nan|nan",
        ),
        "Affymetrix", "S1", "hg18", POINTS,
    ),
    "illumina": (FINAL_REPORT, "Illumina FinalReport", "S1", None, POINTS),
    "penncnv": (
        tsv(
            "Name|Chr|Position|99A.1.GType|99A.1.Log R Ratio|99A.1.B Allele Freq",
            "rs1|1|101|AA|0.5|0", "rs2|1|201|NC|-1|0.4", "rs3|X|101|BB|0|1",
        ),
        "PennCNV", "99A.1", None, POINTS,
    ),
    "cnvkit": (CNVKIT, "CNVkit .cnr", "S1", None, CHR_BINS),
    "gatk": (
        tsv(
            "@HD|VN:1.6", "@SQ|SN:1|LN:249250621", "@RG|ID:GATKCopyNumber|SM:Tumour 7",
            "CONTIG|START|END|LOG2_COPY_RATIO", "1|101|200|0.5", "1|201|300|-1", "X|101|200|0",
        ),
        "GATK copy ratios", "Tumour 7", "hg19", BINS,
    ),
    "qdnaseq-txt": (
        tsv("feature|chromosome|start|end|LGG", *(f"{f}|{c}|{s}|{e}|{v}" for f, c, s, e, v in QDNASEQ_ROWS)),
        "QDNAseq", "LGG", None, BINS,
    ),
    "qdnaseq-igv": (
        tsv(
            "#type=COPY_NUMBER", "#track coords=1", "chromosome|start|end|feature|LGG",
            *(f"{c}|{s}|{e}|{f}|{v}" for f, c, s, e, v in QDNASEQ_ROWS),
        ),
        "IGV .igv", "LGG", None, BINS,
    ),
    "qdnaseq-bed": (
        tsv(
            'track name="LGG" description="copynumber"',
            *(f"{c}|{s - 1}|{e}|{f}|{v}|+" for f, c, s, e, v in QDNASEQ_ROWS),
        ),
        "BED", "LGG", None, BINS,
    ),
    "igv": (
        tsv("Chromosome|Start|End|Feature|T", "1|100|200|a|0.5", "1|200|300|b|-1", "X|100|200|c|0"),
        "IGV .igv", "T", None, BINS,
    ),
    "igv-cn": (
        tsv(
            "SNP|Chromosome|PhysicalPosition|T|T Call",
            "a|1|100|2.828427|AB", "b|1|200|1|AA", "c|X|100|2|AA", "d|0|0|2|AA",
        ),
        "IGV .cn", "T", None, POINTS,
    ),
    "bedgraph": (
        "browser position chr1:1-500\ntrack type=bedGraph name=T db=mm10\n"
        "chr1 100 200 0.5\nchr1 200 300 -1\n#bedGraph section chrX:100-200\nchrX 100 200 0\n",
        "bedGraph", "T", "mm10", CHR_BINS,
    ),
    "long": (
        tsv(
            "Sample|Chrom|Pos|LRR|BAF", "T|X|101|0|0.5", "T|1|201|-1|0.1", "T|1|101|0.5|1",
        ),
        "long table", "T", None, POINTS,
    ),
    "wide": (
        tsv(
            "Probe ID|Chromosome|Start (bp)|Stop (bp)|GC|T",
            "a|1|101|200|0.4|0.5", "b|1|201|300|0.5|-1", "c|X|101|200|0.6|0",
        ),
        "wide table", "T", None, BINS,
    ),
    "loci": (tsv("region|T", "1:101-200|0.5", "1:201-300|-1", "X:101-200|0"), "wide table", "T", None, BINS),
}  # fmt: skip

# Each tool's table, and the format and column that it must give. The p-values are 0.01, missing and 1.
P_VALUES = {
    "deseq2": (
        '"","baseMean","log2FoldChange","pvalue","padj"\n"g1",5,1.5,0.01,0.02\n"g2",0,NA,NA,NA\n"g3",9,0,1,1\n',
        "DESeq2", "pvalue",
    ),
    "edger": (tsv("logFC|logCPM|PValue|FDR", "g1|1.5|3|1e-02|0.02", "g2|0|1|NA|NA", "g3|0|2|1|1"), "edgeR", "PValue"),
    "limma": (
        tsv("ID|adj.P.Val|P.Value|t|B|logFC", "g1|0.02|0.01|3|1|1.5", "g2||||1|0", "g3|1|1|0|-6|0"), "limma", "P.Value",
    ),
    "plink1": (
        " CHR    SNP     BP   A1   F_A        P     OR \n   1     g1    100    A   0.2     0.01    1.5 \n"
        "   1     g2   2000    0     0       NA     NA \n  23     g3  30000    G   0.5        1      1 \n",
        "PLINK 1", "P",
    ),
    "plink2": (
        tsv(
            "#CHROM|POS|ID|TEST|OBS_CT|P|ERRCODE",
            "1|100|g1|ADD|9|0.01|.", "1|200|g2|ADD|9|NA|CONST", "X|5|g3|ADD|9|1|.",
        ),
        "PLINK 2", "P",
    ),
    "plink2-log10": (
        tsv("#CHROM|POS|ID|OBS_CT|LOG10_P", "1|100|g1|9|2", "1|200|g2|9|NA", "X|5|g3|9|0"), "PLINK 2", "LOG10_P",
    ),
    "list": ("0.01\nNA\n1\n", "list", "p_value"),
}  # fmt: skip
