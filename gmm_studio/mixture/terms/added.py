"""The way to add a term for columns that are not measurements."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.term import EMPTY, EVERY_CLASS, Rows, Scored, Scorer, Statistics, Term


@dataclass(frozen=True)
class NamedTerm(Term):
    """Its parameters are `mixture.added[term]`, (C, ...).

    It needs no start of its own: its first parameters are estimated from the responsibilities that the other terms
    give the rows.
    """

    name: str

    @property
    def key(self) -> str:
        """As files name it."""
        return f"{type(self).__name__}:{self.name}"

    @staticmethod
    def from_key(key: str) -> "NamedTerm":
        """Raises KeyError if there is no such kind of term."""
        kinds: dict[str, Any] = {one.__name__: one for base in (NamedTerm, AddedTerm) for one in base.__subclasses__()}
        kind, _, name = key.partition(":")
        return kinds[kind](name)

    def steadied(self, parameters: Array) -> Array:
        """Moved off any boundary that EM could not leave, for a start on other rows."""
        return parameters

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        return {self.key: mixture.added[self].tolist()}


@dataclass(frozen=True)
class AddedTerm(NamedTerm):
    """One with cells of its own, which are `data.roles.cells[term]`, (..., N)."""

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
        return replace(batch, added={**batch.added, self: self.estimate(means)})

    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        return rows._replace(extras={**rows.extras, self: self.cells(mixture.added[self][rows.source], rng)})
