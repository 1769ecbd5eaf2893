"""Columns that would be better in another role, and what can go wrong with categories."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.data.table import Kind, Table
from gmm_studio.messages import Message
from gmm_studio.mixture import Observations
from gmm_studio.study.notice import Fix, Notice
from gmm_studio.study.recipe.choice import Choice, errors_look_like

MOST_STEPS = 7  # of a rating scale
ROWS_PER_STEP = 10
MOST_NAMED = 6


def role_notices(table: Table, data: Observations, columns: tuple[str, ...], choice: Choice) -> Iterator[Notice]:
    rows = data.thinned(20_000)
    answers = [name for column, name in enumerate(columns) if _are_answers(table, rows, column, name, choice)]
    if answers:
        message = Message(
            "{names} has only a few different values, so the groups may be just those values. Answers are better "
            "fitted as categories.",
            names=", ".join(answers[:MOST_NAMED] + ["…"] * (len(answers) > MOST_NAMED)),
        )
        yield Notice(
            "categories", message, (Fix(Message("Treat as categories"), choice=choice.as_categories(answers)),)
        )
    unused = {
        one.partner: one.name
        for one in table.columns
        if one.kind is Kind.ERROR and one.partner in columns and one.partner not in dict(choice.errors)
    }
    unused = {name: source for name, source in unused.items() if source not in choice.named}
    if unused and data.bounds is None:
        name, source = next(iter(unused.items()))
        message = Message(
            "{source} seems to hold the errors of {name}. Without them the groups look wider than they are, and "
            "imprecise values can pass for a group.",
            source=source,
            name=name,
        )
        changes = {"errors": choice.errors | set(unused.items()), "errors_are": errors_look_like(source)}
        yield Notice("unused_errors", message, (Fix(Message("Allow for the errors"), choice=changes),))


def _are_answers(table: Table, rows: Observations, column: int, name: str, choice: Choice) -> bool:
    if rows.is_interval[column].any() or (choice.amounts and rows.d == 1):  # a frequency table lists few values
        return False
    distinct = np.unique(rows.filled(column)[0])
    is_a_scale = len(distinct) <= min(MOST_STEPS, rows.total / ROWS_PER_STEP) and (np.diff(distinct) == 1).all()
    return bool(is_a_scale or (table.column(name).kind is Kind.ANSWER and len(distinct) <= MOST_STEPS))
