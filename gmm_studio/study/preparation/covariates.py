"""Columns that enter a regression: as their numbers, or as an indicator for each level but the first."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Column, Kind, Table, folded
from gmm_studio.messages import UserError
from gmm_studio.study.preparation.conditions import coded, levels_among
from gmm_studio.study.recipe.cells import CellRules

MOST_ENTRIES = 60  # numbers and indicators together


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
