"""The part of a grid under its header, and which of those rows are data."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.footer import closing_rows, filled_cells, repeats_and_subtotals
from gmm_studio.data.grid import Grid
from gmm_studio.data.header import Head, Header, head_rows
from gmm_studio.data.numbers import looks_numeric
from gmm_studio.data.table import AmbiguousFile, ReadOptions
from gmm_studio.messages import UserError


@dataclass(frozen=True, eq=False)
class Body:
    """Wholly empty columns are gone."""

    header: Header
    cells: pl.DataFrame
    headings: list[str]
    is_data: Array
    columns: list[int]  # their places in the grid
    aside: dict[str, int]  # rows that are not data, by kind

    def of(self, whole: Array) -> Array:
        """The same cells of an array that has the grid's shape."""
        rows = whole[self.header.first : self.header.first + len(self.cells)]
        return rows if len(self.columns) == whole.shape[1] else rows[:, self.columns]

    @property
    def units(self) -> list[str]:
        row = self.header.units
        return [""] * self.cells.width if row is None else [(cell or "").strip(" ()[]") for cell in self.cells.row(row)]


def _header(grid: Grid) -> Header:
    own = grid.rows or range(len(grid.cells))
    asked = grid.reading.header_row
    if asked and not 0 < asked <= len(grid.cells):
        raise UserError("The header cannot be row {row}: there are {rows} rows.", row=asked, rows=len(grid.cells))
    top = asked - 1 if asked else own.start
    rows = head_rows(grid.cells[top : own.stop])
    if not any(cell.strip() for row in rows for cell in row) and not asked:
        raise UserError("The file is empty.")
    header = Head(rows).find() if asked is None else Head(rows).at(0) if asked else Header(None, 0)
    return replace(header, row=None if header.row is None else top + header.row, first=top + header.first)


def body_of(grid: Grid) -> Body:
    if grid.headings is not None:
        columns = list(range(grid.cells.width))
        return Body(Header(None, 0), grid.cells, grid.headings, np.ones(len(grid.cells), bool), columns, {})
    header = _header(grid)
    cells = grid.cells.slice(header.first)
    filled = filled_cells(cells)
    used = np.flatnonzero(filled)
    filled = filled[: used[-1] + 1 if len(used) else 0]
    cells = cells.head(len(filled))
    is_data = filled > 0
    described = int(is_data[: header.described].sum())
    is_data[: header.described] = False
    end = grid.rows.stop - header.first if grid.rows else len(cells)
    under = int(is_data[end:].sum())
    is_data[end:] = False
    summaries, notes = closing_rows(cells, is_data, filled)
    is_data[summaries + notes] = False
    comments = cells.to_series(0).str.starts_with("# ").fill_null(False).to_numpy() & is_data
    is_data &= ~comments
    given: list[str | None] = [""] * cells.width
    if header.row is not None:
        given = (
            [*header.names, *[None] * cells.width][: cells.width] if header.names else list(grid.cells.row(header.row))
        )
    headings = _matched_headings(given, cells, is_data, header, grid.reading)
    repeats = repeats_and_subtotals(cells, headings) & is_data
    is_data &= ~repeats
    kept = [i for i, text in enumerate(cells) if headings[i].strip() or (text.str.strip_chars() != "").any()]
    has_units = header.units is not None
    aside = {
        "titles": int((filled_cells(grid.cells.head(header.first if header.row is None else header.row)) > 0).sum()),
        "units": int(has_units),
        "described": described - has_units,
        "blank": int((filled == 0).sum()),
        "totals": len(summaries),
        "other": len(notes) + int(comments.sum()) + int(repeats.sum()) + under,
    }
    if grid.reading.block:
        del aside["titles"]  # they would take in the tables above
    return Body(header, cells[:, kept], [headings[i] for i in kept], is_data, kept, aside)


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
