"""One measurement spread over many columns, as samples side by side or as the wells of a plate, put into one."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.blocks import Area
from gmm_studio.data.columns import describe, unique_names
from gmm_studio.data.frequencies import frequencies_in
from gmm_studio.data.grid import check_size
from gmm_studio.data.numbers import looks_numeric
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import UserError

# Samples side by side
PACKED = 0.97  # of a sample's rows, down to its last value
MUCH_SHORTER = 0.8
FEWEST_LACKING = 4  # rows
BY_CHANCE = 3  # standard errors of a correlation
_TIMED = re.compile(r"(?P<before>\D*)(?P<time>\d+(\.\d+)?)(?P<after>\D*)")
_UNIT = re.compile(r"(?<![a-z])(?:(hour|day|week|month|year|age|visit|wave|time)s?|t|h|d|wk|min)(?![a-z])|[天周月年]")

# Plates
MOST_COLUMNS = {8: 12, 16: 24}  # by the number of rows
_LETTERS = string.ascii_uppercase[: max(MOST_COLUMNS) + 1]
MOST_READINGS = 12  # lines under one letter
_WELL = re.compile(r"\s*[A-P][0-2]?\d\s*")
FEWEST_IN_A_ROW = 24  # wells, that make a plate of one row
MOST_ROWS_OF_WELLS = 100  # that are looked at
MOST_LETTERS = 20_000  # cells that hold just A; a column with more is data


def stacked_names(table: Table, names: tuple[str, ...]) -> tuple[str, str]:
    """What the two new columns are called: `sample` and `value`, unless the table has those already."""
    others = [column.name for column in table.columns if column.name not in names]
    sample, value = unique_names([*others, "sample", "value"])[-2:]
    return sample, value


def times_in(names: Sequence[str]) -> tuple[str, Array] | None:
    """The unit and the times, if the names differ only in those, as week0, week4 and week12 do."""
    found = [own for name in names if (own := _TIMED.fullmatch(name))]
    if len(found) < max(len(names), 3) or len({(own["before"], own["after"]) for own in found}) > 1:
        return None
    unit = _UNIT.search(f"{found[0]['before']} {found[0]['after']}".lower())
    return unit and (unit[1] or "time", np.array([float(own["time"]) for own in found]))


def stacked(table: Table, names: tuple[str, ...]) -> Table:
    """A row for each filled cell of these columns. The other columns' cells are repeated."""
    if len(set(names)) < max(len(names), 2):
        raise UserError("Stacking needs two or more different columns.")
    data_rows = np.flatnonzero(table.is_data)
    numbers = [table.numbers(name) for name in names]
    parts = [table.filled_among(name, data_rows) for name in names]
    rows = np.concatenate(parts)
    others = [column for column in table.columns if column.name not in names]
    check_size(len(rows), len(others) + 2)
    sample, value = stacked_names(table, names)
    samples = pl.Series(names).gather(np.repeat(np.arange(len(names)), [*map(len, parts)]))
    text = pl.concat([table.text(name).gather(own).alias("") for name, own in zip(names, parts)])
    values = np.concatenate([column[own] for column, own in zip(numbers, parts)])
    is_data = np.ones(len(rows), bool)
    measured = describe(value, value, text, values, np.flatnonzero(np.isnan(values)), is_data)
    if any(table.column(name).bounds is not None for name in names):
        ends = [_bounds(table.column(name), own) for name, own in zip(names, parts)]
        measured = replace(measured, bounds=np.hstack(ends), class_gap=table.column(names[0]).class_gap)
    columns = [_repeated(column, rows) for column in others]
    cells = [table.text(column.name).gather(rows) for column in others]
    if (course := times_in(names)) and not side_by_side(table):
        unit, times = course
        new = unique_names([*(column.name for column in others), sample, value, "subject", unit])[-2:]
        for name, kind, own in zip(
            new, (Kind.ID, Kind.NUMBER), (rows + table.first_row, times.repeat([*map(len, parts)]))
        ):
            columns.append(Column(name, name, kind, own.astype(float), 0))
            cells.append(pl.Series(own).cast(pl.String).str.strip_suffix(".0"))
    columns.append(Column(sample, sample, Kind.TEXT, None, 0))
    cells += [samples, text]
    return replace(
        table,
        columns=(*columns, replace(measured, kind=Kind.NUMBER, reason="")),
        cells=pl.DataFrame([cell.alias(f"c{place}") for place, cell in enumerate(cells)]),
        is_data=is_data,
        first_row=2,
        asked=replace(table.asked, stack=names),
        typed=None,
    )


def _bounds(column: Column, rows: Array) -> Array:
    return np.full((2, len(rows)), np.nan) if column.bounds is None else column.bounds[:, rows]


def _repeated(column: Column, rows: Array) -> Column:
    values = None if column.values is None else column.values[rows]
    bounds = None if column.bounds is None else column.bounds[:, rows]
    return replace(column, values=values, bounds=bounds, example=None)


def side_by_side(table: Table) -> tuple[str, ...]:
    """The columns, if they are plainly samples of one measurement. They then end at different rows."""
    columns = [column for column in table.columns if column.reason not in ("counting", "unnamed")]
    if (
        len(columns) < 2
        or any(column.kind is not Kind.NUMBER for column in columns)
        or not any(column.missing for column in columns)
    ):
        return ()
    names = tuple(column.name for column in columns)
    data_rows = np.flatnonzero(table.is_data)
    filled = [np.searchsorted(data_rows, table.filled_among(name, data_rows)) for name in names]
    lengths = [int(rows.max(initial=-1)) + 1 for rows in filled]
    are_packed = all(len(rows) and not rows[0] and len(rows) >= PACKED * (rows[-1] + 1) for rows in filled)
    is_ragged = len(set(lengths)) > 2 or min(lengths) < min(MUCH_SHORTER * max(lengths), max(lengths) - FEWEST_LACKING)
    units = {column.unit or "".join(re.findall(r"[(\[].*", column.name)) for column in columns}
    if not are_packed or not is_ragged or len(units) > 1:
        return ()
    samples = [table.numbers(name)[data_rows] for name in names]
    ranges = np.array([np.nanquantile(values, [0.02, 0.98]) for values in samples])
    meets = (ranges[:, None, 0] <= ranges[:, 1]) & (ranges[:, None, 1] >= ranges[:, 0])
    are_alike = (meets.sum(1) > 1).mean() > 0.5  # a length and an age need not even meet
    are_paired = np.mean([_go_together(*pair) for pair in pairwise(samples)]) >= 0.5
    return names if are_alike and not are_paired else ()


def _go_together(first: Array, second: Array) -> bool:
    """Whether the cells of one row are related. Two samples that are each in order only seem so."""
    both = np.stack([first, second])[:, ~np.isnan(first + second)]
    if both.shape[1] < 4 or not np.ptp(both, axis=1).all() or (np.diff(both) >= 0).all():
        return False
    correlations: Array = np.asarray(np.corrcoef(both.argsort().argsort()))
    return bool(abs(correlations[0, 1]) > BY_CHANCE / np.sqrt(both.shape[1]))


def stacked_if_evident(table: Table) -> Table:
    """Samples side by side, whether as their values or as their amounts in each class."""
    if table.asked.stack or table.asked.as_written:
        return table
    frequencies = frequencies_in(table)
    names = frequencies.amounts if frequencies else side_by_side(table)
    if len(names) < 2:
        return table
    return replace(stacked(table, names), found=table.found | {"classes" if frequencies else "samples": len(names)})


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
