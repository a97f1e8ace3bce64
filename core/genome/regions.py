"""Regions of a genome, as people write them."""

import re
from decimal import Decimal
from typing import NamedTuple

from segfold.core.errors import InputError

_POSITION = r"([0-9][0-9,_]{0,18}(?:\.[0-9]{1,9})?) ?([kmg]?)b?"
_REGION = re.compile(rf"([^:]+)(?:: ?{_POSITION}(?: ?[-–] ?{_POSITION})?)?", re.IGNORECASE | re.ASCII)
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_FURTHEST = 2**62


class Region(NamedTuple):
    """1-based and inclusive."""

    chromosome: str
    start: int
    end: int


def parse_region(text: str) -> Region:
    """`chr8`, `8:128,000,000`, `chr8:128000000-129000000` or `chr8:120M-130.5M`."""
    match = _REGION.fullmatch(text.strip())
    if match is None:
        raise InputError("Write `region` like chr8, chr8:128000000-129000000 or chr8:120M-130M.", field="region")
    chromosome, first, first_unit, last, last_unit = match.groups()
    if first is None:
        return Region(chromosome, 1, _FURTHEST)
    if last is not None and last_unit and not first_unit and _bases(first, last_unit) <= _bases(last, last_unit):
        # In 120-130M the unit is meant for both.
        first_unit = last_unit
    start = _bases(first, first_unit)
    end = start if last is None else _bases(last, last_unit)
    if end < start:
        raise InputError("`region` ends before it starts.", field="region")
    return Region(chromosome.strip(), start, end)


def _bases(number: str, unit: str) -> int:
    return min(int(Decimal(re.sub("[,_]", "", number)) * _UNITS[unit.lower()]), _FURTHEST)
