"""Which rows and columns of a table are fitted, and on what scale."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.messages import UserError, tr
from gmm_studio.study.recipe.cells import CellRules, Number

EMPTY_CELL = ""  # among a filter's values, it stands for an empty cell
OPEN_END = 1e100  # of a range; no cell is larger, and JSON has no infinity
MOST_NAMED = 6  # values in a filter's description

Values = frozenset[tuple[str, str]]
Ranges = frozenset[tuple[str, Number, Number]]
MOST_FITTED_COLUMNS = 200
MOST_ANSWERS = 20  # of one column of categories


@dataclass(frozen=True)
class Filters:
    """Each entry begins with its column's name. A row must pass in every column.

    In one column it passes if it has a value to keep or lies in a range, or the column has neither; and if it has no
    value to drop.
    """

    keep: Values = frozenset()
    drop: Values = frozenset()
    ranges: Ranges = frozenset()

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def columns(self) -> list[str]:
        return sorted({entry[0] for entries in vars(self).values() for entry in entries})

    def of_column(self, name: str) -> "Filters":
        return Filters(*(frozenset(entry for entry in entries if entry[0] == name) for entries in vars(self).values()))

    def with_column(self, name: str, own: "Filters") -> "Filters":
        """With `own` in place of this column's entries."""
        old = self.of_column(name)
        return replace(
            self,
            keep=self.keep - old.keep | own.keep,
            drop=self.drop - old.drop | own.drop,
            ranges=self.ranges - old.ranges | own.ranges,
        )

    def mask(self, table: Table) -> Array:
        """(rows): those that pass."""
        passing = np.ones(table.rows, bool)
        for name in self.columns:
            own = self.of_column(name)
            wanted = _having(table, name, own.keep)
            for _, low, high in own.ranges:
                wanted |= _within(table, name, low, high)
            if own.keep or own.ranges:
                passing &= wanted
            passing &= ~_having(table, name, own.drop)
        return passing

    def description(self, name: str) -> str:
        """Such as "site is north or east"."""
        own = self.of_column(name)
        wanted = [*_named(own.keep), *(_span(low, high) for _, low, high in sorted(own.ranges))]
        clauses = []
        if wanted:
            clauses.append(tr("{name} is {values}", name=name, values=tr(" or ").join(wanted)))
        if own.drop:
            clauses.append(tr("{name} is not {values}", name=name, values=tr(" or ").join(_named(own.drop))))
        return tr(", ").join(clauses)

    @property
    def descriptions(self) -> list[str]:
        return [*map(self.description, self.columns)]


def _having(table: Table, name: str, entries: Values) -> Array:
    found = np.zeros(table.rows, bool)
    if not entries:
        return found
    places = [-1 if value == EMPTY_CELL else table.level_of(name, value) for _, value in sorted(entries)]
    return np.isin(table.levels(name)[1], places)


def _within(table: Table, name: str, low: float, high: float) -> Array:
    """A cell that is an interval must lie wholly within."""
    if low > high:
        raise UserError("The range of {name} must run from the lower value to the higher.", name=name)
    values = table.numbers(name)
    bounds = table.column(name).bounds
    least, most = (
        (values, values) if bounds is None else np.where(np.isnan(bounds), values, bounds.clip(-OPEN_END, OPEN_END))
    )
    return (least >= low) & (most <= high)


def _named(entries: Values) -> list[str]:
    names = [value or tr("empty") for _, value in sorted(entries, key=lambda entry: (not entry[1], entry))]
    if len(names) <= MOST_NAMED:
        return names
    return [*names[: MOST_NAMED - 1], tr("{count} other values", count=len(names) - MOST_NAMED + 1)]


def _span(low: float, high: float) -> str:
    if low <= -OPEN_END:
        return tr("at most {value:.12g}", value=high)
    if high >= OPEN_END:
        return tr("at least {value:.12g}", value=low)
    return tr("from {low:.12g} to {high:.12g}", low=low, high=high)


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
    fixed_shares: bool = False  # the adjusters may not move them, even where that fits better
    roles: tuple[tuple[str, str], ...] = ()  # each a key of `preparation.terms.ROLES`, and a column
    exposure: str | None = None  # over which each row's events were counted
    poisson: bool = False  # or they are negative binomial
    subject: str | None = None  # rows that share its value belong to one group
    time: str | None = None
    curve: str = "line"
    kinds: frozenset[tuple[str, str]] = frozenset()  # those of `Questions.kinds` that are of adjusters
    as_written: frozenset[str] = frozenset()  # the columns of which nothing is decided or asked
    decided: frozenset[tuple[str, str, str]] = frozenset()  # the keys of the Decisions that have been taken

    def plus(self, part: "Choice") -> "Choice":
        """With all that another says."""
        return _joined(self, part, is_adding=True)

    def minus(self, part: "Choice") -> "Choice":
        return _joined(self, part, is_adding=False)

    @property
    def modelled(self) -> tuple[str, ...]:
        return (*self.columns, *self.adjust, *(name for _, name in self.roles))

    @property
    def read(self) -> tuple[str, ...]:
        """The columns whose cells the rules apply to."""
        return (
            *self.modelled,
            *sorted({source for _, source in self.errors}),
            *filter(None, [self.time, self.exposure]),
        )

    @property
    def named(self) -> list[str]:
        """Every column that has a role here. One column may hold the errors of several."""
        return [*self.read, *filter(None, [self.amounts, self.by, self.anchor, self.subject])]

    def tidied(self, kinds: Collection[tuple[str, str]]) -> "Choice":
        """Without what belonged to roles that columns have lost, and with the kinds that bear on the fit.

        What a column's cells mean stays, since they mean the same in any role.
        """
        return replace(
            self,
            rules=replace(self.rules, apart=self.rules.for_columns(self.columns).apart),
            errors=frozenset(pair for pair in self.errors if pair[0] in self.columns),
            exposure=self.exposure if self.columns_with("events") else None,
            poisson=self.poisson and bool(self.columns_with("events")),
            own_slopes=self.own_slopes and bool(self.adjust),
            fixed_shares=self.fixed_shares and bool(self.adjust),
            kinds=frozenset(pair for pair in kinds if pair[0] in self.adjust),
            **self.scale_fields({}),
        )

    def columns_with(self, role: str) -> tuple[str, ...]:
        return tuple(name for own, name in self.roles if own == role)

    @property
    def categories(self) -> tuple[str, ...]:
        return self.columns_with("categories")

    def roles_with(self, role: str, names: Collection[str]) -> tuple[tuple[str, str], ...]:
        """`roles`, with just these columns in this one."""
        pairs = *(pair for pair in self.roles if pair[0] != role), *((role, name) for name in names)
        return tuple(sorted(pairs, key=lambda pair: pair[0]))

    def role_fields(self, role: str, names: Collection[str]) -> dict[str, Any]:
        """The fields to change so that these columns have this role too, and are no measurements."""
        columns = tuple(name for name in self.columns if name not in names)
        roles = self.roles_with(role, dict.fromkeys((*self.columns_with(role), *names)))
        return {"columns": columns, "roles": roles, "each": False}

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
        fields += "errors", "errors_are", "adjust", "roles", "exposure", "subject", "time"
        return all(getattr(self, field) == getattr(other, field) for field in fields)


def _joined(whole: Any, part: Any, is_adding: bool) -> Any:
    """Of two Choices, or of any field of theirs."""
    if isinstance(part, Choice | CellRules | Filters):
        blank = vars(type(part)())
        said = {name: value for name, value in vars(part).items() if value != blank[name]}
        changes = {name: _joined(getattr(whole, name), value, is_adding) for name, value in said.items()}
        return replace(whole, **{name: blank[name] if value is None else value for name, value in changes.items()})
    if isinstance(part, frozenset):
        return whole | part if is_adding else whole - part
    if isinstance(part, tuple):
        return tuple(dict.fromkeys(whole + part)) if is_adding else tuple(entry for entry in whole if entry not in part)
    return part if is_adding else None if whole == part else whole
