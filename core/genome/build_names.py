"""What the name of a genome build says. Any text is a valid name, though only some have a `Build`."""

import re
from functools import lru_cache

from segfold.core.genome.builds import BUILDS, Build, Span, Species

# Builds with no record that a file's header may name.
_OTHER_BUILDS = r"hg1[67]|NCBI3[45]|GRCm37|mm[7-9]|rn[4-7]|dm[36]|ce1[01]|danRer\d\d?|canFam\d|sacCer\d|galGal\d"
_SAME_OTHER_BUILD = {"ncbi34": "hg16", "ncbi35": "hg17"}
# Before v1.1, CHM13 had other coordinates.
_DRAFT = r"chm13[\W_]?(?:draft[\W_]?)?v?(?:0\.|1\.0)"
_WITHOUT_RECORD = re.compile(rf"(?i)(?<![a-z0-9])(?:(?:{_OTHER_BUILDS})(?!\d)|{_DRAFT})")
# These mean a human build only when they are the whole name: the mouse has a build 38 too.
_BARE_NUMBER = re.compile(r"(?i)(?:human|ncbi|build|[\W_])*(3[6-8])(?:\.p?\d+)?")
_IN_HEADER = re.compile(rf"(?<![A-Za-z0-9])(hg(?:1[89]|38)|GRC[hm]3[7-9]|NCBI36|mm(?:10|39)|{_OTHER_BUILDS})(?!\d)")
_SPECIES: dict[Species, re.Pattern[str]] = {
    # First, since the mouse has NCBI's numbers too: UCSC's own name for mm9 is NCBI37/mm9.
    "mouse": re.compile(r"(?i)(?:ncbi\d\d[\W_]+)?(?:mm|grcm|ncbim)[_.-]?\d|mouse|mus[\W_]"),
    "human": re.compile(r"(?i)(?:hg|grch)[_.-]?\d\d|(?:ncbi|b|build)?[_.-]?3[4-8](?!\d)|t2t|chm13|human|homo"),
    # Named as UCSC or the Genome Reference Consortium names them, such as danRer11 and GRCz11, and the sheep's.
    "other": re.compile(
        rf"[A-Za-z][a-z]{{2}}[A-Z][a-z]{{2}}\d|(?i:grc[a-z]\d|ars-|oar|(?:rn|dm|ce)\d|{_OTHER_BUILDS})"
    ),
}
# Wide enough for hg18, hg19 and hg38, and for a last bin that runs past the end of X.
_ANY_HUMAN_PSEUDOAUTOSOMAL = {"X": ((1, 2_700_000), (154_600_000, 157_000_000))}


def _pattern_of(build: Build) -> re.Pattern[str]:
    """Finds any of its names within a longer one, in any case, and with or without a mark before the number."""
    names = (r"[\W_]?".join(re.findall(r"[A-Za-z]+|\d+", name)) for name in (build.name, *build.aliases))
    return re.compile(rf"(?i)(?<![a-z0-9])(?:{'|'.join(names)})(?!\d)")


_PATTERNS = {build: _pattern_of(build) for build in BUILDS}


@lru_cache(maxsize=256)
def resolve_build(genome: str | None) -> Build | None:
    """The build that a name such as GRCh38.p14, hs37d5 or GRCh37_hg19 means. None if it names several, or another."""
    name = (genome or "").strip()
    if number := _BARE_NUMBER.fullmatch(name):
        name = f"b{number[1]}"
    elif name.lower() == "t2t":
        name = "CHM13"
    named = [build for build, pattern in _PATTERNS.items() if pattern.search(name)]
    if len(named) != 1 or _WITHOUT_RECORD.search(name):
        return None
    return named[0] if _species_in(name) in (None, named[0].species) else None


def build_key(genome: str) -> str:
    """Equal for the names of one build. Stored segments are found by it, so a change needs a migration."""
    build = resolve_build(genome)
    return build.name if build else _SAME_OTHER_BUILD.get(genome.lower(), genome.lower())


def builds_named_in(text: str) -> list[str]:
    """The names of builds in free text. Only the standard ones count there, since b37 may as well be a well's."""
    return _IN_HEADER.findall(text)


def build_of_length(chromosome: str, length: int) -> Build | None:
    return next((build for build in BUILDS if build.lengths.get(chromosome) == length), None)


def species_of(genome: str | None) -> Species | None:
    """None if the name does not tell."""
    if build := resolve_build(genome):
        return build.species
    return _species_in((genome or "").strip())


def _species_in(name: str) -> Species | None:
    return next((species for species, pattern in _SPECIES.items() if pattern.match(name)), None)


def is_human(genome: str | None) -> bool:
    return species_of(genome) == "human"


def pseudoautosomal_regions(key: str, genome: str | None) -> tuple[Span, ...]:
    """Those on the chromosome with this key. A genome that may be human, of no known build, gets rough limits."""
    if build := resolve_build(genome):
        return build.pseudoautosomal.get(key, ())
    return _ANY_HUMAN_PSEUDOAUTOSOMAL.get(key, ()) if species_of(genome) in ("human", None) else ()
