"""Which part of a table is fitted, and on what scale."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.frequencies import frequencies_in
from gmm_studio.data.stacking import class_column
from gmm_studio.data.table import Kind, Table
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.filters import Filters

MOST_FITTED_COLUMNS = 200
FEWEST_VALUES = 3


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
    weights: str | None = None  # like `counts`, but they need not be whole, and only their ratios matter
    rules: CellRules = CellRules()
    filters: Filters = Filters()
    by: str | None = None  # the column whose levels split the rows
    separately: bool = False  # each level has components of its own, and not only shares
    each: bool = False  # each column is a fit of its own
    anchor: str | None = None  # the column whose filled cells name their rows' groups

    @property
    def splits_shares(self) -> bool:
        return bool(self.by and not self.separately)

    @property
    def splits_components(self) -> bool:
        return bool(self.by and self.separately)

    @property
    def is_series(self) -> bool:
        """Whether it takes several fits."""
        return self.each or self.splits_components

    @property
    def all_filters(self) -> Filters:
        """With `only` among them, for saying which rows are used."""
        return replace(self.filters, keep=self.filters.keep | {self.only}) if self.only else self.filters

    def filter_fields(self, name: str, own: Filters) -> dict[str, Any]:
        """The fields to change so that a column has just this filter."""
        return {"only": None, "filters": self.all_filters.with_column(name, own)}

    @property
    def amounts(self) -> str | None:
        """The column of counts or of weights. There is never both."""
        return self.counts or self.weights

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
        fields = "columns", "counts", "weights", "rules", "left_out", "only", "filters", "by", "anchor"
        return all(getattr(self, field) == getattr(other, field) for field in fields)


def default_columns(table: Table, *taken: str | None) -> tuple[str, ...]:
    """The measurements. Classes, answers or positions are used only if there is none, and the rest only if alone.

    A few numbers beside a long table are notes.
    """
    free = [column for column in table.columns if column.values is not None and column.name not in taken]
    counts = {column.name: table.data_rows - column.missing for column in free}
    fewest = 1 if max(counts.values(), default=0) < 10 * FEWEST_VALUES else FEWEST_VALUES
    shown = [one for one in free if not one.hidden and one.reason != "sparse" and counts[one.name] >= fewest]
    for kind in (Kind.NUMBER, Kind.CLASSES, Kind.ANSWER, Kind.POSITION):
        if names := tuple(column.name for column in shown if column.kind is kind):
            return names
    is_alone = len(table.columns) - sum(map(bool, taken)) == 1 or [one.reason for one in free] == ["clock"]
    return (free[0].name,) if free and is_alone else ()


def with_default_columns(choice: Choice, table: Table, *taken: str | None) -> Choice:
    """An evident frequency table is taken as one, and so is one that was stacked."""
    if table.asked.stack:
        value = table.columns[-1].name
        if choice.amounts in (None, value) and (classes := class_column(table)):
            return replace(choice, columns=(classes,), counts=None if choice.weights else value)
        if not choice.amounts:
            return replace(choice, columns=(value,))
    found = frequencies_in(table)
    if not found or {found.values, found.amounts} & set(taken) or choice.amounts not in (None, found.amounts):
        columns = default_columns(table, choice.amounts, *taken)
        series = {name for name in columns if choice.rules.step_of(table, name) != 1}  # its steps are even on a log
        return replace(choice, columns=columns, logs=choice.logs | (series - choice.powers - choice.asinhs))
    if choice.amounts:
        return replace(choice, columns=(found.values,))
    if found.are_counts:
        return replace(choice, columns=(found.values,), counts=found.amounts)
    return replace(choice, columns=(found.values,), weights=found.amounts)
