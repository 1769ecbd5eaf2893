"""Measurements with known errors: a row of component k has the covariance Σₖ + Eₙ, where Eₙ is diagonal.

Plain EM for this model creeps wherever Σₖ is small beside the errors, and never reaches 0. So the M-step is one of
Fisher scoring, as is usual for variance components: weighted least squares for the means, and a like step for Σₖ.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gmm_studio.arrays import Array, diagonal, invert_each, outer
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.covariances import TINY, floored
from gmm_studio.mixture.distribution import LOG_2PI
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.measurements import UNDER_THE_FLOOR, Measurements, in_scaled_units
from gmm_studio.mixture.terms.slopes import coefficient_steps, stepped
from gmm_studio.mixture.terms.term import EMPTY, STEADYING, Scored, Scorer, Statistics


@dataclass(frozen=True)
class WithErrors(Measurements):
    """A subject's measurements are known only through its visits, and so are scored by the term that has those."""

    stride: float = 1.0  # of the scoring step, since a whole one can overshoot

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        scaled = in_scaled_units(batch, data.stats)
        if subjects := data.roles.subjects:
            return partial(subjects.measurements, batch, scaled, data)
        return ErrorScorer(scaled, data)

    def steadied(self, mixture: Mixture, data: Observations) -> Mixture:
        return replace(mixture, covariances=mixture.covariances + STEADYING * data.usual_errors)

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        """With P a row's precision, the gradient by Σ sums P r rᵀ P − P."""
        family = self.family
        lengths = columns.spread / columns.unit  # the family's rule holds in the columns' units
        square = outer(lengths, lengths)
        sizes = statistics["sizes"][:, : batch.k, None] + EMPTY
        sums = [
            sizes,
            batch.covariances / columns.unit_squared * sizes[..., None],
            statistics["information"][:, :, 0, :, 0] / square + EMPTY * np.eye(batch.d),
            statistics["pulls"] / square,
            statistics["curvatures"] / lengths**4 + EMPTY,
        ]
        if family.is_shared:
            sums = [total.sum(1, keepdims=True).repeat(batch.k, 1) for total in sums]
        sizes, scatter, precisions, pulls, curvatures = sums
        now = scatter / sizes[..., None]
        if family.is_upright:
            parts = diagonal(now), diagonal(pulls - precisions), curvatures
            variances, gradient, curvatures = (
                part.mean(-1, keepdims=True) if family.is_round else part for part in parts
            )
            estimate = np.maximum(variances + self.stride * gradient / curvatures, 0)[..., None] * np.eye(batch.d)
        else:
            # The information is taken from the mean precision, and raised by as much as the rows' precisions vary.
            reach = (diagonal(precisions) ** 2 / curvatures).min(-1)[..., None, None]
            root, inverse_root = _roots(precisions)
            whitened = root @ now @ root + self.stride * reach * (inverse_root @ pulls @ inverse_root - np.eye(batch.d))
            values, axes = np.linalg.eigh(whitened)
            estimate = inverse_root @ (axes * np.maximum(values, 0)[..., None, :]) @ axes.mT @ inverse_root
        estimate = (estimate + estimate.mT) / 2 * columns.unit_squared
        covariances = floored(estimate, columns.floor * UNDER_THE_FLOOR)[0]
        steps = self.stride * coefficient_steps(statistics["information"], statistics["gradient"], self.own_slopes)
        return replace(stepped(batch, steps, columns), covariances=covariances, at_floor=None)


class ErrorScorer:
    """The batch is in scaled units. An empty cell has no weight."""

    def __init__(self, scaled: Batch, data: Observations) -> None:
        self.batch = scaled
        self.data = data

    def __call__(self, block: Block) -> Scored:
        batch = self.batch
        k, d = batch.k, batch.d
        values, errors, filled, design, log_units = self._cells(block)
        both = None if filled.all() else filled[:, None] & filled
        own = batch.covariances[..., None] if both is None else batch.covariances[..., None] * both
        precision = own + errors  # (S, K, D, D, B)
        distances = invert_each(precision)
        if both is not None:
            precision *= both
        offsets = values - batch.centres_at(design)
        pulls = precision[:, :, 0] * offsets if d == 1 else np.einsum("skijb,skjb->skib", precision, offsets)
        offsets *= pulls
        distances += offsets[:, :, 0] if d == 1 else offsets.sum(2)
        distances += log_units
        distances *= -0.5

        return Scored(slice(k), distances, partial(scoring_statistics, precision, pulls, design))

    def _cells(self, block: Block) -> tuple[Array, ...]:
        """The scaled values (D, B), errors (D, D, B), which are filled (D, B), the design, and what units add (B)."""
        data = self.data
        spread = data.stats.spread[:, None]
        values = data.values[:, block.places]
        filled = ~np.isnan(values)
        scaled = np.where(filled, (values - data.stats.centre[:, None]) / spread, 0)
        errors = np.eye(data.d)[..., None] * np.where(filled, data.error_variances[:, block.places] / spread**2, 1)
        return scaled, errors, filled, data.design[:, block.places], (LOG_2PI + 2 * np.log(spread[:, 0])) @ filled


def scoring_statistics(precision: Array, pulls: Array, design: Array, responsibilities: Array) -> Statistics:
    """From the rows' precisions (S, K, D, D, B), those times their offsets (S, K, D, B), and their design (U, B)."""
    s, k, d, size = pulls.shape
    own = responsibilities[:, :k, None]
    weighted = pulls * own
    flat = precision.reshape(s, k, d * d, -1)
    counted = flat * own
    information = counted @ (design[:, None] * design).reshape(-1, size).T
    information = information.reshape(s, k, d, d, len(design), len(design)).transpose(0, 1, 4, 2, 5, 3)
    return {
        "information": information,
        "gradient": design @ weighted.mT,
        "pulls": weighted @ pulls.mT,
        "curvatures": np.vecdot(counted[:, :, :: d + 1], flat[:, :, :: d + 1]),
    }


def _roots(matrices: Array) -> tuple[Array, Array]:
    """The symmetric square roots of (..., D, D), and their inverses."""
    lengths, axes = np.linalg.eigh(matrices)
    roots = np.sqrt(np.maximum(lengths, 1e-30 * lengths[..., -1:] + TINY))[..., None, :]
    return (axes * roots) @ axes.mT, (axes / roots) @ axes.mT
