"""A small stand-in for the data on which searches run, the same whatever the order of rows and columns."""

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.blocks import block_rows
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.starts import cloud_of

SAMPLE_ROWS = 4_000
SAMPLE_ROWS_PER_COLUMN = 100
FAR_ROWS = 150  # always in a search's sample, so that a rare, distant group is
LANDMARKS = 48  # so few that a group too rare for the sample is seldom among them
DONORS = 600
AFFORDABLE_COST = 5_000  # components times rows, at which a search still gets all the starts that it asks for
ROLE_COST = 3  # more, for a row with roles
ERROR_COST = 1.5  # for each cell of a row's own covariance
HIDDEN_COST = 6  # of a row with an interval, against a row of numbers


class SearchSample:
    """The rows that a search runs on, with its random numbers. The columns are in an order of the sample's own."""

    def __init__(self, data: Observations, seed: int, fill_in: bool = False) -> None:
        """Empty cells are filled in where they have many patterns, or if `fill_in` asks for it."""
        self.data = data
        self._on_scales = data
        most = max(SAMPLE_ROWS, SAMPLE_ROWS_PER_COLUMN * data.d)
        self.rows, self.columns = canonical(_mostly_measured(data) if fill_in else data, most, FAR_ROWS)
        self.thinned = not math.isclose(self.rows.total, data.total)
        self.filled_in = bool(self.rows.has_rare_pattern.any() or (fill_in and not self.rows.complete))
        if self.filled_in:
            self.rows = filled_from_neighbours(self.rows)
        self.cloud = cloud_of(self.rows)
        self.rng = np.random.default_rng(seed)

    @property
    def is_rough(self) -> bool:
        """Whether its scores differ from the data's."""
        return self.thinned or self.filled_in

    def on_scales_of(self, rows: Observations) -> Observations:
        """The data on the scales of some of the sample's rows. The last answer is kept, since rescaling sorts them."""
        transforms = tuple(rows.transforms[column] for column in self.columns)
        if transforms != self._on_scales.transforms:
            self._on_scales = self.data.rescaled(transforms)
        return self._on_scales

    def affordable(self, k: int, most: int, least: int) -> int:
        """How many starts to run at once; fewer where each costs more."""
        d = self.rows.d
        roles = self.rows.roles
        per_row = 1 + d * d * (ERROR_COST if roles.errors is not None else 1 / 60) + ROLE_COST * bool(roles)
        per_pattern = 60 + d**3 / 8
        rows = self.rows.rows + HIDDEN_COST * self.rows.is_interval.sum()
        cost = k * (rows * per_row + len(self.rows.patterns) * per_pattern)
        return int(np.clip(most * AFFORDABLE_COST / cost, least, most))


def _mostly_measured(data: Observations) -> Observations:
    """Nearly empty rows would all be filled from the same few neighbours, and look like a tight group."""
    is_kept = 2 * np.isnan(data.values).sum(0) <= data.d + 1
    if is_kept.all() or is_kept.mean() < 0.5 or data.roles.subjects:
        return data
    kept = data.take(np.flatnonzero(is_kept))
    return data if np.isnan(kept.values).all(1).any() else kept


def canonical(data: Observations, most: int = SAMPLE_ROWS, far: int = 0) -> tuple[Observations, Array]:
    """The distinct rows with their counts, thinned evenly to `most`; and the order that undoes the column sort.

    Thinning keeps the `far` rows that lie farthest from the rest, each with no more than its own share.
    """
    scaled = data.scaled()
    if data.bounds is not None:  # an interval differs from the number that stands in for it, and from other intervals
        low, high = np.arctan((data.fitted_bounds - data.values) / data.stats.spread[:, None])
        scaled += np.nan_to_num(0.31 * low + 0.17 * high)
    scaled[np.isnan(scaled)] = np.e
    # The key is free of units and of row order; rounding hides the order in which it was summed.
    signature = [round(float(np.abs(column - 0.37) @ data.row_counts / data.total), 9) for column in scaled]
    columns = np.argsort(signature, kind="stable")
    key = np.zeros(data.rows)
    for place, column in enumerate(columns):
        key += scaled[column] * np.sin(1.0 + place) / (1.0 + place)
    others = (line for array in data.roles.in_order(columns).arrays for line in array.reshape(-1, data.rows))
    for place, line in enumerate(others):
        key += np.nan_to_num(line / (np.nanmax(np.abs(line)) or 1), nan=np.e) * np.cos(1.0 + place)
    if data.strata:  # rows of different strata are different rows, and a sample takes its share of each
        key += data.strata.codes * (np.ptp(key) + 1)
    order = np.argsort(key)
    firsts = np.flatnonzero(np.diff(key[order], prepend=-np.inf) > 0)
    del scaled, key  # with millions of rows, this is the peak of a fit's memory
    rows = order[firsts]
    counts = np.add.reduceat(data.row_counts[order], firsts)
    if len(rows) > most:
        kept = _farthest(data, rows, counts, far) if far and data.d else np.zeros(0, int)
        picks, counts = _thinned(counts, most, kept)
        rows = rows[picks]
    return data.take(rows, counts).in_order(columns), np.argsort(columns)


def _evenly(counts: Array, number: int) -> Array:
    """The places of rows at even steps through the counts (N). One may come more than once."""
    running = np.cumsum(counts)
    return np.searchsorted(running, (np.arange(number) + 0.5) * running[-1] / number)


def _thinned(counts: Array, most: int, kept: Array) -> tuple[Array, Array]:
    """The places of a sample that includes those `kept`, and its counts, which add up to `most`."""
    shares = counts[kept] / counts.sum()
    rest = counts.copy()
    rest[kept] = 0
    picks, times = np.unique(_evenly(rest, most), return_counts=True)
    return np.append(picks, kept), np.append(times * (1 - shares.sum()), shares * most)


def _farthest(data: Observations, rows: Array, counts: Array, number: int) -> Array:
    """The places among `rows` (N) of those that are farthest from any of some ordinary ones."""

    def points(some: Array) -> Array:
        return np.nan_to_num(data.take(some).scaled())

    landmarks = points(rows[_evenly(counts, LANDMARKS)]).T
    halves = np.square(landmarks).sum(1, keepdims=True) / 2
    size = block_rows(LANDMARKS)
    blocks = (points(rows[start : start + size]) for start in range(0, len(rows), size))
    distances = np.concatenate([np.square(block).sum(0) / 2 + (halves - landmarks @ block).min(0) for block in blocks])
    return np.sort(np.argpartition(distances, -number)[-number:])


def filled_from_neighbours(data: Observations) -> Observations:
    """Each empty cell copied from the most similar row that has it. Unlike a mean, that leaves the groups apart."""
    filled = ~np.isnan(data.values)
    points = np.nan_to_num(data.scaled())
    sparse = [np.flatnonzero(column)[:10] for column in filled]  # so that every column has donors
    donors = np.unique(np.concatenate([_evenly(np.ones(data.rows), DONORS), *sparse]))
    has = filled.astype(float)
    squares = np.square(points)
    distances = squares.T @ has[:, donors] + has.T @ squares[:, donors] - 2 * points.T @ points[:, donors]
    distances = (distances + 2) / (has.T @ has[:, donors] + 0.5)  # rows with few cells in common count as unlike
    sources = np.tile(np.arange(data.rows), (data.d, 1))
    for column, present in enumerate(filled):
        able = np.flatnonzero(present[donors])
        if len(able):
            sources[column, ~present] = donors[able[distances[np.ix_(~present, able)].argmin(1)]]
    cells = np.arange(data.d)[:, None], sources
    bounds = None if data.bounds is None else np.where(filled, data.bounds, np.nan)
    return replace(data, values=data.values[cells], recorded=data.recorded[cells], bounds=bounds)


def distinct(data: Observations, most: int | None = None, far: int = 0) -> Observations:
    """The distinct rows with their counts, in the data's own order of columns, thinned evenly to `most`."""
    rows, columns = canonical(data, most or data.rows, far)
    return rows.in_order(columns)


def quick_sample(data: Observations, most: int) -> Observations:
    """`distinct`, for rough work with many starts, which rare patterns of empty cells would slow."""
    rows = distinct(data, most)
    return filled_from_neighbours(rows) if rows.has_rare_pattern.any() else rows


def count_distinct(data: Observations, enough: int) -> int:
    """How many different rows there are; counting may stop once there are `enough`."""
    lines = [data.values, *(array.reshape(-1, data.rows) for array in data.roles.arrays)]
    head = np.nan_to_num(np.vstack([line[:, : 50 * enough] for line in lines]), nan=np.inf)
    count = np.unique(head, axis=1).shape[1]
    return count if count >= enough else distinct(replace(data, strata=None)).rows


def resampled_counts(rows: Observations, rng: Generator) -> Array:
    """(N). Each stratum keeps its size, which the design of a study fixes."""
    codes = rows.strata.codes if rows.strata else np.zeros(rows.rows, int)
    counts = np.zeros(rows.rows)
    for stratum in np.unique(codes):
        own = rows.row_counts[codes == stratum]
        if rows.stats.weighted:  # each row was as likely to be seen as any other, and keeps its weight
            counts[codes == stratum] = own * rng.multinomial(len(own), np.full(len(own), 1 / len(own)))
        else:
            counts[codes == stratum] = rng.multinomial(max(round(own.sum()), 1), own / own.sum())
    return counts
