"""Counts of events: in each class a rate, and about it a Poisson or a negative binomial distribution.

A count with the mean m = rate × exposure has the variance m + d m². The dispersion d is that of all the classes, so
that a long tail is not taken for groups.
"""

from functools import cached_property

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, Link
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.term import EMPTY, EVERY_CLASS, CellTerm, Coordinates, Scored, Scorer, Statistics

LEAST_RATE = 1e-12
DISPERSIONS = 1e-5, 1e3  # the least is Poisson to any table
FIRST_DISPERSION = 0.2
LARGEST_STEP = 0.7  # in the log of the dispersion


class Events(CellTerm):
    """Σ log p(count | k), over Q columns. Its name is Q, followed by ",poisson" if there is no dispersion.

    Its cells (Q + 1, N) are the counts, NaN where there is none, and then the exposure. Its parameters (C, F) are the Q
    rates, and then any Q dispersions.
    """

    link = Link.LOG

    @staticmethod
    def of(columns: int, is_poisson: bool) -> "Events":
        return Events(f"{columns}{',poisson' * is_poisson}")

    @cached_property
    def columns(self) -> int:
        return int(self.name.split(",")[0])

    @property
    def is_poisson(self) -> bool:
        return self.name.endswith("poisson")

    def by_column(self, parameters: Array, cells: Array) -> Array:
        """(S, C, Q, B): the log probability of each count, and 0 where there is none."""
        from scipy.special import gammaln

        counts = np.nan_to_num(cells[:-1])
        means = parameters[..., : self.columns, None] * cells[-1]
        logs = counts * (np.log(parameters[..., : self.columns, None]) + np.log(cells[-1])) - gammaln(counts + 1)
        if self.is_poisson:
            return (logs - means) * ~np.isnan(cells[:-1])
        size = 1 / parameters[:, :1, self.columns :, None]
        logs += gammaln(counts + size) - gammaln(size) - counts * np.log(size)
        return (logs - (counts + size) * np.log1p(means / size)) * ~np.isnan(cells[:-1])

    def log_density(self, parameters: Array, cells: Array) -> Array:
        return self.by_column(parameters, cells).sum(2)

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        def score(block: Block) -> Scored:
            cells = data.roles.cells[self][..., block.places]
            parameters = batch.of_terms.get(self.key)
            log_density = 0.0 if parameters is None else self.log_density(parameters, cells)
            return Scored(EVERY_CLASS, log_density, lambda own: self._statistics(parameters, cells, own))

        return score

    def _statistics(self, parameters: Array | None, cells: Array, responsibilities: Array) -> Statistics:
        """The rates' weighted least squares (S, C, Q), and Newton's step (S, Q) for the log of 1 / d."""
        from scipy.special import digamma, polygamma

        counts = np.nan_to_num(cells[:-1])
        weights = responsibilities[:, :, None] * ~np.isnan(cells[:-1])
        found = {}
        if parameters is not None and not self.is_poisson:
            size = 1 / parameters[:, :1, self.columns :, None]
            means = parameters[..., : self.columns, None] * cells[-1]
            # The gamma functions are dear, and few counts differ.
            distinct, inverse = np.unique(counts, return_inverse=True)
            places = np.arange(self.columns)[:, None], inverse.reshape(counts.shape)
            first = (digamma(distinct + size) - digamma(size))[:, :, *places]
            second = (polygamma(1, distinct + size) - polygamma(1, size))[:, :, *places]
            excess = (means - counts) / (size + means)
            slopes = size * (first - np.log1p(means / size) + excess)
            bends = size**2 * (second + (means / size - excess) / (size + means))
            found = {
                "dispersion_score": (weights * slopes).sum((1, 3)),
                "dispersion_bend": (weights * bends).sum((1, 3)),
            }
            weights = weights * (size / (size + means))
        return found | {"events": np.vecdot(weights, counts), "exposures": weights @ cells[-1]}

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        rates = statistics["events"] / (statistics["exposures"] + EMPTY) + LEAST_RATE
        if self.is_poisson or self not in batch:
            return self.with_own(batch, self._with_dispersions(rates, FIRST_DISPERSION))
        score = statistics["dispersion_score"]
        information = np.abs(statistics["dispersion_bend"]) + np.maximum(-score, 0) + EMPTY
        steps = (score / information).clip(-LARGEST_STEP, LARGEST_STEP)
        dispersions = batch[self][..., self.columns :] * np.exp(-steps)[:, None]
        return self.with_own(batch, self._with_dispersions(rates, dispersions))

    def _with_dispersions(self, rates: Array, dispersions: Array | float) -> Array:
        if self.is_poisson:
            return rates
        return np.concatenate([rates, np.broadcast_to(dispersions, rates.shape).clip(*DISPERSIONS)], -1)

    def numbers(self, cells: Array) -> Array:
        return cells[:-1] / cells[-1]

    def features(self, cells: Array) -> Array:
        """On a scale that suits a start's distances."""
        return np.log1p(np.nan_to_num(self.numbers(cells)) * np.median(cells[-1]))

    def estimate(self, means: Array) -> Array:
        return self._with_dispersions(np.expm1(means) + LEAST_RATE, FIRST_DISPERSION)

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        rates, dispersions = np.split(coordinates[self.key], [self.columns], -1)
        return self.with_own(batch, self._with_dispersions(np.exp(rates), np.exp(dispersions.mean(1, keepdims=True))))

    def steadied(self, mixture: Mixture, data: Observations) -> Mixture:
        own = mixture[self]
        return self.with_own(mixture, np.maximum(own, 1e-3 * own.max(0)))

    def cells(self, parameters: Array, like: Array | None, rng: Generator) -> Array:
        like = np.ones((self.columns + 1, len(parameters))) if like is None else like
        means = parameters.T[: self.columns] * like[-1]
        if not self.is_poisson:
            means = means * rng.gamma(1 / parameters.T[self.columns :], parameters.T[self.columns :])
        return np.vstack([rng.poisson(means) + 0 * like[:-1], like[-1]])

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        return (classes + (not self.is_poisson)) * self.columns

    def probabilities(self, parameters: Array, column: int, counts: Array, exposures: Array) -> Array:
        """(C, V): of each of these counts (V) in one column, on average over rows with these exposures."""
        cells = np.stack(np.meshgrid(counts, exposures)).reshape(2, -1)
        logs = Events.of(1, self.is_poisson).log_density(parameters[None, :, column :: self.columns], cells)[0]
        return np.exp(logs).reshape(len(parameters), len(exposures), -1).mean(1)
