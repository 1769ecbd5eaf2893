"""What EM asks of each term of a mixture. C counts the components, and then any background."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, Link
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture, Named

# Sums over rows, by name, each with the leading axis S. The E-step gives "log_likelihood" (S) and "sizes" (S, C).
Statistics = dict[str, Array]
EMPTY = 1e-100  # the size of a component that has lost every row
EVERY_CLASS = slice(None)
STEADYING = 0.1  # of the way from a boundary


@dataclass(frozen=True)
class Holds:
    """What stays as it starts: by component for the first three. A held spread is outside the family's rule."""

    weights: frozenset[int] = frozenset()
    means: frozenset[int] = frozenset()
    spreads: frozenset[int] = frozenset()
    tails: bool = False
    background: bool = False
    scales: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def renumbered(self, places: Mapping[int, int]) -> "Holds":
        """With each component at its new place. One that has none is gone."""

        def moved(components: frozenset[int]) -> frozenset[int]:
            return frozenset(places[k] for k in components if k in places)

        return replace(self, weights=moved(self.weights), means=moved(self.means), spreads=moved(self.spreads))


def as_mask(held: frozenset[int], count: int) -> Array:
    return np.isin(np.arange(count), list(held))


class Scored(NamedTuple):
    """What one term makes of a block of B rows."""

    classes: slice  # those of the C that it has a say in
    log_density: Any  # (S, those, B), or what broadcasts to that
    statistics: Callable[[Array], Statistics]  # from the responsibilities (S, C, B), times the rows' counts


Scorer = Callable[[Block], Scored]
Coordinates = dict[str, Array]  # by name, each (S, ...)


class Rows(NamedTuple):
    """Random rows, which each term in turn fills in."""

    values: Array  # (D, N)
    source: Array  # (N): the class that each came from
    strata: Array | None  # (N)
    extras: Mapping[Any, Array]  # each added term's cells


class Term(ABC):
    """One factor of a row's probability. It keeps only its settings: its parameters are in the mixture."""

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        """For the blocks of one of the data's parts. What they share is worked out here, once."""
        return no_say

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        """With its own parameters at their most likely values."""
        return batch

    @abstractmethod
    def free_parameters(self, k: int, classes: int, d: int) -> int:
        """How many BIC should charge for."""

    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        """With its own part of the rows drawn."""
        return rows

    @abstractmethod
    def describe(self, mixture: Mixture) -> dict[str, Any]:
        """Its parameters as plain numbers and lists, under the names that files give them."""

    @abstractmethod
    def moves(self, before: Batch, after: Batch) -> list[Array]:
        """How far its parameters have gone, for the rule that stops when they settle."""

    def coordinates(self, batch: Batch, data: Observations) -> Coordinates:
        """Its parameters on scales that have no bounds and no units."""
        return {}

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        """With the nearest parameters to these that obey its rules. Whatever is held stays as the batch has it."""
        return batch

    def steadied(self, mixture: Mixture, data: Observations) -> Mixture:
        """As a start for other rows like these: off any boundary that EM would take too long to leave."""
        return mixture


class NamedTerm(Named, Term):
    """It needs no start: its first parameters are estimated from the responsibilities that the other terms give."""

    def __init__(self, name: str) -> None:
        """The name holds its settings, so that its key is enough to make it again."""
        self.name = name
        self.key = f"{type(self).__name__}:{name}"

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        return {self.key: mixture[self].tolist()}

    def moves(self, before: Batch, after: Batch) -> list[Array]:
        return [after[self] - before[self]]


def no_statistics(_: Array) -> Statistics:
    return {}


def no_say(_: Block) -> Scored:
    return Scored(slice(0), 0.0, no_statistics)


class CellTerm(NamedTerm):
    """Its cells are `data.roles.cells[term]`, (..., N), and its parameters are (C, F)."""

    link = Link.PLAIN  # the range of its parameters
    holds_the_measurements = False  # they are then scored from its cells, and the rows' values only stand in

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
    def cells(self, parameters: Array, like: Array | None, rng: Generator) -> Array:
        """Random cells (..., N), from the parameters (N, ...) of each row's class, with the gaps that `like` has."""

    def in_order(self, cells: Array, columns: Array) -> Array:
        """For the same rows with their measurements in this order (D)."""
        return cells

    def numbers(self, cells: Array) -> Array:
        """(Q, N): what K-Means can see of them."""
        return np.zeros((0, cells.shape[-1]))

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        def score(block: Block) -> Scored:
            cells = data.roles.cells[self][..., block.places]

            def statistics(responsibilities: Array) -> Statistics:
                return {self.key: responsibilities @ self.features(cells).T}

            has_started = self in batch
            return Scored(EVERY_CLASS, self.log_density(batch[self], cells) if has_started else 0.0, statistics)

        return score

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        means = statistics[self.key] / np.maximum(statistics["sizes"], EMPTY)[..., None]
        return self.with_own(batch, self.estimate(means))

    def coordinates(self, batch: Batch, data: Observations) -> Coordinates:
        return {self.key: self.link.forward(batch[self])}

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        return self.with_own(batch, self.link.inverse(coordinates[self.key]))

    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        cells = self.cells(mixture[self][rows.source], rows.extras.get(self), rng)
        return rows._replace(extras={**rows.extras, self: cells})
