"""The groups compared on columns that were not fitted."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.data.kinds import is_named_like_an_id_or_date
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import UserError
from gmm_studio.mixture import Comparison
from gmm_studio.study.preparation.conditions import levels_among
from gmm_studio.study.preparation.covariates import filled_rows
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.questions import NO_QUESTIONS, Questions
from gmm_studio.study.runs.run import Run

MOST_CATEGORIES = 20
MAY_BE_MEASURED = "name", "survey", "clock", "rising"  # such as a month, or the time that a survey took


@dataclass(frozen=True, eq=False)
class Outcome:
    """One column's comparison. With no categories it is of numbers."""

    name: str
    comparison: Comparison
    categories: list[str]
    of_numbers: Comparison | None  # the means, which answers that are written as numbers have too


def could_be_outcome(column: Column) -> bool:
    if column.reason == "user":
        return column.kind not in (Kind.ID, Kind.DATE)
    is_plainly_none = column.kind in (Kind.ID, Kind.DATE) and column.reason not in MAY_BE_MEASURED
    return not is_plainly_none and not is_named_like_an_id_or_date(column.name)


def has_means(column: Column) -> bool:
    return column.values is not None and column.kind not in (Kind.ANSWER, Kind.CLASSES)


def check_outcome(table: Table, name: str, questions: Questions, rules: CellRules) -> None:
    column = questions.column(table, name)
    if not could_be_outcome(column):
        raise UserError("{name} holds ids or dates, which the groups cannot be compared on.", name=name)
    if has_means(column) and rules.has_limits(table, name):
        raise UserError("{name} has cells that are limits, which have no mean.", name=name)
    is_varied = table.count_different(name, 10_000) > 2 * MOST_CATEGORIES
    if not has_means(column) and (is_varied or len(table.levels(name)[0]) > MOST_CATEGORIES):
        raise UserError(
            "{name} has over {most} different values, too many to compare on.", name=name, most=MOST_CATEGORIES
        )


def outcome_of(run: Run, name: str, questions: Questions = NO_QUESTIONS) -> Outcome:
    """Raises UserError, with the reason, if the groups cannot be compared on it."""
    prepared = run.prepared
    table = prepared.table
    groups = len(run.groups)
    rules = prepared.choice.rules
    check_outcome(table, name, questions, rules)
    prepared.check_one_value_each(name)
    if groups < 2:
        raise UserError("There is only one group, so there is nothing to compare on {name}.", name=name)
    weights = run.labels.sums.bch_weights
    if weights is None:
        raise UserError("The labels are too uncertain for the groups to be compared on {name}.", name=name)
    labels = run.labels.winners
    counts = prepared.data.row_counts
    weighted = prepared.data.stats.weighted
    categories: list[str] = []
    of_numbers = None
    if table.column(name).values is not None:
        values = rules.numbers(table, name)[prepared.rows]
        filled = ~np.isnan(values)
        of_numbers = Comparison.of_numbers(weights, groups, labels[filled], values[filled], counts[filled], weighted)
    if has_means(questions.column(table, name)):
        comparison = of_numbers
    else:
        filled = filled_rows(table, rules, name, as_levels=True)[prepared.rows]
        categories, codes = levels_among(table, name, prepared.rows[filled])
        comparison = Comparison.of_categories(weights, groups, labels[filled], codes, counts[filled], weighted)
    if comparison is None:
        raise UserError("Some group has too few values of {name}, or they are all the same.", name=name)
    return Outcome(name, comparison, categories, of_numbers)
