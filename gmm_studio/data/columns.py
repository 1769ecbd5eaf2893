"""What a column is: its name, its kind, and what it holds."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from gmm_studio.data.intervals import read_intervals
from gmm_studio.data.numbers import to_numbers
from gmm_studio.data.table import Array, Column, Kind, TextCells

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|nr|row|rowname|rownames|zip|postcode|phone|serial|barcode)$|^(no|#|№)\.?$"
    r"|^(sample|subject|patient|specimen|record|case|row|participant)[\W_]*(no\.?|number|num|#)?$|^unnamed: \d+$)"
    r"|[a-z]I[dD]$|编号|序号|学号|__index_level"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(year|date|datum|jahr|timestamp)($|[\W_])|年份|日期")
_DATE = r"^\s*(\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}|\d{1,2}:\d{2}|\d{1,2}[- ][A-Za-z]{3})"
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


def numbers_of(text: pl.Series, is_data: Array, decimal: str, typed: bool) -> tuple[Array, Array]:
    values, text_cells = to_numbers(text, decimal, typed)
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


def _kind(name: str, heading: str, text: pl.Series, found: Array) -> Kind:
    head = found[:5_000]
    if (head != np.round(head)).any():
        return Kind.NUMBER
    if _DATE_NAME.search(name) and head.min() >= 1000:
        return Kind.DATE
    padded = text.head(5_000).str.contains(r"^\s*0\d+\s*$").any()
    counting = len(found) >= 3 and (np.diff(head) == 1).all() and (len(found) >= 8 or found[0] in (0, 1))
    return Kind.ID if _ID_NAME.search(heading.strip()) or padded or counting else Kind.NUMBER


def _histogram(found: Array) -> tuple[int, ...]:
    sample = found[:: max(1, len(found) // 20_000)]
    places = (sample - sample.min()) / (np.ptp(sample) or 1) * HISTOGRAM_BARS
    return tuple(np.bincount(np.minimum(places.astype(int), HISTOGRAM_BARS - 1), minlength=HISTOGRAM_BARS).tolist())
