"""Rows so far from all the others that they take a component, or stretch one."""

import math

import numpy as np

from gmm_studio.mixture.density import Labels, squared_distances
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.mixture.observations import Observations

CHANCE = 1e-5  # of any row of a clean table being called stray
STRETCH = 0.08  # the share of a component's variance, in some direction, that one row must supply


def stray_rows(data: Observations, fit: Mixture, labels: Labels) -> Array:
    found = np.union1d(_beyond_a_gap(data), _far_from_every_component(data, fit, labels)).astype(int)
    return found if data.weights[found].sum() <= max(3, 0.02 * data.total) else found[:0]


def _beyond_a_gap(data: Observations) -> Array:
    """A few values past a gap wider than all the rest. Unlike a distance, this sees strays that hide each other."""
    most = int(min(max(3, data.total // 100), 20))
    found = [np.zeros(0, int)]
    for column in data.values:
        filled = column[~np.isnan(column)]
        if len(filled) < 4 * most + 8:
            continue
        ends = np.sort(np.partition(filled, [most, -most - 1])[np.r_[: most + 1, -most - 1 : 0]])
        for sign, side, far_end in ((1, ends[most + 1 :], ends[most]), (-1, -ends[most::-1], -ends[most + 1])):
            wide = np.flatnonzero((np.diff(side) > 1.5 * (side[:-1] - far_end)) & (side[:-1] > far_end))
            if len(wide):
                rows = np.flatnonzero(sign * column > side[wide[0]])
                found.append(rows if data.weights[rows].sum() <= most else rows[:0])
    return np.concatenate(found)


def _far_from_every_component(data: Observations, fit: Mixture, labels: Labels) -> Array:
    sizes = fit.weights * data.total
    tiny = np.bincount(labels.winners, data.counts, fit.k) <= min(fit.d + 1, max(2, 0.02 * data.total))
    if tiny.all():
        return np.zeros(0, int)
    count = min(200, data.rows - 1)
    rows = np.union1d(np.argpartition(labels.log_density, count)[: count + 1], np.flatnonzero(tiny[labels.winners]))
    distances = squared_distances(fit, data.values[:, rows])[0]
    own = labels.winners[rows] == np.arange(fit.k)[:, None]
    # d²/n is the share of a component's variance that a row supplies. In a normal sample it follows a beta law.
    share = np.where(
        own, distances / np.maximum(sizes - 1, 1e-9)[:, None], distances / (distances + sizes[:, None] + 1)
    )
    freedom = np.maximum(sizes - fit.d - 1, 0.5)[:, None]
    evidence = -freedom * np.log1p(-np.minimum(share, 1 - 1e-12))
    tail = math.log(data.total / CHANCE)
    far = (evidence > fit.d + 2 * math.sqrt(fit.d * tail) + 2 * tail) & (distances > 16)
    matters = tiny[labels.winners[rows]] | (np.where(own, share, 0).sum(0) > STRETCH)
    return rows[(far | tiny[:, None] | ((sizes < 4 * (fit.d + 1))[:, None] & ~own)).all(0) & far.any(0) & matters]
