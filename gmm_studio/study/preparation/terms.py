"""The roles by which columns reach a term of their own, as categories do. A new term needs only an entry in ROLES."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.messages import UserError, listed, mark, tr
from gmm_studio.mixture import Answers, CellTerm, Events
from gmm_studio.study.preparation.covariates import codes_in, filled_rows
from gmm_studio.study.recipe.choice import MOST_ANSWERS, Choice

MOST_EVENTS = 1e9


@dataclass(frozen=True)
class TermColumns:
    """A term, with what the fitted rows settled about its columns. Any other table must follow it."""

    role: str  # a key of ROLES
    names: tuple[str, ...]
    term: CellTerm
    levels: tuple[tuple[str, ...], ...] = ()  # of each column, if it has any
    exposure: str | None = None


class Entry(NamedTuple):
    """One of a term's F parameters, as a table lists it."""

    place: int
    column: str
    label: str


class Role(ABC):
    """Unless a subclass says otherwise, its cells are the columns' numbers, and it has one parameter for each."""

    key: str  # its flag, and its key in the JSON
    word: str  # of one column, in Python's `roles`
    help: str
    tag: str  # this and the next four are marked for translation
    title: str  # in a column's menu
    sentence: str  # in the methods, with {names}
    headings: tuple[str, str] = mark("Column"), mark("Figure")
    note: str = ""  # under its table
    card = "groups"  # that has its table
    needs_numbers = True
    has_view = False  # with none, it cannot be fitted without a measurement

    @abstractmethod
    def settled(self, table: Table, choice: Choice, names: tuple[str, ...], rows: Array) -> TermColumns:
        """From the fitted rows."""

    def phrase(self, columns: TermColumns) -> str:
        """For the methods."""
        return tr(self.sentence, names=listed(columns.names))

    def filled(self, table: Table, choice: Choice, name: str) -> Array:
        """(rows): those that have a cell to fit."""
        return filled_rows(table, choice.rules, name, as_levels=not self.needs_numbers)

    def cells(self, table: Table, choice: Choice, columns: TermColumns, rows: Array) -> Array:
        """(..., N), as the term takes them."""
        return np.array([choice.rules.numbers(table, name)[rows] for name in columns.names])

    def entries(self, columns: TermColumns) -> list[Entry]:
        return [Entry(place, name, mark("mean")) for place, name in enumerate(columns.names)]

    def by_column(self, columns: TermColumns, values: Array) -> dict[str, Any]:
        """For the JSON, from figures (K, F, ...) of its parameters, such as their intervals."""
        return {name: values[:, place].tolist() for place, name in enumerate(columns.names)}

    def parameters(self, columns: TermColumns, values: Array, k: int) -> dict[str, Any]:
        """For the JSON, from its parameters (C, F)."""
        return self.by_column(columns, values[:k])


class Categories(Role):
    key = "categories"
    word = "category"
    help = "fit these columns as answers"
    tag = mark("Category")
    title = mark("Category: fit its answers, such as yes and no")
    sentence = mark(
        "The categorical variables {names} were modelled too, as independent within each component (Goodman 1974)."
    )
    headings = mark("Question"), mark("Answer")
    note = mark("Each figure is the probability that a member of the group gives that answer.")
    card = "answers"
    needs_numbers = False
    has_view = True

    def settled(self, table: Table, choice: Choice, names: tuple[str, ...], rows: Array) -> TermColumns:
        answers = []
        for name in names:
            levels, codes = table.levels(name)
            given = np.unique(codes[rows[self.filled(table, choice, name)[rows]]])
            if not 0 < len(given) <= MOST_ANSWERS:
                raise UserError(
                    "{name} cannot be a category: it needs from 1 to {most} answers.", name=name, most=MOST_ANSWERS
                )
            answers.append(tuple(levels[code] for code in given))
        return self.of(dict(zip(names, answers)))

    @staticmethod
    def of(answers: dict[str, tuple[str, ...]]) -> TermColumns:
        levels = tuple(answers.values())
        return TermColumns(Categories.key, tuple(answers), Answers.of([*map(len, levels)]), levels)

    def cells(self, table: Table, choice: Choice, columns: TermColumns, rows: Array) -> Array:
        codes = [codes_in(table, choice.rules, *question, rows) for question in zip(columns.names, columns.levels)]
        return Answers(columns.term.name).encoded(np.array(codes))

    def entries(self, columns: TermColumns) -> list[Entry]:
        """Of two answers, the second's probability says it all."""
        found = []
        for name, levels, first in zip(columns.names, columns.levels, Answers(columns.term.name).firsts.tolist()):
            found += [Entry(place, name, level) for place, level in enumerate(levels, first)][len(levels) == 2 :]
        return found

    def by_column(self, columns: TermColumns, values: Array) -> dict[str, Any]:
        return {name: values[:, span].tolist() for name, span in zip(columns.names, Answers(columns.term.name).spans)}

    def parameters(self, columns: TermColumns, values: Array, k: int) -> dict[str, Any]:
        found = {}
        for (name, own), levels in zip(self.by_column(columns, values).items(), columns.levels):
            found[name] = {"levels": list(levels), "probabilities": own[:k]} | dict(zip(["background"], own[k:]))
        return found


class EventCounts(Role):
    key = "events"
    word = "events"
    help = "these columns count events: 0, 1, 2 …"
    tag = mark("Events")
    title = mark("Events: fit it as a count, such as of eggs or visits")
    note = mark("A count with the mean m has the variance m + dispersion × m². Without a dispersion it is Poisson.")
    has_view = True

    def settled(self, table: Table, choice: Choice, names: tuple[str, ...], rows: Array) -> TermColumns:
        return TermColumns(self.key, names, Events.of(len(names), choice.poisson), exposure=choice.exposure)

    def phrase(self, columns: TermColumns) -> str:
        dispersed = mark("The counts in {names} were negative binomial, with a dispersion common to all components.")
        poisson = mark("The counts in {names} were Poisson within each component.")
        sentence = tr(poisson if Events(columns.term.name).is_poisson else dispersed, names=listed(columns.names))
        exposure = columns.exposure and tr("Their means were in proportion to {name}.", name=columns.exposure)
        return f"{sentence} {exposure}" if exposure else sentence

    def filled(self, table: Table, choice: Choice, name: str) -> Array:
        """With no exposure there is nothing to count."""
        exposures = choice.rules.numbers(table, choice.exposure) if choice.exposure else np.ones(table.rows)
        counts = choice.rules.numbers(table, name)
        return ~np.isnan(counts + exposures) & ((exposures != 0) | (counts != 0))

    def cells(self, table: Table, choice: Choice, columns: TermColumns, rows: Array) -> Array:
        counts = np.where(
            [self.filled(table, choice, name)[rows] for name in columns.names],
            super().cells(table, choice, columns, rows),
            np.nan,
        )
        for name, own in zip(columns.names, np.nan_to_num(counts)):
            if choice.rules.has_limits(table, name):
                raise UserError("{name} has cells that are limits, which have no mean.", name=name)
            whole = mark("Events are counted in whole numbers from 0, but row {row} of {name} holds {value}.")
            _refuse(whole, table, name, rows[(own % 1 != 0) | (own < 0) | (own > MOST_EVENTS)])
        exposures = np.ones(len(rows))
        if exposure := columns.exposure:
            exposures = np.where(np.isnan(counts).all(0), 1, choice.rules.numbers(table, exposure)[rows])
            positive = mark("An exposure must be above 0, but row {row} of {name} holds {value}.")
            _refuse(positive, table, exposure, rows[exposures <= 0])
        return np.vstack([counts, exposures])

    def entries(self, columns: TermColumns) -> list[Entry]:
        labels = [mark("mean for each unit of exposure") if columns.exposure else mark("mean"), mark("dispersion")]
        pairs = product(labels[: 2 - Events(columns.term.name).is_poisson], columns.names)
        return [Entry(place, name, label) for place, (label, name) in enumerate(pairs)]

    def by_column(self, columns: TermColumns, values: Array) -> dict[str, Any]:
        found = {}
        for place, name in enumerate(columns.names):
            means, *dispersions = values[:, place :: len(columns.names)].swapaxes(0, 1)
            found[name] = {"means": means.tolist(), "dispersion": dispersions[0][0].tolist() if dispersions else None}
        return found

    def parameters(self, columns: TermColumns, values: Array, k: int) -> dict[str, Any]:
        found = self.by_column(columns, values[:k])
        return {name: own | {"dispersion": own["dispersion"] or 0.0} for name, own in found.items()}


def _refuse(template: str, table: Table, name: str, rows: Array) -> None:
    if len(rows):
        raise UserError(
            template, name=name, row=table.first_row + int(rows[0]), value=table.cell(name, int(rows[0])).strip()
        )


ROLES: dict[str, Role] = {role.key: role for role in [Categories(), EventCounts()]}
