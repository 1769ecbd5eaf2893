"""Measurements with known errors: a row of component k has the covariance Σₖ + Eₙ, where Eₙ is diagonal.

Plain EM for this model creeps wherever Σₖ is small beside the errors, and never reaches 0. So the means are fitted by
weighted least squares, and Σₖ by the multiplicative step of Zhou, Hu, Zhou and Lange (2019), which does.
"""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array, diagonal, invert_each, outer
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.covariances import TINY, floored
from gmm_studio.mixture.distribution import LOG_2PI
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.terms.slopes import coefficient_steps, stepped
from gmm_studio.mixture.terms.term import EMPTY, Scored, Statistics

UNDER_THE_FLOOR = 1e-6  # the errors keep a component from collapsing, so its own spread may all but vanish


class ErrorScorer:
    """The batch is in scaled units. An empty cell has no weight."""

    def __init__(self, scaled: Batch, data: Observations) -> None:
        self.batch = scaled
        self.data = data

    def __call__(self, block: Block) -> Scored:
        batch = self.batch
        stats = self.data.stats
        s, k, d = batch.means.shape
        values = self.data.values[:, block.places]
        filled = ~np.isnan(values)
        both = filled[:, None] & filled
        design = self.data.design[:, block.places]
        errors = np.where(filled, self.data.error_variances[:, block.places] / stats.spread[:, None] ** 2, 1)

        own = batch.covariances[..., None] if filled.all() else batch.covariances[..., None] * both
        precision = own + np.eye(d)[..., None] * errors  # (S, K, D, D, B)
        log_volumes = invert_each(precision)
        if not filled.all():
            precision *= both
        offsets = np.nan_to_num((values - stats.centre[:, None]) / stats.spread[:, None]) - batch.centres_at(design)
        pulls = np.einsum("skijb,skjb->skib", precision, offsets)
        distances = np.einsum("skib,skib->skb", pulls, offsets)

        def statistics(responsibilities: Array) -> Statistics:
            own = responsibilities[:, :k, None]
            weighted = pulls * own
            products = (design[:, None] * design).reshape(-1, block.size)
            information = (precision.reshape(s, k, d * d, -1) * own) @ products.T
            information = information.reshape(s, k, d, d, len(design), len(design)).transpose(0, 1, 4, 2, 5, 3)
            return {"information": information, "gradient": design @ weighted.mT, "pulls": weighted @ pulls.mT}

        distances += log_volumes
        distances += (LOG_2PI + 2 * np.log(stats.spread)) @ filled
        distances *= -0.5
        return Scored(slice(k), distances, statistics)


def updated_with_errors(
    batch: Batch, statistics: Statistics, columns: ColumnStats, family: Family, own_slopes: bool
) -> Batch:
    """The new Σ solves Σ′ M Σ′ = T, where M sums the rows' precisions and T their expected squares."""
    to_units = outer(columns.spread / columns.unit, columns.spread / columns.unit)  # in which the family's rule holds
    scaled = batch.covariances / outer(columns.spread, columns.spread)
    precisions = (statistics["information"][:, :, 0, :, 0] + EMPTY * np.eye(batch.d)) / to_units
    squares = scaled @ statistics["pulls"] @ scaled * to_units
    if family.is_shared:
        precisions, squares = (sums.sum(1, keepdims=True).repeat(batch.k, 1) for sums in (precisions, squares))
    if family.is_upright:
        sums = diagonal(squares), diagonal(precisions)
        above, below = (one.sum(-1, keepdims=True) for one in sums) if family.is_round else sums
        estimate = np.sqrt(np.maximum(above, 0) / below)[..., None] * np.eye(batch.d)
    else:
        root, inverse_root = _roots(precisions)
        estimate = inverse_root @ _roots(root @ squares @ root)[0] @ inverse_root
    estimate = (estimate + estimate.mT) / 2 * outer(columns.unit, columns.unit)
    covariances = floored(estimate, columns.floor * UNDER_THE_FLOOR)[0]
    steps = coefficient_steps(statistics["information"], statistics["gradient"], own_slopes)
    return replace(stepped(batch, steps, columns), covariances=covariances, at_floor=None)


def _roots(matrices: Array) -> tuple[Array, Array]:
    """The symmetric square roots of (..., D, D), and their inverses."""
    lengths, axes = np.linalg.eigh(matrices)
    roots = np.sqrt(np.maximum(lengths, 1e-30 * lengths[..., -1:] + TINY))[..., None, :]
    return (axes * roots) @ axes.mT, (axes / roots) @ axes.mT
