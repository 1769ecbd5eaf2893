"""Numbers in a dress that a whole column shares: 1:40, 3:26:14, (10,12], "7 - Always", *2.3, 162 H and ND<10."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from gmm_studio.data.intervals import ratio_of
from gmm_studio.data.kinds import is_a_clock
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
_FLAGGED = r"^\s*([<>]?[0-9][0-9.,]*)\s*[(\[]?(?:HH?|LL?|J|[↑↓!]+|(?i:high|low|hi|lo))[)\]]?\*?\s*$"  # by a laboratory
_NOT_FOUND = r"(?i:n\.?d\.?|b[dq]l|b?l?lo[dqr]|blq|mdl|[dr]l|not detected)"
_WORDED_LIMIT = (
    rf"^\s*{_NOT_FOUND}\s*[(\[,]?\s*<\s*([0-9.,]+)[)\]]?\s*$"
    rf"|^\s*(?:<\s*)?{_NOT_FOUND}\s*[(\[=:]\s*([0-9.,]+)[)\]]?\s*$"
    rf"|^\s*<\s*([0-9.,]+)\s*[(\[]?(?:U|{_NOT_FOUND})[)\]]?\s*$"
)
_OF_THE_DAY = re.compile(r"(?i)start|clock|stamp|of day|arriv|depart|onset|acqui|时刻")
_EVENT = re.compile(r"(?i)captur|caught|releas|collect|sampl|admi|birth|observ|采[样集]")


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
    marks = {_WORDED_LIMIT: "<${1}${2}${3}"}
    if sample.str.contains(r"^\s*[0-9][0-9.,]*\s*$").any():  # with none bare, H and L are units or parts of names
        marks[_FLAGGED] = "${1}"
    text, flagged = _without(marks, text)
    text, unit, converted = without_unit(text)
    text, marked = _without({_MARKED: "${1}${2}"}, text)
    return Plain(text, unit, example=next((row for row in (converted, flagged, marked) if row is not None), None))


def _without(marks: dict[str, str], text: pl.Series) -> tuple[pl.Series, int | None]:
    """With each pattern replaced, and a row that is now a plain number."""
    example = None
    for pattern, kept in marks.items():
        if (row := _first(text, pattern)) is not None:
            text = text.str.replace(pattern, kept)
            example = example if text[row].startswith(("<", ">")) else row
    return text, example


def _first(text: pl.Series, pattern: str) -> int | None:
    return next(iter(text.str.contains(pattern).arg_true()), None)


def _are_dilutions(sample: pl.Series) -> bool:
    """1:40 is also a minute and forty seconds, but then not every time would begin with 1, or double."""
    ratios = sample.str.extract(_RATIO, 2).drop_nulls().cast(pl.Float64).to_numpy()
    are_times = (sample.str.contains(_CLOCK) & ~sample.str.contains(_RATIO)).any()
    return not are_times and bool(ratios.max() >= 60 or ratio_of(np.unique(ratios)))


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
    is_hinted = text.str.contains(r"^\s*0[0-9]:").any() or _EVENT.search(name)
    is_a_working_day = is_hinted and np.quantile(found, 0.02) >= 6 and found.max() >= 12  # 1:15 may mean 13:15
    seems_of_the_day = _OF_THE_DAY.search(name) or is_a_working_day or is_a_clock(found)
    kind = (Kind.DATE, "clock") if seems_of_the_day and found.max() < 24 else None
    rewritten = values.round_sig_figs(14).cast(pl.String).fill_null(text)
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
