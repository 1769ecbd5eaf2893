"""What an xlsx file knows of a sheet and calamine does not tell: its true size, and what is hidden or in error."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from gmm_studio.data.limits import MOST_CELLS, check_size
from gmm_studio.work import Work

CHUNK_BYTES = 1 << 22
_CORNER = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*<[^/]')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*hidden="(?:1|true)"[^>]*)>')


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
