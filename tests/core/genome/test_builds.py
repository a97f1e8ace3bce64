"""Builds, their names and their figures."""

import gzip

import pytest

from segfold.core.genome.build_names import build_key, resolve_build, species_of
from segfold.core.genome.builds import BUILDS, HG18

NAMES = {
    "hg18": "hg18 NCBI36 b36 Build_36.1",
    "hg19": "HG19 hg_19 GRCh37 GRCh37.p13 GRCh37-lite b37 37 hs37d5 human_g1k_v37 ucsc.hg19 GRCh37_hg19",
    "hg38": "hg38 grch38 GRCh38.p14 GRCh38.d1.vd1 hs38DH Homo_sapiens_assembly38 38",
    "T2T-CHM13": "T2T-CHM13 T2T-CHM13v2.0 chm13v2 hs1 t2t",
    "mm10": "mm10 GRCm38 GRCm38.p6",
    "mm39": "mm39 GRCm39",
}


@pytest.mark.parametrize(("build", "names"), NAMES.items())
def test_a_build_is_known_by_all_its_names(build, names):
    assert {name: build_key(name) for name in names.split()} == dict.fromkeys(names.split(), build)


@pytest.mark.parametrize(
    "name", ["unknown", "human", "hg17", "hg190", "hg19_to_hg38", "NCBI37_mm9", "mouse_38", "chm13v1.0", "T2T-YAO"]
)
def test_a_name_that_may_mean_another_build_has_no_record(name):
    assert resolve_build(name) is None
    assert build_key(name) == name.lower()


def test_a_species_is_known_without_a_record():
    names = ["hg17", "mm9", "danRer11", "rn7", "our-array", None]
    assert list(map(species_of, names)) == ["human", "mouse", "other", "other", None, None]


def test_another_species_with_a_humans_build_number_is_not_human():
    assert {species_of(name) for name in ("NCBI37/mm9", "mouse_b38", "Mus_musculus_b37")} == {"mouse"}
    assert {species_of(name) for name in ("CanFam3.1", "EquCab3.0", "danrer11")} == {"other"}


@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build.name)
def test_a_builds_figures_fit_together(build):
    assert list(build.lengths) == [*map(str, range(1, {"human": 23, "mouse": 20}[build.species])), "X", "Y"]
    assert all(0 < place < 0.55 * build.lengths[name] for name, place in build.centromeres.items())
    for name in "XY":
        assert 0 <= build.lengths[name] - build.pseudoautosomal[name][-1][1] <= 100_000


def test_hg18_agrees_with_its_bands(real_data):
    with gzip.open(real_data / "tracks" / "hg18.cytoBand.txt.gz", "rt") as lines:
        bands = sorted((int(end), name[3:], band[0]) for name, _, end, band, _ in map(str.split, lines))
    assert {name: end for end, name, _ in bands} == HG18.lengths
    assert {name: end for end, name, arm in bands if arm == "p"} == HG18.centromeres
