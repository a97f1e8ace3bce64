"""Simulated tumour genomes, with their truth."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from segfold.core.arrays import Floats, Integers
from segfold.core.errors import InputError
from segfold.core.genome.builds import HG38

Noise = Literal["realistic", "wavy", "hetero", "plain"]
EventKind = Literal["focal", "nested", "mosaic", "arm", "chromosome"]

# Each human autosome's length in whole Mb, and its centromere to the nearest Mb.
_AUTOSOMES = np.array([(HG38.lengths[name], HG38.centromeres[name] + 500_000) for name in HG38.autosomes]) // 10**6
_FEWEST_PROBES = 1000
_SHORTEST_EVENT = 5
_MARGIN = 15
_KIND_SHARES = {"focal": 0.6, "nested": 0.1, "mosaic": 0.12, "arm": 0.12, "chromosome": 0.06}

# `realistic` noise. The reasons quote three arrays: Illumina's of the PennCNV trio, and Affymetrix's and Agilent's of
# one DNA from ArrayTV. Their noise from probe to probe is 0.13, 0.26 and 0.18, and this is the middle one.
_PROBE_NOISE = 0.18
# They have 0.1% to 0.5% of their probes beyond 4 standard deviations, and normal noise 0.006%. With this t, 0.3% are.
_DEGREES_OF_FREEDOM = 8
# About two thirds or more of those probes lie low, as a probe that fails does. The mean drop is in standard deviations,
# and takes about one probe in 10,000 beyond 10, as on Illumina and Agilent.
_FAILED_SHARE = 0.002
_FAILED_DROP = 3.0
# Waves apart, neighbours correlate by 0.04 on Illumina and 0.25 on Affymetrix. This standard deviation gives 0.13.
_SHARED_NOISE = 0.07
# On Affymetrix, that correlation halves about every five probes.
_SHARED_HALF_LIFE = 5
# On Agilent, the correlation due to waves lasts a few hundred probes.
_WAVE_PERIOD = 150
# Its waves are 0.05 high in a typical stretch of 500 probes, 0.11 in one of ten and 0.21 in one of a hundred: a
# log-normal height. Illumina's are far weaker. Joining knots by lines takes about a fifth off both figures below.
_WAVE_STRETCH = 500
_WAVE_HEIGHT = 0.05
_WAVE_LOG_SPREAD = 0.8
# A true level, and how many times its probes scatter more than neutral ones. Between levels, it is interpolated.
_SCATTER_BY_LEVEL = {
    -4.0: 5.5,  # With no copy only background is measured: the trio's child has probes from -4 to -7, an sd near 1.
    -0.6: 1.6,  # The trio's losses of one copy scatter 1.1 to 2.6 times as much as their flanks.
    0.0: 1.0,
    0.6: 1.0,  # Its gain of one copy scatters no more than they do.
    2.5: 1.4,  # Measured on the amplifications near EGFR in the glioblastoma of Lai et al. 2005.
}


@dataclass(frozen=True)
class Event:
    chromosome: str
    start: int
    end: int
    kind: EventKind
    level: float


@dataclass(frozen=True)
class SimulatedGenome:
    """`levels` holds each probe's true log2 ratio."""

    chromosomes: NDArray[np.str_]
    positions: Integers
    values: Floats
    levels: Floats
    events: list[Event]

    def breakpoints(self) -> Integers:
        """The index of the first probe of each segment that does not start a chromosome."""
        return np.flatnonzero((np.diff(self.levels) != 0) & (self.chromosomes[1:] == self.chromosomes[:-1])) + 1


def simulate_genome(n_probes: int, seed: int, noise: Noise = "wavy", n_events: int = 40) -> SimulatedGenome:
    """22 autosomes with up to `n_events` gains and losses: one that would touch another is left out.

    `plain` noise is normal. `hetero` changes its level along each chromosome, and `wavy` adds waves and outliers.
    `realistic` has heavy tails, noise that neighbours share, waves that are strong in some places only, and events
    that scatter more than their flanks.
    """
    if n_probes < _FEWEST_PROBES:
        raise InputError(f"A genome's size must be {_FEWEST_PROBES:,} probes or more.")
    if min(n_events, seed) < 0 or noise not in get_args(Noise):
        raise InputError(f"`n_events` and `seed` must not be negative, and `noise` is one of {get_args(Noise)}.")
    rng = np.random.default_rng(seed)
    shares = _AUTOSOMES[:, 0] / _AUTOSOMES[:, 0].sum()
    sizes = np.diff(np.round(np.cumsum(shares) * n_probes).astype(np.int64), prepend=0)
    positions, levels, events = [], [], []
    for number, (size, count) in enumerate(zip(sizes, rng.multinomial(n_events, shares), strict=True)):
        length, centromere = _AUTOSOMES[number] * 10**6
        spacing = length // size
        positions.append(np.arange(size) * spacing + rng.integers(1, spacing + 1, size))
        levels.append(np.zeros(size))
        for kind, start, stop, level in _place_events(levels[-1], int(centromere // spacing), count, noise, rng):
            events.append(Event(str(number + 1), int(positions[-1][start]), int(positions[-1][stop - 1]), kind, level))
    truth = np.concatenate(levels)
    values = truth + np.concatenate([_noise(each, noise, rng) for each in levels])
    chromosomes = np.repeat([str(number + 1) for number in range(len(sizes))], sizes)
    return SimulatedGenome(chromosomes, np.concatenate(positions), values.round(4), truth, events)


def _place_events(
    levels: Floats, centromere: int, count: int, noise: Noise, rng: np.random.Generator
) -> list[tuple[EventKind, int, int, float]]:
    """Write events into one chromosome's `levels`."""
    n = len(levels)
    placed: list[tuple[EventKind, int, int, float]] = []
    # The largest first, or focal events would leave them no room.
    for index in np.sort(rng.choice(len(_KIND_SHARES), count, p=list(_KIND_SHARES.values())))[::-1]:
        kind = get_args(EventKind)[index]
        copies, cells = rng.choice([1, 3]), rng.uniform(0.6, 1.0)
        if kind == "chromosome":
            start, stop = 0, n
        elif kind == "arm":
            start, stop = (0, centromere) if rng.random() < 0.5 else (centromere, n)
        else:
            start, stop = _stretch(0, n, _SHORTEST_EVENT if kind == "focal" else max(n // 20, 2 * _MARGIN), rng)
        if kind == "focal":
            copies = rng.choice([0, 1, 1, 1, 3, 3, 3, 4, 10])
            if copies == 0 and noise == "realistic":
                # An inherited deletion is in every cell, which puts it far below a tumour's.
                cells = 1.0
        if kind == "mosaic":
            cells = rng.uniform(0.3, 0.5)
        # Focal events may lie on a gained or lost arm, but none straddles or touches another's edge.
        around = levels[max(start - _MARGIN, 0) : stop + _MARGIN]
        if stop - start < _SHORTEST_EVENT or around.min() != around.max():
            continue
        level = _log2_ratio(copies, cells)
        if around[0] and (kind != "focal" or abs(level - around[0]) < 0.3):
            continue
        levels[start:stop] = level
        placed.append((kind if kind != "nested" else "focal", start, stop, level))
        if kind == "nested" and stop - start >= 6 * _SHORTEST_EVENT:
            start, stop = _stretch(start, stop, _SHORTEST_EVENT, rng)
            levels[start:stop] = level = _log2_ratio(0 if copies == 1 else 8, cells)
            placed.append((kind, start, stop, level))
    return placed


def _stretch(low: int, high: int, shortest: int, rng: np.random.Generator) -> tuple[int, int]:
    """A range with a log-uniform length, well inside [low, high); an empty one if there is no room."""
    longest = (high - low) // 3
    if longest < shortest:
        return low, low
    length = round(shortest * (longest / shortest) ** rng.random())
    start = int(rng.integers(low + _SHORTEST_EVENT, high - length - _SHORTEST_EVENT + 1))
    return start, start + length


def _log2_ratio(copies: int, cells: float) -> float:
    """The level when this share of the cells has `copies` and the rest has two."""
    return round(float(np.log2(max((cells * copies + 2 * (1 - cells)) / 2, 1 / 16))), 3)


def _noise(levels: Floats, kind: Noise, rng: np.random.Generator) -> Floats:
    n = len(levels)
    if kind == "realistic":
        scatter = np.interp(levels, list(_SCATTER_BY_LEVEL), list(_SCATTER_BY_LEVEL.values()))
        return scatter * _own_noise(n, rng) + _shared_noise(n, rng) + _waves(n, rng)
    noise = rng.standard_normal(n)
    if kind == "plain":
        return 0.2 * noise
    noise *= np.repeat(rng.uniform(0.1, 0.35, 4), rng.multinomial(n, rng.dirichlet(np.ones(4))))
    if kind == "wavy":
        for period in (25, 100):
            noise += _random_curve(n, period, 0.035, rng)
        wild = rng.integers(0, n, rng.binomial(n, 0.003))
        noise[wild] += rng.laplace(0, 0.9, len(wild))
    return noise


def _own_noise(n: int, rng: np.random.Generator) -> Floats:
    """What each probe has alone: heavy tails, the lower one heavier."""
    noise: Floats = rng.standard_t(_DEGREES_OF_FREEDOM, n) * np.sqrt(1 - 2 / _DEGREES_OF_FREEDOM)
    failed = rng.random(n) < _FAILED_SHARE
    noise[failed] -= rng.exponential(_FAILED_DROP, np.count_nonzero(failed))
    return _PROBE_NOISE * noise


def _shared_noise(n: int, rng: np.random.Generator) -> Floats:
    """A moving sum whose correlation halves with each half-life. After ten of them, nothing is left to add."""
    weights = 0.5 ** (np.arange(10 * _SHARED_HALF_LIFE) / _SHARED_HALF_LIFE)
    weights *= _SHARED_NOISE / np.linalg.norm(weights)
    return np.convolve(rng.standard_normal(n + len(weights) - 1), weights, "valid")


def _waves(n: int, rng: np.random.Generator) -> Floats:
    heights = _WAVE_HEIGHT * np.exp(_random_curve(n, _WAVE_STRETCH, _WAVE_LOG_SPREAD, rng))
    return heights * _random_curve(n, _WAVE_PERIOD, 1.0, rng)


def _random_curve(n: int, period: int, sd: float, rng: np.random.Generator) -> Floats:
    """Straight lines between normal values that lie `period` probes apart."""
    n_knots = n // period + 2
    return np.interp(np.arange(n) / period, np.arange(n_knots), rng.normal(0, sd, n_knots))
