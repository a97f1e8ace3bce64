"""Both sexes have two copies of the pseudoautosomal regions, which lie elsewhere in each build."""

import numpy as np
import pytest

from segfold.core import segment


def calls_on_a_male_x(genome, length, first, last, level):
    positions = np.arange(10_000, int(length * 10**6), 10_000)
    values = np.where((positions >= first * 10**6) & (positions <= last * 10**6), level, -0.8)
    values += np.random.default_rng(0).normal(0, 0.05, len(values))
    result = segment(values, ["X"] * len(values), positions, sex="male", reference_sex="female", genome=genome)
    return [each.call for each in result.segments if each.call != "neutral"]


@pytest.mark.parametrize(
    ("genome", "length", "first", "last"),
    [
        *((genome, 169, 157, 168) for genome in ("mm10", "GRCm39", "mm9", None)),
        ("mm10", 169, 0, 2.5),
        ("hg38", 156, 154.8, 155.1),
    ],
)
def test_a_deletion_outside_them_is_called(genome, length, first, last):
    assert calls_on_a_male_x(genome, length, first, last, -3) == ["deep_loss"]


@pytest.mark.parametrize(
    ("genome", "length", "first", "last"),
    [
        *((genome, 155, 0, 2.7) for genome in ("hg18", "hg19", "hg38", None)),
        ("hg38", 156, 155.7, 156),
        (None, 156, 155.7, 156),
        ("hs1", 154.25, 153.93, 155),
        ("mm10", 171, 170, 171),
    ],
)
def test_their_two_copies_are_normal(genome, length, first, last):
    assert calls_on_a_male_x(genome, length, first, last, 0) == []
