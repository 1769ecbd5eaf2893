"""How well one population can explain some rows, if it may be skewed, flat or curved.

These are rivals to a hill's components, never shown. Each score is a log-likelihood, less half of BIC's `charge`
for each parameter beyond those of one normal component. Values are (D, N) with no empty cell, and counts are (N).
"""

import math
from collections.abc import Iterator

import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles
from gmm_studio.mixture.analysis.skew import normal_score, skewness, straightened
from gmm_studio.mixture.em.loop import Stopping, last_step
from gmm_studio.mixture.families import FULL
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.starts import Cloud
from gmm_studio.work import finish

FLAT_EXPONENTS = 8, 20, 60  # of exp(−|z|^β); 2 is normal, and two overlapping normals look like 3 or 4
MOST_TURNED_COLUMNS = 12


def one_shape_bic(rows: Observations, heavy_tails: bool) -> float:
    """The best rival's BIC on the rows' own scale, with no charge for the parameters of one component."""
    counts = rows.row_counts
    charge = math.log(rows.total) / 2
    scores = [_heavy(rows) if heavy_tails else -np.inf]
    versions = (
        [(rows.values, 0.0), (rows.recorded, -rows.log_jacobian)] if any(rows.transforms) else [(rows.values, 0.0)]
    )
    for values, log_jacobian in versions:
        for turned, stretch, has_free_axes in _views(values, counts):
            rivals = [_skewed(turned, counts, charge), _flat(turned, counts, charge)]
            if has_free_axes:
                rivals.append(_curved(turned, counts, charge))
            scores.append(max(rivals) + stretch + log_jacobian)
    return -2 * max(scores)


def _heavy(rows: Observations) -> float:
    """One t component. It is a rival only to t components, which have paid for their degrees of freedom too."""
    start = Cloud(rows).from_clusters(np.ones((1, 1, rows.rows))).member(0)
    return finish(
        last_step(rows, start, Model(1, FULL, heavy_tails=True), Stopping(tolerance=0.01, cap=40))
    ).log_likelihood


def _views(values: Array, counts: Array) -> Iterator[tuple[Array, float, bool]]:
    """The values along axes that a shape may follow, with the log Jacobian, and whether the axes are principal."""
    offsets = values - np.average(values, 1, counts)[:, None]
    spread = np.sqrt(np.average(offsets**2, 1, counts))
    if not spread.all():
        return
    scaled = offsets / spread[:, None]
    stretch = -counts.sum() * np.log(spread).sum()
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(scaled, aweights=counts)))
    if variances[0] < 1e-12:
        return
    yield scaled, stretch, False
    if 1 < len(values) <= MOST_TURNED_COLUMNS:
        yield axes.T @ scaled, stretch, True
        unmixed = (axes / np.sqrt(variances)) @ axes.T @ scaled  # uncorrelated, and as near the columns as can be
        yield unmixed, stretch - counts.sum() * np.log(variances).sum() / 2, False
        yield np.linalg.eigh(np.cov(offsets, aweights=counts))[1].T @ offsets, 0.0, True


def _skewed(values: Array, counts: Array, charge: float) -> float:
    """One component, after straightening each column in which that pays for a power and a shift."""
    log_jacobian = 0.0
    score = normal_score(values, counts)
    for column, own in enumerate(values):
        trial = values.copy()
        trial[column], stretch = straightened(own * math.copysign(1, skewness(own, counts)), counts)
        trial_score = normal_score(trial, counts) + log_jacobian + stretch - 2 * charge
        if trial_score > score:
            values = trial
            log_jacobian += stretch - 2 * charge
            score = trial_score
    return score


def _flat(values: Array, counts: Array, charge: float) -> float:
    """A slab or a box: flat along some axes, and normal along the rest."""
    return sum(_along_one_axis(own, counts, charge) for own in values)


def _curved(values: Array, counts: Array, charge: float) -> float:
    """An arc: normal about a parabola along the last axis, which is the longest."""
    along = values[-1] / np.abs(values[-1]).max()
    powers = np.stack([np.ones(len(along)), along, along**2])
    coefficients = np.linalg.lstsq((powers * np.sqrt(counts)).T, (values[:-1] * np.sqrt(counts)).T, rcond=None)[0]
    across = values[:-1] - coefficients.T @ powers
    return _along_one_axis(values[-1], counts, charge) + normal_score(across, counts) - len(across) * charge


def _along_one_axis(values: Array, counts: Array, charge: float) -> float:
    """Values (N) as a normal, or as a generalised normal centred between their ends."""
    offsets = np.abs(values - weighted_quantiles(values, counts, [0.01, 0.99]).mean())
    reach = offsets.max()
    scores = [normal_score(values[None], counts)]
    for exponent in FLAT_EXPONENTS:
        width = reach * (exponent * np.average((offsets / reach) ** exponent, weights=counts)) ** (1 / exponent)
        per_row = math.log(2 * width) + math.lgamma(1 + 1 / exponent) + 1 / exponent
        scores.append(-counts.sum() * per_row - charge)
    return max(scores)
