"""From a table's rows to its subjects, each of which is one observation."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.messages import UserError
from gmm_studio.mixture import Observations, Roles, Subjects, Transform, observe
from gmm_studio.study.recipe.choice import Choice

MOST_COEFFICIENTS = 24  # of one subject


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
        if rows.d * (self.degree + 1) > MOST_COEFFICIENTS:
            raise UserError(
                "A subject can have at most {most} levels and slopes. Fit fewer columns.", most=MOST_COEFFICIENTS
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
