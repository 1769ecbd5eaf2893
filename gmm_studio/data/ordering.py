"""The natural order of a column's levels."""

import re
from typing import Any

import numpy as np

from gmm_studio.arrays import Array

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
CHINESE_MONTHS = "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月"
SEASONS = "spring summer autumn winter"
CYCLES = [names.split() for names in (MONTHS, WEEKDAYS, CHINESE_MONTHS, SEASONS)]
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_YEAR_FIRST = re.compile(r"\d{4}\D")


def natural_order(levels: list[str], codes: Array) -> list[int]:
    """The places of the levels that the rows (N) have.

    Numbers, numbered names such as T2 and T10, and dates with the year first rise. Months, weekdays and seasons follow
    the calendar. Anything else keeps the order in which the table first has it.
    """
    places, firsts = np.unique(codes[codes >= 0], return_index=True)
    order = places[np.argsort(firsts)].tolist()
    names = [levels[place] for place in order]
    keys = _as_numbers(names) or _in_a_cycle(names) or list(range(len(names)))
    return [place for _, place in sorted(zip(keys, order))]


def _as_numbers(names: list[str]) -> list[Any] | None:
    if all(re.fullmatch(r"[-+]?\d+([.,]\d+)?", name) for name in names):
        return [float(name.replace(",", ".")) for name in names]
    if all(map(_YEAR_FIRST.match, names)) and len({re.sub(r"\d+", "0", name) for name in names}) == 1:
        return [[*map(int, re.findall(r"\d+", name))] for name in names]
    numbers = [_NUMBER.findall(name) for name in names]
    if len({_NUMBER.sub("0", name) for name in names}) == 1 and all(len(found) == 1 for found in numbers):
        return [float(found[0].replace(",", ".")) for found in numbers]
    return None


def _in_a_cycle(names: list[str]) -> list[int] | None:
    """A table that goes once round from November to February means that order, and not January first."""
    for cycle in CYCLES:
        known = {spelling: place for place, name in enumerate(cycle) for spelling in (name, name[:3], name[:4])}
        words = [name.lower().rstrip(".") for name in names]
        if words and all(word in known for word in words):
            places = [known[word] for word in words]
            from_first = [(place - places[0]) % len(cycle) for place in places]
            may_be_chance = words == sorted(words) and 2 * max(from_first) > len(cycle)  # the table is alphabetical
            return from_first if from_first == sorted(from_first) and not may_be_chance else places
    return None
