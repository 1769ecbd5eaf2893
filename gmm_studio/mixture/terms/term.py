"""What EM asks of each term of a mixture. C counts the components, and then any background."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture

# Sums over rows, by name, each with the leading axis S. The E-step gives "log_likelihood" (S) and "sizes" (S, C).
Statistics = dict[str, Array]
EMPTY = 1e-100  # the size of a component that has lost every row
EVERY_CLASS = slice(None)


class Scored(NamedTuple):
    """What one term makes of a block of B rows."""

    classes: slice  # those of the C that it has a say in
    log_density: Any  # (S, those, B), or what broadcasts to that
    statistics: Callable[[Array], Statistics]  # from the responsibilities (S, C, B), times the rows' counts


Scorer = Callable[[Block], Scored]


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


def no_statistics(_: Array) -> Statistics:
    return {}
