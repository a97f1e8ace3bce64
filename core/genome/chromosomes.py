"""What a chromosome's name says: its place in the genome, and whether it is an autosome."""

import re
from functools import lru_cache

MOST_OF_A_GENOME = 12

_AFTER_THE_NUMBERED = {"X": 1, "Y": 2, "XY": 3, "Z": 4, "W": 5, "M": 6, "MT": 6}
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
# Yeast and worm number their chromosomes in Roman numerals. A bare X stays the sex chromosome.
_ROMAN = {"X" * tens + unit: 10 * tens + at for tens in range(3) for at, unit in enumerate(_ROMAN_UNITS)}
# The accessions of human X, Y and MT in RefSeq and GenBank, and of the mouse's in RefSeq.
_ACCESSIONS = {
    **dict.fromkeys(("NC_000023", "CM000685", "NC_000086"), "X"),
    **dict.fromkeys(("NC_000024", "CM000686", "NC_000087"), "Y"),
    **dict.fromkeys(("NC_012920", "J01415", "NC_005089"), "MT"),
}
_PART_OF_SEX_CHROMOSOME = re.compile(r"(?:OM|OMOSOME)?[_.-]?([XY])(?:[PQ]|_.+)?")
_HUMAN_BUILD = re.compile(
    r"(?i)(?:hg|grch)[_.-]?\d\d|(?:ncbi|b|build)?[_.-]?3[4-8](?!\d)|hs(?:1$|3[78])|t2t|chm13|human|homo"
)


def is_human(genome: str | None) -> bool:
    return bool(genome and _HUMAN_BUILD.match(genome))


def bare_name(chromosome: str) -> str:
    """The name without its `chr` prefix."""
    return chromosome[3:] if chromosome[:3].lower() == "chr" and len(chromosome) > 3 else chromosome


@lru_cache(maxsize=1024)
def natural_key(chromosome: str) -> tuple[int, tuple[tuple[int, str], ...], str]:
    """Sorts 1, 2, 2L, 10, X, Y, MT, and then the unplaced contigs."""
    name = bare_name(chromosome).upper()
    if name in _AFTER_THE_NUMBERED:
        return _AFTER_THE_NUMBERED[name], (), chromosome
    name = str(_ROMAN.get(name, name))
    group = 0 if re.fullmatch(r"[0-9]+[A-Z]?", name) else len(_AFTER_THE_NUMBERED)
    # Numbers compare by length and then as text, which needs no conversion however long they are.
    parts = [part.lstrip("0") for part in re.split(r"([0-9]+)", name)]
    return group, tuple((len(part) if at % 2 else 0, part) for at, part in enumerate(parts)), chromosome


@lru_cache(maxsize=1024)
def usual_name(chromosome: str) -> str:
    """In capitals and without `chr`. Xp, X_random and NC_000023.11 are all X."""
    name = bare_name(chromosome).upper()
    part = _PART_OF_SEX_CHROMOSOME.fullmatch(name)
    return part[1] if part else _ACCESSIONS.get(name.partition(".")[0], name)


def is_autosome(chromosome: str) -> bool:
    """False for the sex chromosomes, the mitochondrion, and the `0` under which arrays list unplaced probes."""
    name = usual_name(chromosome)
    return name not in _AFTER_THE_NUMBERED and name != "0"
