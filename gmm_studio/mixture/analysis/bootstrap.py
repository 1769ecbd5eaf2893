"""Intervals by the nonparametric bootstrap."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from gmm_studio.arrays import Array, Link, diagonal
from gmm_studio.mixture.analysis.cutoffs import Cutoff
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.climb import Climb
from gmm_studio.mixture.em.collapse import collapsed
from gmm_studio.mixture.em.loop import Stopping
from gmm_studio.mixture.em.scales import fit_scales
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.holds import Holds
from gmm_studio.mixture.model import steadied
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.sampling import distinct, resampled_counts
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.term import CellTerm
from gmm_studio.mixture.transforms import Transform
from gmm_studio.stats.agreement import best_matching
from gmm_studio.stats.proportions import Z_95, effective_rows, wilson_interval
from gmm_studio.work import Work, reported

RESAMPLE = Stopping(tolerance=1e-4)
RESAMPLED_VALUES = 40_000  # of rows, columns and components at once; with small tables the calls cost most
MATCHING_ROWS = 1_000
Resample = tuple[Mixture, tuple[Transform, ...], bool]  # with its scales, and whether it failed


@dataclass(frozen=True, eq=False)
class Intervals:
    """95% percentile intervals, on the fit's own scale. The last axis of each array is low, high.

    Weights come from every resample: one in which a rare group nearly vanishes is just what its lower limit is
    about. Everything else comes from the resamples that neither collapsed nor failed to converge.
    """

    LEVELS: ClassVar[Array] = np.array([0.025, 0.5, 0.975])  # of the quantiles that sum up a group

    weights: Array  # (K, 2)
    means: Array  # (K, D, 2)
    spreads: Array  # (K, D, 2)
    cutoffs: Array  # (cut-offs, 2); NaN for one that never recurred
    cutoffs_found: Array  # in how many resamples each cut-off existed
    resamples: int
    failed: int
    partition: Partition  # the groups that the cut-offs and the next two are of
    shares: Array | None = None  # (C, 2); this and the next are None in a project of format 1
    quantiles: Array | None = None  # (G, D, LEVELS, 2)
    tails: Array | None = None  # (2)
    scales: Array | None = None  # (fitted scales, 2)
    level_weights: Array | None = None  # (L, K, 2); this and the next are there only with a split
    level_shares: Array | None = None  # (L, C, 2)
    whole_shares: Array | None = None  # (C + A, 2): of all the rows, where A groups of them are set apart
    slopes: Array | None = None  # (G, D, P, 2)
    terms: dict[str, Array] = field(default_factory=dict)  # (G, F, 2), by the key of each CellTerm

    @property
    def weights_use_all(self) -> bool:
        """Format 1 left the failed resamples out of the weights too."""
        return self.shares is not None

    @staticmethod
    def by_bootstrap(
        fit: Fit,
        partition: Partition,
        resamples: int,
        seed: int,
        apart: Sequence[float] = (),
        stages: Sequence[int] = (),
    ) -> "Work[Intervals | int]":
        """The intervals; or, if most resamples failed, how many did. `apart` sizes the groups that were set apart.

        Once as many resamples as each of `stages` are done, it yields the intervals so far.
        """
        rng = np.random.default_rng(seed)
        rows = fit.data if fit.data.stats.weighted else distinct(fit.data)
        found: list[Resample] = []
        for stage in stages:
            found += yield from refits(rows, fit, stage - len(found), rng, len(found), resamples)
            if isinstance(so_far := (yield from _summed_up(fit, partition, found, apart, seed)), Intervals):
                yield so_far
        found += yield from refits(rows, fit, resamples - len(found), rng, len(found), resamples)
        return (yield from _summed_up(fit, partition, found, apart, seed))


def _summed_up(
    fit: Fit, partition: Partition, found: list[Resample], apart: Sequence[float], seed: int
) -> Work[Intervals | int]:
    every = [mixture for mixture, _, _ in found]
    usable = [(mixture, transforms) for mixture, transforms, failed in found if not failed]
    if len(usable) < max(2, len(found) // 2):
        return len(found) - len(usable)
    intervals = yield from _intervals(fit, partition, every, usable)
    if not len(apart):
        return intervals
    sizes = np.append(fit.data.total, apart)
    draws = np.random.default_rng([seed, 1]).multinomial(round(sizes.sum()), sizes / sizes.sum(), len(found))
    fractions = draws / round(sizes.sum())
    shares = np.array([GroupedMixture(mixture, partition).shares for mixture in every])
    return replace(intervals, whole_shares=_limits(np.hstack([shares * fractions[:, :1], fractions[:, 1:]])))


def refits(
    rows: Observations, fit: Fit, resamples: int, rng: np.random.Generator, before: int = 0, total: int = 0
) -> Work[list[Resample]]:
    """Of resamples of these rows, each with its components in the order of the fit's.

    Their progress counts from `before` to `total`, if they are part of more.
    """
    total = total or resamples
    probe = rows.thinned(MATCHING_ROWS)
    k = fit.model.k
    responsibilities = posterior(fit.mixture, probe)[0][:k]
    found = []
    at_once = 1 if fit.model.scales else max(RESAMPLED_VALUES // (rows.rows * max(rows.d, 1) * k), 1)
    for done in range(0, resamples, at_once):
        counts = np.array([resampled_counts(rows, rng) for _ in range(min(at_once, resamples - done))])
        status = Status(Task.RESAMPLE, (before + done) / total, before + done + 1, total)
        for mixture, transforms, failed in (yield from reported(_refitted(rows, counts, fit), status)):
            own = posterior(mixture, probe.rescaled(transforms))[0][:k]
            found.append((mixture.components(_matching(responsibilities @ own.T, fit.model.holds)), transforms, failed))
    return found


def _refitted(rows: Observations, counts: Array, fit: Fit) -> Work[list[Resample]]:
    """For each resample's counts (S, N). One with scales to fit comes alone."""
    model = fit.model
    start = steadied(fit.mixture, rows, model.levels)
    if start.strays:
        start = replace(start, strays=start.strays.steadied(rows))
    resamples: Array | None = counts
    if len(counts) == 1:  # it can then skip the rows that were not drawn
        drawn = np.flatnonzero(counts[0])
        rows, resamples = rows.take(drawn, counts[0, drawn]), None
    if model.scales:
        scaled = yield from fit_scales(rows, start, model, 10 * RESAMPLE.tolerance, 20)
        rows, start = scaled.data, scaled.mixture
    climb = Climb(rows, Batch.of([start] * len(counts)), model, resamples=resamples)
    ends, scores = yield from climb.to_the_end(RESAMPLE.enough(rows), RESAMPLE.cap)
    failed = np.isinf(scores) | collapsed(ends, model.family, rows).any(-1)
    return [(ends.member(place), rows.transforms, bool(failed[place])) for place in range(ends.size)]


def _matching(shared_rows: Array, holds: Holds) -> Array:
    """The resample's component for each of the fit's. A component with anything held can only be itself."""
    held = list(holds.weights | holds.means | holds.spreads)
    shared_rows[held, held] += shared_rows.sum()
    return best_matching(shared_rows)


def _limits(values: Any) -> Array:
    """(resamples, ...) to (..., 2)."""
    return np.moveaxis(np.quantile(values, [0.025, 0.975], axis=0, method="weibull"), 0, -1)


def _intervals(
    fit: Fit, partition: Partition, every: list[Mixture], usable: list[tuple[Mixture, tuple[Transform, ...]]]
) -> Work[Intervals]:
    data = fit.data
    own_cutoffs = Cutoff.within(GroupedMixture(fit.mixture, partition), data)
    places: list[list[float]] = [[] for _ in own_cutoffs]
    quantiles = []
    for mixture, transforms in usable:
        grouped = GroupedMixture(mixture, partition)
        by_column = [
            _moved(grouped.quantiles(column, Intervals.LEVELS), transforms[column], data.transforms[column])
            for column in range(data.d)
        ]
        quantiles.append(np.reshape(by_column, (data.d, len(partition), len(Intervals.LEVELS))).swapaxes(0, 1))
        others = _cutoffs_on_own_scale(grouped, transforms[0], data) if own_cutoffs else []
        for own, found in zip(own_cutoffs, places):
            same = [other.value for other in others if (other.below, other.above) == (own.below, own.above)]
            if same:
                found.append(same[np.abs(np.array(same) - own.value).argmin()])
        yield None
    batch = Batch.of([mixture.on_scales(transforms, data.transforms) for mixture, transforms in usable])
    parameters = [[transforms[column].parameter for column in fit.model.scales] for _, transforms in usable]
    summaries = [
        GroupedMixture(batch.member(place), partition).summary for place in range(batch.size if data.roles else 0)
    ]
    is_split = fit.model.levels > 1
    return Intervals(
        weights=_limits([mixture.weights for mixture in every]),
        means=_limits(batch.means),
        spreads=_limits(batch.spreads),
        cutoffs=np.array([_limits(found) if found else [np.nan] * 2 for found in places]).reshape(-1, 2),
        cutoffs_found=np.array([len(found) for found in places]),
        resamples=len(every),
        failed=len(every) - len(usable),
        partition=partition,
        shares=_limits([GroupedMixture(mixture, partition).shares for mixture in every]),
        quantiles=_limits(quantiles),
        tails=None if batch.tails is None else _limits(batch.tails),
        scales=_limits(parameters) if fit.model.scales else None,
        level_weights=_level_limits(fit, Partition.one_each(fit.model.k), every)[:, : fit.model.k]
        if is_split
        else None,
        level_shares=_level_limits(fit, partition, every) if is_split else None,
        slopes=None if batch.slopes is None else _slope_limits(fit, partition, summaries),
        terms={term.key: _term_limits(fit, term, partition, summaries) for term in data.roles.cells},
    )


def _slope_limits(fit: Fit, partition: Partition, summaries: list[Mixture]) -> Array:
    """(G, D, P, 2), and never narrower than least squares would give if every label were known.

    A level with one row has that same row in every resample, which alone would hide how little it shows.
    """
    grouped = GroupedMixture(fit.mixture, partition)
    own = grouped.summary
    design = fit.data.design
    weights = grouped.posterior(fit.data)[0][: own.k] * fit.data.row_counts
    products = (design * weights[:, None]) @ design.T  # (G, U, U)
    about_means = products[:, 1:, 1:] - products[:, 1:, :1] * products[:, :1, 1:] / products[:, :1, :1]
    variances = diagonal(own.covariances + fit.data.usual_errors)
    information = about_means[:, None] / variances[..., None, None]  # (G, D, P, P)
    information = information if fit.model.own_slopes else information.sum(0, keepdims=True)
    errors = np.sqrt(diagonal(np.linalg.pinv(information, hermitian=True)))
    least = own.slopes[..., None] + Z_95 * errors[..., None] * [-1, 1]
    return _widest(_limits([summary.slopes for summary in summaries]), least)


def _term_limits(fit: Fit, term: CellTerm, partition: Partition, summaries: list[Mixture]) -> Array:
    """(G, F, 2). A probability's are never narrower than if every label were known, as in `_level_limits`."""
    own = GroupedMixture(fit.mixture, partition).summary
    limits = _limits([summary.added[term][: own.k] for summary in summaries])
    if term.link is not Link.LOGIT:
        return limits
    return _widest(limits, wilson_interval(own.added[term][: own.k], own.weights[:, None] * fit.data.total))


def _widest(first: Array, second: Array) -> Array:
    return np.stack([np.minimum(first[..., 0], second[..., 0]), np.maximum(first[..., 1], second[..., 1])], -1)


def _level_limits(fit: Fit, partition: Partition, every: list[Mixture]) -> Array:
    """(L, C, 2), and never narrower than if every label were known.

    A level with no row of a group has none in any resample either, which alone would give an interval of 0 to 0.
    """
    assert fit.data.strata
    levels = fit.model.levels
    limits = _limits([GroupedMixture(mixture, partition).stratum_shares[:levels] for mixture in every])
    shares = GroupedMixture(fit.mixture, partition).stratum_shares[:levels]
    strata = fit.data.strata
    rows = strata.totals(fit.data.counts)
    if fit.data.stats.weighted:
        rows = effective_rows(posterior(fit.mixture, fit.data)[0], fit.data.row_counts, strata.codes, strata.count)
    return _widest(limits, wilson_interval(shares, rows[:levels, None]))


def _moved(places: Any, old: Transform, new: Transform) -> Any:
    return places if old == new else new.forward(old.inverse(places))


def _cutoffs_on_own_scale(grouped: GroupedMixture, transform: Transform, data: Observations) -> list[Cutoff]:
    """A resample's cut-offs, on the data's scale. They may have moved out of the data's range."""
    low, high = _moved(data.limits[:, 0], data.transforms[0], transform)
    found = Cutoff.between(grouped, 2 * low - high, 2 * high - low)
    return [replace(cutoff, value=float(_moved(cutoff.value, transform, data.transforms[0]))) for cutoff in found]
