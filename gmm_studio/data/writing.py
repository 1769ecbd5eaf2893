"""A table written back with columns added: every row of the source, unchanged and in order."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.columns import unique_names
from gmm_studio.data.delimited import neutral
from gmm_studio.data.table import Table
from gmm_studio.messages import Message, Progress
from gmm_studio.work import Work

CHUNK_CELLS = 300_000


@dataclass(frozen=True, eq=False)
class Added:
    """New columns, which have cells in some of a table's rows."""

    headings: list[str]
    rows: Array  # ascending
    cells: Callable[[slice], list[Array]]  # each new column, for a stretch of `rows`
    words: Sequence[str] = ()  # all the text that those cells can hold

    def among(self, start: int, count: int) -> list[pl.Series]:
        """Each column in these rows of the table, with nulls where it has no cell."""
        first, last = np.searchsorted(self.rows, [start, start + count])
        places = pl.Series([None], dtype=pl.UInt32).new_from_index(0, count)
        places = places.scatter(self.rows[first:last] - start, np.arange(last - first, dtype=np.uint32))
        return [pl.Series(column).gather(places) for column in self.cells(slice(first, last))]


@dataclass(frozen=True, eq=False)
class Extended:
    """A table with new columns. Parts that have the same heading fill different rows of one column."""

    table: Table
    parts: Sequence[Added]

    @cached_property
    def added(self) -> list[str]:
        """The new headings. If the source has one of them already it keeps it, and ours get a prefix."""
        names = list(dict.fromkeys(heading for part in self.parts for heading in part.headings))
        while {column.name.lower() for column in self.table.columns} & {name.lower() for name in names}:
            names = [f"gmm_{name}" for name in names]
        return names

    @property
    def headings(self) -> list[str]:
        columns = self.table.columns
        named = self.table.reading.header_row != 0 and any(column.heading for column in columns)
        return [column.heading if named else column.name for column in columns] + self.added

    def _chunks(self) -> Iterator[tuple[pl.DataFrame, pl.DataFrame, Progress]]:
        """The source's cells and the new ones beside them, some rows at a time."""
        table = self.table
        size = max(CHUNK_CELLS // (len(table.columns) + len(self.added)), 100)
        for start in range(0, table.rows, size):
            source = table.cells.slice(start, size)
            found: dict[str, pl.Series] = {}
            for part in self.parts:
                for heading, column in zip(part.headings, part.among(start, len(source))):
                    found[heading] = found[heading].fill_null(column) if heading in found else column
            columns = [column.alias(f"new{place}") for place, column in enumerate(found.values())]
            yield source, pl.DataFrame(columns), Progress(Message("Writing the labels"), start / table.rows)

    def each_row(self) -> Iterator[tuple[tuple[str | None, ...], tuple[Any, ...], Progress]]:
        for source, added, progress in self._chunks():
            for old, new in zip(source.iter_rows(), added.iter_rows()):
                yield old, new, progress

    @property
    def is_ascii(self) -> bool:
        texts = [*self.table.cells, pl.Series([*self.headings, *(word for part in self.parts for word in part.words)])]
        return not any((text.str.len_bytes() != text.str.len_chars()).any() for text in texts)

    def write_text(self, file: IO[bytes], separator: str) -> Work[None]:
        def write(frame: pl.DataFrame) -> None:
            safe = pl.DataFrame([neutral(column) if column.dtype == pl.String else column for column in frame])
            text = safe.write_csv(
                include_header=False,
                separator=separator,
                line_terminator="\r\n",
                decimal_comma=self.table.reading.decimal == ",",
                float_scientific=False,
            )
            file.write(text.encode())

        write(pl.DataFrame({f"h{place}": [heading] for place, heading in enumerate(self.headings)}))
        for source, added, progress in self._chunks():
            write(source.hstack(added))
            yield progress

    def as_parquet(self) -> Work[bytes]:
        """In memory, because polars hides the cause when a file cannot be written."""
        table = self.table
        parts = []
        for _, added, progress in self._chunks():
            parts.append(added)
            yield progress
        source = table.typed if table.typed is not None else pl.DataFrame([_typed(text) for text in table.cells])
        columns = zip([*source, *pl.concat(parts)], unique_names(self.headings))
        content = io.BytesIO()
        pl.DataFrame([column.alias(name) for column, name in columns]).write_parquet(content)
        return content.getvalue()


def _typed(text: pl.Series) -> pl.Series:
    """Numbers, where that loses nothing; otherwise the text as it was."""
    text = text.replace("", None)
    if not text.str.contains(r"^[-+]?0\d|^\+|^-?\d{16,}$").any():
        for dtype in (pl.Int64, pl.Float64):
            numbers = text.cast(dtype, strict=False)
            if numbers.null_count() == text.null_count():
                return numbers
    return text
