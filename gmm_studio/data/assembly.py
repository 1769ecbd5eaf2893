"""From a grid of text to a table: the header, the rows that are data, and the columns' numbers."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from gmm_studio.data.columns import describe, numbers_of, unique_names
from gmm_studio.data.footer import closing_rows, filled_cells, is_bare_total, repeats_and_subtotals
from gmm_studio.data.grid import Grid
from gmm_studio.data.header import HEAD_CELLS, HEAD_ROWS, Head, Header
from gmm_studio.data.numbers import Evidence, evidence, looks_numeric
from gmm_studio.data.table import AmbiguousFile, Array, Kind, ReadOptions, Table
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.work import Work


def assemble(name: str, grid: Grid) -> Work[Table]:
    if grid.headings is None:
        header = _header(grid)
        cells, headings, is_data, aside = _body(grid, header)
    else:
        header = Header(None, 0)
        cells = grid.cells
        headings = grid.headings
        aside = {}
        is_data = np.ones(len(cells), bool)
    if not is_data.any():
        raise UserError("{name} has no rows of data.", name=name)
    yield None
    found = []
    for text in cells:
        found.append(evidence(text if is_data.all() else text.filter(pl.Series(is_data))))
        yield None
    marks, decimal = _decimal_marks(found, grid)
    parsed = []
    for place, (text, mark) in enumerate(zip(cells, marks)):
        parsed.append(numbers_of(text, is_data, mark, typed=grid.reading.separator is None))
        yield Progress(Message("Reading the numbers"), 0.8 + 0.2 * place / len(marks))
    last = int(np.flatnonzero(is_data)[-1])
    if grid.headings is None and not aside["totals"] and is_bare_total([values for values, _ in parsed], last):
        is_data[last] = False
        aside["totals"] = 1
        parsed = [(np.where(is_data, values, np.nan), text_cells[text_cells != last]) for values, text_cells in parsed]
    units = [(cell or "").strip(" ()[]") if header.has_units else "" for cell in cells.row(0)]
    columns = []
    for place, (title, text) in enumerate(zip(unique_names(headings), cells)):
        columns.append(describe(title, headings[place], text, *parsed[place], is_data, units[place], marks[place]))
        yield None
    if header.row is not None and not headings[0].strip() and columns[0].values is not None and any(headings):
        # pandas' index and R's row names, which sorting or filtering may have left out of order
        whole = (np.nan_to_num(columns[0].values) % 1 == 0).all()
        columns[0] = replace(columns[0], kind=Kind.ID if whole else columns[0].kind)
    row = None if grid.headings is not None else 0 if header.row is None else header.row + 1
    reading = replace(grid.reading, decimal=decimal, header_row=row)
    aside = {kind: count for kind, count in aside.items() if count}
    return Table(
        name,
        tuple(columns),
        cells,
        is_data,
        header.first + 1,
        reading,
        sheets=grid.sheets,
        left_aside=aside,
        typed=grid.typed,
    )


def _header(grid: Grid) -> Header:
    corner = grid.cells[:, :300]
    count = min(HEAD_ROWS, HEAD_CELLS // max(corner.width, 1))
    rows = [[cell or "" for cell in row] for row in corner.head(count).iter_rows()]
    asked = grid.reading.header_row
    if not any(cell.strip() for row in rows for cell in row) and not asked:
        raise UserError("The file is empty.")
    if asked is None:
        return Head(rows).find()
    if not 0 <= asked <= len(grid.cells):
        raise UserError("The header cannot be row {row}: there are {rows} rows.", row=asked, rows=len(grid.cells))
    return Head(rows).at(asked - 1) if asked else Header(None, 0)


def _body(grid: Grid, header: Header) -> tuple[pl.DataFrame, list[str], Array, dict[str, int]]:
    cells = grid.cells.slice(header.first)
    filled = filled_cells(cells)
    used = np.flatnonzero(filled)
    filled = filled[: used[-1] + 1 if len(used) else 0]
    cells = cells.head(len(filled))
    is_data = filled > 0
    given = list(grid.cells.row(header.row)) if header.row is not None else [""] * cells.width
    if header.has_units:
        is_data[0] = False
    summaries, notes = closing_rows(cells, is_data, filled)
    is_data[summaries + notes] = False
    comments = cells.to_series(0).str.starts_with("# ").fill_null(False).to_numpy() & is_data
    is_data &= ~comments
    headings = _matched_headings(given, cells, is_data, header, grid.reading)
    repeats = repeats_and_subtotals(cells, headings) & is_data
    is_data &= ~repeats
    kept = [i for i, text in enumerate(cells) if headings[i].strip() or (text.str.strip_chars() != "").any()]
    aside = {
        "titles": int((filled_cells(grid.cells.head(header.first if header.row is None else header.row)) > 0).sum()),
        "units": int(header.has_units),
        "blank": int((filled == 0).sum()),
        "totals": len(summaries),
        "other": len(notes) + int(comments.sum()) + int(repeats.sum()),
    }
    return cells[:, kept], [headings[i] for i in kept], is_data, aside


def _matched_headings(
    given: list[str | None], cells: pl.DataFrame, is_data: Array, header: Header, reading: ReadOptions
) -> list[str]:
    """One heading for each column. Rows whose cells cannot be lined up with the headings are refused."""
    headings = [cell for cell in given if cell is not None]
    if reading.separator is None or not is_data.any():
        return [cell or "" for cell in given]
    lengths = cells.select(pl.sum_horizontal(pl.all().is_not_null().cast(pl.Int16))).to_series().to_numpy()
    usual = int(np.bincount(lengths[is_data]).argmax())
    if header.row is None:
        headings = [""] * usual
    elif headings[0] == "#" and len(headings) == usual + 1:  # numpy's savetxt
        headings = headings[1:]
    elif (
        usual == len(headings) + 1
        and (lengths[is_data] == usual).all()
        and _has_row_names(cells, is_data, usual, reading.separator)
    ):
        headings = ["", *headings]
    spilt = filled_cells(cells[:, len(headings) :]) > 0 if len(headings) < cells.width else np.zeros(len(cells), bool)
    if reading.separator == " ":
        spilt |= lengths < len(headings)  # there is no telling which cell is missing
    if (wrong := np.flatnonzero(spilt & is_data)).size:
        raise AmbiguousFile(
            "Row {row} has {found} cells where {expected} are expected. Check that row, "
            "the separator and the header row.",
            "separator",
            "header-row",
            row=header.first + 1 + int(wrong[0]),
            found=int(lengths[wrong[0]]),
            expected=len(headings),
        )
    return headings + [""] * (cells.width - len(headings))


def _has_row_names(cells: pl.DataFrame, is_data: Array, width: int, separator: str) -> bool:
    body = cells.filter(pl.Series(is_data))
    whole = [bool(text.head(100).str.contains(r"^-?\d+$").all()) for text in body[:, 1:width]]
    if separator == "," and any(a and b for a, b in pairwise(whole)):
        return False  # the extra cell may be the rest of a number with a comma in it
    names = body.to_series(0)
    measured = any(looks_numeric(name) and not name.strip().isdigit() for name in names.head(100))
    return bool((body.to_series(width - 1).str.strip_chars() != "").any()) and names.is_unique().all() and not measured


def _decimal_marks(found: list[Evidence], grid: Grid) -> tuple[list[str], str]:
    """Each column's mark, and the file's. A column's own cells decide first, then the other columns'."""
    if grid.reading.decimal:
        return [grid.reading.decimal] * len(found), grid.reading.decimal
    points, commas = (any(one.mark == mark for one in found) for mark in ".,")
    for one in found:
        # 1.234 is taken at face value, except where semicolons or other columns hint at decimal commas.
        hinted = "," in (one.doubtful or "") or commas or grid.reading.separator == ";"
        if one.doubtful and not one.mark and points == commas and hinted:
            raise AmbiguousFile(
                "{example} may have a decimal mark or a thousands separator. Choose the decimal mark.",
                "decimal",
                example=one.doubtful,
            )
    common = "," if sum(one.comma for one in found) > sum(one.point for one in found) else "."
    return [one.mark or common for one in found], common
