"""The two steps of EM, for S mixtures at once.

    E-step   γₙₖ = p(xₙ, k) / Σⱼ p(xₙ, j),  where log p(xₙ, k) = shares + measurements + any other terms
    M-step   each term takes the parameters that are most likely, with each row counted γₙₖ times in component k

The rows are walked in blocks, and each term adds up what its M-step needs, so N×K values are never held.
"""

from collections.abc import Sequence

import numpy as np

from gmm_studio.arrays import Array, normalise
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.density import log_joint, sum_scored
from gmm_studio.mixture.em import _fused
from gmm_studio.mixture.families import Products
from gmm_studio.mixture.model import terms_of
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms import quadratic
from gmm_studio.mixture.terms.term import Scored, Statistics, Term


def e_step(batch: Batch, scores: Sequence[Scored], block: Block, counts: Array | None) -> Statistics:
    """For one block of B rows, which each term has scored."""
    responsibilities = log_joint(scores, batch, block)  # (S, C, B)
    log_likelihood = normalise(responsibilities, counts)
    return {"log_likelihood": log_likelihood, **_statistics(scores, responsibilities)}


def _statistics(scores: Sequence[Scored], responsibilities: Array) -> Statistics:
    statistics = {"sizes": responsibilities.sum(-1)}
    for score in scores:
        statistics |= score.statistics(responsibilities)
    return statistics


def m_step(batch: Batch, terms: Sequence[Term], statistics: Statistics, columns: ColumnStats) -> Batch:
    for term in terms:
        batch = term.updated(batch, statistics, columns)
    return batch


def expect(
    data: Observations, batch: Batch, products: Products = Products.ALL, resamples: Array | None = None
) -> Statistics:
    """The E-step of every row. Any `products` but ALL promises that the covariances have that form.

    With `resamples` (S, N), each mixture counts the rows in its own way.
    """
    if resamples is None and (quicker := _fused.statistics(data, batch, products)):
        return quicker
    expanded = products if quadratic.pays(batch, data) else None
    return term_by_term(data, batch, terms_of(batch, data, expanded), resamples)


def term_by_term(data: Observations, batch: Batch, terms: Sequence[Term], resamples: Array | None = None) -> Statistics:
    """The E-step of every row, for any terms."""

    def of_block(scores: Sequence[Scored], block: Block) -> Statistics:
        return e_step(batch, scores, block, block.counts if resamples is None else resamples[:, block.places])

    return sum_scored(data, batch, terms, of_block)


def statistics_given(data: Observations, batch: Batch, responsibilities: Array, terms: Sequence[Term]) -> Statistics:
    """What the E-step would give, had it found these responsibilities (S, C, N)."""
    counted = responsibilities * data.row_counts
    return sum_scored(data, batch, terms, lambda scores, block: _statistics(scores, counted[..., block.places]))


def score_of(data: Observations, mixture: Mixture) -> float:
    """The log-likelihood of one mixture."""
    return float(np.squeeze(expect(data, mixture.as_batch())["log_likelihood"]))
