"""Opening a table from a file, from pasted text or from arrays, and saying how it was read."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from gmm_studio.data.arrays import grid_of, read_npy, read_parquet
from gmm_studio.data.assembly import assemble
from gmm_studio.data.delimited import NO_SEPARATOR, read_delimited
from gmm_studio.data.grid import Grid
from gmm_studio.data.limits import MOST_FILE_BYTES, check_bytes
from gmm_studio.data.stacking import stacked
from gmm_studio.data.table import Array, ReadOptions, Table
from gmm_studio.data.workbooks import read_workbook
from gmm_studio.messages import Message, Progress, UserError, mark, tr
from gmm_studio.work import Work, finish

Reader = Callable[[bytes, ReadOptions, int | None], Work[Grid]]
# Known by their first bytes, since instruments often give plain text an .xls name. Anything else is text.
FORMATS: list[tuple[bytes, Reader, tuple[str, ...]]] = [
    (b"PK\x03\x04", read_workbook, (".xlsx", ".xlsm", ".ods")),
    (b"\xd0\xcf\x11\xe0", read_workbook, (".xls",)),
    (b"PAR1\x15", read_parquet, (".parquet",)),
    (b"\x93NUMPY", read_npy, (".npy",)),
    (b"", read_delimited, (".csv", ".tsv", ".txt", ".dat", ".tab", ".prn", ".xls")),
]
EXTENSIONS = list(dict.fromkeys(extension for _, _, extensions in FORMATS for extension in extensions))
SEPARATOR_NAMES = {
    ",": mark("commas"),
    ";": mark("semicolons"),
    "\t": mark("tabs"),
    "|": mark("bars"),
    " ": mark("spaces"),
    NO_SEPARATOR: mark("one column"),
}
_ASIDE = {
    "titles": mark("title rows ({count})"),
    "units": mark("the row of units"),
    "blank": mark("blank rows ({count})"),
    "totals": mark("summary rows ({count})"),
    "other": mark("notes and repeated headers ({count})"),
}
AUTOMATIC = ReadOptions()


def read_table(source: Path | str, options: ReadOptions = AUTOMATIC, most_rows: int | None = None) -> Work[Table]:
    """Reads the file at a Path, or the text of a str."""
    yield Progress(Message("Opening the file"))
    if isinstance(source, str):
        name = tr("Pasted table")
        path = None
        fingerprint = ""
        grid = yield from read_delimited(source.encode(errors="replace"), replace(options, encoding="utf-8"), most_rows)
    else:
        name = source.name
        path = source.absolute()
        content = read_bytes(source, MOST_FILE_BYTES)
        _, reader, extensions = next(entry for entry in FORMATS if content.startswith(entry[0]))
        if reader is read_delimited and source.suffix.lower() in set(EXTENSIONS) - set(extensions):
            raise UserError("{name} is damaged: it does not begin as a file of its kind does.", name=name)
        grid = yield from reader(content, options, most_rows)
        fingerprint = fingerprint_of(content)
        del content
    table = yield from assemble(name, grid)
    table = replace(table, path=path, source=path or source, asked=options, fingerprint=fingerprint)
    return stacked(table, options.stack) if options.stack else table


def fingerprint_of(content: bytes) -> str:
    return f"{len(content)}-{zlib.crc32(content):08x}"


def has_changed(table: Table) -> bool:
    """Whether its file is still there, and now holds something else."""
    if not table.path or not table.fingerprint or not table.path.is_file():
        return False
    try:
        return fingerprint_of(read_bytes(table.path, MOST_FILE_BYTES)) != table.fingerprint
    except UserError:
        return False


def read_bytes(path: Path, most: int) -> bytes:
    try:
        check_bytes(path.stat().st_size, most)
        content = path.read_bytes()
    except OSError as error:
        raise UserError("{name} cannot be opened: {cause}.", name=str(path), cause=error.strerror) from None
    if not content:
        raise UserError("{name} is empty.", name=path.name)
    return content


def table_of(name: str, columns: Mapping[str, Array | list[str]]) -> Table:
    frame = pl.DataFrame(dict(columns))
    return finish(assemble(name, finish(grid_of(frame, frame.columns))))


def how_read(table: Table) -> str:
    reading = table.reading
    parts = []
    if reading.sheet:
        parts.append(tr("sheet {name}", name=reading.sheet))
    if reading.separator:
        parts += [tr(SEPARATOR_NAMES.get(reading.separator, reading.separator)), (reading.encoding or "").upper()]
    if reading.decimal == ",":
        parts.append(tr("decimal commas"))
    if reading.header_row not in (None, 1):
        parts.append(tr("header in row {row}", row=reading.header_row) if reading.header_row else tr("no header"))
    if table.asked.stack:
        parts.append(tr("{count} columns stacked", count=len(table.asked.stack)))
    text = tr("Read as: {how}.", how=", ".join(parts)) if parts else ""
    if table.left_aside:
        aside = ", ".join(tr(_ASIDE[kind], count=count) for kind, count in table.left_aside.items())
        text += " " + tr("Left out: {rows}.", rows=aside)
    return text.strip()
