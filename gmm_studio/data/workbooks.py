"""Spreadsheets: xlsx, xls and ods."""

import datetime
import io
import re
import zipfile
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from gmm_studio.data.grid import Grid, gather
from gmm_studio.data.limits import MOST_WORKBOOK_BYTES, check_bytes, check_size
from gmm_studio.data.numbers import looks_numeric
from gmm_studio.data.table import ReadOptions
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.work import Work


def read_workbook(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    import python_calamine as calamine

    try:
        if content.startswith(b"PK"):
            _check_archive(content)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [one for one in book.sheets_metadata if one.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [one.name for one in sheets]
        if options.sheet is None:
            wanted = [one.name for one in sheets if one.visible == calamine.SheetVisibleEnum.Visible] or names
        elif options.sheet in names:
            wanted = [options.sheet]
        else:
            raise UserError(
                "There is no sheet called {name}. The sheets are: {names}.", name=options.sheet, names=", ".join(names)
            )
        best = None
        most = -1.0
        for name in wanted:
            yield Progress(Message("Reading the sheet {name}", name=name))
            sheet = book.get_sheet_by_name(name)
            if sheet.end and (found := _numbers_in(sheet)) > most:
                best = sheet
                most = found
    except calamine.PasswordError:
        raise UserError("The workbook is protected by a password. Save a copy without one.") from None
    except (calamine.CalamineError, zipfile.BadZipFile, EOFError) as error:
        raise UserError("The file is damaged, or is not a workbook: {cause}.", cause=error) from None
    if best is None:
        raise UserError("The sheet is empty.")
    rows = ([_text(cell) for cell in row] for row in islice(best.iter_rows(), most_rows))
    height = best.total_height + 1
    cells = yield from gather(rows, lambda count: count / height)
    return Grid(cells, ReadOptions(best.name, decimal=options.decimal, header_row=options.header_row), tuple(names))


def _check_archive(content: bytes) -> None:
    """A sheet is held as a full rectangle, so one stray cell far from the rest would cost gigabytes."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), MOST_WORKBOOK_BYTES)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    corner = re.search(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"', sheet.read(4096))
                if corner:
                    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                    check_size(0, 0, int(corner[2]) * columns)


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
    return str(cell)


def sheet_names(path: Path) -> list[str]:
    """Empty if there is no workbook there."""
    import python_calamine as calamine

    with suppress(calamine.CalamineError, OSError), calamine.CalamineWorkbook.from_path(path) as book:
        return book.sheet_names
    return []
