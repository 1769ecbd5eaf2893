"""The groups against columns that were not fitted, as outcomes and as predictors, allowing for uncertain labels.

For outcomes, Bolck, Croon and Hagenaars' (2004) weights undo the mislabelling that the model itself expects. C counts
the groups and any background, which takes part in the weights and not in the comparison.

Predictors go by the two steps of Bakk and Kuha (2018). The groups stay as they were fitted. Only their shares are
fitted again, as a multinomial logistic regression in which no row's group is taken as known. A row's design is 1 and
its P predictors, U in all.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.analysis.information import STEP, Information
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS
from gmm_studio.mixture.terms.odds import Odds
from gmm_studio.stats import cross_table, homogeneity
from gmm_studio.work import Work

# Outcomes
LEAST_EXPECTED = 5  # in a cell, for the usual chi-square test
SHUFFLES = 1_999

# Predictors
MOST_ITERATIONS = 100
SETTLED = 1e-9  # of the log-likelihood
RIDGE = 1e-6  # keeps finite the coefficient of a predictor that parts the groups perfectly
UNBOUNDED = 15  # a standard error this large, for one SD of a predictor, is such a one


class Pair(NamedTuple):
    """Two of the groups. Holm's (1979) correction has allowed for the other pairs."""

    first: int
    second: int
    effect: float  # Cohen's d for means, and Cramér's V for categories
    p_value: float


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each group's mean (G) with its standard error (G); or its share (G, J) of each of J categories."""

    estimates: Array
    standard_errors: Array | None
    p_value: float
    rows: float
    statistic: float  # F for means, and χ² for categories
    freedom: tuple[float, ...]
    effect: float  # η² for means, and Cramér's V for categories
    pairs: tuple[Pair, ...] = ()  # with three groups or more
    shuffles: int = 0  # if the p-value is from shuffled tables

    @staticmethod
    def of_numbers(
        weights: Array, groups: int, labels: Array, values: Array, counts: Array, weighted: bool = False
    ) -> "Comparison | None":
        """From rows (N) that all have a value. The errors are sandwich estimates, and the test is Wald's.

        None if some group has too few rows, or no spread, to be compared.
        """
        from scipy.special import fdtrc, stdtr

        classes = len(weights)
        variances = counts**2 if weighted else counts  # of each row's contribution, in its value's own variance
        sizes = np.bincount(labels, counts, classes)
        rows = sizes**2 / np.maximum(np.bincount(labels, variances, classes), 1e-300) if weighted else sizes
        totals = (sizes @ weights)[:groups]
        if rows[:groups].min() < 2 or totals.min() <= 0:
            return None
        pulls = weights[:, :groups] / totals  # (C, G)
        label_means = np.bincount(labels, counts * values, classes) / np.maximum(sizes, 1e-300)
        means = (sizes * label_means) @ pulls
        within = (values - label_means[labels]) * np.sqrt(rows / np.maximum(rows - 1, 1))[labels]
        first, second = (np.bincount(labels, variances * within**power, classes) for power in (1, 2))
        gaps = pulls * (label_means[:, None] - means)
        across = pulls.T @ (first[:, None] * gaps)
        between = gaps.T @ (np.bincount(labels, variances, classes)[:, None] * gaps)
        covariance = pulls.T @ (second[:, None] * pulls) + across + across.T + between
        contrasts = np.diff(np.eye(groups), axis=0)
        spread = contrasts @ covariance @ contrasts.T
        if np.linalg.matrix_rank(spread) < groups - 1 or not np.ptp(values):
            return None
        differences = contrasts @ means
        wald = differences @ np.linalg.solve(spread, differences)
        # Against F and not chi-square, since a small group knows its own variance poorly.
        freedom = groups - 1, float(rows[:groups].min() - 1)
        statistic = float(wald / freedom[0])

        squares = np.bincount(labels, counts * (values - means.mean()) ** 2, classes) @ pulls
        spreads = np.maximum(squares - (means - means.mean()) ** 2, 1e-300)  # each group's variance
        between = totals @ (means - np.average(means, weights=totals)) ** 2
        pairs = []
        for i, j in combinations(range(groups), 2):
            gap = means[j] - means[i]
            error = np.sqrt(covariance[i, i] + covariance[j, j] - 2 * covariance[i, j])
            pooled = np.sqrt(np.average(spreads[[i, j]], weights=totals[[i, j]]))
            pairs.append(Pair(i, j, float(gap / pooled), float(2 * stdtr(rows[[i, j]].min() - 1, -abs(gap) / error))))
        return Comparison(
            estimates=means,
            standard_errors=np.sqrt(covariance.diagonal()),
            p_value=float(fdtrc(*freedom, statistic)),
            rows=float(sizes.sum()),
            statistic=statistic,
            freedom=freedom,
            effect=float(between / (between + totals @ spreads)),
            pairs=_holm(pairs),
        )

    @staticmethod
    def of_categories(
        weights: Array, groups: int, labels: Array, codes: Array, counts: Array, weighted: bool = False
    ) -> "Comparison | None":
        """From rows (N) that each have one of J categories.

        Groups that are alike give labels that are alike, and the other way round, so the test needs no weights. That is
        not so of a pair among others, whose labels the rest leak into. A pair has Wald's test of its corrected shares.
        """
        from scipy.special import chdtrc

        if not (overall := _independence(weights, groups, labels, codes, counts, weighted)):
            return None
        shares = overall.estimates
        table = cross_table(labels, codes, (len(weights), shares.shape[1]), counts)
        squares = cross_table(labels, codes, table.shape, counts**2) if weighted else table
        totals = (table.sum(1) @ weights)[:groups]
        pulls = weights[:, :groups] / totals
        pairs = []
        for i, j in combinations(range(groups), 2):
            common = np.average(shares[[i, j]], 0, totals[[i, j]])
            offsets = np.eye(len(common)) - common  # (J, J): of a row in each category, if the two are alike
            covariance = (offsets.T * ((pulls[:, j] - pulls[:, i]) ** 2 @ squares)) @ offsets
            gap = shares[j] - shares[i]
            statistic = gap @ np.linalg.pinv(covariance, rtol=1e-9, hermitian=True) @ gap
            freedom = max(np.count_nonzero(common) - 1, 1)
            pairs.append(
                Pair(i, j, _cramers_v(shares[[i, j]] * totals[[i, j], None]), float(chdtrc(freedom, statistic)))
            )
        return replace(overall, pairs=_holm(pairs))


def _holm(pairs: list[Pair]) -> tuple[Pair, ...]:
    """With one pair, its test is the overall one."""
    raw = np.array([pair.p_value for pair in pairs])
    order = np.argsort(raw)
    corrected = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1)).clip(max=1)[np.argsort(order)]
    return tuple(pair._replace(p_value=float(p)) for pair, p in zip(pairs, corrected)) if len(pairs) > 1 else ()


def _cramers_v(table: Array) -> float:
    table = table[:, table.any(0)]
    expected = np.outer(table.sum(1), table.sum(0)) / table.sum()
    return float(np.sqrt((np.square(table - expected) / expected).sum() / table.sum() / max(min(table.shape) - 1, 1)))


def _independence(
    weights: Array, groups: int, labels: Array, codes: Array, counts: Array, weighted: bool
) -> Comparison | None:
    from scipy.special import chdtrc

    table = cross_table(labels, codes, (len(weights), codes.max(initial=0) + 1), counts)
    corrected = (weights.T @ table)[:groups].clip(0)
    observed = table[:groups, table[:groups].any(0)]
    if observed.shape[1] < 2 or not observed.any(1).all() or not corrected.any(1).all():
        return None
    shares = corrected / corrected.sum(1, keepdims=True)
    expected = np.outer(observed.sum(1), observed.sum(0)) / observed.sum()

    def pearson(counts: Array) -> Array:
        return ((counts - expected) ** 2 / expected).sum((-2, -1))

    freedom = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    statistic = float(pearson(observed))
    if weighted:
        own = labels < groups
        statistic = homogeneity(np.eye(table.shape[1])[codes[own]].T, counts[own], labels[own], groups)
    p_value = float(chdtrc(freedom, statistic))
    found = Comparison(shares, None, p_value, float(table.sum()), statistic, (freedom,), _cramers_v(corrected))
    if weighted or expected.min() >= LEAST_EXPECTED:
        return found
    beaten = (pearson(_shuffled(observed.astype(np.int64))) >= statistic - 1e-9).sum()
    return replace(found, p_value=float(beaten + 1) / (SHUFFLES + 1), shuffles=SHUFFLES)


def _shuffled(table: Array) -> Array:
    """(SHUFFLES, rows, columns): random tables with the same totals, filled a cell at a time."""
    rng = np.random.default_rng(0)
    found = np.zeros((SHUFFLES, *table.shape), np.int64)
    left = np.tile(table.sum(0), (SHUFFLES, 1))
    for row, total in enumerate(table.sum(1)):
        wanted = np.full(SHUFFLES, total)
        for column in range(table.shape[1]):
            found[:, row, column] = rng.hypergeometric(left[:, column], left[:, column + 1 :].sum(1), wanted)
            wanted -= found[:, row, column]
        left -= found[:, row]
    return found


@dataclass(frozen=True, eq=False)
class Regression:
    """The log odds of each group against the first. The first's own are 0, and so is their variance."""

    coefficients: Array  # (G, U)
    covariance: Array  # (G, U, G, U)
    is_unbounded: Array  # (U)
    memberships: Array  # (G, N): the rows' responsibilities, now that their predictors are known
    has_first_step: bool  # in its covariance; it has not if the fit has no standard errors

    def against(self, reference: int) -> tuple[Array, Array]:
        """The coefficients (G, U) against another group, and their standard errors."""
        variances = np.einsum("guhu->ghu", self.covariance)
        own = np.einsum("ggu->gu", variances)
        spread = own + own[reference] - 2 * variances[reference]
        return self.coefficients - self.coefficients[reference], np.sqrt(np.maximum(spread, 0))

    def wald(self, places: slice) -> tuple[float, int, float]:
        """The test of no effect of these entries of the design: its χ², its degrees of freedom and its p-value."""
        from scipy.special import chdtrc

        effects = self.coefficients[1:, places].ravel()
        covariance = self.covariance[1:, places, 1:, places].reshape(len(effects), -1)
        statistic = float(effects @ np.linalg.solve(covariance, effects))
        return statistic, len(effects), float(chdtrc(len(effects), statistic))

    def shares_at(self, design: Array) -> tuple[Array, Array]:
        """Each group's share (G, B) at the designs (U, B), and the standard error of its log odds."""
        shares = _shares(self.coefficients, design)
        count = len(shares)
        slopes = (np.eye(count)[..., None] - shares) / np.maximum(1 - shares, 1e-12)[:, None]  # (G, G, B)
        gradient = slopes[:, :, None] * design
        return shares, np.sqrt(np.einsum("ghub,huiv,givb->gb", gradient, self.covariance, gradient).clip(0))

    @staticmethod
    def of(fit: Fit, partition: Partition, places: Array, predictors: Array) -> "Work[Regression]":
        """For these of the fit's rows (N), with their centred predictors (P, N).

        The variance is that of the second step, plus what the fit's own standard errors pass on to it.
        """
        rows = fit.data.take(places)
        spreads = np.append(1, predictors.std(1))
        design = np.vstack([np.ones(rows.rows), predictors]) / spreads[:, None]
        start = np.zeros((len(partition), len(design)))
        coefficients, covariance, memberships = yield from _second_step(fit.mixture, partition, rows, design, start)
        is_unbounded = covariance.diagonal().reshape(-1, len(design)).max(0) > UNBOUNDED**2

        information = yield from Information.of(fit, Information.ON_REQUEST)
        some = np.arange(0, rows.rows, max(rows.rows // SAMPLE_ROWS, 1))
        refitted = []
        for mixture, transforms in ((fit.mixture, fit.data.transforms), *information.along_the_axes):
            own = rows.take(some).rescaled(transforms)
            step = yield from _second_step(mixture, partition, own, design[:, some], coefficients)
            refitted.append(step[0][1:].ravel())
        slopes = (np.array(refitted) - refitted[0]) / STEP
        covariance = covariance + slopes.T @ slopes
        whole = np.zeros((*start.shape, *start.shape))
        whole[1:, :, 1:] = covariance.reshape(whole[1:, :, 1:].shape)
        return Regression(
            coefficients / spreads,
            whole / spreads / spreads[:, None, None],
            is_unbounded,
            memberships,
            not information.obstacle,
        )


def _shares(coefficients: Array, design: Array) -> Array:
    log_odds = coefficients @ design
    odds = np.exp(log_odds - log_odds.max(0))
    return odds / odds.sum(0)


def _second_step(
    mixture: Mixture, partition: Partition, rows: Observations, design: Array, start: Array
) -> Work[tuple[Array, Array, Array]]:
    """The coefficients (G, U), the covariance of those past the first group's, and the memberships (G, N).

    Newton's steps, made shorter until they gain. Any background keeps its share in every row.
    """
    grouped = GroupedMixture(Odds.left_out(mixture).with_parameters(priors=None), partition)
    count = grouped.count
    responsibilities = grouped.posterior(rows)[0]
    densities = responsibilities[:count] / grouped.without_background().shares[:, None]  # but for a factor in each row
    strays = responsibilities[count:].sum(0) + 1e-300
    counts = rows.row_counts

    def score(coefficients: Array) -> float:
        likelihoods = (_shares(coefficients, design) * densities).sum(0) + strays
        return np.log(likelihoods) @ counts - RIDGE * np.square(coefficients).sum() / 2

    coefficients = start
    for _ in range(MOST_ITERATIONS):
        shares = _shares(coefficients, design)
        memberships = shares * densities / ((shares * densities).sum(0) + strays)
        scores, information = _derivatives(shares, memberships, design, counts)
        lengths, axes = np.linalg.eigh(information)
        inverse = (axes / (np.abs(lengths) + RIDGE)) @ axes.T  # uphill, even where the likelihood is not concave
        step = np.zeros(start.shape)
        step[1:] = (inverse @ (scores @ counts - RIDGE * coefficients[1:].ravel())).reshape(count - 1, -1)
        before = score(coefficients)
        while (gain := score(coefficients + step) - before) < -SETTLED:
            step /= 2
        coefficients = coefficients + step
        yield None
        if gain < SETTLED:
            break
    if rows.stats.weighted:
        inverse = inverse @ (scores * counts**2) @ scores.T @ inverse
    return coefficients, inverse, memberships


def _derivatives(shares: Array, memberships: Array, design: Array, counts: Array) -> tuple[Array, Array]:
    """Each row's scores ((G − 1) U, N), and the observed information: that of known groups, less what is not known."""
    expected = memberships.sum(0) * shares
    residuals = (memberships - expected)[1:]
    size = len(residuals)
    own = np.eye(size)[..., None] * residuals
    crossed = memberships[1:, None] * shares[1:] - expected[1:, None] * shares[1:]
    curvatures = residuals[:, None] * residuals - own + crossed + crossed.swapaxes(0, 1)  # (G − 1, G − 1, N)
    information = np.array([[(design * (weights * counts)) @ design.T for weights in line] for line in curvatures])
    scores = (residuals[:, None] * design).reshape(-1, design.shape[1])
    return scores, information.swapaxes(1, 2).reshape(len(scores), -1)
