"""How a table's cells were understood, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from gmm_studio.data.frequencies import frequencies_in
from gmm_studio.data.reading import how_read
from gmm_studio.data.table import Table
from gmm_studio.messages import percent, tr
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.options import OPTIONS, Recipe


def reading_line(table: Table, choice: Choice) -> str:
    """How the file was read, and what its cells are taken to mean."""
    from_text = not table.sample and table.reading.header_row is not None
    return " ".join(filter(None, [how_read(table) if from_text else "", *cell_notes(table, choice)]))


def cell_notes(table: Table, choice: Choice) -> Iterator[str]:
    found = frequencies_in(table) if choice.amounts else None
    if found and (choice.columns, choice.amounts) == ((found.values,), found.amounts):
        yield tr(
            "It is a frequency table: {amounts} says how common each {name} is.",
            amounts=found.amounts,
            name=found.values,
        )
    yield _skipped_note(table, choice)
    yield from interval_notes(table, choice.columns)
    recipe = Recipe(choice)
    for option in OPTIONS:
        if option.field.startswith(("choice.rules.", "choice.weights")):
            yield option.said(option.value_in(recipe))


def _skipped_note(table: Table, choice: Choice) -> str:
    is_empty = table.is_data & bool(choice.columns)
    for name in choice.columns:
        if is_empty.any():
            is_empty &= np.isnan(table.numbers(name))
    if not is_empty.any():
        return ""
    row = table.first_row + int(is_empty.argmax())
    return tr("Rows with no number to fit ({count:,}) are skipped, such as row {row}.", count=is_empty.sum(), row=row)


def interval_notes(table: Table, names: Sequence[str]) -> Iterator[str]:
    """Each with an example from the column itself."""
    for name in names:
        bounds = table.column(name).bounds
        if bounds is None:
            continue
        rows = np.flatnonzero(~np.isnan(bounds[0]))
        row = int(rows[np.isfinite(bounds[:, rows]).all(0).argmax()])
        low, high = bounds[:, row]
        if np.isinf(low):
            span = tr("below {value:.12g}", value=high)
        elif np.isinf(high):
            span = tr("above {value:.12g}", value=low)
        else:
            span = tr("from {low:.12g} to {high:.12g}", low=low, high=high)
        yield tr(
            "{name} has cells that are intervals ({count:,}): “{example}” is a value {span}.",
            name=name,
            count=len(rows),
            example=table.cell(name, row).strip(),
            span=span,
        )


def apart_notes(prepared: Prepared) -> list[str]:
    return [
        tr(
            "Rows with {name} ({share} of all) are a further group.",
            name=group.name,
            share=percent(size / prepared.whole),
        )
        for group, size in zip(prepared.apart, prepared.apart_sizes)
    ]
