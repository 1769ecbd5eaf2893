"""Intervals by the nonparametric bootstrap."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array, Link, diagonal
from gmm_studio.mixture.analysis.estimates import Estimates, Intervals
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.climb import Climb, Stopping
from gmm_studio.mixture.em.collapse import collapsed
from gmm_studio.mixture.em.scales import fit_scales
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.model import steadied
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.sampling import distinct, resampled_counts
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.term import Holds
from gmm_studio.mixture.transforms import Transform
from gmm_studio.stats import Z_95, best_matching, effective_rows, wilson_interval
from gmm_studio.work import Work, reported

RESAMPLE = Stopping(tolerance=1e-4)
RESAMPLED_VALUES = 40_000  # of rows, columns and components at once; with small tables the calls cost most
MATCHING_ROWS = 1_000
Resample = tuple[Mixture, tuple[Transform, ...], bool]  # with its scales, and whether it failed


def bootstrap(
    fit: Fit, partition: Partition, resamples: int, seed: int, apart: Sequence[float] = (), stages: Sequence[int] = ()
) -> Work[Intervals | int]:
    """Percentile intervals; or, if most resamples failed, how many did. `apart` sizes the groups that were set apart.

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
    rows: Observations, fit: Fit, resamples: int, rng: np.random.Generator, before: int, total: int
) -> Work[list[Resample]]:
    """Of resamples of these rows, each with its components in the order of the fit's.

    Their progress counts from `before` to `total`.
    """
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
        start = start.with_parameters(strays=start.strays.steadied(rows))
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
    """(resamples, ...) to (..., 2). A resample that lacks a figure has NaN for it."""
    values = np.asarray(values)
    if not values.size:
        return np.zeros((*values.shape[1:], 2))
    with warnings.catch_warnings(action="ignore"):  # a figure may never recur
        return np.moveaxis(np.nanquantile(values, [0.025, 0.975], axis=0, method="weibull"), 0, -1)


def _intervals(
    fit: Fit, partition: Partition, every: list[Mixture], usable: list[tuple[Mixture, tuple[Transform, ...]]]
) -> Work[Intervals]:
    """Shares come from every resample: one in which a rare group nearly vanishes is what its lower limit is about."""
    estimates = Estimates(fit, partition)
    of_groups = []
    for mixture, transforms in usable:
        of_groups.append(estimates.of_groups(mixture, transforms))
        yield None
    kinds = [*map(estimates.of_shares, every)], of_groups
    limits = {name: _limits([figures[name] for figures in kind]) for kind in kinds for name in kind[0]}
    for name, least in _with_known_labels(estimates):
        limits[name] = np.stack([np.minimum(limits[name], least)[..., 0], np.maximum(limits[name], least)[..., 1]], -1)
    found = np.isfinite([figures["cutoffs"] for figures in of_groups]).sum(0)
    return estimates.as_intervals(limits, cutoffs_found=found, resamples=len(every), failed=len(every) - len(usable))


def _with_known_labels(estimates: Estimates) -> Iterator[tuple[str, Array]]:
    """No interval is narrower than it would be if every label were known.

    A level with no row of a group has none in any resample either, which alone would give an interval of 0 to 0. So
    it is with an answer that nobody gave, and with the slope of a level that has one row.
    """
    fit = estimates.fit
    data = fit.data
    own = estimates.grouped.summary
    for term in data.roles.cells:
        if term.link is Link.LOGIT:
            yield term.key, wilson_interval(own[term][: own.k], own.weights[:, None] * data.total)
    if (strata := data.strata) and fit.model.levels > 1:
        rows = strata.totals(data.counts)
        if data.stats.weighted:
            rows = effective_rows(posterior(fit.mixture, data)[0], data.row_counts, strata.codes, strata.count)
        shares = estimates.of_shares(fit.mixture)
        for name in ("level_weights", "level_shares"):
            yield name, wilson_interval(shares[name], rows[: fit.model.levels, None])
    if own.slopes is not None:
        weights = estimates.grouped.posterior(data)[0][: own.k] * data.row_counts
        products = (data.design * weights[:, None]) @ data.design.T  # (G, U, U)
        about_means = products[:, 1:, 1:] - products[:, 1:, :1] * products[:, :1, 1:] / products[:, :1, :1]
        variances = diagonal(own.covariances + data.usual_errors)
        information = about_means[:, None] / variances[..., None, None]  # (G, D, P, P)
        information = information if fit.model.own_slopes else information.sum(0, keepdims=True)
        errors = np.sqrt(diagonal(np.linalg.pinv(information, hermitian=True)))
        yield "slopes", own.slopes[..., None] + Z_95 * errors[..., None] * [-1, 1]
