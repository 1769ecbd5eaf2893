"""Which part of a table is fitted, and on what scale."""

import re
from collections.abc import Collection, Mapping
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
MOST_ANSWERS = 20  # of one column of categories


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
    errors: frozenset[tuple[str, str]] = frozenset()  # a fitted column, and the one that holds its errors
    errors_are: str = "sd"
    adjust: tuple[str, ...] = ()
    own_slopes: bool = False
    categories: tuple[str, ...] = ()
    kinds: frozenset[tuple[str, str]] = frozenset()  # those of `Questions.kinds` that are of adjusters

    @property
    def modelled(self) -> tuple[str, ...]:
        """The columns whose cells the rules apply to."""
        return (*self.columns, *self.adjust, *self.categories)

    @property
    def named(self) -> list[str]:
        """Every column that has a role here. One column may hold the errors of several."""
        others = self.amounts, self.by, self.anchor, *sorted({source for _, source in self.errors})
        return [*self.modelled, *filter(None, others)]

    def tidied(self, kinds: Collection[tuple[str, str]]) -> "Choice":
        """Without what was said of columns that have lost their roles, and with the kinds that bear on the fit."""
        return replace(
            self,
            rules=self.rules.for_columns(self.modelled),
            errors=frozenset(pair for pair in self.errors if pair[0] in self.columns),
            own_slopes=self.own_slopes and bool(self.adjust),
            kinds=frozenset(pair for pair in kinds if pair[0] in self.adjust),
            **self.scale_fields({}),
        )

    def as_categories(self, names: Collection[str]) -> dict[str, Any]:
        """The fields to change so that these columns are fitted as categories."""
        columns = tuple(name for name in self.columns if name not in names)
        return {"columns": columns, "categories": tuple(dict.fromkeys((*self.categories, *names))), "each": False}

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
        fields: tuple[str, ...] = "columns", "counts", "weights", "rules", "left_out", "only", "filters", "by", "anchor"
        fields += "errors", "errors_are", "adjust", "categories"
        return all(getattr(self, field) == getattr(other, field) for field in fields)


def errors_look_like(name: str) -> str:
    """What a column's name says that its errors are."""
    patterns = {"2sd": r"2\s*(σ|s(e|d|igma)?\b)", "percent": r"%|percent|pct", "variance": r"\bvar(iance)?\b"}
    return next(
        (kind for kind, pattern in patterns.items() if re.search(pattern, name.lower().replace("_", " "))), "sd"
    )


def answer_columns(table: Table, *taken: str | None) -> list[str]:
    """Those of words that could be fitted as categories, if there are enough for latent classes."""
    most = min(MOST_ANSWERS, table.data_rows / 4)
    texts = [one.name for one in table.columns if one.kind is Kind.TEXT and one.name not in taken]
    found = [name for name in texts if 1 < table.count_different(name, 10_000) <= most]
    return found if len(found) > 1 else []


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
        if choice.categories:  # there is something to fit already
            columns = tuple(name for name in columns if table.column(name).kind is Kind.NUMBER)
        series = {name for name in columns if choice.rules.step_of(table, name) != 1}  # its steps are even on a log
        return replace(choice, columns=columns, logs=choice.logs | (series - choice.powers - choice.asinhs))
    if choice.amounts:
        return replace(choice, columns=(found.values,))
    if found.are_counts:
        return replace(choice, columns=(found.values,), counts=found.amounts)
    return replace(choice, columns=(found.values,), weights=found.amounts)
