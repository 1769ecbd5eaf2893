"""Cells that stand for an interval: limits in signs or in words, classes, and the steps of a dilution series."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.numbers import ABOVE_MARKS, BELOW_MARKS, RANGE, to_numbers
from gmm_studio.messages import UserError

MOST_WORDS = 6  # different ones; a column with more, and mostly words, is text

_ALONE = r"^\W*(too )?({})( ?(range|flow|load|limit))?\W*$"  # "low volume" and "under review" are no values
# In order. "either" is no signal at all, which is below a concentration's limit and above a cycle count's.
_SIDES = {
    "below": re.compile(r"(?i)[<≤＜]|below|低于|" + _ALONE.format("under|low|b?l?lo[dq]|b[dq]l|blq|mdl|trace")),
    "above": re.compile(r"(?i)[>≥＞]|above|satur|高于|" + _ALONE.format("over|high|u?uloq|aql|alq|tntc")),
    "either": re.compile(
        r"(?i)undet|no ?(c[tqp]|amp|signal)|no[nt].?detect|未检出|阴性|" + _ALONE.format(r"n\.?d|neg(ative)?")
    ),
}
RATIOS = 2, 3, 4
ROUNDING = 0.1  # of a step, as where 0.0625 is written 0.06
FEWEST_STEPS = 4
MOST_STEPS = 200
_BELOW = rf"^\s*(?:{BELOW_MARKS})\s*(.+)$"
_ABOVE = rf"^\s*(?:{ABOVE_MARKS})\s*(.+)$"
_AND_MORE = r"^\s*(.*[0-9])\s*\+\s*$"
_INCLUSIVE = r"[=≤≥≦≧+]"
_LIKE_A_CODE = r"(?:^|[^0-9.,])0[0-9]"
_LIKE_A_MEASURE = r"[.,]|to|至"
LEAST_CLASSES = 3


def side_of(word: str) -> str:
    """Which limit a word seems to speak of: "below", "above", "either", or "" for none."""
    return next((side for side, pattern in _SIDES.items() if pattern.search(word)), "")


def ratio_of(distinct: Array) -> int | None:
    """Of each step to the one before, if these ascending values (V), all above 0, are those of a series."""
    if len(distinct) < FEWEST_STEPS:
        return None
    for ratio in RATIOS:
        gaps = np.diff(np.log(distinct)) / np.log(ratio)
        if np.abs(gaps - gaps.round()).max() < ROUNDING and gaps.min() > 0.5 and np.median(gaps) < 1.5:
            return ratio
    return None


def as_steps(values: Array, ends: Array, ratio: float) -> Array:
    """The ends (2, N) with each number made its step. The values (N) move to the middles, in place.

    A 0, and a cell such as >1280 beside a plain 1280, begin where the steps leave off.
    """
    is_number = np.isnan(ends[0]) & ~np.isnan(values)
    is_step = is_number & (values > 0)
    if not is_step.any():
        return ends
    if len(np.unique(values[is_step])) > MOST_STEPS:
        raise UserError("A dilution series can have at most {most} different values.", most=MOST_STEPS)
    distinct, places = np.unique(values[is_step], return_inverse=True)
    reaches = distinct * ratio
    nearest = distinct[np.abs(np.log(reaches[:, None] / distinct)).argmin(1)]
    is_rounded = np.abs(np.log(nearest / reaches)) < ROUNDING * abs(np.log(ratio))  # 0.12 is the half of 0.25
    low, high = steps = np.sort([distinct, np.where(is_rounded, nearest, reaches)], 0)
    ends[:, is_step] = steps[:, places]
    values[is_step] = np.sqrt(low * high)[places]
    half = np.sqrt(max(ratio, 1 / ratio))
    below = (is_number & ~is_step) | (np.isinf(ends[0]) & (ends[1] == distinct[0]))
    ends[:, below] = [[-np.inf], [low[0]]]
    values[below] = low[0] / half
    above = np.isinf(ends[1]) & (ends[0] == distinct[-1])
    ends[0, above] = high[-1]
    values[above] = high[-1] * half
    return ends


@dataclass(frozen=True, eq=False)
class IntervalCells:
    """A column in which some cells are intervals."""

    values: Array  # (N): the numbers, and for each interval the limit or the middle of the class
    bounds: Array  # (2, N): NaN for a cell that is no interval
    class_gap: float | None  # if the column is classes, the gap that was closed between one and the next


def read_intervals(text: pl.Series, values: Array, rows: Array, decimal: str) -> IntervalCells | None:
    """Reads the text in `rows`, beside the column's numbers (N). None if no cell is an interval."""
    cells = text.gather(rows)
    if not cells.str.contains(f"{BELOW_MARKS}|{ABOVE_MARKS}|{_AND_MORE}|{RANGE}").any():
        return None

    def part(pattern: str, group: int = 1) -> Array:
        return to_numbers(cells.str.extract(pattern, group), decimal)[0]

    numbers = values[~np.isnan(values)]
    ranges = np.stack([part(RANGE, 1), part(RANGE, 2)])
    is_range = ~np.isnan(ranges).any(0)
    is_mostly_ranges = is_range.sum() > len(numbers)
    own = cells.filter(pl.Series(is_range))
    gap = class_gap(ranges[:, is_range]) if is_mostly_ranges else None
    if _are_codes(ranges[:, is_range], own, numbers, is_mostly_ranges and gap is None):
        is_range[:] = False
        gap = None
    if not len(numbers) and not is_range.any():
        return None
    ends = np.where(is_range, ranges, np.nan)
    below = part(_BELOW)
    above = np.fmin(part(_ABOVE), _top_class(part(_AND_MORE), np.append(numbers, ends[0, is_range])))
    ends = np.where(np.isnan(below), ends, [np.full(len(rows), -np.inf), below])
    ends = np.where(np.isnan(above), ends, [above, np.full(len(rows), np.inf)])
    if np.isnan(ends).all():
        return None
    bounds = np.full((2, len(values)), np.nan)
    bounds[:, rows] = ends
    if gap:
        is_strict = np.zeros(len(values), bool)
        is_strict[rows] = ~is_range & ~cells.str.contains(_INCLUSIVE).to_numpy()
        bounds = np.where(np.isnan(values), bounds, values)  # a lone number is a class of one
        bounds += np.where(is_strict, -gap, gap) * np.array([[-0.5], [0.5]])
    reach = 0 if gap is None else np.median(np.diff(ends[:, is_range], axis=0) + gap) / 2
    return IntervalCells(np.where(np.isnan(values), stand_ins(bounds, reach), values), bounds, gap)


def _are_codes(ranges: Array, cells: pl.Series, numbers: Array, are_unruly: bool) -> bool:
    """Whether the ranges (2, R) are dates, scores or codes. One that falls, or has a leading 0, gives all away."""
    low, high = ranges
    if not len(low):
        return False
    are_seasons = (low >= 1900).all() and (high <= 2100).all() and (high - low == 1).all()
    if (low >= high).any() or cells.str.contains(_LIKE_A_CODE).any() or are_seasons:
        return True
    if are_unruly:
        return not cells.str.contains(_LIKE_A_MEASURE).any()
    if len(numbers) < len(low):
        return False
    room = np.ptp(numbers)
    return bool(low.min() < numbers.min() - room or high.max() > numbers.max() + room)


def class_gap(ranges: Array) -> float | None:
    """The gap from one class to the next: 0 for 10-12, 12-14, and 1 for 10-11, 12-13. None if they are no classes."""
    low, high = np.unique(ranges, axis=1)
    gaps = (low[1:] - high[:-1]).round(9)
    if len(low) < LEAST_CLASSES - 1 or gaps.min() < 0:
        return None
    gap = float(gaps.min())
    is_last_digit = gap == 0 or (gap <= 1 and np.log10(gap).round(6) % 1 == 0)
    return gap if is_last_digit and (gaps == gap).mean() >= 0.5 else None


def _top_class(starts: Array, others: Array) -> Array:
    """The numbers (N) before a plus, if they open one class above all others. Grades such as 1+, 2+ and 3+ do not."""
    found = np.unique(starts[~np.isnan(starts)])
    is_top = len(found) == 1 and found[0] >= others.max(initial=-np.inf)
    return starts if is_top else np.full(len(starts), np.nan)


def stand_ins(bounds: Array, reach: float) -> Array:
    """(N): the middles, or `reach` past a limit. A class that opens downwards from above 0 keeps a value above 0."""
    low, high = bounds
    below = np.where(high > 0, np.maximum(high - reach, high / 2), high - reach)
    return np.where(np.isinf(low), below, np.where(np.isinf(high), low + reach, low / 2 + high / 2))
