"""Opening a table from a file, from pasted text or from arrays, and saying how it was read."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.arrays import grid_of
from gmm_studio.data.body import body_of, is_bare_total
from gmm_studio.data.columns import describe, numbers_of, unique_names
from gmm_studio.data.delimited import NO_SEPARATOR, read_delimited
from gmm_studio.data.formats import read_grid
from gmm_studio.data.frequencies import with_classes
from gmm_studio.data.grid import MOST_FILE_BYTES, Grid, check_bytes
from gmm_studio.data.kinds import judged_together
from gmm_studio.data.layout import Layout, layout_of
from gmm_studio.data.numbers import Evidence, evidence
from gmm_studio.data.spellings import Plain, plain
from gmm_studio.data.stacking import stacked
from gmm_studio.data.table import AmbiguousFile, Column, Kind, ReadOptions, Table
from gmm_studio.messages import Message, Progress, UserError, mark, tr
from gmm_studio.work import Work, finish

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
    "described": mark("further header rows ({count})"),
    "blank": mark("blank rows ({count})"),
    "totals": mark("summary rows ({count})"),
    "other": mark("notes and repeated headers ({count})"),
}
_FOUND = {
    "beside": mark("Cells beside the table ({count:,}) are not read."),
    "hidden rows": mark("The sheet's hidden rows ({count:,}) are read like the others."),
    "errors": mark("The sheet's error cells ({count:,}) are read as empty."),
    "data sets": mark("The file has further data sets, and only the first is read."),
    "compensated": mark("The file's own spillover matrix is applied to {count} channels."),
    "uncompensated": mark("The file's spillover matrix is not applied."),
}
AUTOMATIC = ReadOptions()


def assemble(name: str, grid: Grid) -> Work[Table]:
    body = body_of(grid)
    is_data = body.is_data
    if not is_data.any():
        raise UserError("{name} has no rows of data.", name=name)
    yield None
    real = np.broadcast_to(False, body.cells.shape) if grid.real is None else body.of(grid.real)
    texts, found = [], []
    for text, is_real, heading in zip(body.cells, real.T, body.headings):
        bare = Plain(text) if is_real.all() else plain(heading, text)
        is_written = is_data & ~is_real & (not bare.has_points)
        found.append(evidence(bare.text if is_written.all() else bare.text.filter(pl.Series(is_written))))
        texts.append(bare)
        yield None
    marks, decimal = _decimal_marks(found, grid)
    marks = ["." if bare.has_points else own for bare, own in zip(texts, marks)]
    parsed = []
    for place, (bare, own) in enumerate(zip(texts, marks)):
        parsed.append(numbers_of(bare.text, is_data, own, real[:, place]))
        yield Progress(Message("Reading the numbers"), 0.8 + 0.2 * place / len(marks))
    aside = body.aside
    last = int(np.flatnonzero(is_data)[-1])
    if grid.headings is None and not aside["totals"] and is_bare_total([values for values, _ in parsed], last):
        is_data[last] = False
        aside["totals"] = 1
        parsed = [(np.where(is_data, values, np.nan), text_cells[text_cells != last]) for values, text_cells in parsed]
    columns = []
    for place, (title, bare, unit) in enumerate(zip(unique_names(body.headings), texts, body.units)):
        heading = body.headings[place]
        column = describe(title, heading, bare.text, *parsed[place], is_data, bare.unit or unit, marks[place])
        columns.append(_as_declared(column, bare, grid, body.columns[place]))
        yield None
    header = body.header
    if header.row is not None and not body.headings[0].strip() and columns[0].values is not None and any(body.headings):
        # pandas' index and R's row names, which sorting or filtering may have left out of order
        whole = (np.nan_to_num(columns[0].values) % 1 == 0).all()
        columns[0] = replace(columns[0], kind=Kind.ID, reason="unnamed") if whole else columns[0]
    row = None if grid.headings is not None else 0 if header.row is None else header.row + 1
    table = Table(
        name,
        tuple(judged_together(columns)),
        body.cells.with_columns(words.alias(f"c{place}") for place, words in grid.labels.items()),
        is_data,
        header.first + 1,
        replace(grid.reading, decimal=decimal, header_row=row),
        sheets=grid.sheets,
        left_aside={kind: count for kind, count in aside.items() if count},
        typed=grid.typed,
        found={kind: count for kind, count in grid.found.items() if count},
    )
    return with_classes(table)


def _as_declared(column: Column, bare: Plain, grid: Grid, place: int) -> Column:
    """With what the file, or the way that the cells are written, says of it."""
    column = replace(column, hidden=place in grid.hidden, codes=grid.codes.get(place, ()))
    if column.values is None:
        return column
    kind, reason = bare.kind or (column.kind, column.reason)
    if place in grid.labels:
        kind, reason = Kind.ANSWER, "labelled"
    elif place in grid.kinds:
        kind, reason = grid.kinds[place], "declared"
    is_read = bare.example is not None and not np.isnan(column.values[bare.example])
    return replace(column, kind=kind, reason=reason, example=bare.example if is_read else None)


def _decimal_marks(found: list[Evidence], grid: Grid) -> tuple[list[str], str]:
    """Each column's mark, and the file's. A column's own cells decide first, then the other columns'."""
    if grid.reading.decimal:
        return [grid.reading.decimal] * len(found), grid.reading.decimal
    points, commas = (any(own.mark == mark for own in found) for mark in ".,")
    for own in found:
        # 1.234 is taken at face value, except where semicolons or other columns hint at decimal commas.
        hinted = "," in (own.doubtful or "") or commas or grid.reading.separator == ";"
        if own.doubtful and not own.mark and points == commas and hinted:
            raise AmbiguousFile(
                "{example} may have a decimal mark or a thousands separator. Choose the decimal mark.",
                "decimal",
                example=own.doubtful,
            )
    common = "," if sum(own.comma for own in found) > sum(own.point for own in found) else "."
    return [own.mark or common for own in found], common


def read_table(source: Path | str, options: ReadOptions = AUTOMATIC, most_rows: int | None = None) -> Work[Table]:
    """Reads the file at a Path, or the text of a str."""
    layout, fingerprint = yield from read_sheet(source, options, most_rows)
    grid = layout.table()
    del layout
    table = replace((yield from table_in(grid, source, options)), fingerprint=fingerprint)
    if isinstance(source, str):  # pasted cells have no spreadsheet whose numbers they could follow
        table = replace(table, first_row=1)
    return stacked(table, options.stack) if options.stack else table


def read_sheet(source: Path | str, options: ReadOptions, most_rows: int | None) -> Work[tuple[Layout, str]]:
    """With the file's fingerprint."""
    yield Progress(Message("Opening the file"))
    try:
        b"text".decode(options.encoding or "utf-8", "ignore")
    except (LookupError, UnicodeError):
        raise UserError("There is no encoding called {encoding}.", encoding=options.encoding) from None
    if isinstance(source, str):
        fingerprint = ""
        grid = yield from read_delimited(source.encode(errors="replace"), replace(options, encoding="utf-8"), most_rows)
    else:
        content = read_bytes(source, MOST_FILE_BYTES)
        grid = yield from read_grid(source.name, content, options, most_rows)
        fingerprint = fingerprint_of(content)
        del content
    return (yield from layout_of(replace(grid, reading=replace(grid.reading, block=options.block)))), fingerprint


def table_in(grid: Grid, source: Path | str, options: ReadOptions) -> Work[Table]:
    path = source.absolute() if isinstance(source, Path) else None
    table = yield from assemble(path.name if path else tr("Pasted table"), grid)
    return replace(table, path=path, source=path or source, asked=options)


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
    """Empty for a table that came with the program."""
    if table.sample:
        return ""
    reading = table.reading
    parts = []
    if reading.sheet:
        parts.append(tr("sheet {name}", name=reading.sheet))
    if reading.separator:
        parts.append(tr(SEPARATOR_NAMES.get(reading.separator, reading.separator)))
    if reading.encoding:
        encoding = reading.encoding.upper()
        is_guess = not table.asked.encoding and not encoding.startswith("UTF")
        parts.append(tr("{encoding} (a guess)", encoding=encoding) if is_guess else encoding)
    if reading.decimal == ",":
        parts.append(tr("decimal commas"))
    if count := table.found.get("tables"):
        parts.append(tr("table {number} of {count}", number=reading.block, count=count))
    if count := table.found.get("plates"):
        parts.append(tr("the wells of {count} plates", count=count) if count > 1 else tr("the wells of a plate"))
    if reading.header_row not in (None, 1):
        parts.append(tr("header in row {row}", row=reading.header_row) if reading.header_row else tr("no header"))
    if table.asked.stack and not table.found.keys() & {"samples", "classes"}:
        parts.append(tr("{count} columns stacked", count=len(table.asked.stack)))
    sentences = [tr("Read as: {how}.", how=", ".join(parts))] if parts else []
    if table.left_aside:
        aside = ", ".join(tr(_ASIDE[kind], count=count) for kind, count in table.left_aside.items())
        sentences.append(tr("Left out: {rows}.", rows=aside))
    sentences += [tr(text, count=table.found[kind]) for kind, text in _FOUND.items() if kind in table.found]
    if hidden := [column.name for column in table.columns if column.hidden]:
        sentences.append(tr("Hidden columns, not ticked at first: {names}.", names=", ".join(hidden[:8])))
    return " ".join(sentences)
