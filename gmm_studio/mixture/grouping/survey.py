"""A quick look at the data through a few plain models, and the ways in which those would split the rows into groups."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, whitening
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.distribution import log_heights, standard_quantiles
from gmm_studio.mixture.families import DIAGONAL, FULL, PROPORTIONAL, TIED, Family
from gmm_studio.mixture.grouped import Partition
from gmm_studio.mixture.grouping.rivals import on_a_line, several_normals
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations, observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.brief import SampleOptimum
from gmm_studio.mixture.search.multistart import Round
from gmm_studio.mixture.search.parts import first_scale
from gmm_studio.mixture.search.sampling import FAR_ROWS, SearchSample, distinct
from gmm_studio.mixture.search.starts import Cloud, from_cuts
from gmm_studio.mixture.search.sweep import Effort, ModelSweep
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.transforms import Scale, Transform
from gmm_studio.stats import adjusted_rand_index, cross_table
from gmm_studio.work import Work, reported

SURVEY_VALUES = 3_000  # rows times columns; but never under LEAST_ROWS rows
LEAST_ROWS = 1_000
LIGHT = Effort(starts=4, rounds=lambda starts: [Round(starts, 8), Round(1, 24)])
ALWAYS_UP_TO = 5  # components
PAST_THE_BEST = 2  # more components are tried for as long as BIC has gained this recently
ORDINARY = 0.85  # the share of the rows against whose neighbours the others' are measured
FAR = 3  # times as far from its neighbours as an ordinary row
SPARSE = 300  # and at under the usual density divided by this
FAR_ANYWAY = 1.5  # of the middle 80% of a column
LARGELY_CENSORED = 0.25
NEARLY_BEST = 30  # in BIC
WIDER = 4  # times the SD of the components that strays lie under
MOST_STRAYS = 0.25
WITHIN = 1.5  # squared distance for each column. An even spread has 1 on average, and 3 at its edge
BINS = 4
CLUMPS = 7
CHANCE = 0.01  # that an idle column seems to go with any of the others
LEAST_GAIN = 3  # in log-likelihood, of two normals over one population; they have two more parameters
LEAST_ROWS_TO_JUDGE = 80  # so that each pair of bins expects five

# Proposals
SAME_SPLIT = 0.9  # the ARI at which two proposals are one answer
EVENNESS = 5  # so that a few close fits, joined through a wide component, cannot outvote all the rest


def survey_rows(d: int) -> int:
    """The most that are looked at."""
    return max(SURVEY_VALUES // max(d, 1), LEAST_ROWS)


def least_group(rows: int) -> int:
    """The fewest rows that are a group, and not strays."""
    return round(min(max(0.03 * rows, 4), 12))


class Survey:
    """Its rows are a sample without strays, and with ties broken. Its columns are in the search sample's order.

    Its models are tied, full and upright normals, as recorded and on logarithms. They have a prior, so they neither
    collapse nor fit a handful of rows, and they ignore any split.
    """

    def __init__(self, sample: SearchSample, may_rescale: bool, allowed: Collection[Family]) -> None:
        families = [PROPORTIONAL] if PROPORTIONAL in allowed else [TIED, FULL, DIAGONAL][: 1 + sample.rows.d]
        self.rng = sample.rng
        self.steps = sample.rows.stats.step  # (D): to which each column was rounded
        rows = _untied(sample.rows, self.rng)
        scales = _scales(sample.rows, may_rescale)
        is_stray = np.zeros(rows.rows, bool)
        if not rows.roles:  # or a far row may only have a large error, or an unusual adjuster
            is_stray = np.logical_and.reduce([_are_far(rows.rescaled(scale)) for scale in scales])
        if rows.strata:
            is_stray &= ~rows.strata.is_anchored
        self.has_strays = bool(is_stray.any())
        self._over = partial(self._look_at, sample, scales, families)
        self._over(rows.take(np.flatnonzero(~is_stray)))

    def _look_at(
        self, sample: SearchSample, scales: list[tuple[Transform, ...]], families: Sequence[Family], rows: Observations
    ) -> None:
        self._unchanged = rows
        is_idle = idle_columns(rows)
        self.has_idle_columns = bool(is_idle.any())
        self.rows = made_normal(rows, is_idle)
        scales = [
            tuple(own if idle else new for own, new, idle in zip(rows.transforms, scale, is_idle)) for scale in scales
        ]
        self.views = [self.rows.rescaled(scale) for scale in dict.fromkeys(scales)]
        self.least = least_group(self.rows.rows)
        self._sweep = ModelSweep(sample, self.views, Model(1, FULL, has_prior=True).over(self.rows), families, LIGHT)

    @property
    def fits(self) -> list[SampleOptimum]:
        return list(self._sweep.fits.values())

    def run(self, lowest: int, highest: int) -> Work[None]:
        """Yields each number of components when it is first done."""
        yield from self._climb(lowest, highest)
        if (is_stray := self._under_the_groups()) is not None:
            self.has_strays = True
            self._over(self._unchanged.take(np.flatnonzero(~is_stray)))
            yield from (item for item in self._climb(lowest, highest) if not isinstance(item, int))

    def _under_the_groups(self) -> Array | None:
        """(N): the rows of a thin component that a good fit lays under two others. They are too many to be far."""
        if self.rows.roles or self.rows.strata or self.rows.most_intervals:
            return None
        fits = sorted(self.fits, key=bic_of)
        for fit in (fit for fit in fits if bic_of(fit) < bic_of(fits[0]) + NEARLY_BEST):
            is_like_strays = lies_under(fit.mixture, WIDER**fit.mixture.d).sum(1) > 1
            if 0 < fit.mixture.weights[is_like_strays].sum() < MOST_STRAYS:
                return is_like_strays[posterior(fit.mixture, fit.rows)[0].argmax(0)]
        return None

    def _climb(self, lowest: int, highest: int) -> Work[None]:
        """It goes on from 1, so that each number can be judged."""
        anchors = self.rows.strata.anchors if self.rows.strata else 0
        first = max(anchors, 1)
        best_k = first
        for k in range(first, highest + 1):
            is_needless = k > max(ALWAYS_UP_TO, best_k + PAST_THE_BEST)
            if k > max(lowest, first) and (is_needless or k * self.least > self.rows.rows):
                return
            yield from reported(self._sweep.add(k), Status(Task.SWEEP, 0.5 * k / (k + 2), k))
            # One shape for all pays least for another component, so it goes on where the others have given up.
            shared = [fit for fit in self.fits if fit.model.family.is_shared] or self.fits
            best_k = max(min(fits, key=bic_of).model.k for fits in (self.fits, shared))
            yield k

    def on(self, transforms: tuple[Transform, ...]) -> Observations:
        """Its rows on these scales."""
        known = {view.transforms: view for view in self.views}
        return known.get(transforms) or self.rows.rescaled(transforms)


def lies_under(mixture: Mixture, sparser: float) -> Array:
    """(K, K): where the first component reaches over the second, and has this many times its volume."""
    whiten = whitening(mixture.covariances)
    heights = log_heights(whiten, None)
    offsets = mixture.means[None] - mixture.means[:, None]  # (K, K, D): from each to every other
    is_within = np.square(offsets @ whiten.mT).sum(-1) < WITHIN * mixture.d
    return is_within & (heights[:, None] < heights - np.log(sparser))


def bic_of(fit: SampleOptimum) -> float:
    """The prior keeps a small component's likelihood honest, so even a fit with one counts."""
    return fit.model.bic_charge(fit.rows) - 2 * fit.original


def _untied(sample: Observations, rng: Generator) -> Observations:
    """Each value moved at random within its rounding or its class, so that no step of a coarse column is a group."""
    most = survey_rows(sample.d)
    rows = sample if sample.rows <= most else distinct(sample, most, FAR_ROWS)
    counts = rows.row_counts * min(most / rows.total, 1)
    copies = np.maximum(counts.round(), 1).astype(int)
    rows = rows.take(np.repeat(np.arange(rows.rows), copies), np.repeat(counts / copies, copies))
    moves = rows.stats.step[:, None] * rng.uniform(-0.5, 0.5, rows.values.shape) * ~rows.is_interval
    is_positive = rows.stats.least[:, None] > 0
    recorded = np.where(is_positive, np.maximum(rows.recorded + moves, rows.recorded / 2), rows.recorded + moves)
    bounds = rows.bounds
    if bounds is not None:
        in_class = rows.is_interval & ~rows.is_past_a_limit
        low, high = bounds[:, in_class]
        recorded[in_class] = high - (high - low) * rng.random(len(low))
        bounds = np.where(in_class, np.nan, bounds) if rows.is_past_a_limit.any() else None
    untied = observe(recorded, rows.counts, True, rows.transforms, bounds)
    strata = rows.strata.pooled() if rows.strata and rows.strata.anchors else None
    return replace(untied, strata=strata, roles=rows.roles)


def _scales(rows: Observations, may_rescale: bool) -> list[tuple[Transform, ...]]:
    """As the user has them, and with every column that can be put on something like a logarithm."""
    if not may_rescale:
        return [rows.transforms]
    given = list(rows.transforms)
    logged = [_like_a_logarithm(rows, column) for column in range(rows.d)]
    for column, is_below in enumerate(rows.is_interval & (rows.has_open_ends[0, :, None]) & rows.is_past_a_limit):
        # So much unseen under a positive limit would otherwise be fitted as negative amounts.
        if is_below @ rows.row_counts / rows.total > LARGELY_CENSORED and logged[column].kind is Scale.LOG:
            given[column] = logged[column]
    return list(dict.fromkeys([tuple(given), tuple(logged)]))


def _like_a_logarithm(rows: Observations, column: int) -> Transform:
    own = rows.transforms[column]
    if own:
        return replace(own, parameter=0.0) if own.kind is Scale.BOX_COX else own
    if rows.stats.least[column] > 0:
        return Transform(Scale.LOG)
    scale = first_scale(rows, column)
    return scale if scale.kind is Scale.ASINH else own


def _are_far(rows: Observations) -> Array:
    """(N): the rows that have too few others near them to be part of any group."""
    neighbours = least_group(rows.rows)
    if rows.rows <= 2 * neighbours:
        return np.zeros(rows.rows, bool)
    low, middle, high = np.quantile(rows.values, [0.1, 0.5, 0.9], axis=1)[..., None]
    points = (rows.values - middle) / np.maximum(high - low, 1e-9 * rows.stats.spread[:, None])
    lengths = np.square(points).sum(0)
    squares = np.partition(lengths - 2 * points.T @ points, neighbours, axis=1)[:, neighbours] + lengths
    usual, ordinary = np.sqrt(np.maximum(np.quantile(squares, [0.5, ORDINARY]), 0))
    # A rare group is sparse too. In one column it can be a hundred times as far between its rows.
    sparse = min(usual * SPARSE ** (1 / rows.d), FAR_ANYWAY)
    return squares > max(FAR * ordinary, sparse) ** 2


def idle_columns(rows: Observations) -> Array:
    """(D): those that are one population by themselves, and go with no other column. Never all of them."""
    none = np.zeros(rows.d, bool)
    if rows.d == 1 or rows.roles or rows.total < LEAST_ROWS_TO_JUDGE:
        return none
    is_idle = ~_go_with_another(rows) & ~rows.is_interval.any(1)
    for column in np.flatnonzero(is_idle):
        is_idle[column] = _is_one_population(rows.in_order(np.array([column])))
    return none if is_idle.all() else is_idle


def _is_one_population(column: Observations) -> bool:
    """Two normals see little in a row of many clumps, which is flat as a whole, so more are tried too."""
    values = column.scaled()[0]
    counts = column.row_counts
    charge = math.log(column.total) / 2
    as_one = on_a_line(values, counts, charge)
    halves = posterior(from_cuts(Cloud(column), column.scaled(), 1).member(0), column)[0]
    stretches = np.digitize(values, np.linspace(values.min(), values.max(), CLUMPS + 1)[1:-1])
    clumps = np.unique(stretches)[:, None] == stretches
    as_two = several_normals(values, counts, halves) - LEAST_GAIN
    as_many = several_normals(values, counts, clumps) - 3 * (CLUMPS - 1) * charge
    return as_one > max(as_two, as_many)


def _ranks(values: Array) -> Array:
    """(D, N), from 0 to 1."""
    return (np.argsort(np.argsort(values)) + 0.5) / values.shape[1]


def _go_with_another(rows: Observations) -> Array:
    """(D), by Pearson's χ² on the quarters of each pair of columns, which sees curves and crosses as well as lines."""
    quarters = (_ranks(rows.values)[:, None] * BINS).astype(int) == np.arange(BINS)[:, None]  # (D, BINS, N)
    flat = quarters.reshape(-1, rows.rows).astype(float)
    expected = rows.rows / BINS**2
    cells = np.square(flat @ flat.T - expected) / expected
    statistics = cells.reshape(rows.d, BINS, rows.d, BINS).sum((1, 3))
    np.fill_diagonal(statistics, 0)
    # Wilson and Hilferty's cube root makes χ² normal, which spares the import of scipy.
    spread = 2 / (9 * (BINS - 1) ** 2)
    z = (np.cbrt(statistics.max(1) / (BINS - 1) ** 2) - 1 + spread) / math.sqrt(spread)
    return z > standard_quantiles(np.array(1 - CHANCE / (rows.d - 1)), None)


def made_normal(rows: Observations, columns: Array) -> Observations:
    """With these columns (a mask) made normal within their own ranges, so that no model gains by cutting them up."""
    if not columns.any():
        return rows
    z = standard_quantiles(_ranks(rows.values[columns]), None)
    low, high = rows.limits[:, columns, None]
    values = rows.values.copy()
    values[columns] = low + (high - low) * (1 + z / z.max()) / 2
    recorded = np.stack([transform.inverse(column) for transform, column in zip(rows.transforms, values)])
    return replace(observe(recorded, rows.counts, True, rows.transforms, rows.bounds), strata=rows.strata)


@dataclass(frozen=True, eq=False)
class Proposal:
    """One of the survey's fits with its components joined into groups, and the group (N) of each survey row."""

    fit: SampleOptimum
    partition: Partition
    labels: Array

    @staticmethod
    def of(fit: SampleOptimum) -> "Proposal":
        """Each component a group."""
        return Proposal(fit, Partition.one_each(fit.model.k), posterior(fit.mixture, fit.rows)[0].argmax(0))

    def without(self, group: int) -> "Proposal":
        """That group's rows get the label past the last, which is no group."""
        partition = Partition(self.partition[:group] + self.partition[group + 1 :])
        labels = np.where(self.labels == group, len(partition), self.labels - (self.labels > group))
        return replace(self, partition=partition, labels=labels)


def proposals_by_count(survey: Survey) -> dict[int, list[Proposal]]:
    """For each G, by BIC: the fits with G components, and each model's best joined down. None has a tiny group."""
    best = {(fit.rows, fit.model.family): fit for fit in sorted(survey.fits, key=bic_of, reverse=True)}
    found = defaultdict(list)
    for fit in sorted(survey.fits, key=bic_of):
        responsibilities = posterior(fit.mixture, fit.rows)[0]
        can_join = fit in best.values() and fit.rows.d and not fit.model.own_slopes  # lines and classes are not pieces
        joins = _joined_down(responsibilities, fit.rows.row_counts) if can_join else ()
        for partition in (Partition.one_each(fit.model.k), *joins):
            labels = by_group(responsibilities, partition).argmax(0)
            if np.bincount(labels, minlength=len(partition)).min() >= survey.least or len(partition) == 1:
                found[len(partition)].append(Proposal(fit, partition, labels))
    return dict(sorted(found.items()))


def by_group(responsibilities: Array, partition: Partition) -> Array:
    """(K, N) to (G, N)."""
    return np.array([responsibilities[list(components)].sum(0) for components in partition])


def confusions(responsibilities: Array, counts: Array) -> Array:
    """(G, G): for each pair, the expected share of the smaller one's rows that would be taken for the other's."""
    counted = responsibilities * counts
    sizes = counted.sum(1) + 1e-300
    shared = counted @ responsibilities.T / np.minimum(sizes, sizes[:, None])
    np.fill_diagonal(shared, -1)
    return shared


def _joined_down(responsibilities: Array, counts: Array) -> Iterator[Partition]:
    """Joins the two groups that are most often confused, again and again (Hennig 2010), until two are left."""
    partition = Partition.one_each(len(responsibilities))
    while len(partition) > 2:
        shared = confusions(by_group(responsibilities, partition), counts)
        first, second = np.unravel_index(shared.argmax(), shared.shape)
        partition = partition.joined(partition[first] + partition[second])
        yield partition


def rand_index(first: Array, second: Array) -> float:
    """The adjusted Rand index of two sets of labels (N)."""
    return adjusted_rand_index(cross_table(first, second, (first.max() + 1, second.max() + 1), None))


def rank_weights(count: int) -> Array:
    """For proposals in order of BIC. A better model counts for more, but only by rank: BIC is too sure of itself."""
    weights = 1 / (np.arange(count) + EVENNESS)
    return weights / (weights.sum() or 1)


def in_order_of_merit(proposals: Sequence[Proposal], merits: Array) -> list[Proposal]:
    """First all that give the same split as the best, the plainest and likeliest leading."""
    best = proposals[int(merits.argmax())]

    def key(place: int) -> tuple[float, ...]:
        proposal = proposals[place]
        fit = proposal.fit
        if rand_index(proposal.labels, best.labels) < SAME_SPLIT:
            return 1, -merits[place]
        return 0, fit.model.k > len(proposal.partition), bic_of(fit) + Criteria.CLOSE * any(fit.rows.transforms)

    return [proposals[place] for place in sorted(range(len(proposals)), key=key)]
