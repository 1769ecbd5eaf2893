"""A table in a project. It keeps the numbers as well as the text, so that no change to the reader can change it."""

import json
import os
from pathlib import Path, PureWindowsPath

from msgspec import Struct

from gmm_studio.arrays import Array
from gmm_studio.data.arrays import CellGatherer, typed_columns_as_bytes, typed_columns_from_bytes
from gmm_studio.data.grid import check_size
from gmm_studio.data.table import Column, ReadOptions, Table
from gmm_studio.study.storage.archive import Archive, require
from gmm_studio.work import Work

CELLS_PER_MEMBER = 50_000
AS_THEY_ARE = (
    "name",
    "columns",
    "is_data",
    "first_row",
    "reading",
    "asked",
    "sample",
    "left_aside",
    "fingerprint",
    "found",
)


class SavedTable(Struct):
    """The fields AS_THEY_ARE are a Table's own."""

    name: str
    columns: tuple[Column, ...]
    is_data: Array
    first_row: int
    reading: ReadOptions
    asked: ReadOptions
    sample: str | None
    left_aside: dict[str, int]
    cells: list[list[str]]  # for each column, the members that hold its text
    file: str | None
    folder: str = ""  # the source's, as the way to it from the project's
    typed: str | None = None  # a Parquet member with the source's own column types
    fingerprint: str = ""
    found: dict[str, int] = {}

    @staticmethod
    def of(table: Table, archive: Archive, folder: Path) -> "Work[SavedTable]":
        """`folder` is the project's."""
        cells: list[list[str]] = [[] for _ in table.columns]
        for place, column in enumerate(table.columns):
            for start in range(0, table.rows, CELLS_PER_MEMBER):
                cells[place].append(f"cells/{len(archive.zip.filelist)}.json")
                archive.zip.writestr(cells[place][-1], json.dumps(table.cells_of(column.name, start, CELLS_PER_MEMBER)))
                yield None
            archive.plain(column)  # now, so that the work can be cancelled between columns
        if typed := typed_columns_as_bytes(table):
            archive.zip.writestr("typed.parquet", typed)
        return SavedTable(
            **{name: getattr(table, name) for name in AS_THEY_ARE},
            cells=cells,
            file=table.path.name if table.path else None,
            folder=_way_to(table.path.parent, folder) if table.path else "",
            typed="typed.parquet" if typed else None,
        )

    def table(self, archive: Archive, folder: Path) -> Work[Table]:
        shape = rows, _ = len(self.is_data), len(self.columns)
        check_size(*shape)
        require(self.is_data.dtype == bool)
        cells = CellGatherer()
        for place, (column, members) in enumerate(zip(self.columns, self.cells, strict=True)):
            require(column.values is None or column.values.shape == (rows,))
            require(column.bounds is None or column.bounds.shape == (2, rows))
            require(0 <= (column.example or 0) < max(rows, 1))
            for member in members:
                cells.add(place, archive.json(member))
                yield None
        return Table(
            **{name: getattr(self, name) for name in AS_THEY_ARE},
            cells=cells.gathered(shape),
            path=self._source(folder),
            typed=typed_columns_from_bytes(archive.zip.read(self.typed), shape) if self.typed else None,
        )

    def _source(self, folder: Path) -> Path | None:
        """Where it was, as seen from the project; or else beside the project."""
        if not self.file:
            return None
        name = Path(self.file).name
        is_relative = not PureWindowsPath(self.folder).anchor  # a network path could send the user's credentials away
        earlier = Path(os.path.normpath(folder / self.folder / name))
        return earlier if is_relative and os.path.isfile(earlier) else folder / name


def _way_to(source: Path, project: Path) -> str:
    """Relative, so that the two can be moved together."""
    try:
        return Path(os.path.relpath(source, project)).as_posix()
    except ValueError:  # they are on different drives
        return ""
