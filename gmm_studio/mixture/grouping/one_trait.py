"""The rival to latent classes: one normal trait, along which every answer's probability changes smoothly.

Any such trait can be cut into classes that BIC likes, as an ability can. This is Bock's (1972) nominal response model,
which for yes/no answers is the two-parameter logistic one. It is never shown.
"""

import math

import numpy as np

from gmm_studio.arrays import normalise
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.terms.answers import Answers
from gmm_studio.work import Work

LEVELS = np.linspace(-4, 4, 31)  # of the trait, which stand for all of them
MOST_ITERATIONS = 300
SETTLED = 1e-3  # in log-likelihood
RIDGE = 1e-6  # an answer may be all but impossible at most levels


def trait_bic(term: Answers, rows: Observations) -> Work[float]:
    """By EM in which the T levels are classes with fixed shares, and each M-step is one of Newton's."""
    cells = rows.roles.cells[term].astype(float)  # (F, N)
    design = np.stack([np.ones(len(LEVELS)), LEVELS], 1)  # (T, 2)
    log_shares = -np.square(LEVELS) / 2
    log_shares -= np.logaddexp.reduce(log_shares)
    leading = np.linalg.eigh(np.cov(cells, aweights=rows.row_counts))[1][:, -1]
    coefficients = np.stack([np.log(term.estimate(cells @ rows.row_counts)), leading / np.abs(leading).max()], 1)
    score = -math.inf
    for _ in range(MOST_ITERATIONS):
        odds = np.exp((design @ coefficients.T).clip(-50, 50))
        probabilities = odds / term.totals(odds)  # (T, F)
        responsibilities = term.log_density(probabilities[None], cells) + log_shares[:, None]
        before, score = score, float(normalise(responsibilities, rows.counts)[0])
        if abs(score - before) < SETTLED:
            break
        given = responsibilities[0] @ cells.T
        expected = term.totals(given) * probabilities
        information = np.einsum("tf,ti,tj->fij", expected, design, design) + RIDGE * np.eye(2)
        coefficients += np.linalg.solve(information, ((given - expected).T @ design)[..., None])[..., 0].clip(-1, 1)
        yield None
    return term.free_parameters(2, 2, 0) * math.log(rows.total) - 2 * score
