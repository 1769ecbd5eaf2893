"""What can go wrong with a model of answers: too many classes to tell apart, and answers that go together."""

from functools import cache
from itertools import combinations

import numpy as np

from gmm_studio.arrays import normalise
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.terms.answers import Answers

CHANCE = 0.01  # that any pair of independent questions is named
LEAST_ASSOCIATION = 0.1  # Cohen's w; in a large table a smaller one is significant, and harmless


@cache
def is_identified(term: Answers, k: int) -> bool:
    """Whether endless rows of these answers alone could tell all the parameters of K classes (Goodman 1974).

    That is so if the rows' scores at ordinary parameters span them all.
    """
    thirds = [np.prod(term.counts[start::3], dtype=float) for start in range(3)]
    if k == 1 or sum(min(patterns, k) for patterns in thirds) >= 2 * k + 2:  # Allman, Matias and Rhodes (2009)
        return True
    parameters = k - 1 + term.free_parameters(k, k, 0)
    if parameters >= np.prod(term.counts, dtype=float):
        return False
    rng = np.random.default_rng(0)
    probabilities = term.estimate(rng.uniform(0.05, 1, (k, term.counts.sum())))
    cells = term.encoded(rng.integers(term.counts[:, None], size=(len(term.counts), 10 * parameters)))
    shares = term.log_density(probabilities[None], cells)
    normalise(shares, None)
    scores = shares[0, :, None] * (cells - probabilities[..., None])
    return np.linalg.matrix_rank(np.vstack([shares[0] - 1 / k, *scores])) >= parameters


def dependent_pairs(term: Answers, mixture: Mixture, data: Observations) -> list[tuple[int, int]]:
    """The pairs of questions whose cross-table the classes do not explain, the worst first."""
    from scipy.special import chdtrc

    rows = data.thinned(50_000)
    cells = rows.roles.cells[term]
    probabilities = mixture.added[term]
    counted = posterior(mixture, rows)[0] * rows.row_counts
    observed = (cells * rows.row_counts) @ cells.T
    has_answer = np.add.reduceat(cells, term.firsts).astype(float)
    sizes = (counted[:, None] * has_answer) @ has_answer.T  # (C, Q, Q): of the rows that answer both
    pairs = list(combinations(range(len(term.counts)), 2))
    spans = term.spans
    found = {}
    for i, j in pairs:
        expected = (probabilities[:, spans[i]].T * sizes[:, i, j]) @ probabilities[:, spans[j]]
        statistic = (np.square(observed[spans[i], spans[j]] - expected) / np.maximum(expected, 1)).sum()
        is_large = statistic > LEAST_ASSOCIATION**2 * expected.sum()
        if is_large and (p := chdtrc((term.counts[i] - 1) * (term.counts[j] - 1), statistic)) < CHANCE / len(pairs):
            found[i, j] = p
    return sorted(found, key=found.__getitem__)
