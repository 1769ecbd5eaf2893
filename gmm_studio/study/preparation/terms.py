"""The roles by which columns reach a term of their own, as categories do. A new term needs only an entry in ROLES."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.messages import UserError, mark
from gmm_studio.mixture import Answers, CellTerm
from gmm_studio.study.preparation.covariates import codes_in, filled_rows
from gmm_studio.study.recipe.choice import MOST_ANSWERS, Choice


@dataclass(frozen=True)
class TermColumns:
    """A term, with what the fitted rows settled about its columns. Any other table must follow it."""

    role: str  # a key of ROLES
    names: tuple[str, ...]
    term: CellTerm
    levels: tuple[tuple[str, ...], ...] = ()  # of each column, if it has any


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


ROLES: dict[str, Role] = {role.key: role for role in [Categories()]}
