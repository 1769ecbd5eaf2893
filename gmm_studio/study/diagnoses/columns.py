"""What in a table would mislead a fit: its layout, and columns that hold text or add nothing."""

from collections.abc import Collection, Iterator

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.stacking import side_by_side
from gmm_studio.data.table import Kind, Table
from gmm_studio.messages import Message, UserError, mark
from gmm_studio.mixture import Observations
from gmm_studio.study.notice import Fix, Notice
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import Choice

UNEXPLAINED = 1e-3  # of a column's variance; a copy leaves less
MANY_VALUES = 100  # so many are never in one order by chance
EXACT_COPY = 1e-24  # what rounding in float64 leaves
AS_WRITTEN = (Fix(Message("Undo"), reopen="as written"),)


def text_cell_notices(table: Table, names: list[str], rules: CellRules, used: Array) -> Iterator[Notice]:
    for name in names:
        if not table.column(name).text_cells:
            continue
        is_unread = np.isnan(table.numbers(name)) & used
        for word in rules.meanings(table, name):
            is_unread &= ~table.has_word(name, word)
        rows = table.filled_among(name, np.flatnonzero(is_unread))
        if len(rows):
            message = Message(
                "{name} has cells that are not numbers ({count:,}), such as “{example}” in row {row}. They are treated "
                "as empty.",
                name=name,
                count=len(rows),
                example=table.cell(name, int(rows[0])).strip()[:60],
                row=table.first_row + int(rows[0]),
            )
            explain = Fix(Message("Say what they mean…"), words_of=name)
            yield Notice("text_cells", message, (Fix(Message("Show the rows"), show=rows), explain))


def _untick(code: str, message: Message, name: str, choice: Choice) -> Notice:
    columns = tuple(other for other in choice.columns if other != name)
    return Notice(code, message, (Fix(Message("Untick it"), choice={"columns": columns}),))


def empty_columns(table: Table, choice: Choice, used: Array) -> dict[str, Notice]:
    return {
        name: _untick(
            "empty_column",
            Message("{name} has no numbers in these rows, so it is not fitted.", name=name),
            name,
            choice,
        )
        for name in choice.columns
        if np.isnan(choice.rules.numbers(table, name)).all(where=used)
    }


def redundant_columns(data: Observations, columns: tuple[str, ...], choice: Choice) -> dict[str, Notice]:
    """Such a column has no spread of its own, so it would make every likelihood infinite."""
    found = {}
    for name, values in zip(columns, data.values):
        spread = np.nanmax(values) - np.nanmin(values)
        if spread == 0:
            message = Message("{name} has the same value in every row, so it is not fitted.", name=name)
            found[name] = _untick("constant_column", message, name, choice)
        elif spread < 1e-100:
            raise UserError("The values of {name} are too small to work with. Use larger units.", name=name)
    return found or _copies(data, columns, choice)


def _copies(data: Observations, columns: tuple[str, ...], choice: Choice) -> dict[str, Notice]:
    values = data.values[:, :: max(1, data.rows // 20_000)]
    values = values[:, ~np.isnan(values).any(0)]
    if not data.d or values.shape[1] < data.d + 3:
        return {}
    rounding = np.sqrt(data.stats.floor) / data.stats.spread
    scaled = (values - values.mean(1, keepdims=True)) / data.stats.spread[:, None]
    products = scaled @ scaled.T / scaled.shape[1]
    ranks = [np.unique(column, return_inverse=True)[1] for column in values]
    kept = [0]
    found = {}
    for place in range(1, data.d):
        slopes = np.linalg.lstsq(products[np.ix_(kept, kept)], products[kept, place], rcond=None)[0]
        left = np.mean((scaled[place] - slopes @ scaled[kept]) ** 2)
        # All that a rounded copy adds is the rounding.
        noise = 1.5 * (rounding[place] ** 2 + slopes**2 @ rounding[kept] ** 2)
        is_explained = left < products[place, place] * UNEXPLAINED and left < max(noise, EXACT_COPY)
        sources = [other for other in kept if _are_in_one_order(ranks[other], ranks[place])]
        if is_explained and _typical_fit(scaled[place], left):
            sources = [other for other, slope in zip(kept, slopes) if abs(slope) > 0.02 * np.abs(slopes).max()]
        if sources:
            others = ", ".join(columns[other] for other in sources)
            message = Message("{name} only repeats {others}, so it is not fitted.", name=columns[place], others=others)
            found[columns[place]] = _untick("copied_column", message, columns[place], choice)
        else:
            kept.append(place)
    return found


def _are_in_one_order(first: Array, second: Array) -> bool:
    """Of two columns' ranks (N). One is then worked out from the other, as by a logarithm or a calibration curve."""
    is_alike = np.array_equal(first, second) or np.array_equal(first, second.max() - second)
    return is_alike and first.max() >= MANY_VALUES


def _typical_fit(column: Array, left: float) -> bool:
    """One wild row makes any two columns look alike, so the residue must be small for the ordinary rows too."""
    low, high = np.quantile(column, [0.05, 0.95])
    return bool(left <= max(UNEXPLAINED * (high - low) ** 2, EXACT_COPY))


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
