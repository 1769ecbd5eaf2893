"""What a column is: its name, its kind, and what it holds."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.intervals import read_intervals
from gmm_studio.data.numbers import to_numbers
from gmm_studio.data.table import Column, Kind, TextCells

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|nr|row|rowname|rownames|zip|postcode|phone|serial|barcode)$|^(no|#|№)\.?$"
    r"|^(sample|subject|patient|specimen|record|case|row|participant)[\W_]*(no\.?|number|num|#)?$|^unnamed: \d+$)"
    r"|[a-z]I[dD]$|编号|序号|学号|__index_level"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(year|date|datum|jahr|timestamp)($|[\W_])|年份|日期")
_DATE = r"^\s*(\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}|\d{1,2}:\d{2}|\d{1,2}[- ][A-Za-z]{3})"
_TIME_NAME = re.compile(r"(?i)time|(^|[\W_])(day|epoch|unix|when|created|ts|zeit)($|[\W_])|时间")
_CLASS_NAME = re.compile(
    r"(?i)(^|[\W_])(cluster|class|classification|call|group|label|category|gate|population|flag|status|type|batch)"
    r"[\W_]*(no\.?|number|code)?$|类别|分组"
)
MOST_CODES = 30
HISTOGRAM_BARS = 14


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


def _are_dates(name: str, head: Array) -> bool:
    """Years, days such as 20240301, a spreadsheet's day numbers, or seconds or their fractions since 1970."""
    low, high = float(head.min()), float(head.max())
    is_whole = not (head % 1).any()
    if is_whole and _DATE_NAME.search(name) and low >= 1000:
        return True
    for days in (head // scale for scale in (1, 10**4, 10**6)):
        is_valid = (days // 10**4 >= 1900) & (days // 10**4 < 2100) & (abs(days // 100 % 100 - 6.5) < 6)
        if is_whole and len(head) >= 5 and (is_valid & (abs(days % 100 - 16) < 16)).all():
            return True
    is_named = bool(_DATE_NAME.search(name) or _TIME_NAME.search(name))
    is_clock = any(9e8 * scale < low <= high < 2.2e9 * scale for scale in (1, 1e3, 1e6, 1e9))
    is_rising = len(head) >= 8 and bool((np.diff(head) >= 0).all())
    return (is_clock and (is_named or is_rising)) or (
        is_named and low > 32_000 and high < 55_000 and high - low < 4_000
    )


def _kind(name: str, heading: str, text: pl.Series, found: Array) -> Kind:
    head = found[:5_000]
    if _are_dates(name, head):
        return Kind.DATE
    if (head != np.round(head)).any():
        return Kind.NUMBER
    if _CLASS_NAME.search(name) and len(np.unique(head)) <= min(len(head) / 3, MOST_CODES):
        return Kind.CODES
    padded = text.head(5_000).str.contains(r"^\s*0\d+\s*$").any()
    counting = len(found) >= 3 and (np.diff(head) == 1).all() and (len(found) >= 8 or found[0] in (0, 1))
    return Kind.ID if _ID_NAME.search(heading.strip()) or padded or counting else Kind.NUMBER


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
            return replace(column, kind=kind, bounds=intervals.bounds, class_gap=intervals.class_gap)
    return _described(name, heading, text, values, text_cells, is_data, unit)


def is_named_like_an_id_or_date(name: str) -> bool:
    return bool(_ID_NAME.search(name) or _DATE_NAME.search(name))


def _described(
    name: str, heading: str, text: pl.Series, values: Array, text_cells: Array, is_data: Array, unit: str = ""
) -> Column:
    found = values[~np.isnan(values)]
    missing = int(is_data.sum()) - len(found) - len(text_cells)
    if len(found) < max(len(text_cells), 1):
        sample = text.gather(text_cells[:200])
        dates = sample.str.contains(_DATE).sum() > len(sample) / 2
        return Column(name, heading, Kind.DATE if dates else Kind.TEXT, None, missing)
    report = (
        TextCells(len(text_cells), text[int(text_cells[0])].strip(), int(text_cells[0])) if len(text_cells) else None
    )
    kind = _kind(name, heading, text, found)
    return Column(name, heading, kind, values, missing, report, unit, _histogram(found))


def _histogram(found: Array) -> tuple[int, ...]:
    sample = found[:: max(1, len(found) // 20_000)]
    places = (sample - sample.min()) / (np.ptp(sample) or 1) * HISTOGRAM_BARS
    return tuple(np.bincount(np.minimum(places.astype(int), HISTOGRAM_BARS - 1), minlength=HISTOGRAM_BARS).tolist())
