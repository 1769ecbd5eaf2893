"""A file's cells as text, and the most that a table may hold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.table import Kind, ReadOptions
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.work import Work

MOST_ROWS = 20_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 100_000_000
MOST_FILE_BYTES = 2_000_000_000
MOST_WORKBOOK_BYTES = 1_000_000_000
BATCH_CELLS = 20_000


def check_size(rows: int, columns: int, cells: int | None = None) -> None:
    if rows > MOST_ROWS + 1:
        raise UserError("The table has more than {most:,} rows, which is the limit.", most=MOST_ROWS)
    if columns > MOST_COLUMNS:
        raise UserError("The table has more than {most:,} columns, which is the limit.", most=MOST_COLUMNS)
    if (rows * columns if cells is None else cells) > MOST_CELLS:
        raise UserError("The table has more than {most:,} cells, which is the limit.", most=MOST_CELLS)


def check_bytes(size: int, most: int) -> None:
    if size > most:
        raise UserError(
            "The file holds {size:,} MB, and the limit is {most:,} MB.", size=size // 10**6, most=most // 10**6
        )


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's cells as text, before any header or type is known. Columns are keyed by their places."""

    cells: pl.DataFrame  # null where a row ended early, "" where a cell was empty
    reading: ReadOptions = ReadOptions()
    sheets: tuple[str, ...] = ()
    headings: list[str] | None = None  # for formats that name their columns
    typed: pl.DataFrame | None = None
    real: Array | None = None  # (rows, columns): the cells that the file stores as numbers, and not as text
    rows: range | None = None  # those of the table, if the sheet has other things above or below it
    hidden: frozenset[int] = frozenset()
    kinds: dict[int, Kind] = field(default_factory=dict)  # where the file says
    labels: dict[int, pl.Series] = field(default_factory=dict)  # the words for a column's codes
    codes: dict[int, tuple[float, ...]] = field(default_factory=dict)  # those whose words say "missing"
    found: dict[str, int] = field(default_factory=dict)  # as in a Table


def filled_in(cells: pl.DataFrame) -> Array:
    """(rows, columns)."""
    return cells.select((pl.all().str.strip_chars() != "").fill_null(False)).to_numpy()


def gather(rows: Iterable[Sequence[str]], done: Callable[[int], float]) -> Work[pl.DataFrame]:
    """Collects rows of any length, a batch at a time. `done` turns a row count into a fraction."""
    remaining = iter(rows)
    parts = list[pl.DataFrame]()
    count = 0
    width = 1
    while batch := list(islice(remaining, max(BATCH_CELLS // width, 200) if parts else 200)):
        count = count + len(batch)
        width = max(width, max(map(len, batch)))
        check_size(count, width)
        columns = list(zip_longest(*batch)) or [(None,) * len(batch)]
        parts.append(pl.DataFrame([pl.Series(f"c{i}", cells, pl.String) for i, cells in enumerate(columns)]))
        yield Progress(Message("Reading row {count:,}", count=count), 0.8 * done(count))
    return pl.concat(parts, how="diagonal", rechunk=True) if parts else pl.DataFrame()
