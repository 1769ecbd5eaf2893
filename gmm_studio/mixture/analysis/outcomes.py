"""The groups compared on a column that was not fitted, allowing for labels that are wrong.

Bolck, Croon and Hagenaars' (2004) weights undo the mislabelling that the model itself expects. C counts the groups and
any background, which takes part in the weights and not in the comparison.
"""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.agreement import cross_table
from gmm_studio.mixture.analysis.weights import homogeneity
from gmm_studio.mixture.classification import Classification

WORST_CONDITION = 50  # of the matrix of mislabelling; past it the weights are mostly noise
LEAST_EXPECTED = 5  # in a cell, for the usual chi-square test
SHUFFLES = 1_999


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each group's mean (G) with its standard error (G); or its share (G, J) of each of J categories."""

    estimates: Array
    standard_errors: Array | None
    p_value: float
    rows: float
    shuffles: int = 0  # if the p-value is from shuffled tables


def bch_weights(sums: Classification) -> Array | None:
    """(C, C): how much a row with each label counts for each class. None if the labels say too little."""
    truly = sums.posteriors.sum(0)
    mislabelling = sums.posteriors.T / np.maximum(truly, 1e-300)[:, None]  # P(label | class)
    return np.linalg.inv(mislabelling) if np.linalg.cond(mislabelling) < WORST_CONDITION else None


def compare_numbers(
    weights: Array, groups: int, labels: Array, values: Array, counts: Array, weighted: bool = False
) -> Comparison | None:
    """From rows (N) that all have a value. The errors are sandwich estimates, and the test is Wald's.

    None if some group has too few rows, or no spread, to be compared.
    """
    from scipy.special import fdtrc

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
    p_value = fdtrc(groups - 1, rows[:groups].min() - 1, wald / (groups - 1))
    return Comparison(means, np.sqrt(covariance.diagonal()), float(p_value), float(sizes.sum()))


def compare_categories(
    weights: Array, groups: int, labels: Array, codes: Array, counts: Array, weighted: bool = False
) -> Comparison | None:
    """From rows (N) that each have one of J categories.

    Groups that are alike give labels that are alike, and the other way round, so the test needs no weights.
    """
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
    if weighted:
        own = labels < groups
        statistic = homogeneity(np.eye(table.shape[1])[codes[own]].T, counts[own], labels[own], groups)
        return Comparison(shares, None, float(chdtrc(freedom, statistic)), float(table.sum()))
    if expected.min() >= LEAST_EXPECTED:
        return Comparison(shares, None, float(chdtrc(freedom, pearson(observed))), float(table.sum()))
    beaten = (pearson(_shuffled(observed.astype(np.int64))) >= pearson(observed) - 1e-9).sum()
    return Comparison(shares, None, float(beaten + 1) / (SHUFFLES + 1), float(table.sum()), SHUFFLES)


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
