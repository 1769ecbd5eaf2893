"""Tables in HTML and in Excel 2003 XML, which databases and instruments often export under an .xls name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from gmm_studio.data.delimited import encoding_of
from gmm_studio.data.grid import MOST_COLUMNS, Grid, check_bytes, check_size, gather
from gmm_studio.data.table import ReadOptions
from gmm_studio.data.workbooks import sheets_to_try
from gmm_studio.messages import UserError
from gmm_studio.work import Work

_OPENING = rb"(?is)(\xef\xbb\xbf)?\s*+(?=<).{0,4000}?"
XML_START = _OPENING + rb"<(\w+:)?Workbook\b"
HTML_START = _OPENING + rb"<(html|table)\b"
MOST_BYTES = 200_000_000  # the whole tree is held, at several times the size
_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"


class Cell(NamedTuple):
    """It may be merged with those to its right and under it."""

    text: str
    across: int
    down: int
    column: int = 0  # from 1, if the file says


def read_html(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """A page's tables are put under one another, as a sheet would have them."""
    from lxml import html

    check_bytes(len(content), MOST_BYTES)
    encoding = options.encoding or encoding_of(content)
    page = html.fromstring(content.decode(encoding, "replace").encode(), parser=html.HTMLParser(encoding="utf-8"))

    def cell_of(node: Any) -> Cell:
        return Cell(" ".join(node.text_content().split()), _count(node, "colspan", 1), _count(node, "rowspan", 1))

    rows: list[list[Cell]] = []
    for table in page.xpath("//table[not(.//table)]"):  # one that holds others only lays the page out
        rows += [[*map(cell_of, row.xpath("td|th"))] for row in table.iter("tr")]
        rows.append([])
        yield None
    cells = yield from gather(islice(_unmerged(rows), most_rows), lambda count: count / len(rows))
    return Grid(cells, replace(options, encoding=encoding, separator=None, sheet=None))


def read_xml(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """The sheet with the most numbers, unless one is asked for."""
    from lxml import etree

    check_bytes(len(content), MOST_BYTES)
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
    cells = yield from gather(islice(_unmerged(rows), most_rows), lambda count: count / len(rows))
    decimal = options.decimal or ("." if numbers[name] else None)
    return Grid(cells, ReadOptions(name, decimal=decimal, header_row=options.header_row), tuple(sheets))


def _sheet_cell(node: Any) -> Cell:
    text = "".join(part for data in node.findall(f"{_SHEET}Data") for part in data.itertext())
    across, down, column = (_count(node, _SHEET + key, 0) for key in ("MergeAcross", "MergeDown", "Index"))
    return Cell(text, 1 + across, 1 + down, column)


def _count(node: Any, key: str, usual: int) -> int:
    written = node.get(key, "").strip()
    return max(int(written[:12]), usual) if written.isdecimal() else usual


def _unmerged(rows: Iterable[list[Cell]]) -> Iterator[list[str]]:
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
