"""The part of a grid under its header, and which of those rows are data."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.grid import Grid
from gmm_studio.data.header import Head, Header, head_rows
from gmm_studio.data.numbers import evidence, looks_numeric, to_numbers
from gmm_studio.data.table import AmbiguousFile, ReadOptions
from gmm_studio.messages import UserError

_SUMMARY = re.compile(
    r"\W*(grand )?(totals?|sum|summe|gesamt|insgesamt|totale?|totaal|somme|mean|average|avg|median|mittelwert|moyenne"
    r"|sd|std|stdev|std\.? ?dev\.?|min|max|count|合计|总计|总和|平均值?|均值|标准差)\b.{0,20}",
    re.I,
)
_TOTAL = re.compile(r"(?i)total|totaal|summe|gesamt|mittelwert|moyenne|st(d\.? ?)?dev|[合总均标]")
TAIL_ROWS = 12


def filled_cells(cells: pl.DataFrame) -> Array:
    filled = (pl.all().str.strip_chars() != "").fill_null(False).cast(pl.Int16)
    return cells.select(pl.sum_horizontal(filled)).to_series().to_numpy()


def repeats_and_subtotals(cells: pl.DataFrame, headings: list[str]) -> Array:
    first = cells.to_series(0)
    found = first.str.contains(r"(?i)^\s*(sub-?total|小计|zwischensumme)").fill_null(False).to_numpy().copy()
    if any(headings):
        for row in np.flatnonzero((cells.to_series(-1) == headings[-1]).fill_null(False).to_numpy())[:10_000].tolist():
            found[row] |= [cell or "" for cell in cells.row(row)] == headings
    return found


def closing_rows(cells: pl.DataFrame, is_data: Array, filled: Array) -> tuple[list[int], list[int]]:
    """The summary rows and the footnotes at the end."""
    rows = np.flatnonzero(is_data)[-TAIL_ROWS:].tolist()
    summaries: dict[int, str] = {}
    notes: list[int] = []
    while len(rows) > 2:
        row = rows.pop()
        texts = [(place, cell) for place, cell in enumerate(cells.row(row)) if cell and cell.strip()]
        place, label = texts[0]
        lone_text = len(texts) == 1 and place == 0 and not looks_numeric(label)
        if labels := [cell for place, cell in texts[:3] if _is_label(cells.to_series(place), cell)]:
            summaries[row] = labels[0]
        elif lone_text and (np.median(filled[rows]) > 1 or not filled[row - 1]):
            notes.append(row)
        else:
            break
    above = is_data.copy()
    above[[*summaries, *notes]] = False
    # A person called Min may be the last row, or the last before a true summary; one called Total may not.
    for row in sorted(summaries):
        is_set_off = not filled[row - 1] and filled[max(row - 4, 0) : row - 1].all()
        if _TOTAL.search(summaries[row]) or is_set_off or _agrees(cells, above, row):
            break
        del summaries[row]
        above[row] = True
    return list(summaries), notes


def _is_label(column: pl.Series, cell: str) -> bool:
    """A word such as Total that the column does not also use as an ordinary value."""
    found = _SUMMARY.fullmatch(cell.strip())
    if not found or (column == cell).sum() > 1:
        return False
    return not re.search(r"\w", cell.strip()[found.end(2) :]) or found[2].lower().startswith("total")


def _agrees(cells: pl.DataFrame, above: Array, row: int) -> bool:
    """Whether one statistic of the rows above gives most of the row's numbers, as far as they are rounded."""
    matches = []
    for text in cells[:, :50]:
        cell = (text[row] or "").strip()
        if not looks_numeric(cell):
            continue
        values = to_numbers(text, evidence(text).mark or ".")[0]
        own = values[above & ~np.isnan(values)]
        if len(own) > 1:
            spread = own.std(ddof=1)
            known = own.sum(), own.mean(), np.median(own), spread, own.std(), own.min(), own.max(), len(own)
            digits = len(found[1]) if (found := re.search(r"[.,](\d+)\D*$", cell)) else 0
            matches.append(np.abs(np.array(known) - values[row]) <= 0.51 * 10.0**-digits + 0.02 * spread)
    return not matches or bool(np.mean(matches, 0).max() > 0.6)


def is_bare_total(columns: list[Array], row: int) -> bool:
    """Whether each number in the row is the sum of those above it."""
    present = [column for column in columns if not np.isnan(column[row])]
    return bool(present) and all(
        np.count_nonzero(np.nan_to_num(column[:row])) >= 4
        and abs(column[row]) > 1.5 * np.nanmax(np.abs(column[:row]))
        and abs(np.nansum(column[:row]) - column[row]) <= 1e-4 * abs(column[row])
        for column in present
    )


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
