"""The levels of a split and the controls, from a table's columns to the engine's strata."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.ordering import natural_order
from gmm_studio.data.table import Table, folded
from gmm_studio.messages import UserError
from gmm_studio.mixture import Strata
from gmm_studio.study.recipe.choice import Choice

MOST_LEVELS = 200
NO_LEVEL = "(empty)"  # the level of rows whose cell is empty. Scripts read it, so it is not translated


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
