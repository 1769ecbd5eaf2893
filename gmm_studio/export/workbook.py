"""Workbooks: the results, one card, and the worksheet, whose key has formulas so that its inputs can be changed."""

import datetime
import io
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from gmm_studio.data.table import Kind, Table
from gmm_studio.data.workbooks import sheet_names
from gmm_studio.data.writing import Extended
from gmm_studio.files import format_of, write_whole
from gmm_studio.messages import UserError, tr
from gmm_studio.results.blocks import Block, Card, Listing, Paragraph, as_delimited
from gmm_studio.results.worksheet import Column, Iteration
from gmm_studio.work import Work

MOST_ROWS = 1_048_575
MOST_CHARACTERS = 32_767
_KEEP_AS_TEXT = re.compile(r"^\s*[-+]?0\d|^\s*\+|^\s*-?\d{16,}\s*$|[^-−+\d.,eE\s]")
_SHOWN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,2}(,\d{3})+|[1-9]\d{0,8})(?P<decimals>\.\d+)?(?P<percent>%?)")
_ISO_DATE = re.compile(r"(19|[2-9]\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{3}(000)?)?)?")
_TIME = re.compile(r"(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
CARD_FORMATS = (".xlsx", ".csv")
WORKSHEET_FORMATS = (".pdf", ".xlsx")
TOP = 3  # the row of the start's headings, from 0


def write_workbook(extended: Extended, notes: tuple[Listing, ...], path: Path) -> Work[None]:
    import xlsxwriter

    table = extended.table
    if table.rows > MOST_ROWS:
        raise UserError(
            "A workbook holds at most {most:,} rows, and this table has {rows:,}. Save it as CSV or Parquet.",
            most=MOST_ROWS,
            rows=table.rows,
        )
    if table.longest_cell > MOST_CHARACTERS:
        raise UserError("A cell is too long for a workbook. Save the labels as CSV or Parquet.")
    book = xlsxwriter.Workbook(path, {"constant_memory": True})
    bold = book.add_format({"bold": True})
    date = book.add_format({"num_format": "yyyy-mm-dd"})
    date_and_time = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    clock = cache(lambda pattern: book.add_format({"num_format": pattern}))
    sheet = book.add_worksheet(tr("Labels"))
    sheet.freeze_panes(1, 0)
    for place, heading in enumerate(extended.headings):
        sheet.set_column(place, place, min(max(len(heading) + 3, 12), 40))
        sheet.write_string(0, place, heading, bold)
    for row, (source, added, progress) in enumerate(extended.each_row()):
        for place, cell in enumerate([*_values(table, row, source), *added]):
            if isinstance(cell, str):
                sheet.write_string(row + 1, place, cell)  # never `write`, which makes formulas and links
            elif isinstance(cell, datetime.datetime):
                sheet.write_datetime(row + 1, place, cell, date if cell.time() == datetime.time() else date_and_time)
            elif isinstance(cell, datetime.timedelta):
                pattern = ("[h]:mm:ss" if cell.days else "hh:mm:ss") + ".000" * bool(cell.microseconds)
                sheet.write_datetime(row + 1, place, cell, clock(pattern))
            elif isinstance(cell, bool):
                sheet.write_boolean(row + 1, place, cell)
            elif cell is not None:
                sheet.write_number(row + 1, place, cell)
        if row % 200 == 0:
            yield progress
    write_blocks(book, tr("Components"), notes)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def check_no_sheets_are_lost(path: Path) -> None:
    """A dialog asks whether to replace a file, and people who say yes of a workbook expect to replace one sheet."""
    sheets = sheet_names(path)
    is_our_own = sheets in ([tr("Labels"), tr("Components")], ["Labels", "Components"])
    if len(sheets) > 1 and not is_our_own:
        raise UserError(
            "{name} has sheets that would be lost ({sheets}). Give the labels another name.",
            name=path.name,
            sheets=", ".join(sheets[:5]),
        )


def _values(table: Table, row: int, cells: tuple[str | None, ...]) -> Iterator[Any]:
    """A cell becomes a number, a date, a time or a truth value only if that loses nothing."""
    had_types = table.reading.sheet or table.typed is not None
    for column, cell in zip(table.columns, cells):
        if not cell:
            yield None
        elif column.values is not None and column.values[row] == column.values[row] and not _KEEP_AS_TEXT.search(cell):
            yield column.values[row]
        elif had_types and cell in (("TRUE", "FALSE") if table.reading.sheet else ("true", "false")):
            yield cell.lower() == "true"
        elif had_types and (clock := _TIME.fullmatch(cell)):
            yield datetime.timedelta(hours=int(clock[1]), minutes=int(clock[2]), seconds=float(clock[3]))
        elif column.kind is Kind.DATE and had_types and _ISO_DATE.fullmatch(cell):
            try:
                yield datetime.datetime.fromisoformat(cell)
            except ValueError:
                yield cell
        else:
            yield cell


def write_blocks(book: Any, name: str, blocks: Iterable[Block]) -> None:
    """On a new sheet. A number is written as one, and keeps the digits that it was shown with."""
    sheet = book.add_worksheet(name)
    sheet.set_column(0, 0, 32)
    sheet.set_column(1, 30, 18)
    style = cache(lambda **properties: book.add_format(properties))
    row = 0
    for block in blocks:
        if isinstance(block, Paragraph):
            sheet.write_string(row, 0, block.text, style(bold=block.kind in ("heading", "lead")))
            row += 1
        elif isinstance(block, Listing):
            for cells in filter(None, [block.headings, *block.rows]):
                is_heading = cells is block.headings
                for place, cell in enumerate(cells):
                    is_name = is_heading or place == 0 or (block.headings and block.is_words(place))
                    if not is_name and (shown := _SHOWN_NUMBER.fullmatch(cell)):
                        value = float(cell.replace(",", "").removesuffix("%")) / (100 if shown["percent"] else 1)
                        pattern = ("#,##0" if "," in cell else "0") + re.sub(r"\d", "0", shown["decimals"] or "")
                        sheet.write_number(row, place, value, style(num_format=pattern + shown["percent"]))
                    else:
                        align = "left" if block.is_words(place) else "right"
                        sheet.write_string(row, place, cell, style(bold=is_heading, align=align))
                row += 1
            row += 1


def write_card(card: Card, path: Path) -> Work[None]:
    if format_of(path, CARD_FORMATS) == ".csv":
        return write_whole(path, as_delimited(card.blocks, ",").encode("utf-8-sig"))
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        write_blocks(book, card.key, card.blocks)
    return write_whole(path, file.getvalue())


def _letter(place: int) -> str:
    """Of a table's column, after that of the rows' names."""
    from xlsxwriter.utility import xl_col_to_name

    return xl_col_to_name(place + 1)


def _cells_of(parameters: list[Column], top: int, prefix: str = "") -> dict[str, str]:
    return {
        f"{prefix}{column.name}_{k}": f"${_letter(place)}${top + k + 2}"
        for place, column in enumerate(parameters)
        for k in range(len(column.values))
    }


class _Sheet:
    """An exercise has a frame where the key has a formula."""

    def __init__(self, book: Any, title: str, is_key: bool) -> None:
        self.sheet = book.add_worksheet(title)
        self.is_key = is_key
        self.bold = book.add_format({"bold": True})
        self.heading = book.add_format({"bold": True, "align": "right"})
        self.given = book.add_format({"bg_color": "#fff3c4"})
        self.asked = book.add_format({"border": 1, "border_color": "#cccccc"})
        self.sheet.set_column(0, 30, 12)

    def headings(self, row: int, title: str, columns: list[Column]) -> None:
        self.sheet.write_string(row, 0, title, self.bold)
        for place, column in enumerate(columns, 1):
            self.sheet.write_string(row, place, column.heading, self.heading)

    def worked(self, row: int, place: int, formula: str, value: float) -> None:
        if self.is_key:
            self.sheet.write_formula(row, place + 1, f"={formula}", None, value)
        else:
            self.sheet.write_blank(row, place + 1, None, self.asked)

    def iteration(self, iteration: Iteration, number: int, above: int) -> int:
        """`above` is the row of the old parameters' headings. Returns that of the new ones'."""
        columns = iteration.columns()
        parameters = iteration.parameters(iteration.after)
        k, count = iteration.before.k, iteration.values.shape[1]
        top = above + k + 2
        sums, below = top + count + 1, top + count + 3
        letters = {column.name: _letter(place) for place, column in enumerate(columns)}
        names = letters | _cells_of(parameters, above) | _cells_of(parameters, below, "new")
        self.headings(top, tr("Iteration {i}", i=number), columns)
        self.sheet.write_string(sums, 0, "Σ", self.bold)
        for place, column in enumerate(columns):
            letter = letters[column.name]
            for row, value in enumerate(column.values, top + 1):
                if column.formula:
                    self.worked(row, place, column.formula.format(r=row + 1, **names), value)
                elif number == 1:
                    self.sheet.write_number(row, place + 1, value, self.given)
                else:
                    self.sheet.write_formula(row, place + 1, f"={letter}{row - top + TOP + k + 3}", None, value)
            if column.name.startswith("gamma"):
                self.worked(sums, place, f"SUM({letter}{top + 2}:{letter}{sums})", column.values.sum())
        self.headings(below, tr("Component"), parameters)
        totals = {name: f"{letter}{sums + 1}" for name, letter in letters.items()}
        for component in range(k):
            self.sheet.write_number(below + component + 1, 0, component + 1)
            for place, column in enumerate(parameters):
                formula = column.formula.replace("#", str(component)).format(**totals)
                self.worked(below + component + 1, place, formula, column.values[component])
        return below

    def fill(self, first: Iteration, count: int) -> None:
        start = first.parameters(first.before)
        self.sheet.write_string(0, 0, first.legend)
        self.sheet.write_string(1, 0, tr("The yellow cells are given. Change one in the key, and the rest follows."))
        self.headings(TOP, tr("The start"), start)
        for component in range(first.before.k):
            self.sheet.write_number(TOP + component + 1, 0, component + 1)
            self.sheet.write_row(TOP + component + 1, 1, [column.values[component] for column in start], self.given)
        above = TOP
        for number, iteration in enumerate(first.series(count), 1):
            above = self.iteration(iteration, number, above)


def worksheet_workbook(sheets: list[tuple[str, Iteration, bool]], count: int) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        for title, first, is_key in sheets:
            _Sheet(book, title, is_key).fill(first, count)
    return content.getvalue()
