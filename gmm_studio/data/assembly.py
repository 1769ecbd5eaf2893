"""From a grid of text to a table: each column's numbers, and its kind."""

from dataclasses import replace

import numpy as np
import polars as pl

from gmm_studio.data.body import body_of, is_bare_total
from gmm_studio.data.columns import describe, numbers_of, unique_names
from gmm_studio.data.frequencies import with_classes
from gmm_studio.data.grid import Grid
from gmm_studio.data.kinds import judged_together
from gmm_studio.data.numbers import Evidence, evidence
from gmm_studio.data.spellings import Plain, plain
from gmm_studio.data.table import AmbiguousFile, Column, Kind, Table
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.work import Work


def assemble(name: str, grid: Grid) -> Work[Table]:
    body = body_of(grid)
    is_data = body.is_data
    if not is_data.any():
        raise UserError("{name} has no rows of data.", name=name)
    yield None
    real = np.broadcast_to(False, body.cells.shape) if grid.real is None else body.of(grid.real)
    texts, found = [], []
    for text, is_real, heading in zip(body.cells, real.T, body.headings):
        bare = Plain(text) if is_real.all() else plain(heading, text)
        is_written = is_data & ~is_real & (not bare.has_points)
        found.append(evidence(bare.text if is_written.all() else bare.text.filter(pl.Series(is_written))))
        texts.append(bare)
        yield None
    marks, decimal = _decimal_marks(found, grid)
    marks = ["." if bare.has_points else mark for bare, mark in zip(texts, marks)]
    parsed = []
    for place, (bare, mark) in enumerate(zip(texts, marks)):
        parsed.append(numbers_of(bare.text, is_data, mark, real[:, place]))
        yield Progress(Message("Reading the numbers"), 0.8 + 0.2 * place / len(marks))
    aside = body.aside
    last = int(np.flatnonzero(is_data)[-1])
    if grid.headings is None and not aside["totals"] and is_bare_total([values for values, _ in parsed], last):
        is_data[last] = False
        aside["totals"] = 1
        parsed = [(np.where(is_data, values, np.nan), text_cells[text_cells != last]) for values, text_cells in parsed]
    columns = []
    for place, (title, bare, unit) in enumerate(zip(unique_names(body.headings), texts, body.units)):
        heading = body.headings[place]
        column = describe(title, heading, bare.text, *parsed[place], is_data, bare.unit or unit, marks[place])
        columns.append(_as_declared(column, bare, grid, body.columns[place]))
        yield None
    header = body.header
    if header.row is not None and not body.headings[0].strip() and columns[0].values is not None and any(body.headings):
        # pandas' index and R's row names, which sorting or filtering may have left out of order
        whole = (np.nan_to_num(columns[0].values) % 1 == 0).all()
        columns[0] = replace(columns[0], kind=Kind.ID, reason="unnamed") if whole else columns[0]
    row = None if grid.headings is not None else 0 if header.row is None else header.row + 1
    table = Table(
        name,
        tuple(judged_together(columns)),
        body.cells.with_columns(words.alias(f"c{place}") for place, words in grid.labels.items()),
        is_data,
        header.first + 1,
        replace(grid.reading, decimal=decimal, header_row=row),
        sheets=grid.sheets,
        left_aside={kind: count for kind, count in aside.items() if count},
        typed=grid.typed,
        found={kind: count for kind, count in grid.found.items() if count},
    )
    return with_classes(table)


def _as_declared(column: Column, bare: Plain, grid: Grid, place: int) -> Column:
    """With what the file, or the way that the cells are written, says of it."""
    column = replace(column, hidden=place in grid.hidden, codes=grid.codes.get(place, ()))
    if column.values is None:
        return column
    kind, reason = bare.kind or (column.kind, column.reason)
    if place in grid.labels:
        kind, reason = Kind.ANSWER, "labelled"
    elif place in grid.kinds:
        kind, reason = grid.kinds[place], "declared"
    is_read = bare.example is not None and not np.isnan(column.values[bare.example])
    return replace(column, kind=kind, reason=reason, example=bare.example if is_read else None)


def _decimal_marks(found: list[Evidence], grid: Grid) -> tuple[list[str], str]:
    """Each column's mark, and the file's. A column's own cells decide first, then the other columns'."""
    if grid.reading.decimal:
        return [grid.reading.decimal] * len(found), grid.reading.decimal
    points, commas = (any(own.mark == mark for own in found) for mark in ".,")
    for own in found:
        # 1.234 is taken at face value, except where semicolons or other columns hint at decimal commas.
        hinted = "," in (own.doubtful or "") or commas or grid.reading.separator == ";"
        if own.doubtful and not own.mark and points == commas and hinted:
            raise AmbiguousFile(
                "{example} may have a decimal mark or a thousands separator. Choose the decimal mark.",
                "decimal",
                example=own.doubtful,
            )
    common = "," if sum(own.comma for own in found) > sum(own.point for own in found) else "."
    return [own.mark or common for own in found], common
