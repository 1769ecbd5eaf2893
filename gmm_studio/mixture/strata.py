"""Rows that do not all have the same shares: the levels of a split, and rows whose group is known."""

from dataclasses import dataclass, replace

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
