"""The calls as VCF 4.4 structural variants, with a column for each sample."""

from collections.abc import Iterator
from typing import BinaryIO

from segfold.app.formats.writers.segmentation.samples import is_altered, labelled_samples
from segfold.app.formats.writers.text import decimal, significant, token, write_lines
from segfold.app.models.results import UNKNOWN_GENOME, SegmentedSamples
from segfold.core.errors import LimitError
from segfold.core.genome.chromosomes import natural_key
from segfold.core.segmentation.results import Segment

# Every call takes a cell in every sample's column, so the file grows with the square of the cohort.
MAX_CELLS = 500_000_000

_DECLARATIONS = """\
##ALT=<ID=DEL,Description="Fewer copies than the neutral level">
##ALT=<ID=DUP,Description="More copies than the neutral level">
##FILTER=<ID=PASS,Description="All filters passed">
##INFO=<ID=IMPRECISE,Number=0,Type=Flag,Description="The ends are those of the first and last probe">
##INFO=<ID=SVTYPE,Number=1,Type=String,Description="Type of structural variant">
##INFO=<ID=END,Number=1,Type=Integer,Description="Last base of the variant">
##INFO=<ID=SVLEN,Number=A,Type=Integer,Description="Length of the variant">
##INFO=<ID=SVCLAIM,Number=A,Type=String,Description="D: a change in abundance, with no claim about adjacency">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype; log ratios do not tell how many alleles are altered">
##FORMAT=<ID=CALL,Number=1,Type=String,Description="deep_loss, loss, gain or amplification">
##FORMAT=<ID=LOG2,Number=1,Type=Float,Description="Mean log2 ratio">
##FORMAT=<ID=PROBES,Number=1,Type=Integer,Description="Number of probes">
##FORMAT=<ID=QVALUE,Number=1,Type=Float,Description="q-value of the segment">"""
_COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"


def write_vcf(result: SegmentedSamples, out: BinaryIO) -> None:
    names = sorted({each.chromosome for sample in result.samples for each in sample.segments}, key=natural_key)
    order = {name: at for at, name in enumerate(names)}
    calls = [(at, each) for at, sample in enumerate(result.samples) for each in filter(is_altered, sample.segments)]
    if len(calls) * len(result.samples) > MAX_CELLS:
        raise LimitError(
            f"{len(calls):,} calls in {len(result.samples):,} samples are too many for one VCF. "
            "Choose one sample with `sample`, or use BED.",
            field="sample",
        )
    calls.sort(key=lambda call: (order[call[1].chromosome], call[1].start, call[1].end))
    write_lines(_header(result, names), out)
    write_lines((_record(segment, column, len(result.samples)) for column, segment in calls), out)


def _header(result: SegmentedSamples, chromosomes: list[str]) -> Iterator[str]:
    yield "##fileformat=VCFv4.4"
    yield f"##source=segfold {result.version}"
    yield f"##segfold_input_sha256={result.input.sha256}"
    # Without this, a chromosome that was never judged would look normal.
    skipped = {each.chromosome for sample in result.samples for each in sample.segments if each.call == "not_called"}
    if skipped:
        yield f"##segfold_not_called={','.join(token(name) for name in chromosomes if name in skipped)}"
    assembly = ""
    if result.genome != UNKNOWN_GENOME:
        yield f"##reference={token(result.genome)}"
        assembly = f",assembly={token(result.genome)}"
    yield from (f"##contig=<ID={token(name)}{assembly}>" for name in chromosomes)
    yield _DECLARATIONS
    yield "\t".join([_COLUMNS, *(label for label, _ in labelled_samples(result))])


def _record(segment: Segment, column: int, n_columns: int) -> str:
    # POS is the base before the event. VCF allows 0 at the telomere, but an indexed query then misses the record.
    position, end = max(segment.start - 1, 1), max(segment.end, 2)
    kind = "DEL" if segment.call in ("loss", "deep_loss") else "DUP"
    info = f"IMPRECISE;SVTYPE={kind};END={end};SVLEN={end - position};SVCLAIM=D"
    site = f"{token(segment.chromosome)}\t{position}\t.\tN\t<{kind}>\t.\tPASS\t{info}\tGT:CALL:LOG2:PROBES:QVALUE"
    cell = f"./1:{segment.call}:{decimal(segment.mean)}:{segment.n_probes}:{significant(segment.q_value, '.')}"
    return site + "\t." * column + f"\t{cell}" + "\t." * (n_columns - column - 1)
