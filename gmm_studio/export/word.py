"""The report as a Word document, with real tables."""

import io
import re
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from gmm_studio.results.blocks import Card, Illustration, Listing, Paragraph

if TYPE_CHECKING:
    from docx.document import Document

TEXT_WIDTH_MM = 170
MANY_COLUMNS = 8
STYLES = {"heading": "Heading 2", "note": "Caption", "command": "macro", "warning": "List Bullet"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _add_table(document: "Document", listing: Listing) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Mm, Pt

    lines = [*filter(None, [listing.headings]), *listing.rows]
    if not lines:
        return
    table = document.add_table(0, max(map(len, lines)), "Table Grid")
    lengths = (
        np.array([max(len(text) for text in cells) for cells in zip_longest(*lines, fillvalue="")]).clip(3, 30) + 3
    )
    for own, share in zip(table.columns, lengths / lengths.sum()):
        own.width = Mm(TEXT_WIDTH_MM * share)
    for place, line in enumerate(lines, -bool(listing.headings)):
        for column, (cell, text) in enumerate(zip(table.add_row().cells, line)):
            paragraph = cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT if listing.is_words(column) else WD_ALIGN_PARAGRAPH.RIGHT
            words = paragraph.add_run(_text(text))
            words.font.size = Pt(9 if len(lengths) < MANY_COLUMNS else 7.5)
            words.bold = place in (-1, listing.strong)
    document.add_paragraph()


def _add_paragraph(document: "Document", paragraph: Paragraph) -> None:
    if paragraph.text:
        words = document.add_paragraph(style=STYLES.get(paragraph.kind)).add_run(_text(paragraph.text))
        words.style = "Strong" if paragraph.kind == "lead" else None


def word_document(title: str, cards: list[Card], charts: dict[str, tuple[str, bytes]]) -> bytes:
    """`charts` has each figure's caption and PNG file."""
    import docx
    from docx.shared import Mm, RGBColor

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    notes = document.styles["Caption"].font
    notes.bold = False
    notes.color.rgb = RGBColor(80, 80, 80)
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm((210 - TEXT_WIDTH_MM) / 2)
    document.add_heading(_text(title), 0)
    for card in cards:
        document.add_heading(card.title, 1)
        for block in card.blocks:
            if isinstance(block, Illustration):
                caption, png = charts[block.figure]
                document.add_picture(io.BytesIO(png), Mm(TEXT_WIDTH_MM))
                _add_paragraph(document, Paragraph(caption, "note"))
            elif isinstance(block, Listing):
                _add_table(document, block)
            else:
                _add_paragraph(document, block)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()
