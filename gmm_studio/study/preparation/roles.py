"""From the columns that hold errors, adjusters, categories and subjects to the engine's roles."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Column, Table
from gmm_studio.messages import Message, UserError
from gmm_studio.mixture import Answers, Events, Observations, Roles, Subjects, Transform, observe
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
from gmm_studio.study.recipe.settings import Questions

MOST_COEFFICIENTS = 300  # of one component
MOST_OF_A_SUBJECT = 24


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


def degree_of(choice: Choice) -> int:
    if not choice.time:
        return 0
    return 2 if choice.curve == "parabola" else 1


def varies_within(codes: Array, owners: Array) -> Array:
    """(rows): where a column's codes (rows) differ from those in the first row of the same subject (rows)."""
    _, firsts, places = np.unique(owners, return_index=True, return_inverse=True)
    return codes != codes[firsts][places]


@dataclass(frozen=True, eq=False)
class Visits:
    """The fitted rows, as those of subjects. The subjects are in the order of their first rows."""

    owners: Array  # (rows): each one's subject
    firsts: Array  # (N): each subject's first, among the fitted rows
    times: Array  # (rows), from the centre
    degree: int

    @staticmethod
    def of(table: Table, choice: Choice, rows: Array, centre: float) -> "Visits":
        assert choice.subject
        _, firsts, places = np.unique(table.levels(choice.subject)[1][rows], return_index=True, return_inverse=True)
        times = choice.rules.numbers(table, choice.time)[rows] - centre if choice.time else np.zeros(len(rows))
        return Visits(np.argsort(np.argsort(firsts))[places], np.sort(firsts), times, degree_of(choice))

    def design(self, times: Array) -> Array:
        """(P, B), at these times from the centre."""
        return times ** np.arange(self.degree + 1)[:, None]

    def names(self, columns: tuple[str, ...], time: str | None) -> tuple[str, ...]:
        """Of the coefficients. The level has the column's own."""
        return tuple(name + unit for name in columns for unit in ("", f" / {time}", f" / {time}²")[: self.degree + 1])

    def observations(self, rows: Observations) -> Observations:
        """A level keeps its column's scale, and so is shown in the column's units."""
        if rows.d * (self.degree + 1) > MOST_OF_A_SUBJECT:
            raise UserError(
                "A subject can have at most {most} levels and slopes. Fit fewer columns.", most=MOST_OF_A_SUBJECT
            )
        term = Subjects(f"{rows.d},{self.degree + 1}")
        cells = term.encoded(rows, self.design(self.times), self.owners)
        values, errors = term.stand_ins(cells)
        transforms = tuple(scale for own in rows.transforms for scale in (own, *[Transform()] * self.degree))
        recorded = np.array([transform.inverse(own) for transform, own in zip(transforms, values)])
        slopes = np.array([transform.slope_at(own) for transform, own in zip(transforms, values)])
        data = observe(recorded, None, rows.stats.standardized, transforms)
        roles = Roles(errors / slopes, cells={term: cells})
        return replace(data, strata=rows.strata and rows.strata.take(self.firsts), roles=roles)


def check_repeats(data: Observations, columns: tuple[str, ...], choice: Choice) -> None:
    """The scatter within subjects must be there to estimate."""
    term = data.roles.subjects
    cells = data.roles.cells[term]
    if data.rows < 2:
        raise UserError("{name} has only one subject.", name=choice.subject)
    for name, freedom, variance in zip(columns, term.freedom(cells).sum(1), term.within(cells, guess=False)):
        if not freedom:
            raise UserError(
                "No subject has more than {count} rows with {name}, so its scatter cannot be told from the differences "
                "between subjects.",
                count=degree_of(choice) + 1,
                name=name,
            )
        if variance <= 1e-12 * np.var(data.values[columns.index(name) * term.shape[1]]):
            raise UserError(
                "{name} has no scatter within any subject. Leave it out, or make it an outcome or a predictor.",
                name=name,
            )
