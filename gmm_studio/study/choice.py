"""Which part of a table is fitted, and on what scale."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gmm_studio.data.table import Array, Kind, Table

MOST_FITTED_COLUMNS = 200


@dataclass(frozen=True)
class RowSet:
    """Rows of a table, as a value that is cheap to keep and to compare."""

    packed: bytes = b""

    @staticmethod
    def of(rows: Array) -> "RowSet":
        return RowSet(np.flatnonzero(np.bincount(np.asarray(rows, np.int64))).astype(np.int32).tobytes())

    @property
    def rows(self) -> Array:
        return np.frombuffer(self.packed, np.int32)

    def __len__(self) -> int:
        return len(self.packed) // 4

    def plus(self, rows: Array) -> "RowSet":
        return RowSet.of(np.concatenate([self.rows, rows]))

    def minus(self, rows: Array) -> "RowSet":
        return RowSet.of(self.rows[~np.isin(self.rows, rows)])


@dataclass(frozen=True)
class Choice:
    """The rows and columns to fit, and each column's scale. A column has at most one of the three scales."""

    columns: tuple[str, ...] = ()
    logs: frozenset[str] = frozenset()
    standardize: bool = False
    counts: str | None = None
    left_out: RowSet = RowSet()
    only: tuple[str, str] | None = None  # keep the rows in which this column has this value
    powers: frozenset[str] = frozenset()
    asinhs: frozenset[str] = frozenset()
    cofactor: float | None = None  # of asinh; None has it fitted

    @property
    def space(self) -> tuple[tuple[str, str], ...]:
        """Each column with its scale. A mixture means nothing in another space."""
        return tuple((name, self.scale_of(name)) for name in self.columns)

    def scale_of(self, name: str) -> str:
        """A key of SCALE_TITLES."""
        scales = {"log": self.logs, "power": self.powers, "asinh": self.asinhs}
        return next((scale for scale, names in scales.items() if name in names), "none")

    def scale_fields(self, scales: Mapping[str, str]) -> dict[str, Any]:
        """The fields to change so that these columns have these scales."""
        wanted = dict(self.space) | dict(scales)
        fields = {"logs": "log", "powers": "power", "asinhs": "asinh"}
        return {
            field: frozenset(name for name in self.columns if wanted[name] == scale) for field, scale in fields.items()
        }

    def has_same_rows(self, other: "Choice") -> bool:
        """Whether it differs at most in its scales, so that likelihoods of the recorded values can be compared."""
        return all(getattr(self, field) == getattr(other, field) for field in ("columns", "counts", "left_out", "only"))


def default_columns(table: Table, *taken: str | None) -> tuple[str, ...]:
    """The measurements. Columns that look like ids or dates are used only if there is nothing else."""
    free = [column for column in table.columns if column.values is not None and column.name not in taken]
    measured = [column for column in free if column.kind is Kind.NUMBER]
    return tuple(
        column.name for column in measured or (free if len(table.columns) - sum(map(bool, taken)) == 1 else [])
    )
