"""What EM asks of each term of a mixture. C counts the components, and then any background."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture, Named, P

# Sums over rows, by name, each with the leading axis S. The E-step gives "log_likelihood" (S) and "sizes" (S, C).
Statistics = dict[str, Array]
EMPTY = 1e-100  # the size of a component that has lost every row
EVERY_CLASS = slice(None)
STEADYING = 0.1  # of the way from a boundary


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

    @abstractmethod
    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        """For the blocks of one of the data's parts. What they share is worked out here, once."""

    @abstractmethod
    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        """With its own parameters at their most likely values."""

    @abstractmethod
    def free_parameters(self, k: int, classes: int, d: int) -> int:
        """How many BIC should charge for."""

    @abstractmethod
    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        """With its own part of the rows drawn."""

    @abstractmethod
    def describe(self, mixture: Mixture) -> dict[str, Any]:
        """Its parameters as plain numbers and lists, under the names that files give them."""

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

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        return {self.key: mixture.added[self].tolist()}

    def with_own(self, mixture: P, parameters: Array) -> P:
        return replace(mixture, added={**mixture.added, self: parameters})


def no_statistics(_: Array) -> Statistics:
    return {}
