"""Plates: one measurement in lettered rows and numbered columns of wells."""

import re
import string
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.blocks import Area
from gmm_studio.data.columns import unique_names
from gmm_studio.data.numbers import looks_numeric

MOST_COLUMNS = {8: 12, 16: 24}  # by the number of rows
_LETTERS = string.ascii_uppercase[: max(MOST_COLUMNS) + 1]
MOST_READINGS = 12  # lines under one letter
_WELL = re.compile(r"\s*[A-P][0-2]?\d\s*")
FEWEST_IN_A_ROW = 24  # wells, that make a plate of one row
MOST_ROWS_OF_WELLS = 100  # that are looked at
MOST_LETTERS = 20_000  # cells that hold just A; a column with more is data


@dataclass(frozen=True, eq=False)
class Plate:
    """Where each letter has several lines, each line is another reading of the same wells."""

    area: Area  # with its letters and numbers
    title: str
    wells: list[str]
    places: Array  # (readings, wells, 2): each value's row and column in the sheet
    labels: tuple[str, ...]  # the words at the end of each reading's lines


def plates_in(cells: pl.DataFrame, filled: Array) -> list[Plate]:
    """In reading order. A map of the samples' names is not one."""
    found = []
    for column, text in enumerate(cells[:, :200]):
        firsts = (text.str.strip_chars() == "A").arg_true()
        for row in firsts if len(firsts) <= MOST_LETTERS else ():
            if plate := _plate_at(cells, filled, row, column):
                found.append(plate)
    for row in np.flatnonzero(filled[:-1].sum(1, dtype=np.int16) >= FEWEST_IN_A_ROW)[:MOST_ROWS_OF_WELLS].tolist():
        if plate := _plate_across(cells, row):
            found.append(plate)
    return sorted(found, key=lambda plate: (plate.area.top, plate.area.left))


def _plate_across(cells: pl.DataFrame, row: int) -> Plate | None:
    """The wells' names over one row of readings. With more rows it is a table, such as one of kinetics."""
    wells = {column: name.strip() for column, name in enumerate(cells.row(row)) if _WELL.fullmatch(name or "")}
    if len(set(wells.values())) < max(len(wells), FEWEST_IN_A_ROW):
        return None
    readings, further = ([_text(cells, line, column) for column in wells] for line in (row + 1, row + 2))
    if not _holds_numbers(readings) or _holds_numbers(further):
        return None
    places = np.array([[[row + 1, column] for column in wells]])
    return Plate(Area(row, row + 2, min(wells), max(wells) + 1), "", list(wells.values()), places, ("",))


def _text(cells: pl.DataFrame, row: int, column: int) -> str:
    return (cells.item(row, column) or "").strip() if row < len(cells) and column < cells.width else ""


def _filled_above(filled: Array, row: int) -> int | None:
    return next((above for above in range(row - 1, max(row - 5, -1), -1) if filled[above].any()), None)


def _numbered(cells: pl.DataFrame, row: int, column: int) -> int:
    """How far the cells count up from 1."""
    return len(list(takewhile(lambda step: _text(cells, row, column + step).lstrip("0") == str(step + 1), range(25))))


def _plate_at(cells: pl.DataFrame, filled: Array, row: int, column: int) -> Plate | None:
    if (header := _filled_above(filled, row)) is None:
        return None
    # Between spaces the empty corner is lost, and the numbers begin above the letters.
    columns = _numbered(cells, header, column + 1) or _numbered(cells, header, column)
    if columns < 3:
        return None
    step = next((step for step in range(1, MOST_READINGS + 1) if _text(cells, row + step, column) == "B"), 0)
    letters = list(
        takewhile(lambda offset: _text(cells, row + step * offset[0], column) == offset[1], enumerate(_LETTERS))
    )
    if columns > MOST_COLUMNS.get(len(letters), 0) or column + columns >= cells.width:
        return None
    corners = np.array([[row + step * down, column + 1 + across] for down, _ in letters for across in range(columns)])
    lines = [corners + [line, 0] for line in range(step) if corners[-1, 0] + line < len(cells)]
    readings = [places for places in lines if _holds_numbers([_text(cells, *place) for place in places.tolist()])]
    if not readings:
        return None
    return Plate(
        Area(header, int(readings[-1][-1, 0]) + 1, column, column + columns + 1),
        _title(cells, filled, header, column),
        [f"{letter}{across + 1}" for _, letter in letters for across in range(columns)],
        np.array(readings),
        tuple(_label(cells, places[:, 0], column + columns + 1) for places in readings),
    )


def _title(cells: pl.DataFrame, filled: Array, header: int, column: int) -> str:
    """The words in the corner, or else the line above, unless that is the end of another plate."""
    corner = _text(cells, header, column)
    above = _filled_above(filled, header)
    if any(map(str.isalpha, corner)):
        return corner
    if above is None or _text(cells, above, column) in ("H", "P"):
        return ""
    return " ".join(filter(None, (_text(cells, above, place) for place in range(max(column - 1, 0), column + 6))))


def _holds_numbers(texts: list[str]) -> bool:
    return sum(map(looks_numeric, texts)) > sum(map(bool, texts)) / 2


def _label(cells: pl.DataFrame, rows: Array, column: int) -> str:
    words = {_text(cells, row, column) for row in np.unique(rows).tolist()}
    return words.pop() if len(words) == 1 else ""


def are_one_measurement(plates: list[Plate]) -> bool:
    """Readers also print one plate several times over, as raw and as corrected, or at each wavelength."""
    titles = {re.sub(r"\d+([.,:/-]\d+)+", "", plate.title.lower()) for plate in plates}  # less times and temperatures
    are_named_as_plates = all(any(word in title for word in ("plate", "platte", "plaque", "板")) for title in titles)
    return len({plate.labels for plate in plates}) == 1 and (len(titles) == 1 or are_named_as_plates)


def wells_of(cells: pl.DataFrame, real: Array | None, plates: list[Plate]) -> tuple[pl.DataFrame, Array | None]:
    """A header and a row for each well, and which of those cells were stored as numbers."""
    titles = [plate.title for plate in plates]
    are_named = len(set(titles)) == len(plates) > 1 and not any(map(looks_numeric, titles))
    names = titles if are_named else [f"Plate {number + 1}" for number in range(len(plates))]
    labels = [label or "value" for label in plates[0].labels] if len(plates[0].labels) > 1 else ["value"]
    places = np.concatenate([plate.places for plate in plates], 1)
    columns = [
        [name for name, plate in zip(names, plates) for _ in plate.wells],
        [well for plate in plates for well in plate.wells],
        *([_text(cells, *place) for place in reading.tolist()] for reading in places),
    ]
    headings = unique_names(["plate", "well", *labels])
    frame = pl.DataFrame({f"c{place}": [headings[place], *column] for place, column in enumerate(columns)})
    return frame, None if real is None else np.pad(real[places[..., 0], places[..., 1]].T, ((1, 0), (2, 0)))
