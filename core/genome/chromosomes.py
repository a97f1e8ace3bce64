"""What a chromosome's name says: which one it is, its place in the genome, and whether it is an autosome."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from segfold.core.genome.build_names import is_human, species_of
from segfold.core.genome.builds import HG38, MM39

MOST_OF_A_GENOME = 12

_AFTER_THE_NUMBERED = {"X": 1, "Y": 2, "XY": 3, "Z": 4, "W": 5, "M": 6, "MT": 6}
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
# Yeast and worm number their chromosomes in Roman numerals. A bare X stays the sex chromosome.
_ROMAN = {"X" * tens + unit: 10 * tens + at for tens in range(3) for at, unit in enumerate(_ROMAN_UNITS)}
# RefSeq and GenBank number a genome's chromosomes in order. The builds of one series differ only in the version.
_ACCESSIONS = {
    **{f"NC_{1 + at:06}": name for at, name in enumerate(HG38.lengths)},
    **{f"CM{663 + at:06}": name for at, name in enumerate(HG38.lengths)},
    **{f"NC_{67 + at:06}": name for at, name in enumerate(MM39.lengths)},
    **{f"CM{994 + at:06}": name for at, name in enumerate(MM39.lengths)},
    # T2T-CHM13, which GenBank numbers backwards, with the Y of another person.
    **{f"NC_{60925 + at:06}": name for at, name in enumerate(HG38.lengths)},
    **{f"CP{68277 - at:06}": name for at, name in enumerate((*HG38.autosomes, "X", "MT"))},
    "CP086569": "Y",
    **dict.fromkeys(("NC_012920", "NC_001807", "J01415", "NC_005089", "AY172335"), "MT"),
}
_SPELT_OUT = re.compile(r"(?:CHR(?:OM|OMOSOME)?[ _.-]?)?0?([0-9]+|XY|[XYZW]|MT?)")
_PART_OF_SEX_CHROMOSOME = re.compile(r"(?:OM|OMOSOME)?[_.-]?([XY])(?:[PQ]|_.+)")
_USUAL_KEY = re.compile(r"[0-9]+[LRAB]?|[IVX]+|[YZW]|MT|XY")
_CODES = {"23": "X", "24": "Y"}
_AFFYMETRIX_CODES = {"24": "X", "25": "Y", "26": "MT"}
_ALL_CODES = {*_CODES, *_AFFYMETRIX_CODES}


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


@lru_cache(maxsize=4096)
def chromosome_key(chromosome: str, genome: str | None = None) -> str:
    """A chromosome's identity: chrX, x and NC_000023.11 are all X, and in a human `genome` so is 23.

    Stored segments are found by it, so a change needs a migration.
    """
    name = bare_name(chromosome).upper()
    if spelt_out := _SPELT_OUT.fullmatch(chromosome.upper()):
        name = spelt_out[1]
    name = "MT" if name == "M" else _ACCESSIONS.get(name.partition(".")[0], name)
    return _CODES[name] if name in _CODES and is_human(genome) else name


def chromosome_keys(chromosomes: Collection[str], genome: str | None) -> dict[str, str]:
    """The key of each chromosome of one file, where the other names show what a number past 22 stands for.

    In a file that is plainly human, 23 and 24 are X and Y even without a `genome`.
    """
    keys = {name: chromosome_key(name) for name in chromosomes}
    meanings = sex_chromosome_numbers(set(keys.values()), "human" if looks_human(chromosomes, genome) else genome)
    return {name: meanings.get(key, key) for name, key in keys.items()}


def sex_chromosome_numbers(labels: set[str], genome: str | None, affymetrix: bool = False) -> dict[str, str]:
    """Which numbers stand for X and Y among these labels, which have no `chr`.

    Affymetrix skips 23. Elsewhere 25 is pseudo-autosomal or mitochondrial by the tool, so it keeps its label.
    """
    if not (affymetrix or is_human(genome)) or labels & {"X", "Y"}:
        return {}
    skips_23 = "23" not in labels and (affymetrix or {"24", "25"} <= labels)
    return {number: name for number, name in (_AFFYMETRIX_CODES if skips_23 else _CODES).items() if number in labels}


def is_usual_chromosome(chromosome: str) -> bool:
    """Whether many genomes have one of this name, as they have no contig's, gene's or band's."""
    return bool(_USUAL_KEY.fullmatch(chromosome_key(chromosome)))


@lru_cache(maxsize=1024)
def usual_name(chromosome: str) -> str:
    """The key of the chromosome whose copies this one shares: Xp and X_random go with X."""
    key = chromosome_key(chromosome)
    part = _PART_OF_SEX_CHROMOSOME.fullmatch(key)
    return part[1] if part else key


@lru_cache(maxsize=16)
def usual_names(chromosomes: tuple[str, ...], genome: str | None) -> Mapping[str, str]:
    """The `usual_name` of each chromosome of one file."""
    return {name: usual_name(key) for name, key in chromosome_keys(chromosomes, genome).items()}


def is_autosome(chromosome: str) -> bool:
    """False for the sex chromosomes, the mitochondrion, and the `0` under which arrays list unplaced probes."""
    name = usual_name(chromosome)
    return name not in _AFTER_THE_NUMBERED and name != "0"


def looks_human(chromosomes: Collection[str], genome: str | None) -> bool:
    """Whether `genome` is human or, where it does not tell, the autosomes are 1 to 22 and at most codes for X and Y."""
    if species := species_of(genome):
        return species == "human"
    keys = set(map(usual_name, chromosomes))
    numbers = set(filter(is_autosome, keys))
    # Beside an X, a 23 is an autosome of some other species.
    return (numbers if "X" in keys else numbers - _ALL_CODES) == set(HG38.autosomes)


@lru_cache(maxsize=16)
def autosomes_among(chromosomes: tuple[str, ...], genome: str | None) -> frozenset[str]:
    """Numbers just past a human genome's 22 are likely codes for X and Y, unless `genome` names another species."""
    codes = _ALL_CODES if looks_human(chromosomes, genome) else ()
    return frozenset(name for name in chromosomes if is_autosome(name) and chromosome_key(name) not in codes)
