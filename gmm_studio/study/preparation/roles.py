"""From the columns that hold errors, adjusters and categories to the engine's roles."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Column, Table
from gmm_studio.messages import Message, UserError
from gmm_studio.mixture import Answers, Events, Roles
from gmm_studio.study.notice import Fix, FixableError
from gmm_studio.study.preparation.covariates import (
    Covariate,
    covariates_of,
    entries_of,
    filled_rows,
    has_levels,
)
from gmm_studio.study.preparation.terms import ROLES, TermColumns
from gmm_studio.study.recipe.cells import rows_with_numbers
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.questions import Questions

MOST_COEFFICIENTS = 300  # of one component


class Question(NamedTuple):
    """A column of categories, and its answers in order."""

    name: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Design:
    """What the fitted rows settled, and any other table must follow."""

    adjusters: tuple[Covariate, ...] = ()
    terms: tuple[TermColumns, ...] = ()
    time_centre: float = 0.0  # at which a subject's level is given

    @property
    def questions(self) -> list[Question]:
        return [Question(*pair) for columns in self.terms for pair in zip(columns.names, columns.levels)]

    @property
    def events(self) -> TermColumns | None:
        return next((columns for columns in self.terms if isinstance(columns.term, Events)), None)

    @property
    def answers(self) -> Answers | None:
        return next((columns.term for columns in self.terms if isinstance(columns.term, Answers)), None)


NO_DESIGN = Design()


def _adjusters(table: Table, choice: Choice) -> list[Column]:
    return [Questions(kinds=choice.kinds).column(table, name) for name in choice.adjust]


def usable_rows(
    table: Table, choice: Choice, columns: tuple[str, ...], used: Array, design: Design | None = None
) -> Array:
    """Of the rows that are used (a mask), those with a number or an answer to fit, and with every adjuster."""
    are_levels = (
        [bool(adjuster.levels) for adjuster in design.adjusters]
        if design
        else map(has_levels, _adjusters(table, choice))
    )
    for name, as_levels in zip(choice.adjust, are_levels):
        used = used & filled_rows(table, choice.rules, name, as_levels)
    for name in filter(None, [choice.subject, choice.time]):
        used = used & (
            table.levels(name)[1] >= 0 if name == choice.subject else filled_rows(table, choice.rules, name, False)
        )
    rows = rows_with_numbers(table, columns, choice.rules, used)
    for role, name in choice.roles:
        rows = np.union1d(rows, np.flatnonzero(used & ROLES[role].filled(table, choice, name)))
    return rows


def design_of(table: Table, choice: Choice, rows: Array, counts: Array) -> Design:
    named = {key: choice.columns_with(key) for key in ROLES}
    terms = tuple(ROLES[key].settled(table, choice, names, rows) for key, names in named.items() if names)
    adjusters = covariates_of(table, choice.rules, _adjusters(table, choice), rows, counts)
    if len(choice.columns) * (1 + sum(len(adjuster.centres) for adjuster in adjusters)) > MOST_COEFFICIENTS:
        raise UserError("So many columns cannot be adjusted at once. Fit each on its own, or fewer of them.")
    centre = float(choice.rules.numbers(table, choice.time)[rows].mean()) if choice.time else 0.0
    return Design(tuple(adjusters), terms, centre)


def roles_of(table: Table, choice: Choice, design: Design, columns: tuple[str, ...], rows: Array) -> Roles:
    roles = Roles()
    if dict(choice.errors).keys() & set(columns):
        roles = replace(roles, errors=np.array([_errors(table, choice, name, rows) for name in columns]))
    if design.adjusters:
        entries = entries_of(design.adjusters, table, choice.rules, rows)
        roles = replace(roles, adjusters=entries, own_slopes=choice.own_slopes)
    return replace(roles, cells={own.term: ROLES[own.role].cells(table, choice, own, rows) for own in design.terms})


def _errors(table: Table, choice: Choice, name: str, rows: Array) -> Array:
    """(N): SDs in the column's units. An empty cell gets the usual one, in case a search fills it in."""
    if not (source := dict(choice.errors).get(name)):
        return np.zeros(len(rows))
    values = choice.rules.numbers(table, name)[rows]
    given = choice.rules.numbers(table, source)[rows]
    is_filled = ~np.isnan(values)
    if (wrong := rows[is_filled & ~(given >= 0)]).size:
        raise FixableError(
            "An error must be a number of 0 or more, but row {row} of {name} holds “{value}”.",
            Fix(Message("Leave those rows out"), choice={"left_out": choice.left_out.plus(wrong)}),
            name=source,
            row=table.first_row + int(wrong[0]),
            value=table.cell(source, int(wrong[0])).strip(),
        )
    given = np.where(is_filled, given, np.nan)
    as_sds = {"sd": given, "2sd": given / 2, "percent": np.abs(values) * given / 100, "variance": np.sqrt(given)}
    errors = as_sds[choice.errors_are]
    return np.where(is_filled, errors, np.median(errors[is_filled]) if is_filled.any() else 0)
