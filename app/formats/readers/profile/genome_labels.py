"""Genome builds in headers, and what chromosome labels mean."""

import re
import unicodedata
from collections.abc import Iterable

from segfold.app.formats.readers.table.cells import is_missing
from segfold.core.genome.chromosomes import bare_name, is_human

_BUILD = re.compile(
    r"(?<![A-Za-z0-9])(hg(?:1[6-9]|38)|GRC[hm]3[7-9]|NCBI3[4-6]|mm(?:[7-9]|10|39)|rn[4-7]|dm[36]|ce1[01]|danRer\d\d?|canFam\d|sacCer\d|galGal\d)(?!\d)"
)
_SPEAKS_OF_BUILD = re.compile(r"genom|build|assembly|reference|db=|as:")
_SAME_BUILD = {
    "GRCh38": "hg38",
    "GRCh37": "hg19",
    "NCBI36": "hg18",
    "NCBI35": "hg17",
    "GRCm38": "mm10",
    "GRCm39": "mm39",
}
# A SAM header may not name its build, but it gives the length of chromosome 1.
_BUILD_BY_LENGTH = {
    "248956422": "hg38",
    "249250621": "hg19",
    "247249719": "hg18",
    "195471971": "mm10",
    "195154279": "mm39",
}
_FIRST_LENGTH = re.compile(r"@SQ\W+SN:(?:chr)?1\W+LN:(\d+)")
_WHOLE_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,20})?(?:[eE]\+?0?\d)?")
_UNPLACED = {"unmapped", "unknown", "unplaced"}


def build_in(lines: Iterable[str]) -> str | None:
    """The build that a file's header names, unless it names several."""
    named, measured = [], None
    for line in lines:
        if length := _FIRST_LENGTH.match(line):
            measured = _BUILD_BY_LENGTH.get(length[1])
        if _SPEAKS_OF_BUILD.search(line.lower()):
            named += _BUILD.findall(line)
    if len(set(map(canonical_build, named))) != 1:
        return measured
    return str(next((build for build in named if build not in _SAME_BUILD), named[0]))


def canonical_build(name: str) -> str:
    """One lower-case name for a build, so that GRCh37 is hg19."""
    return next((build for alias, build in _SAME_BUILD.items() if alias.lower() == name.lower()), name.lower())


def tidy_label(label: str | None) -> str | None:
    """One spelling for `x` and `X`, or for `1`, `01` and `1.0`. None if the label places a probe nowhere."""
    label = unicodedata.normalize("NFKC", label or "").strip().strip('"\0')
    if is_missing(label) or label.lower() in _UNPLACED:
        return None
    if _WHOLE_NUMBER.fullmatch(label) and (number := float(label.replace(",", "."))).is_integer():
        return str(int(number))
    label = re.sub(r"(?i)^chr(?:om|omosome)? +", "chr", label)
    bare = bare_name(label)
    return label.removesuffix(bare) + bare.upper() if bare in ("x", "y", "xy", "m", "mt") else label


def sex_chromosome_numbers(labels: set[str], genome: str | None, affymetrix: bool) -> dict[str, str]:
    """Which numbers stand for X and Y among these labels, which have no `chr`.

    Affymetrix skips 23. Elsewhere 25 is pseudo-autosomal or mitochondrial by the tool, so it keeps its label.
    """
    if not (affymetrix or is_human(genome)) or labels & {"X", "Y"}:
        return {}
    skips_23 = "23" not in labels and (affymetrix or {"24", "25"} <= labels)
    meanings = {"24": "X", "25": "Y", "26": "MT"} if skips_23 else {"23": "X", "24": "Y"}
    return {number: name for number, name in meanings.items() if number in labels}
