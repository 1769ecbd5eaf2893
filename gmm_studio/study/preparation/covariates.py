"""Columns of levels or numbers that enter a fit: as the engine's strata, or in a regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.columns import natural_order
from gmm_studio.data.table import Column, Kind, Table, folded
from gmm_studio.messages import UserError
from gmm_studio.mixture import Strata
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import Choice

MOST_LEVELS = 200
NO_LEVEL = "(empty)"  # the level of rows whose cell is empty. Scripts read it, so it is not translated
MOST_ENTRIES = 60  # numbers and indicators together


def coded(table: Table, name: str) -> tuple[list[str], Array]:
    """A column's values, and each row's place among them or −1. It must have few enough to be groups or levels."""
    if table.count_different(name, 100_000) <= 2 * MOST_LEVELS:
        levels, codes = table.levels(name)
        if 0 < len(levels) <= MOST_LEVELS:
            return levels, codes
    raise UserError(
        "{name} cannot hold groups: it needs from 1 to {most} different values.", name=name, most=MOST_LEVELS
    )


def levels_among(table: Table, name: str, rows: Array) -> tuple[list[str], Array]:
    """The levels that these rows (N) have, in their natural order, and each row's place among them (N)."""
    levels, codes = coded(table, name)
    codes = codes[rows]
    order = natural_order(levels, codes)
    places = np.full(len(levels) + 1, len(order))  # the last is for −1
    places[order] = np.arange(len(order))
    names = [levels[place] for place in order]
    return [*names, NO_LEVEL] if (codes < 0).any() else names, places[codes]


def are_controls(table: Table, choice: Choice, rows: Array) -> Array:
    """(N), of these rows."""
    return coded(table, choice.anchor)[1][rows] >= 0 if choice.anchor else np.zeros(len(rows), bool)


@dataclass(frozen=True, eq=False)
class Conditions:
    """The names of the strata."""

    levels: tuple[str, ...] = ()  # empty without a split
    anchors: tuple[str, ...] = ()


NO_CONDITIONS = Conditions()


def conditions_of(
    table: Table, choice: Choice, rows: Array, saved: Conditions = NO_CONDITIONS
) -> tuple[Conditions, Strata | None]:
    """Of the fitted rows. A control's own level does not matter. `saved` gives the order that a project had."""
    if not (choice.splits_shares or choice.anchor):
        return Conditions(), None
    is_control = are_controls(table, choice, rows)
    if is_control.all():
        raise UserError(
            "Every row has a group in {name}, so none is left to estimate the shares from.", name=choice.anchor
        )
    codes = np.zeros(len(rows), np.int16)
    levels: list[str] = []
    anchors: list[str] = []
    if choice.by and choice.splits_shares:
        levels, codes[~is_control] = _in_order(*levels_among(table, choice.by, rows[~is_control]), saved.levels)
    count = max(len(levels), 1)
    if choice.anchor and is_control.any():
        anchors, own = _in_order(*levels_among(table, choice.anchor, rows[is_control]), saved.anchors)
        codes[is_control] = count + own
    return Conditions(tuple(levels), tuple(anchors)), Strata(codes, count, len(anchors))


def _in_order(names: list[str], codes: Array, order: tuple[str, ...]) -> tuple[list[str], Array]:
    """Raises ValueError if the order lacks one of the names."""
    if not order:
        return names, codes
    alike = [*map(folded, order)]
    return list(order), np.array([order.index(name) if name in order else alike.index(folded(name)) for name in names])[
        codes
    ]


@dataclass(frozen=True)
class Covariate:
    """The field names are also the keys of a model file."""

    name: str
    levels: tuple[str, ...]  # empty for numbers
    centres: tuple[float, ...]  # the mean of each of its entries, over the rows that were fitted

    def entries(self, table: Table, rules: CellRules, rows: Array) -> Array:
        """(entries, N), centred."""
        if not self.levels:
            return rules.numbers(table, self.name)[None, rows] - self.centres[0]
        codes = codes_in(table, rules, self.name, self.levels, rows)
        return (codes == np.arange(1, len(self.levels))[:, None]) - np.array(self.centres)[:, None]


def has_levels(column: Column) -> bool:
    return column.values is None or column.kind is Kind.ANSWER


def filled_rows(table: Table, rules: CellRules, name: str, as_levels: bool) -> Array:
    """(rows): those that have a level, or a number, that is no code for missing."""
    column = table.column(name)
    if not as_levels:
        return ~np.isnan(rules.numbers(table, name))
    has_level = table.written_levels(name)[1] >= 0
    if has_level.any():  # a batch of new rows may leave a question out
        coded(table, name)
    if column.values is None:
        return has_level
    return has_level & (np.isnan(column.values) | ~np.isnan(rules.numbers(table, name)))


def codes_in(table: Table, rules: CellRules, name: str, levels: Sequence[str], rows: Array) -> Array:
    """Each row's place (N) among these levels, or −1. Capitals matter only where they tell two levels apart."""
    own, codes = table.written_levels(name)
    codes = np.where(filled_rows(table, rules, name, as_levels=True), codes, -1)[rows]
    places = {folded(level).casefold(): place for place, level in enumerate(levels)}
    found = np.array(
        [levels.index(level) if level in levels else places.get(folded(level).casefold(), -1) for level in own] + [-1]
    )
    if (unknown := (codes >= 0) & (found[codes] < 0)).any():
        raise UserError(
            "The model knows no “{value}” in {name}. It knows: {levels}.",
            value=own[codes[unknown][0]],
            name=name,
            levels=", ".join(levels),
        )
    return found[codes]


def covariates_of(
    table: Table, rules: CellRules, columns: Sequence[Column], rows: Array, counts: Array
) -> list[Covariate]:
    """For rows (N) that have every one of them."""
    found: list[Covariate] = []
    for column in columns:
        name = column.name
        if column.kind is not Kind.CLASSES and rules.has_limits(table, name) and not has_levels(column):
            raise UserError("{name} has cells that are limits, which have no mean.", name=name)
        levels = tuple(levels_among(table, name, rows)[0]) if has_levels(column) else ()
        entries = Covariate(name, levels, (0.0,) * max(len(levels) - 1, not levels)).entries(table, rules, rows)
        if not len(entries) or not np.ptp(entries):
            raise UserError("{name} has the same value in every row, so it explains nothing.", name=name)
        found.append(Covariate(name, levels, tuple(np.average(entries, 1, counts).tolist())))
        _check_independent(found, table, rules, rows[:: max(len(rows) // 200_000, 1)])
    return found


def _check_independent(covariates: list[Covariate], table: Table, rules: CellRules, rows: Array) -> None:
    name = covariates[-1].name
    if spans_of(covariates)[-1].stop > MOST_ENTRIES:
        raise UserError(
            "With {name} there are over {most} numbers and levels to allow for.", name=name, most=MOST_ENTRIES
        )
    entries = entries_of(covariates, table, rules, rows)
    scaled = entries / np.linalg.norm(entries, axis=1, keepdims=True)
    if np.linalg.eigvalsh(scaled @ scaled.T)[0] < 1e-9:
        others = ", ".join(covariate.name for covariate in covariates[:-1])
        raise UserError(
            "{name} follows from {others}, so their effects cannot be told apart.", name=name, others=others
        )


def entries_of(covariates: Sequence[Covariate], table: Table, rules: CellRules, rows: Array) -> Array:
    """(P, N)."""
    return np.vstack([covariate.entries(table, rules, rows) for covariate in covariates])


def spans_of(covariates: Sequence[Covariate], first: int = 0) -> list[slice]:
    """Where each one's entries lie among all of them."""
    return [
        slice(*ends)
        for ends in pairwise(accumulate((len(covariate.centres) for covariate in covariates), initial=first))
    ]
