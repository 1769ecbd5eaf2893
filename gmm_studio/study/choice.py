"""Which part of a table is fitted, and on what scale."""

from dataclasses import dataclass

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
    columns: tuple[str, ...] = ()
    logs: frozenset[str] = frozenset()
    standardize: bool = False
    counts: str | None = None
    left_out: RowSet = RowSet()
    only: tuple[str, str] | None = None  # keep the rows in which this column has this value


def default_columns(table: Table, *taken: str | None) -> tuple[str, ...]:
    """The measurements. Columns that look like ids or dates are used only if there is nothing else."""
    free = [column for column in table.columns if column.values is not None and column.name not in taken]
    measured = [column for column in free if column.kind is Kind.NUMBER]
    return tuple(
        column.name for column in measured or (free if len(table.columns) - sum(map(bool, taken)) == 1 else [])
    )
