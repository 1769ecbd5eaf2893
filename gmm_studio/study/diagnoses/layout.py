"""A sheet that may not be the one table that it was taken for."""

from collections.abc import Collection, Iterator

from gmm_studio.data.stacking import side_by_side
from gmm_studio.data.table import Kind, Table
from gmm_studio.messages import Message, mark
from gmm_studio.study.notice import Fix, Notice
from gmm_studio.study.recipe.choice import Choice

AS_WRITTEN = (Fix(Message("Undo"), reopen="as written"),)


def layout_notices(table: Table, columns: tuple[str, ...]) -> Iterator[Notice]:
    if table.found.get("tables") and not (table.asked.block or table.asked.header_row):
        message = Message(
            "The sheet has {count} tables, and only number {number} was read.",
            count=table.found["tables"],
            number=table.reading.block,
        )
        yield Notice("layout", message, (Fix(Message("Choose a table…"), reopen="preview"),))
    if "data sets" in table.found:
        yield Notice("layout", Message("The file has further data sets, and only the first is read."))
    if len(columns) > 1 and set(columns) <= set(side_by_side(table)):
        message = Message(
            "The columns end at different rows, so they may be separate samples. "
            "If they are, the values in one row do not belong together."
        )
        yield Notice("layout", message, (Fix(Message("Stack them"), reopen="stack"),))


def reading_notices(table: Table, choice: Choice, others: Collection[str]) -> Iterator[Notice]:
    """What was done to the table itself. `others` are columns that are used outside the fit."""
    stacked = {
        "samples": mark("The {count} columns end at different rows, so they are samples of one measurement."),
        "classes": mark("The {count} columns say how common each class is, in as many samples."),
    }
    for kind in stacked.keys() & table.found.keys():
        evidence = Message(stacked[kind], count=table.found[kind])
        message = Message("{evidence} {done}", evidence=evidence, done=Message("They were stacked."))
        yield Notice("layout", message, AS_WRITTEN, is_done=True)
    used = [*choice.named, *choice.all_filters.columns, *others]
    for name in dict.fromkeys(name for name in used if table.column(name).kind is Kind.TEXT):
        if respelt := table.respelt(name):
            rare, usual = next(iter(respelt.items()))
            message = Message(
                "In {name}, spellings such as “{rare}” and “{usual}” were taken as one.",
                name=name,
                rare=rare,
                usual=usual,
            )
            yield Notice("spellings", message, AS_WRITTEN, is_done=True)
