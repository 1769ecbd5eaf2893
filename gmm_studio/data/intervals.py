"""Cells that stand for something other than one number: codes for missing, limits, and classes."""

import math
import re
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.numbers import ABOVE_MARKS, BELOW_MARKS, RANGE, to_numbers
from gmm_studio.messages import UserError

JUDGED_CELLS = 100_000
LEAST_PILE = 0.02  # of a column's cells
LEAST_PILE_CELLS = 8
LEAST_OTHER_VALUES = 8  # a column with fewer is a score, in which any value may be common
TOWERS = 4  # times the count of any ordinary value
MOST_PILES = 3
_CODE = re.compile(r"-?(9{2,}(\.9+)?|9{2,}[4-8]|8{3,}|7{3,}|6{3,}|3276[78]|65535)|-[19]|-9\.9+")
# These are ordinary values too, so they count only far from a short scale of whole numbers, or beside another code.
_SHORT_CODE = re.compile(r"-?([7-9]|55|66|77|88|9[5-8])|-[2-6]")
LONGEST_SCALE = 11  # values, as from 0 to 10
MOST_CODES = 6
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


class Tally(NamedTuple):
    """A column's different values (V), ascending, and how often each occurs (V)."""

    values: Array
    times: Array

    @staticmethod
    def of(values: Array, counts: Array | None = None) -> "Tally":
        """Of values (N), with NaN for empty cells. A long column is judged by a sample, and by its two ends."""
        if (stride := len(values) // JUDGED_CELLS) > 1:
            ends = np.flatnonzero((values == np.fmin.reduce(values)) | (values == np.fmax.reduce(values)))
            rows = np.union1d(np.arange(0, len(values), stride), ends[:: stride if len(ends) > stride else 1])
            values, counts = values[rows], None if counts is None else counts[rows]
        is_filled = ~np.isnan(values)
        distinct, places = np.unique(values[is_filled], return_inverse=True)
        return Tally(distinct, np.bincount(places, None if counts is None else counts[is_filled]))

    def without(self, values: list[float]) -> "Tally":
        is_kept = ~np.isin(self.values, values)
        return Tally(self.values[is_kept], self.times[is_kept])

    def share_of(self, values: list[float]) -> float:
        return float(self.times[np.isin(self.values, values)].sum() / self.times.sum())

    @property
    def are_whole(self) -> bool:
        return not (self.values % 1).any()

    @property
    def is_scale(self) -> bool:
        """Whether they are the few steps of a rating."""
        return len(self.values) <= LONGEST_SCALE and self.are_whole and bool((np.diff(self.values) == 1).all())

    @property
    def piles(self) -> list[float]:
        """The values that are far more common than any other, or at an end than their neighbours."""
        times = self.times
        if len(times) <= LEAST_OTHER_VALUES + MOST_PILES:
            return []
        order = np.argsort(-times, kind="stable")
        count = max((n for n in range(1, MOST_PILES + 1) if _towers_over(*times[order[n - 1 : n + 1]])), default=0)
        found = set(order[:count].tolist())
        for end, neighbours in ((0, times[1:6]), (len(times) - 1, times[-6:-1])):
            if _towers_over(times[end], neighbours.max()):
                found.add(end)
        least = max(LEAST_PILE_CELLS, LEAST_PILE * times.sum())
        return [float(self.values[place]) for place in sorted(found) if times[place] >= least]

    @property
    def codes(self) -> list[float]:
        """The usual codes for missing that stand together at either end, clear of all the other values."""
        low, high = (list(takewhile(_is_like_a_code, end[:MOST_CODES].tolist())) for end in self._from_each_end)
        # A code at one end would make the other values seem to reach that far.
        tried = (low[:below] + high[:above] for below in range(len(low), -1, -1) for above in range(len(high), -1, -1))
        for codes in tried:
            rest = self.without(codes)
            if len(rest.values) > 1 and all(self._stand_clear(end, rest) for end in _on_each_side(codes, rest)):
                return sorted(codes)
        return []

    @property
    def _from_each_end(self) -> tuple[Array, Array]:
        return self.values, self.values[::-1]

    def _stand_clear(self, codes: list[float], rest: "Tally") -> bool:
        """The codes lie on one side of the rest, the nearest last."""
        texts = [f"{code:.12g}" for code in codes]
        gap = np.abs(rest.values - codes[-1]).min()
        reach = np.ptp(rest.values)
        is_common = self.times[np.isin(self.values, codes)].sum() >= 3
        is_scale = rest.is_scale and self.times.sum() >= 5 * len(self.values)
        if not is_scale and (len(rest.values) < 4 or (len(codes) == 1 and not _CODE.fullmatch(texts[0]))):
            return False
        if max(map(abs, codes)) < 10 and not ({-9, -8, -7, -1} & {*codes} or (9 in codes and is_scale)):
            return False  # small numbers that merely end a tail
        if max(codes) < 0 <= rest.values[0] and is_common:
            steps = np.diff([*codes, rest.values[0]])
            has_hole = steps.max() > (1 if is_scale else 3) * np.median(np.diff(rest.values))
            return bool(codes[0] in self.piles or (has_hole and (is_scale or codes[0] < -1 or gap > reach / 4)))
        if not is_common:  # a long tail may end on such a number by chance
            return bool(all(len(text) >= 3 for text in texts) and gap > reach) or (is_scale and gap > max(reach, 4))
        return bool(gap > reach / (2 if len(codes) == 1 else 4) and gap > 2 * is_scale)


def _is_like_a_code(value: float) -> bool:
    return any(pattern.fullmatch(f"{value:.12g}") for pattern in (_CODE, _SHORT_CODE))


def _on_each_side(codes: list[float], rest: Tally) -> list[list[float]]:
    sides = [code for code in codes if code < rest.values[0]], [code for code in codes if code > rest.values[-1]]
    return [side for side in sides if side]


def _towers_over(count: float, other: float) -> bool:
    return count > TOWERS * other + 3 * math.sqrt(TOWERS * other)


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
