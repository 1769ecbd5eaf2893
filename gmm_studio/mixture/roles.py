"""What rows carry besides their measurements: a level or a known group, errors, adjusters, and the cells of terms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array


@dataclass(frozen=True, eq=False)
class Strata:
    """Each row's stratum. The L levels come first, and then the A anchors; T counts them all.

    A level has shares of its own. An anchor's rows all belong to one component, and count in no shares.
    """

    codes: Array  # (N)
    levels: int
    anchors: int = 0

    @property
    def count(self) -> int:
        return self.levels + self.anchors

    @property
    def is_anchored(self) -> Array:
        """(N)."""
        return self.codes >= self.levels

    def take(self, rows: Array | slice | list[int]) -> "Strata":
        return replace(self, codes=self.codes[rows])

    def totals(self, counts: Array | None) -> Array:
        """(T)."""
        return np.bincount(self.codes, counts, self.count)

    def pooled(self) -> "Strata":
        """With all the levels made one."""
        return Strata(np.maximum(self.codes - self.levels + 1, 0), 1, self.anchors)


def by_stratum(responsibilities: Array, codes: Array, count: int) -> Array:
    """Sums (S, C, B) over the rows of each stratum, as (S, T, C)."""
    s, c, _ = responsibilities.shape
    cells = np.arange(s * c)[:, None] * count + codes
    return np.bincount(cells.ravel(), responsibilities.ravel(), s * c * count).reshape(s, c, count).mT


@dataclass(frozen=True, eq=False)
class Roles:
    """It is false if it has nothing."""

    errors: Array | None = None  # (D, N): each value's SD, in the recorded units; 0 in a column that has none
    adjusters: Array | None = None  # (P, N), centred. The components' means move with them
    own_slopes: bool = False  # each component has its own, and not those of all
    move_the_shares: bool = False  # the adjusters do that too
    cells: Mapping[Any, Array] = field(default_factory=dict)  # (..., N), for each CellTerm

    def __bool__(self) -> bool:
        return bool(self.move_the_values or self.cells)

    @property
    def move_the_values(self) -> bool:
        """Whether a component's density at a row depends on more than the row's values."""
        return self.errors is not None or self.adjusters is not None

    @property
    def subjects(self) -> Any:
        """The term of their repeated measurements, if the rows are subjects."""
        return next((term for term in self.cells if term.holds_the_measurements), None)

    @property
    def have_one_border(self) -> bool:
        """Whether the same adjusted values get the same label in every row."""
        return self.errors is None and not (self.own_slopes or self.move_the_shares or self.cells)

    @property
    def arrays(self) -> list[Array]:
        """Each as (..., N)."""
        return [array for array in (self.errors, self.adjusters, *self.cells.values()) if array is not None]

    def taken(self, take: Callable[[Array], Array]) -> "Roles":
        """With the rows that `take` picks from the last axis."""
        if not self:
            return self
        errors, adjusters = (None if array is None else take(array) for array in (self.errors, self.adjusters))
        cells = {term: take(own) for term, own in self.cells.items()}
        return replace(self, errors=errors, adjusters=adjusters, cells=cells)

    def in_order(self, columns: Array) -> "Roles":
        cells = {term: term.in_order(own, columns) for term, own in self.cells.items()}
        return self if self.errors is None else replace(self, errors=self.errors[columns], cells=cells)
