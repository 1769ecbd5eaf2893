"""One card's tables and words, as a file for a spreadsheet."""

import io
from pathlib import Path

from gmm_studio.export.workbook import write_blocks
from gmm_studio.files import format_of, write_whole
from gmm_studio.results.blocks import Card
from gmm_studio.results.markup import as_delimited
from gmm_studio.work import Work

CARD_FORMATS = (".xlsx", ".csv")


def write_card(card: Card, path: Path) -> Work[None]:
    if format_of(path, CARD_FORMATS) == ".csv":
        return write_whole(path, as_delimited(card.blocks, ",").encode("utf-8-sig"))
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        write_blocks(book, card.key, card.blocks)
    return write_whole(path, file.getvalue())
