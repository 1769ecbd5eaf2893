"""Every row of the source, unchanged and in order, with its labels."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from gmm_studio.data.columns import unique_names
from gmm_studio.data.numbers import numeric_cells
from gmm_studio.data.table import Array, Table
from gmm_studio.export.workbook import write_workbook
from gmm_studio.files import format_of, replacing
from gmm_studio.messages import Message, Progress, Work
from gmm_studio.mixture.density import responsibilities
from gmm_studio.mixture.model import Mixture
from gmm_studio.results.tables import Listing, facts, parameters
from gmm_studio.study.run import Run

FORMATS = (".csv", ".tsv", ".xlsx", ".parquet")
CHUNK_CELLS = 300_000
_FORMULA = r"^\s*[=+@-]|^[\t\r]"
_HARMLESS = r"^\s*[-+=@]*\s*$|(?i)^\s*[-+](nan|inf|infinity)\s*$"


@dataclass(frozen=True, eq=False)
class Labelling:
    table: Table
    rows: Array  # the table's rows that get labels
    values: Array
    mixture: Mixture
    names: list[str] | None = None
    kmeans: Array | None = None
    notes: tuple[Listing, ...] = ()

    @staticmethod
    def of(run: Run, kmeans: bool = True) -> "Labelling":
        prepared = run.prepared
        names = run.names if any(group.name for group in run.groups) else None
        clusters = run.kmeans.labels if run.kmeans and kmeans else None
        return Labelling(
            prepared.table, prepared.rows, prepared.data.values, run.fit, names, clusters, (parameters(run), facts(run))
        )

    @property
    def added(self) -> list[str]:
        """The new headings. If the source has one of them already it keeps it, and ours get a prefix."""
        names = ["cluster", *(f"p_{k + 1}" for k in range(self.mixture.k))]
        names += ["kmeans_cluster"] * (self.kmeans is not None) + ["cluster_name"] * bool(self.names)
        while any(column.name.lower() in names for column in self.table.columns):
            names = [f"gmm_{name}" for name in names]
        return names

    @property
    def headings(self) -> list[str]:
        named = self.table.reading.header_row != 0 and any(column.heading for column in self.table.columns)
        return [column.heading if named else column.name for column in self.table.columns] + self.added

    def chunks(self) -> Iterator[tuple[pl.DataFrame, pl.DataFrame, Progress]]:
        """The source's cells and the labels beside them, some rows at a time."""
        table = self.table
        size = max(CHUNK_CELLS // (len(table.columns) + self.mixture.k), 100)
        for start in range(0, table.rows, size):
            cells = table.cells.slice(start, size)
            first, last = np.searchsorted(self.rows, [start, start + size])
            shares = responsibilities(self.mixture, self.values[:, first:last])
            columns = [pl.Series(shares.argmax(0) + 1), *map(pl.Series, shares.round(9))]
            if self.kmeans is not None:
                columns.append(pl.Series(self.kmeans[first:last] + 1, dtype=pl.Int64))
            if self.names:
                columns.append(pl.Series(self.names).gather(shares.argmax(0)))
            source = pl.Series([None], dtype=pl.UInt32).new_from_index(0, len(cells))
            source = source.scatter(self.rows[first:last] - start, np.arange(last - first, dtype=np.uint32))
            labels = pl.DataFrame({f"l{place}": column.gather(source) for place, column in enumerate(columns)})
            yield cells, labels, Progress(Message("Writing the labels"), start / table.rows)


def write_labels(labelling: Labelling, path: Path) -> Work[None]:
    kind = format_of(path, FORMATS)
    reading = labelling.table.reading
    with replacing(path) as scratch:
        if kind == ".xlsx":
            yield from write_workbook(labelling.table, labelling.headings, labelling.chunks(), labelling.notes, scratch)
        elif kind == ".parquet":
            yield from _write_parquet(labelling, scratch)
        else:
            own = (
                reading.separator
                if reading.separator in (",", ";", "\t", "|")
                else ";"
                if reading.decimal == ","
                else ","
            )
            with scratch.open("wb") as file:
                file.write("\ufeff".encode() * _needs_mark(labelling))
                yield from _write_text(labelling, file, "\t" if kind == ".tsv" else own)


def _needs_mark(labelling: Labelling) -> bool:
    """Without the mark Excel does not take a file for UTF-8. Plain ASCII is spared it, as it trips some scripts."""
    texts = [*labelling.table.cells, pl.Series(labelling.headings + (labelling.names or []))]
    return any((text.str.len_bytes() != text.str.len_chars()).any() for text in texts)


def labels_as_text(labelling: Labelling) -> Work[str]:
    """With tabs, as spreadsheets expect of the clipboard."""
    text = io.BytesIO()
    yield from _write_text(labelling, text, "\t")
    return text.getvalue().decode()


def _neutral(text: pl.Series) -> pl.Series:
    """A leading apostrophe keeps a spreadsheet from running a text cell as a formula. Numbers are left alone."""
    risky = text.str.contains(_FORMULA).fill_null(False) & text.cast(pl.Float64, strict=False).is_null()
    if risky.any():
        risky &= ~(numeric_cells(text) | text.str.contains(_HARMLESS)) | text.str.starts_with('="')
        text = text.zip_with(~risky, "'" + text)
    return text.replace("", None)


def _write_text(labelling: Labelling, file: IO[bytes], separator: str) -> Work[None]:
    def write(frame: pl.DataFrame) -> None:
        safe = pl.DataFrame([_neutral(column) if column.dtype == pl.String else column for column in frame])
        comma = labelling.table.reading.decimal == ","
        text = safe.write_csv(
            include_header=False,
            separator=separator,
            line_terminator="\r\n",
            decimal_comma=comma,
            float_scientific=False,
        )
        file.write(text.encode())

    write(pl.DataFrame({f"h{place}": [heading] for place, heading in enumerate(labelling.headings)}))
    for cells, labels, progress in labelling.chunks():
        write(cells.hstack(labels))
        yield progress


def _write_parquet(labelling: Labelling, path: Path) -> Work[None]:
    table = labelling.table
    parts = []
    for _, labels, progress in labelling.chunks():
        parts.append(labels)
        yield progress
    source = table.typed if table.typed is not None else pl.DataFrame([_typed(text) for text in table.cells])
    columns = [*source, *pl.concat(parts)]
    names = unique_names(labelling.headings)
    with path.open("wb") as file:
        pl.DataFrame([column.alias(name) for column, name in zip(columns, names)]).write_parquet(file)


def _typed(text: pl.Series) -> pl.Series:
    """Numbers, where that loses nothing; otherwise the text as it was."""
    text = text.replace("", None)
    if not text.str.contains(r"^[-+]?0\d|^\+|^-?\d{16,}$").any():
        for dtype in (pl.Int64, pl.Float64):
            if (numbers := text.cast(dtype, strict=False)).null_count() == text.null_count():
                return numbers
    return text
