"""Numbers in a dress that a whole column shares: 1:40, 3:26:14, (10,12], "7 - Always" and *2.3."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from gmm_studio.data.dilutions import step_of
from gmm_studio.data.numbers import ABOVE_MARKS, BELOW_MARKS
from gmm_studio.data.table import Kind, is_missing
from gmm_studio.data.units import without_unit

JUDGED_CELLS = 2_000
MOST_LABELS = 30

_RATIO = rf"^\s*({BELOW_MARKS}|{ABOVE_MARKS})?\s*1\s*[:：/]\s*([1-9][0-9]*)\s*$"
_CLOCK = r"^\s*-?(?:([0-9]+):)?([0-9]+):([0-5][0-9](?:[.,][0-9]+)?)\s*$"
_END = r"([-+]?(?:[0-9.]+(?:[eE][-+]?[0-9]+)?|[iI]nf))"
_BRACKETS = rf"^\s*[(\[\]]\s*{_END}\s*[,;]\s*{_END}\s*[)\]\[]\s*$"
_LABELLED = r"^\s*(-?[0-9]{1,3})\s*(?:[-–=:.)]\s*\p{L}.*|\(\p{L}.*\))\s*$|^\s*\p{L}[^0-9]*[(=]\s*([0-9]{1,3})\)?\s*$"
_MARKED = r"^\s*[*~≈]+\s*([0-9][0-9.,]*)\s*$|^\s*([0-9][0-9.,]*)\s*[*†]+\s*$"  # extrapolated, or with a footnote
_OF_THE_DAY = re.compile(r"(?i)start|clock|stamp|of day|arriv|depart|onset|acqui|时刻")
_A_LENGTH = re.compile(r"(?i)dur|elaps|finish|pace|latenc|split|lap|net|chip|total|result|时长|用时|成绩")


class Plain(NamedTuple):
    """A column's cells with just their numbers, limits and ranges."""

    text: pl.Series
    unit: str = ""
    kind: tuple[Kind, str] | None = None  # with its reason, if the dress shows that it is no measurement
    example: int | None = None  # a row whose number is worth showing beside its cell
    has_points: bool = False  # it was rewritten with them, whatever the file's decimal mark


def plain(name: str, text: pl.Series) -> Plain:
    if text.cast(pl.Float64, strict=False).null_count() == text.null_count():
        return Plain(text)
    sample = text.gather_every(max(len(text) // JUDGED_CELLS, 1))
    sample = sample.filter(~is_missing(sample))

    def share(pattern: str) -> float:
        return float(sample.str.contains(pattern).sum()) / max(len(sample), 1)

    if share(_RATIO) > 0.2 and _are_dilutions(sample):
        return Plain(text.str.replace(_RATIO, "${1}${2}"), example=_first(text, _RATIO))
    if share(_CLOCK) > 0.5:
        return _from_clock(name, text)
    if share(_BRACKETS) > 0.5 and share(r"[\[\]]"):
        return _from_brackets(text)
    if share(_LABELLED) and (labelled := _without_labels(text)):
        return labelled
    bare, unit = without_unit(text)
    if (example := _first(bare, _MARKED)) is not None:
        return Plain(bare.str.replace(_MARKED, "${1}${2}"), unit, example=example)
    return Plain(bare, unit)


def _first(text: pl.Series, pattern: str) -> int | None:
    return next(iter(text.str.contains(pattern).arg_true()), None)


def _are_dilutions(sample: pl.Series) -> bool:
    """1:40 is also a minute and forty seconds, but then not every time would begin with 1, or double."""
    ratios = sample.str.extract(_RATIO, 2).drop_nulls().cast(pl.Float64).to_numpy()
    are_times = (sample.str.contains(_CLOCK) & ~sample.str.contains(_RATIO)).any()
    return not are_times and bool(ratios.max() >= 60 or step_of("titre", ratios))


def _from_clock(name: str, text: pl.Series) -> Plain:
    """In the unit of the first figure, since nothing says whether 3:26 is hours or minutes."""
    first, middle, last = (
        text.str.extract(_CLOCK, group).str.replace(",", ".").cast(pl.Float64) for group in (1, 2, 3)
    )
    has_hours = first.is_not_null().any()
    values = middle + last / 60
    if has_hours:
        values = first.fill_null(0) + values / 60
    values = values.zip_with(~text.str.contains("-").fill_null(False), -values)
    found = values.drop_nulls().to_numpy()
    is_padded = text.str.contains(r"^\s*0[0-9]:").any() or found.min() >= 10
    seems_of_the_day = _OF_THE_DAY.search(name) or (is_padded and not _A_LENGTH.search(name))
    kind = (Kind.DATE, "clock") if seems_of_the_day and found.max() < 24 else None
    rewritten = values.round(9).cast(pl.String).fill_null(text)
    return Plain(rewritten, "h" if has_hours else "", kind, _first(text, _CLOCK), has_points=True)


def _from_brackets(text: pl.Series) -> Plain:
    """As R's and pandas' `cut` write classes."""
    classes = {}
    for cell in text.filter(text.str.contains(_BRACKETS)).unique().head(JUDGED_CELLS):
        ends = pl.Series(re.findall(_END, cell)).cast(pl.Float64, strict=False).to_numpy()
        low, high = (np.format_float_positional(end, trim="-") for end in ends)
        classes[cell] = f"<{high}" if ends[0] == -np.inf else f">{low}" if ends[1] == np.inf else f"{low} to {high}"
    return Plain(text.replace(classes), has_points=True)


def _without_labels(text: pl.Series) -> Plain | None:
    """Only if each number is always written in one way. With every one labelled, they are codes and not a scale."""
    cells = text.filter(~is_missing(text)).str.strip_chars().unique()
    codes = cells.str.replace(_LABELLED, "${1}${2}").cast(pl.Int64, strict=False).drop_nulls()
    if len(cells) > MOST_LABELS or codes.n_unique() < max(len(codes), len(cells) / 2, 2):
        return None
    are_codes = cells.str.contains(_LABELLED).sum() == len(codes)
    kind = (Kind.ANSWER, "labelled") if are_codes else None
    return Plain(text.str.replace(_LABELLED, "${1}${2}"), kind=kind, example=_first(text, _LABELLED))
