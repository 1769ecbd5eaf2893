"""Spreadsheets: xlsx, xls and ods, and the HTML and XML that databases and instruments often save as such."""

import datetime
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import ParseError

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.delimited import encoding_of
from gmm_studio.data.grid import MOST_CELLS, MOST_COLUMNS, MOST_WORKBOOK_BYTES, Grid, check_bytes, check_size, gather
from gmm_studio.data.numbers import looks_numeric
from gmm_studio.data.table import ReadOptions
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.work import Work

CHUNK_BYTES = 1 << 22
_CORNER = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*<[^/]')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*hidden="(?:1|true)"[^>]*)>')
# A locked xlsx is a compound file with this stream. In a locked xls, a FILEPASS record follows the first BOF record.
_LOCKED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08(\x08\x00.{8}|\x10\x00.{16})(\x86\0\0\0)?\x2f\0", re.DOTALL
)
ODS_MANIFEST = "META-INF/manifest.xml"
Merged = list[tuple[tuple[int, int], tuple[int, int]]]  # the first and the last cell of each range
_OPENING = rb"(?is)(\xef\xbb\xbf)?\s*+(?=<).{0,4000}?"
XML_START = _OPENING + rb"<(\w+:)?Workbook\b"
HTML_START = _OPENING + rb"<(html|table)\b"
MOST_MARKUP_BYTES = 200_000_000  # the whole tree is held, at several times the size
_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"


@dataclass(frozen=True)
class Unseen:
    """Rows and columns count from 0."""

    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    errors: int = 0


def members_of(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each member's name, by its plain spelling. Some writers use backslashes or other capitals, as Excel allows."""
    return {name.replace("\\", "/").lstrip("/").lower(): name for name in archive.namelist()}


def sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the sheets' names. It lacks those that it cannot find, and is empty for any other kind of workbook."""
    members = members_of(archive)
    book, links = members.get("xl/workbook.xml"), members.get("xl/_rels/workbook.xml.rels")
    if not book or not links:
        return {}
    targets = {
        link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "").replace("\\", "/")))[1:].lower()
        for link in ElementTree.fromstring(archive.read(links))
    }
    return {
        sheet.get("name", ""): members[targets[value]]
        for sheet in ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and targets.get(value) in members
    }


def _chunks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """Each ends between two rows."""
    rest = b""
    with archive.open(member) as sheet:
        while chunk := sheet.read(CHUNK_BYTES):
            whole, end, rest = (rest + chunk).rpartition(b"row>")
            yield whole + end
    yield rest


def _number_of(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def check_sheet_size(archive: zipfile.ZipFile, member: str) -> Work[None]:
    """A sheet is held as a full rectangle, so one filled cell far from the rest would cost gigabytes.

    The size that a sheet declares also takes in empty cells that have a format.
    """
    with archive.open(member) as sheet:
        declared = _CORNER.search(sheet.read(4096))
    if declared and int(declared[2]) * _number_of(declared[1]) <= MOST_CELLS:
        return
    columns = 0
    for chunk in _chunks(archive, member):
        if cells := _FILLED.findall(chunk):
            columns = max(columns, *map(_number_of, {letters for letters, _ in cells}))
            check_size(0, 0, int(cells[-1][1]) * columns)
        yield None


def unseen_in(archive: zipfile.ZipFile, member: str) -> Work[Unseen]:
    rows = set()
    columns = set[int]()
    errors = 0
    for chunk in _chunks(archive, member):
        errors += chunk.count(b' t="e"')
        for tag, attributes in _HIDDEN.findall(chunk) if b"hidden=" in chunk else ():
            numbers = {key: int(value) for key, value in re.findall(rb'(\w+)="(\d+)"', attributes)}
            if tag == b"col":
                columns.update(range(numbers.get(b"min", 1) - 1, min(numbers.get(b"max", 0), 1 << 14)))
            elif b"r" in numbers:
                rows.add(numbers[b"r"] - 1)
        yield None
    return Unseen(frozenset(rows), frozenset(columns), errors)


def read_workbook(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    import python_calamine as calamine

    locked = UserError("The workbook is protected by a password. Save a copy without one.")
    if not content.startswith(b"PK") and _LOCKED.search(content):
        raise locked
    try:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), MOST_WORKBOOK_BYTES)
        is_ods = archive is not None and ODS_MANIFEST in archive.namelist()  # calamine knows no merged cells there
        if archive and is_ods and b"encryption-data" in archive.read(ODS_MANIFEST):
            raise locked
        members = sheet_members(archive) if archive else {}
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        shown = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
        best = None
        most = -1.0
        for name in sheets_to_try(options.sheet, names, shown):
            yield Progress(Message("Reading the sheet {name}", name=name))
            if archive and name in members:
                yield from check_sheet_size(archive, members[name])
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            if sheet.end and (found := _numbers_in(sheet)) > most:
                best = sheet
                most = found
        if best is None:
            raise UserError("The sheet is empty.")
        unseen = (yield from unseen_in(archive, members[best.name])) if archive and best.name in members else Unseen()
    except calamine.PasswordError:
        raise locked from None
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, ParseError, KeyError, EOFError) as error:
        raise UserError("The file is damaged, or is not a workbook: {cause}.", cause=error) from None
    cells, real = yield from _cells_of(best, [] if is_ods else best.merged_cell_ranges, most_rows)
    return Grid(
        cells,
        ReadOptions(best.name, decimal=options.decimal, header_row=options.header_row),
        tuple(names),
        real=real,
        hidden=frozenset(column - (best.start or (0, 0))[1] for column in unseen.hidden_columns),
        found={"hidden rows": sum(row < len(cells) for row in unseen.hidden_rows), "errors": unseen.errors},
    )


def sheets_to_try(asked: str | None, names: list[str], shown: list[str]) -> list[str]:
    if asked is None:
        return shown or names
    if asked not in names:
        raise UserError("There is no sheet called {name}. The sheets are: {names}.", name=asked, names=", ".join(names))
    return [asked]


def _cells_of(sheet: Any, merged: Merged, most_rows: int | None) -> Work[tuple[pl.DataFrame, Array]]:
    """From the sheet's first row and its first filled column; and which of them are stored as numbers."""
    height = min(sheet.end[0] + 1, most_rows or sheet.end[0] + 1)
    check_size(height, sheet.width)
    real = np.zeros((height, sheet.width), bool)

    def rows() -> Iterator[list[str]]:
        for place, row in enumerate(islice(_unmerged(sheet, merged), height)):
            real[place] = [type(cell) in (int, float) for cell in row]
            yield [_text(cell) for cell in row]

    return (yield from gather(rows(), lambda count: count / height)), real


def _unmerged(sheet: Any, merged: Merged) -> Iterator[list[object]]:
    """A merged cell fills its range, unless it is a title or a note that has its row to itself."""
    left = sheet.start[1]
    starting: dict[int, list[tuple[int, int, int]]] = {}
    for (top, first), (bottom, last) in merged:
        if left <= first < left + sheet.width:
            starting.setdefault(top, []).append((bottom, first - left, min(last - left + 1, sheet.width)))
    running: list[tuple[int, int, int, object]] = []
    for place, row in enumerate(sheet.iter_rows()):
        row = row[-sheet.width :]  # blank rows at the top come wider than the rest
        running = [merge for merge in running if merge[0] >= place]
        for bottom, first, end in starting.get(place, ()):
            if end == first + 1 or sum(cell != "" for cell in row) > 1:
                running.append((bottom, first, end, row[first]))
        for _, first, end, cell in running:
            row[first:end] = [cell] * (end - first)
        yield row


def _numbers_in(sheet: Any) -> float:
    """An estimate from the sheet's first rows."""
    head = list(islice(sheet.iter_rows(), 100))
    return sum(looks_numeric(_text(cell)) for row in head for cell in row) * (sheet.total_height + 1) / len(head)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").removesuffix(".")
        return "-" * (cell.days < 0) + clock
    return str(cell)


def sheet_names(path: Path) -> list[str]:
    """Empty if there is no workbook there."""
    import python_calamine as calamine

    with suppress(calamine.CalamineError, OSError), calamine.CalamineWorkbook.from_path(path) as book:
        return book.sheet_names
    return []


class Cell(NamedTuple):
    """It may be merged with those to its right and under it."""

    text: str
    across: int
    down: int
    column: int = 0  # from 1, if the file says


def read_html(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """A page's tables are put under one another, as a sheet would have them."""
    from lxml import html

    check_bytes(len(content), MOST_MARKUP_BYTES)
    encoding = options.encoding or encoding_of(content)
    page = html.fromstring(content.decode(encoding, "replace").encode(), parser=html.HTMLParser(encoding="utf-8"))

    def cell_of(node: Any) -> Cell:
        return Cell(" ".join(node.text_content().split()), _count(node, "colspan", 1), _count(node, "rowspan", 1))

    rows: list[list[Cell]] = []
    for table in page.xpath("//table[not(.//table)]"):  # one that holds others only lays the page out
        rows += [[*map(cell_of, row.xpath("td|th"))] for row in table.iter("tr")]
        rows.append([])
        yield None
    cells = yield from gather(islice(_spanned(rows), most_rows), lambda count: count / len(rows))
    return Grid(cells, replace(options, encoding=encoding, separator=None, sheet=None))


def read_xml(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """The sheet with the most numbers, unless one is asked for."""
    from lxml import etree

    check_bytes(len(content), MOST_MARKUP_BYTES)
    try:
        book = etree.fromstring(content.strip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise UserError("The file is damaged, or is not a workbook: {cause}.", cause=error.msg) from None
    sheets = {sheet.get(f"{_SHEET}Name", ""): sheet for sheet in book.iter(f"{_SHEET}Worksheet")}
    numbers = {name: len(sheet.findall(f".//*[@{_SHEET}Type='Number']")) for name, sheet in sheets.items()}
    if not sheets:
        raise UserError("The sheet is empty.")
    name = max(sheets_to_try(options.sheet, list(sheets), []), key=numbers.__getitem__)
    rows: list[list[Cell]] = []
    for row in sheets[name].iter(f"{_SHEET}Row"):
        check_size(number := _count(row, f"{_SHEET}Index", 0), 1)
        rows += [[]] * (number - 1 - len(rows))
        rows.append([*map(_sheet_cell, row.iter(f"{_SHEET}Cell"))])
    cells = yield from gather(islice(_spanned(rows), most_rows), lambda count: count / len(rows))
    decimal = options.decimal or ("." if numbers[name] else None)
    return Grid(cells, ReadOptions(name, decimal=decimal, header_row=options.header_row), tuple(sheets))


def _sheet_cell(node: Any) -> Cell:
    text = "".join(part for data in node.findall(f"{_SHEET}Data") for part in data.itertext())
    across, down, column = (_count(node, _SHEET + key, 0) for key in ("MergeAcross", "MergeDown", "Index"))
    return Cell(text, 1 + across, 1 + down, column)


def _count(node: Any, key: str, usual: int) -> int:
    written = node.get(key, "").strip()
    return max(int(written[:12]), usual) if written.isdecimal() else usual


def _spanned(rows: Iterable[list[Cell]]) -> Iterator[list[str]]:
    """A merged cell fills its range, unless it is a title or a note that has its row to itself."""
    running: dict[int, tuple[str, int]] = {}  # by column: the text, and the rows that it has still to fill
    for row in rows:
        running = {column: (text, left - 1) for column, (text, left) in running.items() if left > 1}
        column = 0
        for cell in row:
            column = max(column, cell.column - 1)
            while column in running:
                column += 1
            across = min(cell.across, MOST_COLUMNS + 1) if len(row) > 1 else 1
            check_size(0, column + across)
            running |= dict.fromkeys(range(column, column + across), (cell.text, cell.down))
        yield [running.get(column, ("",))[0] for column in range(max(running, default=-1) + 1)]
