"""What some values mean: a limit, a missing value, another unit, a group, or a turn of a circle."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from gmm_studio.arrays import Array
from gmm_studio.data.intervals import as_steps
from gmm_studio.data.table import Table
from gmm_studio.data.units import MOST_UNITS, power_between
from gmm_studio.messages import UserError

Number = Annotated[float, Meta(ge=-1e100, le=1e100)]
ColumnValues = frozenset[tuple[str, Number]]
Words = frozenset[tuple[str, str, Literal["below", "above", "missing"]]]
Steps = frozenset[tuple[str, Annotated[float, Meta(ge=0.001, le=1000)]]]
Wraps = frozenset[tuple[str, Annotated[float, Meta(gt=0, le=1e100)], Number]]
Marks = frozenset[tuple[str, str, str, Literal["below", "above"]]]
Units = frozenset[tuple[str, str, str]]


@dataclass(frozen=True)
class CellRules:
    """Each entry but those of `missing` begins with its column's name. The field names are also a model file's keys."""

    missing: frozenset[Number] = frozenset()
    missing_in: ColumnValues = frozenset()
    lower_limits: ColumnValues = frozenset()
    upper_limits: ColumnValues = frozenset()
    apart: ColumnValues = frozenset()
    wraps: Wraps = frozenset()  # a full turn, and the place at which the circle is cut
    words: Words = frozenset()  # a text among the numbers, and the limit that it lies past
    steps: Steps = frozenset()  # the ratio of a step's far end to its recorded value; 1 takes the numbers as exact
    marks: Marks = frozenset()  # another column, the text in it that makes a value a limit, and on which side
    negative_limits: frozenset[tuple[str]] = frozenset()  # −5 stands for <5
    units: Units = frozenset()  # the column of each value's unit, and the unit that all are put into

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def _by_column(self) -> dict[str, frozenset[Any]]:
        return {field: entries for field, entries in vars(self).items() if field != "missing"}

    @property
    def columns(self) -> set[str]:
        return {entry[0] for entries in self._by_column.values() for entry in entries}

    @property
    def sources(self) -> list[str]:
        """The columns that say what other columns' cells mean."""
        return sorted({entry[1] for entry in (*self.marks, *self.units)})

    def for_columns(self, names: Collection[str]) -> "CellRules":
        kept = {
            field: frozenset(entry for entry in entries if entry[0] in names)
            for field, entries in self._by_column.items()
        }
        return replace(self, **kept)

    def plus(self, field: str, *entries: tuple[Any, ...]) -> "CellRules":
        """A column has only one limit on each side, one cut and one ratio."""
        earlier = getattr(self, field)
        if field in ("lower_limits", "upper_limits", "wraps", "steps"):
            earlier = {decision for decision in earlier if decision[0] not in {entry[0] for entry in entries}}
        changes: dict[str, Any] = {field: frozenset({*earlier, *entries})}
        return replace(self, **changes)

    def limits_of(self, name: str) -> dict[str, float]:
        """By what a word that lies past it means."""
        sides = {"below": self.lower_limits, "above": self.upper_limits}
        return {side: limit for side, entries in sides.items() for limit in _of(entries, name)}

    def speaks_of(self, name: str, value: float) -> bool:
        """Whether this value of a column is anything but the number that it seems."""
        limits = self.limits_of(name)
        is_past_a_limit = not limits.get("below", -np.inf) < value < limits.get("above", np.inf)
        is_named = value in (*self.missing, *_of(self.missing_in | self.apart, name))
        return is_named or is_past_a_limit or (value < 0 and (name,) in self.negative_limits)

    def meanings(self, table: Table, name: str) -> dict[str, str]:
        """Of a column's words: as the user has said, or else as they seem, once the limit that they need is given."""
        limits = self.limits_of(name)
        the_only = next(iter(limits)) if len(limits) == 1 else ""
        seeming = {word: the_only if side == "either" else side for word, side in table.column(name).words}
        said = {word: meaning for column, word, meaning in sorted(self.words) if column == name}
        return {word: side for word, side in seeming.items() if side in limits} | said

    def step_of(self, name: str) -> float:
        """The ratio of a column's dilution series; 1 if it is not one."""
        return next(iter(_of(self.steps, name)), 1)

    def has_limits(self, table: Table, name: str) -> bool:
        """Whether some cells have no number of their own, as <5 and <LOD have not."""
        own = self.for_columns([name])
        has_words = {*own.meanings(table, name).values()} - {"missing"}
        return bool(has_words or own.marks or own.negative_limits) or table.column(name).bounds is not None

    def has_intervals(self, table: Table, name: str) -> bool:
        """Once it is fitted."""
        return bool(self.limits_of(name)) or self.step_of(name) != 1 or self.has_limits(table, name)

    def spelt_out(self, table: Table, names: Collection[str]) -> "CellRules":
        """With what each word of these columns is taken for, so that another table is taken in the same way."""
        words = {(name, word, meaning) for name in names for word, meaning in self.meanings(table, name).items()}
        return self.plus("words", *words)

    def numbers(self, table: Table, name: str) -> Array:
        """A column's numbers (N), without the codes for missing. A value that lies past a limit has that limit."""
        return self.cells(table, name)[0]

    def cells(self, table: Table, name: str) -> tuple[Array, Array | None]:
        """The numbers (N), and the ends (2, N) of the cells that are written or marked as intervals."""
        values = table.numbers(name)
        ends = table.column(name).bounds
        own = self.for_columns([name])
        if codes := {*own.missing, *_of(own.missing_in, name)} - {*_of(own.apart, name)}:
            values = np.where(np.isin(values, [*codes]) & _are_exact(table, name), np.nan, values)
        if own.negative_limits:
            ends = _as_limits(-values, ends, values < 0, "below")
            values = np.abs(values)
        for _, source, text, side in sorted(own.marks):
            ends = _as_limits(values, ends, table.has_word(source, text) & ~np.isnan(values), side)
        for _, source, unit in own.units:
            factors = _factors(table, source, unit)
            values = values * factors
            ends = None if ends is None else ends * factors
        limits = own.limits_of(name)
        for word, meaning in own.meanings(table, name).items():
            if meaning in limits:
                values = np.where(table.has_word(name, word) & np.isnan(values), limits[meaning], values)
        return values, ends


def _as_limits(limits: Array, ends: Array | None, rows: Array, side: str) -> Array:
    """The ends (2, N), with the cells of these rows (a mask) lying past their limits (N)."""
    beyond = np.full(len(limits), np.inf)
    own = (-beyond, limits) if side == "below" else (limits, beyond)
    return np.where(rows, own, np.nan if ends is None else ends)


def _factors(table: Table, source: str, unit: str) -> Array:
    """(N): what puts each row's value into this unit. One in a unit of another kind stays as it is."""
    factors = np.ones(table.rows)
    for written in table.commonest_in(source, MOST_UNITS):
        factors[table.has_word(source, written)] = 10.0 ** (power_between(written, unit) or 0)
    return factors


def check_words(rules: CellRules) -> None:
    for name, word, meaning in sorted(rules.words):
        if meaning != "missing" and meaning not in rules.limits_of(name):
            raise UserError("“{word}” lies past a limit of {name}, so give that limit too.", word=word, name=name)


def _of(entries: ColumnValues, name: str) -> list[float]:
    return [value for column, value in entries if column == name]


def _are_exact(table: Table, name: str) -> Any:
    bounds = table.column(name).bounds
    return True if bounds is None else np.isnan(bounds[0])


@dataclass(frozen=True, eq=False)
class ApartGroup:
    """The rows that have one value in one column. No component is fitted to them."""

    column: str
    value: float
    rows: Array

    @property
    def name(self) -> str:
        return f"{self.column} = {self.value:.12g}"


def set_apart(table: Table, rules: CellRules, used: Array) -> tuple[tuple[ApartGroup, ...], Array]:
    """The groups among the rows that are used (a mask), and the mask of the rest."""
    groups = []
    for name, value in sorted(rules.apart):
        own = used & (rules.numbers(table, name) == value) & _are_exact(table, name)
        groups.append(ApartGroup(name, value, np.flatnonzero(own)))
        used = used & ~own
    return tuple(groups), used


def rows_with_numbers(table: Table, columns: tuple[str, ...], rules: CellRules, used: Array) -> Array:
    """Of the rows that are used (a mask), those that have a number in any of the columns."""
    filled = np.zeros(table.rows, bool)
    for name in columns:
        filled |= ~np.isnan(rules.numbers(table, name))
    return np.flatnonzero(used & filled)


def cells_of(table: Table, columns: tuple[str, ...], rules: CellRules, rows: Array) -> tuple[Array, Array | None]:
    """The values (D, N) as recorded, and the bounds (2, D, N) if any cell is an interval."""
    values = np.empty((len(columns), len(rows)))
    bounds = None
    for place, (name, own) in enumerate(zip(columns, values)):
        numbers, written = rules.cells(table, name)
        np.take(numbers, rows, out=own, mode="clip")
        ends = None if written is None else written[:, rows]
        for side, limit in rules.limits_of(name).items():
            ends = _with_limit(own, ends, limit, is_upper=side == "above")
        if (ratio := rules.step_of(name)) != 1:
            ends = as_steps(own, np.full((2, len(own)), np.nan) if ends is None else ends, ratio)
        for turn, cut in (entry[1:] for entry in rules.wraps if entry[0] == name):
            shifts = np.where(own < cut, turn, 0)
            own += shifts
            ends = None if ends is None else ends + shifts
        if ends is not None and not np.isnan(ends).all():
            bounds = np.full((2, *values.shape), np.nan) if bounds is None else bounds
            bounds[:, place] = ends
    return values, bounds


def _with_limit(values: Array, ends: Array | None, limit: float, is_upper: bool) -> Array:
    """The ends (2, N) with each number at or past the limit made an interval. Its value moves to the limit."""
    ends = np.full((2, len(values)), np.nan) if ends is None else ends
    past = np.isnan(ends[0]) & (values >= limit if is_upper else values <= limit)
    values[past] = limit
    ends[:, past] = [[limit], [np.inf]] if is_upper else [[-np.inf], [limit]]
    return ends
