"""A term for columns that are not measurements."""

from abc import abstractmethod

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, Link
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.term import EMPTY, EVERY_CLASS, Coordinates, NamedTerm, Rows, Scored, Scorer, Statistics


class CellTerm(NamedTerm):
    """Its cells are `data.roles.cells[term]`, (..., N), and its parameters are (C, F)."""

    link = Link.PLAIN  # the range of its parameters

    @abstractmethod
    def log_density(self, parameters: Array, cells: Array) -> Array:
        """(S, C, B), from the parameters (S, C, ...) and a block's cells (..., B)."""

    @abstractmethod
    def features(self, cells: Array) -> Array:
        """(F, B): the sufficient statistics of each row."""

    @abstractmethod
    def estimate(self, means: Array) -> Array:
        """The parameters (S, C, ...), from each class's means of the features (S, C, F)."""

    @abstractmethod
    def cells(self, parameters: Array, rng: Generator) -> Array:
        """Random cells (..., N), from the parameters (N, ...) of each row's own class."""

    def with_gaps_of(self, cells: Array, others: Array) -> Array:
        """Random cells, emptied where the others (..., N) are empty."""
        return cells

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        def score(block: Block) -> Scored:
            cells = data.roles.cells[self][..., block.places]

            def statistics(responsibilities: Array) -> Statistics:
                return {self.key: responsibilities @ self.features(cells).T}

            has_started = self in batch.added
            return Scored(EVERY_CLASS, self.log_density(batch.added[self], cells) if has_started else 0.0, statistics)

        return score

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        means = statistics[self.key] / np.maximum(statistics["sizes"], EMPTY)[..., None]
        return self.with_own(batch, self.estimate(means))

    def coordinates(self, batch: Batch, data: Observations) -> Coordinates:
        return {self.key: self.link.forward(batch.added[self])}

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        return self.with_own(batch, self.link.inverse(coordinates[self.key]))

    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        return rows._replace(extras={**rows.extras, self: self.cells(mixture.added[self][rows.source], rng)})
