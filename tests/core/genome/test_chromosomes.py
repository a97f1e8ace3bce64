"""Which chromosome a name means."""

import pytest

from segfold.core.genome.chromosomes import autosomes_among, chromosome_key, chromosome_keys, looks_human

AUTOSOMES = [str(number) for number in range(1, 23)]
NAMES = {
    "8": "8 08 chr8 CHR8 chromosome_8 NC_000008.11 CM000670.1 NC_060932.1 CP068270.2 NC_000074.6 CM001001.3",
    "X": "x chrX chr_X NC_000023.11 CM000685.2 NC_060947.1 CP068255.2 NC_000086.8 CM001013.2",
    "Y": "chrY NC_000024.9 CM000686.2 NC_060948.1 CP086569.2 NC_000087.7 CM001014.3",
    "MT": "M chrM chrMT chr_M chromosome_MT NC_012920.1 CP068254.1 NC_005089.1",
}


@pytest.mark.parametrize(("key", "names"), NAMES.items())
def test_a_chromosome_is_known_by_all_its_names(key, names):
    assert {name: chromosome_key(name) for name in names.split()} == dict.fromkeys(names.split(), key)


def test_a_contig_is_not_its_chromosome():
    names = ["X", "chrX_random", "1", "chr1_KI270706v1_random", "OM1", "2L", "2R", "0"]
    assert len(set(map(chromosome_key, names))) == len(names)


def test_23_is_x_only_in_a_human():
    assert [chromosome_key("chr23", genome) for genome in ("b37", "danRer11", None)] == ["X", "23", "23"]


def test_a_files_other_names_show_what_its_numbers_mean():
    assert chromosome_keys(["chr1", "23", "24", "25"], "hg19") == {"chr1": "1", "23": "X", "24": "Y", "25": "25"}
    assert chromosome_keys(["24", "25"], "hg19") == {"24": "X", "25": "Y"}
    assert chromosome_keys(["23", "chrX"], "hg19") == {"23": "23", "chrX": "X"}


def test_a_genome_looks_human_by_its_autosomes_unless_its_name_tells():
    assert looks_human([*AUTOSOMES, "23", "24"], None) and looks_human([*AUTOSOMES, "X"], "our-array")
    assert not looks_human([*AUTOSOMES, "23", "X"], None) and not looks_human(AUTOSOMES[:19], None)
    assert autosomes_among((*AUTOSOMES, "23"), None) == set(AUTOSOMES)
    assert autosomes_among((*AUTOSOMES, "23"), "danRer11") == {*AUTOSOMES, "23"}
