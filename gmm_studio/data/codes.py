"""Values that are written in place of a measurement: codes for missing, and piles."""

import math
import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from gmm_studio.arrays import Array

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
