"""The report: the ticked cards, as a Word document or as one HTML file that needs nothing else."""

import base64
import io
import re
from dataclasses import dataclass, replace
from html import escape
from itertools import zip_longest
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.assets import asset
from gmm_studio.files import write_whole
from gmm_studio.messages import language, tr
from gmm_studio.results.blocks import Card, Illustration, Listing, Paragraph, block_html, tag
from gmm_studio.study.runs.run import Run
from gmm_studio.work import Work

if TYPE_CHECKING:
    from docx.document import Document

TEXT_WIDTH_MM = 170
LETTER_MM = 0.25  # a bold letter's width, for each point of its size
PADDING_MM = 4
LONGEST = 30  # letters; more must wrap
MANY_COLUMNS = 8
STYLES = {"heading": "Heading 2", "note": "Caption", "command": "macro", "warning": "List Bullet"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
FORMATS = (".docx", ".html", ".htm")


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _widths(lines: list[list[str]], points: float) -> Array:
    """In mm. Each column gets room for its longest word, and what is left goes to those with the most words."""
    columns = list(zip_longest(*lines, fillvalue=""))
    words = np.array([max(map(len, " ".join(cells).split(" "))) for cells in columns]).clip(1, LONGEST)
    wishes = np.array([max(map(len, cells)) for cells in columns]).clip(1, LONGEST) - words + 1
    least = words * points * LETTER_MM + PADDING_MM
    widths = least + max(TEXT_WIDTH_MM - least.sum(), 0) * wishes / wishes.sum()
    return widths * TEXT_WIDTH_MM / widths.sum()


def _add_table(document: "Document", listing: Listing) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Mm, Pt

    lines = [*filter(None, [listing.headings]), *listing.rows]
    if not lines:
        return
    table = document.add_table(0, max(map(len, lines)), "Table Grid")
    points = 9 if len(table.columns) < MANY_COLUMNS else 7.5
    for own, width in zip(table.columns, _widths(lines, points)):
        own.width = Mm(width)
    for place, line in enumerate(lines, -bool(listing.headings)):
        for column, (cell, text) in enumerate(zip(table.add_row().cells, line)):
            paragraph = cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT if listing.is_words(column) else WD_ALIGN_PARAGRAPH.RIGHT
            words = paragraph.add_run(_text(text))
            words.font.size = Pt(points)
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


@dataclass(frozen=True)
class Pictures:
    """PNG files with their captions: the charts by figure, and the frames of the run if it is to have a player."""

    charts: dict[str, tuple[str, bytes]]
    frames: list[tuple[str, bytes]]


def _image(png: bytes, text: str) -> str:
    return f'<img alt="{escape(text)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _section(card: Card, pictures: Pictures) -> str:
    parts = [tag("h2", card.title)]
    if card.key == "convergence" and pictures.frames:
        parts.append(_player(pictures.frames))
    for block in card.blocks:
        if isinstance(block, Illustration):
            caption, png = pictures.charts[block.figure]
            parts += [_image(png, card.title), block_html(Paragraph(caption, "note"))]
        else:
            parts.append(block_html(replace(block, links=None) if isinstance(block, Listing) else block))
    return f'<section id="{card.key}">{"".join(parts)}</section>\n'


def write_report(run: Run, cards: list[Card], pictures: Pictures, path: Path) -> Work[None]:
    title = tr("Groups in “{name}”", name=run.prepared.table.name)
    cards = [card for card in cards if card.blocks]
    if path.suffix.lower() == ".docx":
        return write_whole(path, word_document(title, cards, pictures.charts))
    page = Template(asset("report.html").read_text("utf-8")).substitute(
        title=escape(title),
        body="".join(_section(card, pictures) for card in cards),
        language=language(),
    )
    return write_whole(path, page.encode())


def _player(frames: list[tuple[str, bytes]]) -> str:
    images = "".join(_image(png, caption) for caption, png in frames)
    play = escape(tr("Play"))
    pause = escape(tr("Pause"))
    last = len(frames) - 1
    return (
        f'<div id="player"><div id="frames">{images}</div><div id="controls">'
        f'<button data-play="{play}" data-pause="{pause}">{play}</button>'
        f'<input type="range" aria-label="{escape(tr("Iteration"))}" max="{last}" value="{last}"></div></div>'
        f"<script>{asset('player.js').read_text('utf-8')}</script>"
    )
