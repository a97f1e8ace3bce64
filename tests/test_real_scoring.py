"""The benchmark of real arrays counts what it says it counts."""

from collections import Counter

import numpy as np
import pytest

from benchmarks.segmentation.planting import KINDS, SIZES, PlantedEvent, plant
from benchmarks.segmentation.real_data import Call, Label, Probes
from benchmarks.segmentation.real_scoring import by_segfold, count_label_errors, match_calls


def background(n_each=6000):
    values = np.random.default_rng(0).normal(0.3, 0.05, 2 * n_each)
    values[n_each:] += 9
    return Probes(np.repeat(["7", "X"], n_each), np.tile(100 * np.arange(1, n_each + 1), 2), values)


def test_planting_changes_the_events_and_nothing_else():
    source = background()
    probes, events = plant(source, seed=1, repeats=2)
    assert Counter((event.kind, event.n_probes) for event in events) == {(k, n): 2 for k in KINDS for n in SIZES}
    untouched = np.ones(len(probes.values), bool)
    for event in events:
        inside = (probes.chromosomes == event.chromosome) & (probes.positions >= event.start)
        inside &= probes.positions <= event.end
        kind = KINDS[event.kind]
        assert inside.sum() == event.n_probes
        assert abs(probes.values[inside].mean() - kind.level) < 4 * (kind.extra_sd + 0.07) / event.n_probes**0.5
        untouched &= ~inside
    centred = source.values[:6000] - np.median(source.values[:6000])
    np.testing.assert_array_equal(probes.values[untouched], np.resize(centred, len(untouched))[untouched])


def test_the_seed_decides_the_places():
    assert plant(background(), 1, 1)[1] == plant(background(), 1, 1)[1] != plant(background(), 2, 1)[1]


def test_a_background_with_no_room_is_refused():
    with pytest.raises(ValueError, match="needs an autosome"):
        plant(background(500), 1)


@pytest.mark.parametrize(
    ("call", "n_found", "n_other"),
    [
        (Call("1", 500, 900, 14, True), 1, 0),
        (Call("1", 500, 900, 15, True), 0, 0),
        (Call("1", 100, 500, 5, False), 0, 0),
        (Call("1", 501, 900, 5, True), 0, 1),
        (Call("2", 100, 500, 5, True), 0, 1),
    ],
    ids=["overlaps", "too long", "wrong sign", "beside it", "another chromosome"],
)
def test_what_finds_an_event(call, n_found, n_other):
    recall = match_calls([PlantedEvent("1", 100, 500, 5, "one copy")], [call])
    assert (len(recall.found), len(recall.missed), len(recall.other)) == (n_found, 1 - n_found, n_other)


def test_a_label_is_at_most_one_error():
    labels = [Label("a", 1, 10, 0), Label("a", 10, 20, 1), Label("a", 30, 40, 0), Label("b", 1, 50, 1)]
    assert count_label_errors(labels, {"a": [10, 31, 35], "b": [50]}) == (4, 1, 1)


def test_long_events_in_quiet_noise_are_all_found():
    probes, events = plant(background(), seed=1, repeats=1, sizes=[50])
    assert match_calls(events, by_segfold(probes).calls).found == events
