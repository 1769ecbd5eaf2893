"""What predicts membership, by the two steps of Bakk and Kuha (2018).

The groups stay as they were fitted. Only their shares are fitted again, as a multinomial logistic regression in which
no row's group is taken as known. A row's design is 1 and its P predictors, U in all.
"""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.analysis.information import STEP, Information
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS
from gmm_studio.mixture.terms.odds import Odds
from gmm_studio.work import Work

MOST_ITERATIONS = 100
SETTLED = 1e-9  # of the log-likelihood
RIDGE = 1e-6  # keeps finite the coefficient of a predictor that parts the groups perfectly
UNBOUNDED = 15  # a standard error this large, for one SD of a predictor, is such a one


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
