"""Rows in a table's body that are not data: blank rows, repeated headers, totals and footnotes."""

import re

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.numbers import evidence, looks_numeric, to_numbers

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
