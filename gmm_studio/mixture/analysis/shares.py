"""The groups' shares: whether they differ between levels or along adjusters, and what they are in new rows.

C counts the groups, and then any background.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.analysis.diagnostics import Diagnostics
from gmm_studio.mixture.analysis.simulation import simulated
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.scales import fit_scales
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.optima import search_optima
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS, distinct
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.odds import Odds
from gmm_studio.stats import homogeneity
from gmm_studio.work import Work, reported

# Whether they differ
POOLED_FIT = 1e-3, 2_000  # the tolerance, and the most iterations
STARTS = 12

# In new rows
MOST_ROWS = 50_000  # their intervals are under half a point wide
SETTLED = 1e-7
MOST_ITERATIONS = 2_000
DROP_AT_95 = 1.92  # in log-likelihood: half of χ² on one degree of freedom
HALVINGS = 14
REFITS = 4  # of the other groups' shares, at each halving
COMPARED_ROWS = 4_000
LEAST_GAP = 0.12  # between two distributions; a shift of a third of an SD makes it, and a slight misfit does not
KOLMOGOROV = 1.95  # the gap that chance reaches 1 time in 1,000, times √n


@dataclass(frozen=True)
class EqualShares:
    """The test of one set of weights for all the levels: by the likelihood ratio, or with survey weights the score."""

    statistic: float
    freedom: int
    p_value: float

    @staticmethod
    def of(fit: Fit) -> "Work[EqualShares | None]":
        """None if there is nothing to test. The mixture is refitted with one set of weights, and its scales free."""
        from scipy.special import chdtrc

        model = fit.model
        strata = fit.data.strata
        if not strata or model.levels == 1 or not model.free_weights or not fit.converged:
            return None
        start = fit.mixture.with_parameters(
            priors=np.vstack([fit.mixture.class_weights, fit.mixture.priors[model.levels :]])
        )
        null = replace(model, levels=1)
        pooled = yield from fit_scales(replace(fit.data, strata=strata.pooled()), start, null, *POOLED_FIT)
        if fit.data.stats.weighted:  # their likelihood ratio is not χ²
            free = np.flatnonzero(~strata.is_anchored)
            rows = pooled.data.take(free)
            statistic = homogeneity(
                posterior(pooled.mixture, rows)[0], rows.row_counts, strata.codes[free], model.levels
            )
        else:
            statistic = max(2 * (fit.log_likelihood_original - pooled.original), 0.0)
        freedom = model.free_weights - null.free_weights
        return EqualShares(statistic, freedom, float(chdtrc(freedom, statistic)))


def with_shares_moving_if_better(data: Observations, model: Model, ks: Sequence[int], seed: int) -> Work[Observations]:
    """By BIC, at the best of these numbers of components."""
    sample = data.thinned(SAMPLE_ROWS)
    fits = []
    for k in ks:
        for moving in (False, True)[: 1 + (k > 1)]:
            rows = sample.with_moving_shares(moving)
            own = replace(model, k=k, scales=()).over(rows)
            best = (yield from reported(search_optima(rows, own, seed, starts=STARTS), Status(Task.VARIANTS))).optima[0]
            if not best.degenerate:
                fits.append(Fit.unmoved(rows, own, best.final))
    first = min(fits, key=lambda fit: fit.model.bic_charge(sample) - 2 * fit.log_likelihood, default=None)
    # Such shares can also join straight lines into one bent trend, which is no mixture.
    moving = first is not None and first.data.roles.move_the_shares and Diagnostics(first).curved_adjuster() is None
    return data.with_moving_shares(moving)


@dataclass(frozen=True, eq=False)
class NewRows:
    """The groups keep their places and shapes, so the intervals leave out the saved model's own error."""

    shares: Array  # (C)
    limits: Array  # (C, 2)
    level_shares: Array  # (L, C); L is 0 without a split
    level_limits: Array  # (L, C, 2)
    unlike_columns: tuple[int, ...]  # those in which the groups' rows lie otherwise than the mixture says
    is_unlike: bool  # in those, or in how likely whole rows are

    @staticmethod
    def of(grouped: GroupedMixture, data: Observations, seed: int, misfit: Sequence[float]) -> "Work[NewRows]":
        """`misfit` is as `misfit_of` gave it for the fitted rows. An older model has none."""
        overall = replace(grouped, mixture=Odds.left_out(grouped.mixture).with_parameters(priors=None))
        rows = distinct(data, MOST_ROWS) if data.rows > MOST_ROWS else data
        densities = overall.posterior(rows)[0] / overall.shares[:, None] + 1e-300  # each row's, but for a factor
        shares, limits = yield from _shares(densities, rows.row_counts)
        of_levels = []
        for level in range(rows.strata.levels if rows.strata else 0):
            assert rows.strata
            own = rows.strata.codes == level
            of_levels.append((yield from _shares(densities[:, own], rows.row_counts[own])))
        level_shares = np.array([part for part, _ in of_levels]).reshape(-1, len(shares))
        level_limits = np.array([part for _, part in of_levels]).reshape(-1, len(shares), 2)
        gaps, by_chance = _gaps(overall.with_shares(shares), overall.mixture, data, np.random.default_rng(seed))
        differs = gaps > np.maximum(np.maximum(by_chance, LEAST_GAP), np.add(misfit or 0, by_chance / 2))
        unlike_columns = tuple(np.flatnonzero(differs[:-1]).tolist())
        return NewRows(shares, limits, level_shares, level_limits, unlike_columns, bool(differs.any()))

    @staticmethod
    def misfit_of(mixture: Mixture, data: Observations) -> tuple[float, ...]:
        """(D + 1): how far the fitted rows themselves are from it. New rows are unlike them only if well beyond."""
        overall = Odds.left_out(mixture).with_parameters(priors=None)
        return tuple(_gaps(overall, overall, data, np.random.default_rng(0))[0].round(3).tolist())


def _stepped(shares: Array, densities: Array, counts: Array) -> Array:
    """One iteration of EM for shares (..., C) alone."""
    sizes = shares * (counts / (shares @ densities) @ densities.T)
    return sizes / sizes.sum(-1, keepdims=True)


def _shares(densities: Array, counts: Array) -> Work[tuple[Array, Array]]:
    """The most likely shares (C), and their profile-likelihood intervals (C, 2), from each group's densities (C, N)."""
    classes = len(densities)
    shares = np.full(classes, 1 / classes)
    if classes == 1 or not counts.sum():
        return shares, np.tile([float(classes == 1), 1], (classes, 1))
    for _ in range(MOST_ITERATIONS):
        before = shares
        shares = _stepped(shares, densities, counts)
        yield None
        if np.abs(shares - before).max() < SETTLED:
            break
    needed = np.log(shares @ densities) @ counts - DROP_AT_95

    # Each end of each interval is found by halving, with the other groups' shares fitted again as it moves.
    is_own = np.eye(classes, dtype=bool)[:, None]  # (C, 1, C)
    inside = np.tile(shares[:, None], 2)
    outside = np.tile([0.0, 1.0], (classes, 1))
    tried = np.tile(shares + 0.001, (classes, 2, 1))
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        for _ in range(REFITS):
            others = ~is_own * (_stepped(tried, densities, counts) + 1e-9)
            tried = np.where(is_own, middle[..., None], others * ((1 - middle) / others.sum(-1))[..., None])
        is_likely = np.log(tried @ densities) @ counts > needed
        inside = np.where(is_likely, middle, inside)
        outside = np.where(is_likely, outside, middle)
        yield None
    return shares, outside


def _gaps(own: Mixture, saved: Mixture, data: Observations, rng: np.random.Generator) -> Array:
    """(2, D + 1): `_gap` between the rows and simulated ones, in each column and then in how likely they are.

    The simulated rows have the new shares of the groups, but the saved share of strays: rows that have moved away
    from their group would otherwise pass for background.
    """
    expected = own.with_parameters(background=saved.background).with_relative_weights(own.weights)
    rows = replace(data, strata=None)
    if rows.rows > COMPARED_ROWS:
        rows = rows.take(rng.choice(rows.rows, COMPARED_ROWS, replace=False))
    drawn = simulated(rows.take(rng.choice(rows.rows, COMPARED_ROWS)), expected, rng)

    def features(some: Observations) -> Array:
        responsibilities, log_density = posterior(expected, some)
        nearest = responsibilities[: expected.k].argmax(0)
        return np.vstack([(some.values - expected.means[nearest].T) / expected.spreads[nearest].T, log_density])

    return np.transpose([*map(_gap, features(rows), features(drawn))])


def _gap(first: Array, second: Array) -> tuple[float, float]:
    """Kolmogorov and Smirnov's between two sets of values, and the most that chance would make it."""
    first, second = (np.sort(values[~np.isnan(values)].round(9)) for values in (first, second))
    if not len(first) or not len(second):
        return 0, 1
    places = np.concatenate([first, second])
    below = [np.searchsorted(values, places, "right") / len(values) for values in (first, second)]
    by_chance = KOLMOGOROV * math.sqrt(1 / len(first) + 1 / len(second))
    return np.abs(below[0] - below[1]).max(), by_chance
