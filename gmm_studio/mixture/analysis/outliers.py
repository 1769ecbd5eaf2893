"""Rows so far from all the others that they take a component, or stretch one."""

import math
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import squared_distances
from gmm_studio.mixture.grouped import Labels
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture

CHANCE = 1e-5  # of any row of a clean table being called an outlier
STRETCH = 0.08  # the share of a component's variance, in some direction, that one row must supply
MOST_SHARE = 0.02  # of the rows; more than that are a group
MOST_BEYOND_A_GAP = 20
GAP = 1.5  # times the range of all the rest
LEAST_DISTANCE = 16  # squared
ROWS_TO_JUDGE_BY = 4  # for each of D + 1; a smaller component knows its own shape too poorly to vouch for others' rows
SUSPECTS = 200  # the least likely rows
ORDINARY_SPREADS = 5  # a small upper group can reach this far; a slipped decimal point goes much farther


@dataclass(frozen=True, eq=False)
class Outliers:
    """Those of a fit. There may be none."""

    data: Observations
    places: Array  # among its rows

    @staticmethod
    def of(data: Observations, mixture: Mixture, labels: Labels) -> "Outliers":
        """The mixture is a plain one, and the labels are by component."""
        found = np.union1d(_beyond_a_gap(data), _far_from_every_component(data, mixture, labels)).astype(int)
        few = data.row_counts[found].sum() <= max(3, MOST_SHARE * data.total)
        return Outliers(data, found if few and len(found) and not _is_long_tail(data, found) else found[:0])

    @property
    def end_a_long_tail(self) -> bool:
        """Whether logarithms would halve their distance from the other rows, and make it ordinary."""
        values = self.data.values
        can_be_logged = np.nanmin(values, axis=1) > 0  # (D,)
        logged = np.log(values, where=can_be_logged[:, None], out=values.copy())
        return _farthest(logged, self.places) < min(ORDINARY_SPREADS, _farthest(values, self.places) / 2)


def _beyond_a_gap(data: Observations) -> Array:
    """A few values past a gap wider than all the rest. Unlike a distance, this sees outliers that hide each other."""
    most = int(min(max(3, data.total // 100), MOST_BEYOND_A_GAP))
    found = [np.zeros(0, int)]
    for column in data.values:
        filled = column[~np.isnan(column)]
        if len(filled) < 4 * most + 8:
            continue
        parted = np.partition(filled, [most, -most - 1])
        lowest = np.sort(parted[: most + 1])
        highest = np.sort(parted[-most - 1 :])
        for sign, side, far_end in ((1, highest, lowest[-1]), (-1, -lowest[::-1], -highest[0])):
            rest = side[:-1] - far_end
            wide = np.flatnonzero((np.diff(side) > GAP * rest) & (rest > 0))
            if len(wide):
                rows = np.flatnonzero(sign * column > side[wide[0]])
                if data.row_counts[rows].sum() <= most:
                    found.append(rows)
    return np.concatenate(found)


def _far_from_every_component(data: Observations, mixture: Mixture, labels: Labels) -> Array:
    d = mixture.d
    sizes = (mixture.weights * data.total)[:, None]
    tiny = np.bincount(labels.winners, data.counts, mixture.k) <= min(d + 1, max(2, MOST_SHARE * data.total))  # (K)
    if tiny.all():
        return np.zeros(0, int)
    count = min(SUSPECTS, data.rows - 1)
    least_likely = np.argpartition(labels.log_density, count)[: count + 1]
    rows = np.union1d(least_likely, np.flatnonzero(tiny[labels.winners]))
    distances = squared_distances(mixture, data.values[:, rows])  # (K, rows), as the next few are
    own = labels.winners[rows] == np.arange(mixture.k)[:, None]

    # d²/n is the share of a component's variance that a row supplies. In a normal sample it follows a beta law.
    supplied = np.where(own, distances / np.maximum(sizes - 1, 1e-9), distances / (distances + sizes + 1))
    freedom = np.maximum(sizes - d - 1, 0.5)
    evidence = -freedom * np.log1p(-np.minimum(supplied, 1 - 1e-12))
    tail = math.log(data.total / CHANCE)
    far = (evidence > d + 2 * math.sqrt(d * tail) + 2 * tail) & (distances > LEAST_DISTANCE)

    small = sizes < ROWS_TO_JUDGE_BY * (d + 1)
    cannot_vouch = tiny[:, None] | (small & ~own)
    unexplained = (far | cannot_vouch).all(axis=0) & far.any(axis=0)
    matters = tiny[labels.winners[rows]] | (np.where(own, supplied, 0).sum(0) > STRETCH)
    return rows[unexplained & matters]


def _is_long_tail(data: Observations, places: Array) -> bool:
    """The top values of a skewed column are far out on its own scale, but ordinary on the log scale."""
    for column, odd, low in zip(data.thinned(20_000).values, data.values[:, places], data.limits[0]):
        if low <= 0 or not (odd > np.nanquantile(column, 1 - MOST_SHARE)).all():
            continue
        bottom, middle, top = np.nanquantile(np.log(column), [0.16, 0.5, 0.84])
        two_spreads = top - bottom
        symmetric = 0.7 < (top - middle) / (middle - bottom or 1e-300) < 1.4
        if two_spreads > 1 and symmetric:
            return bool(np.log(odd.max()) < middle + 2.6 * two_spreads)
    return False


def _farthest(values: Array, places: Array) -> float:
    """The largest z-score of these rows' cells, by the other rows of `values` (D, N)."""
    others = np.ma.masked_invalid(np.delete(values, places, axis=1))
    scores = (np.ma.masked_invalid(values[:, places]) - others.mean(1)[:, None]) / others.std(1)[:, None]
    return float(np.abs(scores).filled(0).max())
