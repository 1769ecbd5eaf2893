"""The report: the ticked cards, as a Word document or as one HTML file that needs nothing else."""

import base64
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from string import Template

from gmm_studio.assets import asset
from gmm_studio.export.word import word_document
from gmm_studio.files import write_whole
from gmm_studio.messages import language, tr
from gmm_studio.results.blocks import Card, Illustration, Listing, Paragraph, block_html, tag
from gmm_studio.study.runs.run import Run
from gmm_studio.work import Work

FORMATS = (".docx", ".html", ".htm")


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
