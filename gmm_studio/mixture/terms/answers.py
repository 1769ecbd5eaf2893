"""Categories: each class has a probability of each answer, and within a class the questions are independent."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, Link, normalise
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.term import CellTerm, Coordinates

LEAST = 1e-12  # of a probability, so that an answer that no fitted row of a class gave still has a logarithm
STEADYING = 0.05


class Answers(CellTerm):
    """Σ log p(answer | k), over Q questions with F answers between them.

    Its cells (F, N) are 1 for each answer that a row gave, so an empty cell is all 0. Its parameters are the
    probabilities (C, F). Its name lists how many answers each question has.
    """

    link = Link.LOGIT

    @staticmethod
    def of(counts: Sequence[int]) -> "Answers":
        return Answers(",".join(map(str, counts)))

    @cached_property
    def counts(self) -> Array:
        """(Q)."""
        return np.array(self.name.split(","), int)

    @cached_property
    def firsts(self) -> Array:
        """(Q): where each question's answers begin."""
        return np.cumsum(self.counts) - self.counts

    @property
    def spans(self) -> list[slice]:
        return [slice(first, first + count) for first, count in zip(self.firsts.tolist(), self.counts.tolist())]

    def totals(self, values: Array) -> Array:
        """(..., F): for each answer, the sum over its question."""
        return np.add.reduceat(values, self.firsts, -1).repeat(self.counts, -1)

    def encoded(self, codes: Array) -> Array:
        """The cells, from each answer's place (Q, N) among those of its question; −1 is empty."""
        places = np.concatenate([np.arange(count) for count in self.counts])
        return (codes.repeat(self.counts, 0) == places[:, None]).view(np.uint8)

    def log_density(self, parameters: Array, cells: Array) -> Array:
        s, c, f = parameters.shape
        return (np.log(parameters).reshape(s * c, f) @ cells).reshape(s, c, -1)

    def features(self, cells: Array) -> Array:
        return cells

    def estimate(self, means: Array) -> Array:
        return (means + LEAST) / self.totals(means + LEAST)

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        probabilities = self.link.inverse(coordinates[self.key])
        return self.with_own(batch, probabilities / self.totals(probabilities))

    def steadied(self, mixture: Mixture, data: Observations) -> Mixture:
        own = mixture[self]
        return self.with_own(mixture, own + STEADYING * (1 / self.counts.repeat(self.counts) - own))

    def heights(self, parameters: Array) -> Array:
        return parameters @ np.arange(parameters.shape[1])

    def cells(self, parameters: Array, like: Array | None, rng: Generator) -> Array:
        codes = [
            (parameters[:, span].cumsum(1)[:, :-1] <= rng.random((len(parameters), 1))).sum(1) for span in self.spans
        ]
        cells = self.encoded(np.array(codes))
        return cells if like is None else cells * self.totals(like.T).T.astype(np.uint8)

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        return classes * int((self.counts - 1).sum())

    def can_identify(self, k: int) -> bool:
        """Whether endless rows of these answers alone could tell all the parameters of K classes (Goodman 1974).

        That is so if the rows' scores at ordinary parameters span them all.
        """
        thirds = [np.prod(self.counts[start::3], dtype=float) for start in range(3)]
        if k == 1 or sum(min(patterns, k) for patterns in thirds) >= 2 * k + 2:  # Allman, Matias and Rhodes (2009)
            return True
        parameters = k - 1 + self.free_parameters(k, k, 0)
        if parameters >= np.prod(self.counts, dtype=float):
            return False
        rng = np.random.default_rng(0)
        probabilities = self.estimate(rng.uniform(0.05, 1, (k, self.counts.sum())))
        cells = self.encoded(rng.integers(self.counts[:, None], size=(len(self.counts), 10 * parameters)))
        shares = self.log_density(probabilities[None], cells)
        normalise(shares, None)
        scores = shares[0, :, None] * (cells - probabilities[..., None])
        return np.linalg.matrix_rank(np.vstack([shares[0] - 1 / k, *scores])) >= parameters
