"""What a column is: its name, its kind, what it holds, and the natural order of its levels."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.intervals import MOST_WORDS, Tally, read_intervals, side_of
from gmm_studio.data.kinds import is_named_like_an_id_or_date, kind_of
from gmm_studio.data.numbers import to_numbers
from gmm_studio.data.table import Column, Kind, TextCells, commonest

_DATE = r"^\s*(\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}|\d{1,2}:\d{2}|\d{1,2}[- ][A-Za-z]{3})"
FEWEST_AMONG_WORDS = 8  # different numbers, that make a column of mostly words a measurement
HISTOGRAM_BARS = 14
MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
CHINESE_MONTHS = "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月"
SEASONS = "spring summer autumn winter"
CYCLES = [names.split() for names in (MONTHS, WEEKDAYS, CHINESE_MONTHS, SEASONS)]
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_YEAR_FIRST = re.compile(r"\d{4}\D")


def unique_names(headings: list[str]) -> list[str]:
    names: dict[str, None] = {}
    wanted = [" ".join(heading.split()) or f"Column {place + 1}" for place, heading in enumerate(headings)]
    taken = set(wanted)
    for base in wanted:
        name = base
        copy = 1
        while name in names or (copy > 1 and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)


def numbers_of(text: pl.Series, is_data: Array, decimal: str, real: Array) -> tuple[Array, Array]:
    values, text_cells = to_numbers(text, decimal, real)
    values[~is_data] = np.nan
    return values, text_cells[is_data[text_cells]]


def describe(
    name: str,
    heading: str,
    text: pl.Series,
    values: Array,
    text_cells: Array,
    is_data: Array,
    unit: str = "",
    decimal: str = ".",
) -> Column:
    """From the column's numbers (N), and the rows whose text is no number."""
    may_have_intervals = len(text_cells) and not is_named_like_an_id_or_date(name)
    intervals = read_intervals(text, values, text_cells, decimal) if may_have_intervals else None
    if intervals:
        rest = text_cells[np.isnan(intervals.values[text_cells])]
        column = _described(name, heading, text, intervals.values, rest, is_data, unit)
        if column.values is not None:
            kind = Kind.NUMBER if intervals.class_gap is None else Kind.CLASSES
            return replace(column, kind=kind, reason="", bounds=intervals.bounds, class_gap=intervals.class_gap)
    return _described(name, heading, text, values, text_cells, is_data, unit)


def _described(
    name: str, heading: str, text: pl.Series, values: Array, text_cells: Array, is_data: Array, unit: str = ""
) -> Column:
    found = values[~np.isnan(values)]
    missing = int(is_data.sum()) - len(found) - len(text_cells)
    words = commonest(text.gather(text_cells), MOST_WORDS + 1)
    is_censored = len(words) <= MOST_WORDS and len(np.unique(found[:1_000])) >= FEWEST_AMONG_WORDS
    if len(found) < max(len(text_cells), 1) and not is_censored:
        sample = text.gather(text_cells[:200])
        dates = sample.str.contains(_DATE).sum() > len(sample) / 2
        return Column(name, heading, Kind.DATE if dates else Kind.TEXT, None, missing)
    report = (
        TextCells(len(text_cells), text[int(text_cells[0])].strip(), int(text_cells[0])) if len(text_cells) else None
    )
    kind, reason = kind_of(name, text, found)
    column = Column(name, heading, kind, values, missing, report, unit, _histogram(found), reason=reason)
    sides = tuple((word, side) for word in words if (side := side_of(word)))
    return replace(column, words=sides)


def _histogram(found: Array) -> tuple[int, ...]:
    sample = found[:: max(1, len(found) // 20_000)]
    sample = sample[~np.isin(sample, Tally.of(sample).codes)]
    places = (sample - sample.min()) / (np.ptp(sample) or 1) * HISTOGRAM_BARS
    return tuple(np.bincount(np.minimum(places.astype(int), HISTOGRAM_BARS - 1), minlength=HISTOGRAM_BARS).tolist())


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
